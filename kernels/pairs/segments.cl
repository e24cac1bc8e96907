// The share of a pair's exchange that gets past its blockers, from segments between points on the two polygons. They
// are points of Sobol's sequence, each scrambled in many independent ways, and the scatter of those gives the error.
//
// LANES scramblings are worked on side by side, in floats about the smaller polygon.

#define SCRAMBLINGS 32
// So many can be summed in floats.
#define RUN_POINTS 512

// Plücker coordinates of the blockers' edges. Blockers are cut to the front of both polygons, so a segment meets one
// just if its line passes all the edges on the same side.
typedef struct {
    float edges[MAX_EDGES][6];
    ushort ends[MAX_BLOCKERS];
    int count;
} Outlines;

// A point is start + u along + v across + u v twist, and stands for the area areas . (1, u, v).
typedef struct {
    float start[3];
    float along[3];
    float across[3];
    float twist[3];
    float normal[3];
    float areas[3];
    float is_triangle;  // Then u is a square root, so that all points have the same area.
} Sheet;

typedef struct {
    double seen[SCRAMBLINGS];
    double open[SCRAMBLINGS];
    double squares;
} Weights;

void store_floats(Vec vector, float* three) {
    three[0] = (float)vector.x;
    three[1] = (float)vector.y;
    three[2] = (float)vector.z;
}

// Returns the number of edges, or -1 if there is no room.
int make_outlines(World world, const ShadedPair* pair, Vec origin, double scale, Outlines* outlines) {
    int edge_count = 0;
    outlines->count = 0;
    for (int i = 0; i < pair->blockers.count; ++i) {
        Polygon outline;
        Polygon half_cut;
        load_polygon(world, world.blockers + pair->blockers.numbers[i], VEC(0, 0, 0), &outline);
        if (!clip(&outline, vec_at(pair->from->normal), pair->from->offset, pair->from->slack, &half_cut) ||
            !clip(&half_cut, vec_at(pair->to->normal), pair->to->offset, pair->to->slack, &outline) ||
            edge_count + outline.count > MAX_EDGES) {
            return -1;
        }
        if (outline.count < 3) continue;
        Vec from = (outline.corners[outline.count - 1] - origin) * scale;
        for (int corner = 0; corner < outline.count; ++corner) {
            const Vec to = (outline.corners[corner] - origin) * scale;
            store_floats(cross(from, to), outlines->edges[edge_count]);
            store_floats(to - from, outlines->edges[edge_count++] + 3);
            from = to;
        }
        outlines->ends[outlines->count++] = (ushort)edge_count;
    }
    return edge_count;
}

Sheet sheet_of(const Polygon* polygon, int number, __global const Facet* facet, Vec origin, double scale) {
    Vec quad[4];
    quad_of(polygon, number, quad);
    const Vec normal = vec_at(facet->normal);
    const Vec along = quad[1] - quad[0];
    const Vec across = quad[3] - quad[0];
    const Vec twist = quad[2] - quad[1] - across;
    const bool is_triangle = number + 2 == polygon->count;
    Sheet sheet;
    store_floats((quad[0] - origin) * scale, sheet.start);
    store_floats(along * scale, sheet.along);
    store_floats(across * scale, sheet.across);
    store_floats(twist * scale, sheet.twist);
    store_floats(normal, sheet.normal);
    const Vec areas = VEC(dot(normal, cross(along, across)), dot(normal, cross(along, twist)), dot(normal, cross(twist, across)));
    store_floats((is_triangle ? VEC(areas.y / 2, 0, 0) : areas) / facet->area, sheet.areas);
    sheet.is_triangle = is_triangle ? 1.0f : 0.0f;
    return sheet;
}

// Returns the point's area.
float place_on(const Sheet* sheet, uint u_bits, uint v_bits, float* x, float* y, float* z) {
    const float even = (float)(int)(u_bits >> 8) * 0x1p-24f;
    const float u = fma(sheet->is_triangle, sqrt(even) - even, even);
    const float v = (float)(int)(v_bits >> 8) * 0x1p-24f;
    *x = fma(u, fma(v, sheet->twist[0], sheet->along[0]), fma(v, sheet->across[0], sheet->start[0]));
    *y = fma(u, fma(v, sheet->twist[1], sheet->along[1]), fma(v, sheet->across[1], sheet->start[1]));
    *z = fma(u, fma(v, sheet->twist[2], sheet->along[2]), fma(v, sheet->across[2], sheet->start[2]));
    return fma(u, sheet->areas[1], fma(v, sheet->areas[2], sheet->areas[0]));
}

// Sets the highest bit of `blocked` for each line that meets a blocker.
void block_lines(const Outlines* outlines, float lines[6][LANES], uint* blocked) {
    for (int lane = 0; lane < LANES; ++lane) blocked[lane] = 0;
    for (int blocker = 0, edge = 0; blocker < outlines->count; ++blocker) {
        uint all[LANES];
        uint any[LANES];
        for (int lane = 0; lane < LANES; ++lane) {
            all[lane] = 0xFFFFFFFFu;
            any[lane] = 0;
        }
        for (; edge < outlines->ends[blocker]; ++edge) {
            const float* e = outlines->edges[edge];
            for (int lane = 0; lane < LANES; ++lane) {
                const float turn = fma(e[0], lines[0][lane], fma(e[1], lines[1][lane], e[2] * lines[2][lane]));
                const uint side = bits_of(fma(e[3], lines[3][lane], fma(e[4], lines[4][lane], fma(e[5], lines[5][lane], turn))));
                all[lane] &= side;
                any[lane] |= side;
            }
        }
        for (int lane = 0; lane < LANES; ++lane) blocked[lane] |= all[lane] | ~any[lane];
    }
}

// Adds points `first` to `end` of the scramblings from `scrambling` on.
ON_LANES void add_segments(World world, const Outlines* outlines, Sheet a, Sheet b, ulong random, int scrambling,
                           uint first, uint end, Weights* weights) {
    uint shifts[4][LANES];
    float seen[LANES];
    float open[LANES];
    float squares[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        ulong state = random + 0x632BE59BD9B4E019ul * (ulong)(scrambling + lane);
        const ulong low = next_bits(&state);
        const ulong high = next_bits(&state);
        shifts[0][lane] = (uint)low;
        shifts[1][lane] = (uint)(low >> 32);
        shifts[2][lane] = (uint)high;
        shifts[3][lane] = (uint)(high >> 32);
        seen[lane] = open[lane] = squares[lane] = 0;
    }
    uint point[4] = {0, 0, 0, 0};
    for (uint bits = first ^ first >> 1, bit = 0; bits != 0; bits >>= 1, ++bit) {
        for (int axis = 0; axis < 4; ++axis) point[axis] ^= bits % 2 * world.sobol[4 * bit + axis];
    }
    for (uint number = first; number < end; ++number) {
        float lines[6][LANES];
        float weight[LANES];
        uint blocked[LANES];
        for (int lane = 0; lane < LANES; ++lane) {
            float px, py, pz, x, y, z;
            const float areas = place_on(&a, point[0] ^ shifts[0][lane], point[2] ^ shifts[2][lane], &px, &py, &pz) *
                                place_on(&b, point[1] ^ shifts[1][lane], point[3] ^ shifts[3][lane], &x, &y, &z);
            lines[0][lane] = x -= px;
            lines[1][lane] = y -= py;
            lines[2][lane] = z -= pz;
            lines[3][lane] = fma(py, z, -pz * y);
            lines[4][lane] = fma(pz, x, -px * z);
            lines[5][lane] = fma(px, y, -py * x);
            const float square = fma(x, x, fma(y, y, z * z));
            weight[lane] = fabs(areas * fma(x, a.normal[0], fma(y, a.normal[1], z * a.normal[2])) *
                                fma(x, b.normal[0], fma(y, b.normal[1], z * b.normal[2]))) / (square * square);
        }
        block_lines(outlines, lines, blocked);
        for (int lane = 0; lane < LANES; ++lane) {
            seen[lane] += (int)blocked[lane] < 0 ? 0.0f : weight[lane];
            open[lane] += weight[lane];
            squares[lane] = fma(weight[lane], weight[lane], squares[lane]);
        }
        uint bit = 0;
        while ((number >> bit) % 2 == 1) ++bit;
        for (int axis = 0; axis < 4; ++axis) point[axis] ^= world.sobol[4 * bit + axis];
    }
    for (int lane = 0; lane < LANES; ++lane) {
        weights->seen[scrambling + lane] += seen[lane];
        weights->open[scrambling + lane] += open[lane];
        weights->squares += squares[lane];
    }
}

Share share_of(const Weights* weights, Aim aim) {
    double seen = 0;
    double open = 1e-300;
    for (int i = 0; i < SCRAMBLINGS; ++i) {
        seen += weights->seen[i];
        open += weights->open[i];
    }
    const double value = seen / open;
    double squares = 0;
    for (int i = 0; i < SCRAMBLINGS; ++i) {
        const double off = weights->seen[i] - value * weights->open[i];
        squares += off * off;
    }
    const Share share = {value, aim.student * sqrt(squares * SCRAMBLINGS / (SCRAMBLINGS - 1)) / open,
                         fmin(aim.rarity * weights->squares / open / open, 1.0)};
    return share;
}

double gap_along(const ShadedPair* pair, Vec axis) {
    const Span a = heights_of(&pair->a, axis, 0);
    const Span b = heights_of(&pair->b, axis, 0);
    return fmax(b.low - a.high, a.low - b.high) / (length(axis) + 1e-300);
}

double gap_beyond_edges(const ShadedPair* pair, const Polygon* polygon, Vec normal) {
    double gap = gap_along(pair, normal);
    for (int i = 0; i < polygon->count; ++i)
        gap = fmax(gap, gap_along(pair, cross(normal, polygon->corners[(i + 1) % polygon->count] - polygon->corners[i])));
    return gap;
}

// Where the polygons come close, a few short segments carry much of the weight. So many points will include some.
double points_for_the_peak(const ShadedPair* pair) {
    const Vec apart = vec_at(pair->to->centre) - vec_at(pair->from->centre);
    double gap = fmax(gap_along(pair, apart), 1e-30);
    if (gap * gap > 0.25 * dot(apart, apart)) return 1;
    const Vec a_normal = vec_at(pair->from->normal);
    const Vec b_normal = vec_at(pair->to->normal);
    gap = fmax(gap, fmax(gap_beyond_edges(pair, &pair->a, a_normal), gap_beyond_edges(pair, &pair->b, b_normal)));
    const double cosines = fmin(heights_of(&pair->b, a_normal, pair->from->offset).high / gap, 1.0) *
                           fmin(heights_of(&pair->a, b_normal, pair->to->offset).high / gap, 1.0);
    return cosines * pair->to->area / (M_PI * gap * gap * pair->open) / SCRAMBLINGS;
}

// The value is below zero if this would take more than `max_points` for each scrambling, or more room or time than there is.
Share share_by_segments(World world, const ShadedPair* pair, Aim aim, double max_points) {
    const Share given_up = {-1, 0, 0};
    const Share one_each = {0, 0, aim.rarity / SCRAMBLINGS};
    double wanted = excess_of(pair, aim, one_each);
    // A pair that is far smaller than its allowance may be wrong altogether.
    if (wanted > 0.03 * aim.rarity / SCRAMBLINGS) wanted = fmax(wanted, points_for_the_peak(pair));
    if (wanted > max_points) return given_up;

    const Vec origin = vec_at((pair->from->radius < pair->to->radius ? pair->from : pair->to)->centre);
    const double scale = 1 / length(vec_at(pair->to->centre) - vec_at(pair->from->centre));
    Outlines outlines;
    const int edge_count = make_outlines(world, pair, origin, scale, &outlines);
    Weights weights;
    weights.squares = 0;
    for (int i = 0; i < SCRAMBLINGS; ++i) weights.seen[i] = weights.open[i] = 0;
    for (uint done = 0;;) {
        // Sobol's points are most even in powers of two, and nearly so halfway between.
        uint end = 1;
        while (end < wanted || end <= done) end += end == 1 ? 1 : (end & (end - 1)) == 0 ? end / 2 : end / 3;
        if (edge_count < 0 || (double)end * SCRAMBLINGS * edge_count > MAX_TESTS) return given_up;
        for (int i = 1; i + 1 < pair->a.count; i += 2) {
            const Sheet a = sheet_of(&pair->a, i, pair->from, origin, scale);
            for (int j = 1; j + 1 < pair->b.count; j += 2) {
                const Sheet b = sheet_of(&pair->b, j, pair->to, origin, scale);
                for (uint first = done; first < end; first += RUN_POINTS) {
                    const uint last = end - first < RUN_POINTS ? end : first + RUN_POINTS;
                    for (int scrambling = 0; scrambling < SCRAMBLINGS; scrambling += LANES)
                        add_segments(world, &outlines, a, b, pair->random, scrambling, first, last, &weights);
                }
            }
        }
        done = end;
        const Share share = share_of(&weights, aim);
        const double excess = excess_of(pair, aim, share);
        if (excess <= 1) return share;
        if (!(done * excess * sqrt(excess) <= max_points)) return given_up;
        wanted = 0.8 * done * excess;
    }
}
