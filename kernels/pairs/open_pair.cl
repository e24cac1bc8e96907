// Area times form factor for two polygons that lie wholly in front of each other, with nothing between.

typedef struct {
    double value;
    double error;
} Estimate;

// Gauss's points, 2 or 3 each way, on a quad. Each weight includes the point's height over the other plane.
void place_points(const Polygon* polygon, Vec normal, Vec other_normal, Vec other_point, int order, Vec* points,
                  double* weights) {
    Vec quad[4];
    quad_of(polygon, 1, quad);
    const double step = order == 2 ? 0.5773502691896258 : 0.3872983346207417;
    for (int i = 0; i < order * order; ++i) {
        const int a = order == 2 ? i % 2 : i % 3;
        const int b = order == 2 ? i / 2 : i / 3;
        const double middle = 0.5 * (order - 1);
        weights[i] = order == 2 ? 0.25 : (a == 1 ? 8.0 : 5.0) * (b == 1 ? 8.0 : 5.0) / 324;
        points[i] = point_on(quad, normal, 0.5 + (a - middle) * step, 0.5 + (b - middle) * step, &weights[i]);
        weights[i] *= dot(other_normal, points[i] - other_point);
    }
}

double by_kernel(const Polygon* a, Vec a_normal, const Polygon* b, Vec b_normal, int order) {
    Vec from[9];
    Vec to[9];
    double from_weights[9];
    double to_weights[9];
    place_points(a, a_normal, b_normal, b->corners[0], order, from, from_weights);
    place_points(b, b_normal, a_normal, a->corners[0], order, to, to_weights);
    double sum = 0;
    for (int i = 0; i < order * order; ++i) {
        double inner = 0;
        for (int j = 0; j < order * order; ++j) {
            const double square = dot(to[j] - from[i], to[j] - from[i]);
            inner += to_weights[j] / (square * square);
        }
        sum += from_weights[i] * inner;
    }
    return sum / M_PI;
}

// The integral of ln r along an edge that starts at the origin.
double log_along(Vec point, Vec direction, double edge_length) {
    const double before = -dot(point, direction);
    const double after = before + edge_length;
    const Vec off = cross(point, direction);
    const double square = dot(off, off);
    const double height = sqrt(square);
    return 0.5 * (after * log(after * after + square + 1e-300) - before * log(before * before + square + 1e-300)) -
           edge_length + height * atan2(height * edge_length, square + before * after);
}

// The second integral of ln r along parallel lines that lie `height` apart.
double log_twice(double x, double height) {
    return 0.25 * (x * x - height * height) * log(x * x + height * height + 1e-300) + height * x * atan2(x, height) -
           0.75 * x * x;
}

// The same over the edge from `start` by `step` too, by Kronrod's rule of seven points on ever smaller halves.
Estimate log_between(Vec start, Vec step, Vec direction, double edge_length, double tolerance) {
    const double nodes[4] = {0, 0.4342437493468026, 0.7745966692414834, 0.9604912687080203};
    const double fine[4] = {0.4509165386584741, 0.4013974147759622, 0.2684880898683334, 0.1046562260264673};
    const double coarse[4] = {8.0 / 9, 0, 5.0 / 9, 0};
    Estimate sum = {0, 0};
    // Part n has the halves 2n and 2n + 1.
    uint part = 1;
    double width = 1;
    do {
        const double middle = (part + 0.5) * width - 1;
        double value = 0;
        double difference = 0;
        double size = 0;
        for (int i = -3; i <= 3; ++i) {
            const int k = i < 0 ? -i : i;
            const double t = middle + (i < 0 ? -0.5 : 0.5) * width * nodes[k];
            const double height = 0.5 * width * log_along(start + step * t, direction, edge_length);
            value += fine[k] * height;
            difference += (fine[k] - coarse[k]) * height;
            size += fabs(height);
        }
        if (fabs(difference) > tolerance * (width + 0.02) + 1e-14 * size && width > 1e-8) {
            part *= 2;
            width /= 2;
            continue;
        }
        sum.value += value;
        sum.error += fabs(difference);
        for (; part % 2 == 1; part /= 2) width *= 2;
        part += part > 0 ? 1 : 0;
    } while (part > 0);
    return sum;
}

// By Stokes's theorem, twice (Sparrow, 1963). `a` should be the smaller.
Estimate by_contours(const Polygon* a, const Polygon* b, double tolerance) {
    Estimate sum = {0, 0};
    const double each = 2 * M_PI * tolerance / (a->count * b->count);
    for (int j = 0; j < b->count; ++j) {
        const Vec edge = b->corners[(j + 1) % b->count] - b->corners[j];
        const double edge_length = length(edge);
        for (int i = 0; i < a->count && edge_length > 0; ++i) {
            const Vec direction = edge / edge_length;
            const Vec start = a->corners[i] - b->corners[j];
            const Vec step = a->corners[(i + 1) % a->count] - a->corners[i];
            const double along = dot(step, direction);
            if (along * along <= 1e-28 * dot(step, step)) continue;
            const Vec skew = cross(step, direction);
            // The closed form subtracts squares of distances, which must not drown a short edge.
            const double rounding = 1e-14 * (dot(start, start) + edge_length * edge_length);
            if (dot(skew, skew) <= 1e-26 * along * along && rounding < each) {
                const double x = dot(start, direction);
                const double height = length(cross(start, direction));
                sum.value += log_twice(x + along, height) - log_twice(x, height) -
                             log_twice(x + along - edge_length, height) + log_twice(x - edge_length, height);
                sum.error += rounding;
            } else {
                const Estimate part = log_between(start, step, direction, edge_length, each / fabs(along));
                sum.value += along * part.value;
                sum.error += fabs(along) * part.error;
            }
        }
    }
    sum.value = fmax(sum.value, 0.0) * (0.5 / M_PI);
    sum.error *= 0.5 / M_PI;
    return sum;
}

// `share` is the error allowed, relative to what the two would exchange if they faced each other squarely.
Estimate open_exchange(const Polygon* a, __global const Facet* from, const Polygon* b, __global const Facet* to,
                       bool are_whole, double share) {
    const Vec apart = vec_at(to->centre) - vec_at(from->centre);
    const double square = dot(apart, apart);
    const double radius = fmax(from->radius, to->radius);
    const double bound = fmin(from->area * to->area / (M_PI * square), fmin(from->area, to->area));
    if (are_whole && a->count <= 4 && b->count <= 4 && 4 * radius * radius < 0.25 * square) {
        // Bounds from the kernel's derivatives. The area of any quad but a parallelogram costs one order.
        const double size = 4 * radius * radius / square;
        const bool are_even = from->is_parallelogram != 0 && to->is_parallelogram != 0;
        const double with_two = are_even ? 0.1 * size * size : 0.1 * size * sqrt(size);
        const double with_three = with_two * size * (are_even ? 0.1 : 0.2);
        if (with_three <= share) {
            // Two calls, so that the compiler unrolls each.
            const Estimate found = {with_two <= share ? by_kernel(a, vec_at(from->normal), b, vec_at(to->normal), 2)
                                                      : by_kernel(a, vec_at(from->normal), b, vec_at(to->normal), 3),
                                    bound * (with_two <= share ? with_two : with_three)};
            return found;
        }
    }
    return from->radius <= to->radius ? by_contours(a, b, share * bound) : by_contours(b, a, share * bound);
}
