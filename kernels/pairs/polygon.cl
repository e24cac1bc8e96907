// The files of this folder are compiled twice: as OpenCL C, and by lib/src/backends/contour/pairs.cpp as C++. So they
// keep to what both have. Whoever includes them provides Vec, VEC and the limits MAX_*.

typedef struct {
    Vec corners[MAX_CORNERS];
    int count;
} Polygon;

// What a pair is worked out in.
typedef struct {
    __global const double* points;
    __global const Facet* blockers;
    __global const Node* nodes;
    uint node_count;
    __global const uint* sobol;  // Direction numbers, four dimensions each.
} World;

Vec vec_at(__global const double* three) {
    return VEC(three[0], three[1], three[2]);
}

void load_polygon(World world, __global const Facet* facet, Vec origin, Polygon* polygon) {
    polygon->count = (int)facet->count;
    for (int i = 0; i < polygon->count; ++i) polygon->corners[i] = vec_at(world.points + 3 * (facet->first + i)) - origin;
}

void copy_polygon(const Polygon* from, Polygon* to) {
    to->count = from->count;
    for (int i = 0; i < from->count; ++i) to->corners[i] = from->corners[i];
}

typedef struct {
    double low;
    double high;
} Span;

// Of the corners over the plane dot(normal, x) = offset.
Span heights_of(const Polygon* polygon, Vec normal, double offset) {
    Span span;
    span.low = span.high = dot(normal, polygon->corners[0]) - offset;
    for (int i = 1; i < polygon->count; ++i) {
        const double height = dot(normal, polygon->corners[i]) - offset;
        span.low = height < span.low ? height : span.low;
        span.high = height > span.high ? height : span.high;
    }
    return span;
}

// What lies above a plane. Corners within `slack` of it count as on it. Returns false if there is no room.
bool clip(const Polygon* whole, Vec normal, double offset, double slack, Polygon* part) {
    part->count = 0;
    if (whole->count == 0) return true;
    Vec from = whole->corners[whole->count - 1];
    double before = dot(normal, from) - offset;
    bool rises = false;
    for (int i = 0; i < whole->count; ++i) {
        if (part->count + 2 > MAX_CORNERS) return false;
        const Vec to = whole->corners[i];
        const double height = dot(normal, to) - offset;
        if ((before < -slack && height > slack) || (before > slack && height < -slack))
            part->corners[part->count++] = from + (to - from) * (before / (before - height));
        if (height >= -slack) part->corners[part->count++] = to;
        rises = rises || height > slack;
        from = to;
        before = height;
    }
    if (!rises) part->count = 0;
    return true;
}

// Lambert's formula, for an element at the origin and a polygon above it that faces it.
double factor_from_origin(Vec normal, const Polygon* polygon) {
    double sum = 0;
    Vec from = polygon->corners[polygon->count - 1];
    for (int i = 0; i < polygon->count; ++i) {
        const Vec to = polygon->corners[i];
        const Vec across = cross(to, from);
        const double cosine = dot(from, to);
        const double square = dot(across, across);
        if (cosine > 0 && square < 0.04 * cosine * cosine) {
            // The series of atan(t) / t, good to 1e-11. Most edges are short, and need no root.
            const double inverse = 1 / cosine;
            const double s = square * inverse * inverse;
            sum += dot(across, normal) * inverse *
                   (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7 - s * (1.0 / 9 - s * (1.0 / 11 - s / 13))))));
        } else if (square > 0) {
            sum += dot(across, normal) * atan2(sqrt(square), cosine) / sqrt(square);
        }
        from = to;
    }
    return sum * (0.5 / M_PI);
}

// The point at (u, v) of a quad's unit square. `weight` is multiplied by the area for each unit of the square.
Vec point_on(const Vec* quad, Vec normal, double u, double v, double* weight) {
    const Vec twist = quad[0] - quad[1] + quad[2] - quad[3];
    const Vec along = quad[1] - quad[0] + twist * v;
    *weight *= dot(normal, cross(along, quad[3] - quad[0] + twist * u));
    return quad[0] + (quad[3] - quad[0]) * v + along * u;
}

// A convex polygon is a fan of quads, numbered 1, 3, 5 and so on. The last may be a triangle.
void quad_of(const Polygon* polygon, int number, Vec* quad) {
    quad[0] = polygon->corners[0];
    for (int i = 0; i < 3; ++i) quad[i + 1] = polygon->corners[number + i < polygon->count ? number + i : 0];
}
