// Area times form factor for two polygons that lie wholly in front of each other, with nothing between.

typedef struct {
    double value;
    double error;
} Estimate;

// Gauss's rules on the unit interval, from 2 points to MAX_ORDER, one after another.
#define MAX_ORDER 6
TABLE double gauss_nodes[20] = {
    0.2113248654051871, 0.7886751345948129,
    0.1127016653792583, 0.5, 0.8872983346207417,
    0.06943184420297371, 0.3300094782075719, 0.6699905217924281, 0.9305681557970262,
    0.04691007703066802, 0.2307653449471584, 0.5, 0.7692346550528415, 0.9530899229693319,
    0.03376524289842397, 0.1693953067668678, 0.3806904069584015, 0.6193095930415985, 0.8306046932331322, 0.966234757101576};
TABLE double gauss_weights[20] = {
    0.5, 0.5,
    0.2777777777777778, 0.4444444444444444, 0.2777777777777778,
    0.1739274225687268, 0.3260725774312731, 0.3260725774312731, 0.1739274225687268,
    0.1184634425280947, 0.2393143352496831, 0.2844444444444445, 0.2393143352496831, 0.1184634425280947,
    0.08566224618958487, 0.1803807865240695, 0.2339569672863457, 0.2339569672863457, 0.1803807865240695, 0.08566224618958487};

// The point (i, j) of a rule on a quad. Its weight includes its height over the other plane.
Vec gauss_point(const Vec* quad, Vec normal, Vec other_normal, Vec other_point, int order, int i, int j, double* weight) {
    const int first = order * (order - 1) / 2 - 1;
    *weight = gauss_weights[first + i] * gauss_weights[first + j];
    const Vec point = point_on(quad, normal, gauss_nodes[first + i], gauss_nodes[first + j], weight);
    *weight *= dot(other_normal, point - other_point);
    return point;
}

double by_kernel(const Polygon* a, Vec a_normal, const Polygon* b, Vec b_normal, int order) {
    Vec quad[4];
    double to[4][MAX_ORDER * MAX_ORDER];  // x, y, z and the weight.
    quad_of(b, 1, quad);
    for (int i = 0, k = 0; i < order; ++i) {
        for (int j = 0; j < order; ++j, ++k) {
            const Vec point = gauss_point(quad, b_normal, a_normal, a->corners[0], order, i, j, &to[3][k]);
            to[0][k] = point.x;
            to[1][k] = point.y;
            to[2][k] = point.z;
        }
    }
    quad_of(a, 1, quad);
    double sum = 0;
    for (int i = 0; i < order; ++i) {
        for (int j = 0; j < order; ++j) {
            double weight;
            const Vec from = gauss_point(quad, a_normal, b_normal, b->corners[0], order, i, j, &weight);
            double inner = 0;
            for (int k = 0; k < order * order; ++k) {
                const Vec apart = VEC(to[0][k], to[1][k], to[2][k]) - from;
                inner += to[3][k] / (dot(apart, apart) * dot(apart, apart));
            }
            sum += weight * inner;
        }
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
    if (are_whole && a->count <= 4 && b->count <= 4 && 4 * radius * radius < 0.5 * square) {
        // Bounds from the kernel's derivatives. The area of any quad but a parallelogram costs one order.
        const double size = 4 * radius * radius / square;
        const bool are_even = from->is_parallelogram != 0 && to->is_parallelogram != 0;
        int order = 2;
        double error = are_even ? 0.1 * size * size : 0.1 * size * sqrt(size);
        for (; error > share && order < MAX_ORDER; ++order) error *= size * (are_even && order == 2 ? 0.1 : 0.2);
        if (error <= share) {
            const Vec a_normal = vec_at(from->normal);
            const Vec b_normal = vec_at(to->normal);
            // The usual orders have calls of their own, which the compiler unrolls.
            const Estimate found = {order == 2   ? by_kernel(a, a_normal, b, b_normal, 2)
                                    : order == 3 ? by_kernel(a, a_normal, b, b_normal, 3)
                                                 : by_kernel(a, a_normal, b, b_normal, order),
                                    bound * error};
            return found;
        }
    }
    return from->radius <= to->radius ? by_contours(a, b, share * bound) : by_contours(b, a, share * bound);
}
