// What the host orders for one batch of rays, in one buffer because each transfer has a fixed cost; see TileBatch in
// tile_batcher.hpp. The host defines TILE_RAYS.
//
// Tiles are counted from the start of the batch. Each ray has a word in `hits`: its slot plus one, or zero if it was not
// traced.

typedef struct {
    uint first_tile;
    uint end_tile;
    uint first_beam;
    uint is_wide;
} Segment;

typedef struct {
    ulong first_tile;
    ulong stream;
    uint rays;
    uint weight;
    uint first_footprint;
    uint footprint_count;
} PlannedBeam;

// `sizes` has the numbers of segments and beams, the place of the last record, and the batch's first tile in its plan.
// The first record counts the words of output, and the last holds the stamp.
#define ORDERS __global uint4* orders, uint4 sizes, uint stamp
#define SEGMENTS ((__global const Segment*)(orders + 1))
#define PLANNED_BEAMS ((__global const PlannedBeam*)(orders + 1 + sizes.x))
// If their copy was lost, no kernel does anything.
#define ARE_ORDERS_STALE (orders[sizes.z].x != stamp)

// Negative for a beam that began in an earlier batch.
int first_tile_of(__global const PlannedBeam* beam, uint4 sizes) {
    return as_int((uint)beam->first_tile - sizes.w);
}

// The beam of a tile, from this one on.
uint advance(__global const PlannedBeam* beams, uint4 sizes, uint beam, uint tile) {
    while (beam + 1 < sizes.y && first_tile_of(beams + beam + 1, sizes) <= (int)tile) ++beam;
    return beam;
}
