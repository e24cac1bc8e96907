// The share of a pair's exchange that gets past its blockers, from segments between points on the two polygons. They
// are points of Sobol's sequence, each scrambled in many independent ways, and the scatter of those gives the error.
//
// LANES segments are worked on side by side, in floats about the smaller polygon. They are 2^POINT_BITS consecutive points
// from each of some scramblings.

// So many can be summed in floats.
#define RUN_POINTS 512
#define LANE_POINTS (1 << POINT_BITS)
// Making a segment takes as long as testing it against so many edges.
#define SEGMENT_WORK 16
#define SLICES ((TEAM + SCRAMBLINGS - 1) / SCRAMBLINGS)

// Plücker coordinates of the blockers' edges. Blockers are cut to the front of both polygons, so a segment meets one
// just if its line passes all the edges on the same side.
typedef struct {
    float edges[MAX_EDGES][6];
    ushort ends[MAX_BLOCKERS];
    int count;
    int edges_of_members[MAX_TEAM];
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
    double squares[SCRAMBLINGS];
} Weights;

typedef struct {
    Outlines outlines;
    Weights weights[(MAX_TEAM + SCRAMBLINGS - 1) / SCRAMBLINGS];  // For each slice.
} Scratch;

// Floats are taken about an origin, and scaled.
typedef struct {
    Vec origin;
    double scale;
} Frame;

Frame frame_of(const ShadedPair* pair) {
    const Frame frame = {vec_at((pair->from->radius < pair->to->radius ? pair->from : pair->to)->centre),
                         1 / length(vec_at(pair->to->centre) - vec_at(pair->from->centre))};
    return frame;
}

void store_floats(Vec vector, float* three) {
    three[0] = (float)vector.x;
    three[1] = (float)vector.y;
    three[2] = (float)vector.z;
}

// The part of a blocker in front of both polygons. Returns its number of edges, or too many if there is no room.
int cut_blocker(World world, const ShadedPair* pair, uint number, Polygon* outline) {
    Polygon half_cut;
    load_polygon(world, world.blockers + number, VEC(0, 0, 0), outline);
    if (!clip(outline, vec_at(pair->from->normal), pair->from->offset, pair->from->slack, &half_cut) ||
        !clip(&half_cut, vec_at(pair->to->normal), pair->to->offset, pair->to->slack, outline)) {
        return MAX_EDGES + 1;
    }
    return outline->count < 3 ? 0 : outline->count;
}

void store_edges(const Polygon* outline, Frame frame, int first, SHARED Outlines* outlines) {
    for (int corner = 0; corner < outline->count; ++corner) {
        const Vec from = (outline->corners[(corner == 0 ? outline->count : corner) - 1] - frame.origin) * frame.scale;
        const Vec to = (outline->corners[corner] - frame.origin) * frame.scale;
        float edge[6];
        store_floats(cross(from, to), edge);
        store_floats(to - from, edge + 3);
        for (int k = 0; k < 6; ++k) outlines->edges[first + corner][k] = edge[k];
    }
}

// Returns the number of edges, or -1 if there is no room. The members of a team take a blocker each.
int make_outlines(World world, const ShadedPair* pair, Frame frame, SHARED Outlines* outlines) {
    int edge_count = 0;
    int count = 0;
    for (int first = 0; first < pair->blockers.count && edge_count <= MAX_EDGES; first += TEAM) {
        Polygon outline;
        const bool has_blocker = first + MEMBER < pair->blockers.count;
        const int own_edges = has_blocker ? cut_blocker(world, pair, pair->blockers.numbers[first + MEMBER], &outline) : 0;
        outlines->edges_of_members[MEMBER] = own_edges;
        WAIT_FOR_TEAM;
        int own_end = 0;
        int own_place = 0;
        for (int i = 0; i < TEAM; ++i) {
            edge_count += outlines->edges_of_members[i];
            own_end = i == MEMBER ? edge_count : own_end;
            own_place = i == MEMBER ? count : own_place;
            count += outlines->edges_of_members[i] > 0 ? 1 : 0;
        }
        if (own_edges > 0 && own_end <= MAX_EDGES) {
            store_edges(&outline, frame, own_end - own_edges, outlines);
            outlines->ends[own_place] = (ushort)own_end;
        }
        WAIT_FOR_TEAM;
    }
    if (MEMBER == 0) outlines->count = count;
    return edge_count <= MAX_EDGES ? edge_count : -1;
}

Sheet sheet_of(const Polygon* polygon, int number, __global const Facet* facet, Frame frame) {
    Vec quad[4];
    quad_of(polygon, number, quad);
    const Vec normal = vec_at(facet->normal);
    const Vec along = quad[1] - quad[0];
    const Vec across = quad[3] - quad[0];
    const Vec twist = quad[2] - quad[1] - across;
    const bool is_triangle = number + 2 == polygon->count;
    Sheet sheet;
    store_floats((quad[0] - frame.origin) * frame.scale, sheet.start);
    store_floats(along * frame.scale, sheet.along);
    store_floats(across * frame.scale, sheet.across);
    store_floats(twist * frame.scale, sheet.twist);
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

// Its highest bit says on which side of an edge the line passes.
uint side_of(SHARED const float* e, float lines[6][LANES], int lane) {
    const float turn = fma(e[0], lines[0][lane], fma(e[1], lines[1][lane], e[2] * lines[2][lane]));
    return bits_of(fma(e[3], lines[3][lane], fma(e[4], lines[4][lane], fma(e[5], lines[5][lane], turn))));
}

// Clears the highest bit of `is_free` for each line that meets a blocker. Taking several edges at once saves loads.
void block_lines(SHARED const Outlines* outlines, float lines[6][LANES], uint* is_free) {
    for (int blocker = 0, first = 0; blocker < outlines->count; first = outlines->ends[blocker++]) {
        const int count = outlines->ends[blocker] - first;
        if (count == 3) {
            for (int lane = 0; lane < LANES; ++lane) {
                const uint side = side_of(outlines->edges[first], lines, lane);
                is_free[lane] &= (side ^ side_of(outlines->edges[first + 1], lines, lane)) |
                                 (side ^ side_of(outlines->edges[first + 2], lines, lane));
            }
            continue;
        }
        uint sides[LANES];
        uint differs[LANES];
        for (int lane = 0; lane < LANES; ++lane) {
            sides[lane] = side_of(outlines->edges[first], lines, lane);
            differs[lane] = (sides[lane] ^ side_of(outlines->edges[first + 1], lines, lane)) |
                            (sides[lane] ^ side_of(outlines->edges[first + 2], lines, lane)) |
                            (sides[lane] ^ side_of(outlines->edges[first + 3], lines, lane));
        }
        for (int edge = first + 4; edge < first + count; ++edge) {
            for (int lane = 0; lane < LANES; ++lane) differs[lane] |= sides[lane] ^ side_of(outlines->edges[edge], lines, lane);
        }
        for (int lane = 0; lane < LANES; ++lane) is_free[lane] &= differs[lane];
    }
}

// Flips a point by the direction numbers that `bits` picks.
void flip_point(World world, uint bits, uint* point) {
    for (uint bit = 0; bits != 0; bits >>= 1, ++bit) {
        for (int axis = 0; axis < 4; ++axis) point[axis] ^= bits % 2 * world.sobol[4 * bit + axis];
    }
}

// Adds steps `first` to `end`, of LANE_POINTS points each, for the scramblings from `scrambling` on.
ON_LANES void add_segments(World world, SHARED const Outlines* outlines, Sheet a, Sheet b, ulong random, int scrambling,
                           uint first, uint end, SHARED Weights* weights) {
    uint shifts[4][LANES];
    float seen[LANES];
    float open[LANES];
    float squares[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
        ulong state = random + 0x632BE59BD9B4E019ul * (ulong)(scrambling + lane / LANE_POINTS);
        const ulong low = next_bits(&state);
        const ulong high = next_bits(&state);
        uint shift[4] = {(uint)low, (uint)(low >> 32), (uint)high, (uint)(high >> 32)};
        flip_point(world, lane % LANE_POINTS, shift);
        for (int axis = 0; axis < 4; ++axis) shifts[axis][lane] = shift[axis];
        seen[lane] = open[lane] = squares[lane] = 0;
    }
    uint point[4] = {0, 0, 0, 0};
    flip_point(world, (first ^ first >> 1) << POINT_BITS, point);
    for (uint number = first; number < end; ++number) {
        float lines[6][LANES];
        float weight[LANES];
        uint is_free[LANES];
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
            // No square is negative. A constant would become a slow call to memset.
            is_free[lane] = ~bits_of(square);
        }
        block_lines(outlines, lines, is_free);
        for (int lane = 0; lane < LANES; ++lane) {
            seen[lane] += (int)is_free[lane] < 0 ? weight[lane] : 0.0f;
            open[lane] += weight[lane];
            squares[lane] = fma(weight[lane], weight[lane], squares[lane]);
        }
        uint bit = 0;
        while ((number >> bit) % 2 == 1) ++bit;
        for (int axis = 0; axis < 4; ++axis) point[axis] ^= world.sobol[4 * (bit + POINT_BITS) + axis];
    }
    for (int lane = 0; lane < LANES; ++lane) {
        weights->seen[scrambling + lane / LANE_POINTS] += seen[lane];
        weights->open[scrambling + lane / LANE_POINTS] += open[lane];
        weights->squares[scrambling + lane / LANE_POINTS] += squares[lane];
    }
}

void add_runs(World world, SHARED const Outlines* outlines, Sheet a, Sheet b, ulong random, uint done, uint end, SHARED Weights* weights) {
    const int slice = MEMBER / SCRAMBLINGS;
    const uint run = end - done < SLICES * RUN_POINTS ? (end - done + SLICES - 1) / SLICES : RUN_POINTS;
    for (uint first = done + slice * run; first < end; first += SLICES * run) {
        const uint last = end - first < run ? end : first + run;
        const int each = LANES / LANE_POINTS;
        for (int scrambling = MEMBER % SCRAMBLINGS * each; scrambling < SCRAMBLINGS; scrambling += TEAM * each)
            add_segments(world, outlines, a, b, random, scrambling, first, last, weights + slice);
    }
}

void clear_weights(SHARED Weights* weights, int scrambling) {
    weights->seen[scrambling] = weights->open[scrambling] = weights->squares[scrambling] = 0;
}

// Moves the sums of all slices to the first.
void join_slices(SHARED Weights* weights) {
    if (MEMBER >= SCRAMBLINGS) return;
    for (int slice = 1; slice < SLICES; ++slice) {
        weights->seen[MEMBER] += weights[slice].seen[MEMBER];
        weights->open[MEMBER] += weights[slice].open[MEMBER];
        weights->squares[MEMBER] += weights[slice].squares[MEMBER];
        clear_weights(weights + slice, MEMBER);
    }
}

// Sobol's points are most even in powers of two, and nearly so halfway between.
uint even_count(double least) {
    uint count = 1;
    while (count < least && count < 0x40000000u) count += count == 1 ? 1 : (count & (count - 1)) == 0 ? count / 2 : count / 3;
    return count;
}

Share share_of(SHARED const Weights* weights, Aim aim, double work) {
    double seen = 0;
    double open = 1e-300;
    double weight_squares = 0;
    for (int i = 0; i < SCRAMBLINGS; ++i) {
        seen += weights->seen[i];
        open += weights->open[i];
        weight_squares += weights->squares[i];
    }
    const double value = seen / open;
    double squares = 0;
    for (int i = 0; i < SCRAMBLINGS; ++i) {
        const double off = weights->seen[i] - value * weights->open[i];
        squares += off * off;
    }
    const Share share = {value, sqrt(squares * SCRAMBLINGS / (SCRAMBLINGS - 1)) / open,
                         fmin(aim.rarity * weight_squares / open / open, 1.0), work};
    return share;
}

double gap_between(const Polygon* a, const Polygon* b, Vec axis) {
    const Span of_a = heights_of(a, axis, 0);
    const Span of_b = heights_of(b, axis, 0);
    return fmax(of_b.low - of_a.high, of_a.low - of_b.high) / (length(axis) + 1e-300);
}

double gap_beyond_edges(const ShadedPair* pair, const Polygon* polygon, Vec normal) {
    double gap = gap_between(&pair->a, &pair->b, normal);
    for (int i = 0; i < polygon->count; ++i) {
        const Vec edge = polygon->corners[(i + 1) % polygon->count] - polygon->corners[i];
        gap = fmax(gap, gap_between(&pair->a, &pair->b, cross(normal, edge)));
    }
    return gap;
}

// No segment is shorter.
double gap_of(const ShadedPair* pair) {
    const double gap = gap_between(&pair->a, &pair->b, vec_at(pair->to->centre) - vec_at(pair->from->centre));
    return fmax(fmax(gap, 1e-30), fmax(gap_beyond_edges(pair, &pair->a, vec_at(pair->from->normal)),
                                       gap_beyond_edges(pair, &pair->b, vec_at(pair->to->normal))));
}

// Where the polygons come close, a few short segments carry much of the weight. So many points will include some.
double points_for_the_peak(const ShadedPair* pair) {
    const Vec apart = vec_at(pair->to->centre) - vec_at(pair->from->centre);
    if (gap_between(&pair->a, &pair->b, apart) > 0.5 * length(apart)) return 1;
    const double gap = gap_of(pair);
    const double cosines = fmin(heights_of(&pair->b, vec_at(pair->from->normal), pair->from->offset).high / gap, 1.0) *
                           fmin(heights_of(&pair->a, vec_at(pair->to->normal), pair->to->offset).high / gap, 1.0);
    return cosines * pair->to->area / (M_PI * gap * gap * pair->open) / SCRAMBLINGS;
}

Share give_up(double work) {
    const Share share = {-1, 0, 0, work};
    return share;
}

// The value is below zero if this would take more room or time than there is. For lack of time, the work is a forecast.
Share share_by_segments(World world, const ShadedPair* pair, Aim aim, SHARED Scratch* scratch) {
    double wanted = excess_of(pair, aim, 0, aim.rarity / SCRAMBLINGS);
    // A pair that is far smaller than its allowance may be wrong altogether.
    if (wanted > 0.03 * aim.rarity / SCRAMBLINGS) wanted = fmax(wanted, points_for_the_peak(pair));
    wanted = fmax(wanted, 0.9 * pair->open / pair->demand.unseen * aim.rarity / SCRAMBLINGS);
    const double first_work = wanted * SCRAMBLINGS * (3 * pair->blockers.count + SEGMENT_WORK);
    if (first_work > 2 * aim.max_work) return give_up(first_work);

    const Frame frame = frame_of(pair);
    const int edge_count = make_outlines(world, pair, frame, &scratch->outlines);
    if (edge_count < 0) return give_up(0);
    const double step_work = LANE_POINTS * SCRAMBLINGS * (edge_count + SEGMENT_WORK) * ((pair->a.count - 1) / 2) * ((pair->b.count - 1) / 2);
    SHARED Weights* weights = scratch->weights;
    for (int i = MEMBER % SCRAMBLINGS; i < SCRAMBLINGS; i += TEAM) clear_weights(weights + MEMBER / SCRAMBLINGS, i);
    for (uint done = 0;;) {
        const uint end = even_count(fmax(wanted / LANE_POINTS, done + 1.0));
        if (end > 1 && end * step_work > aim.max_work) return give_up(end * step_work);
        WAIT_FOR_TEAM;
        for (int i = 1; i + 1 < pair->a.count; i += 2) {
            const Sheet a = sheet_of(&pair->a, i, pair->from, frame);
            for (int j = 1; j + 1 < pair->b.count; j += 2)
                add_runs(world, &scratch->outlines, a, sheet_of(&pair->b, j, pair->to, frame), pair->random, done, end, weights);
        }
        WAIT_FOR_TEAM;
        join_slices(weights);
        WAIT_FOR_TEAM;
        done = end;
        const Share share = share_of(weights, aim, done * step_work);
        const double excess = growth_for(pair, aim, share);
        if (excess <= 1) return share;
        if (!(share.work * excess <= aim.max_work)) return give_up(share.work * excess);
        wanted = 0.8 * LANE_POINTS * done * excess;
    }
}
