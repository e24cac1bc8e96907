// Reduces ID images to sparse rows: `accumulate` sums pixel weights by ID for each view, and `compact`
// merges the views of each segment and keeps the sums that are not zero. All sums are integers.
//
// Defined by the host: GROUP_SIZE, STRIP_HEIGHT, SLOTS_PER_ITEM, and one of SOURCE_BUFFER, SOURCE_R32UI and
// SOURCE_RGBA8. Above each image's `height` rows is one more, which holds its stamp.

#ifdef SOURCE_BUFFER
#define SOURCE __global const uint*
uint read_pixel(SOURCE source, int x, int y, int layer, int width, int height) {
    return source[((size_t)layer * (height + 1) + y) * width + x];
}
#else
#define SOURCE __read_only image2d_array_t
__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
uint read_pixel(SOURCE source, int x, int y, int layer, int width, int height) {
#ifdef SOURCE_R32UI
    return read_imageui(source, nearest, (int4)(x, y, layer, 0)).x;
#else
    const uint4 bytes = convert_uint4(read_imagef(source, nearest, (int4)(x, y, layer, 0)) * 255.0f + 0.5f);
    return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
#endif
}
#endif

// The bottom row of the first image, just as `accumulate` would see it. One work item for each pixel.
__kernel void peek(SOURCE source, int width, int height, __global uint* pixels) {
    const int x = get_global_id(0);
    if (x < width) pixels[x] = read_pixel(source, x, 0, 0, width, height);
}

// A run of equal pixels.
typedef struct {
    uint pixel;
    uint weight;
    uint length;  // Pixels of weight zero are not counted.
} Run;

// The only place where an ID becomes an index, and it cannot pass id_count + 1.
void add_run(Run run, uint4 places, uint id_count, uint background_id, __global uint* totals,
             __global uint* invalid_pixels) {
    if (run.weight == 0) return;
    const uint id = (run.pixel & 255) * places.x + (run.pixel >> 8 & 255) * places.y +
                    (run.pixel >> 16 & 255) * places.z + (run.pixel >> 24) * places.w;
    const uint slot = id == background_id ? id_count : id < id_count ? id : id_count + 1;
    atomic_add(totals + slot, run.weight);
    if (slot > id_count) atomic_add(invalid_pixels, run.length);
}

// Launched over (columns, strips, views). A work item walks up one column of a strip, so that neighbours
// read neighbouring pixels, and adds once for each run. `totals` must be zero. The ledger
// is described in lib/src/cl/reduction.hpp.
__kernel void accumulate(SOURCE source, int width, int height, __global const uint* weights, uint4 places,
                         uint id_count, uint background_id, __global uint* totals, __global uint* ledger) {
    const int x = get_global_id(0);
    const int bottom = get_global_id(1) * STRIP_HEIGHT;
    const int view = get_global_id(2);
    if (x >= width) return;
    totals += (size_t)view * (id_count + 2);
    __global uint* stamp = ledger + 1 + 2 * view;
    __global uint* invalid_pixels = stamp + 1;
    if (x == 0 && bottom == 0) *stamp = read_pixel(source, 0, height, view, width, height);

    Run run = {0, 0, 0};
    for (int first = bottom; first < min(bottom + STRIP_HEIGHT, height); first += 8) {
        // Reading ahead of the branches keeps eight loads in flight.
        uint pixels[8];
        uint pixel_weights[8];
#pragma unroll
        for (int i = 0; i < 8; ++i) {
            const int y = min(first + i, height - 1);
            pixels[i] = read_pixel(source, x, y, view, width, height);
            pixel_weights[i] = first + i < height ? weights[y * width + x] : 0;
        }
#pragma unroll
        for (int i = 0; i < 8; ++i) {
            if (pixels[i] != run.pixel) {
                add_run(run, places, id_count, background_id, totals, invalid_pixels);
                run.pixel = pixels[i];
                run.weight = run.length = 0;
            }
            run.weight += pixel_weights[i];
            run.length += pixel_weights[i] != 0;
        }
    }
    add_run(run, places, id_count, background_id, totals, invalid_pixels);
}

// Launched over (tiles x GROUP_SIZE, segments), in groups of GROUP_SIZE x 1. Each group takes one tile of
// slots, claims room in the output from the ledger's counter, and notes there the start and the count of its
// block. It leaves `totals` zero for the next batch.
__kernel void compact(__global uint* totals, uint slot_count, __global uint* ledger, uint weights_at,
                      uint segments_at, uint blocks_at, uint capacity, __global uint* slots,
                      __global ulong* sums) {
    __local uint places[GROUP_SIZE];
    __global const uint* view_weights = ledger + weights_at;
    __global const uint* segment_starts = ledger + segments_at;
    const uint item = get_local_id(0);
    const uint segment = get_global_id(1);
    const uint first = get_global_id(0) * SLOTS_PER_ITEM;

    ulong own[SLOTS_PER_ITEM];
    for (uint i = 0; i < SLOTS_PER_ITEM; ++i) own[i] = 0;
    if (first < slot_count) {
        const uint end = segment_starts[segment + 1];
        for (uint view = segment_starts[segment]; view < end; ++view) {
            __global uint* view_totals = totals + (size_t)view * slot_count + first;
            const ulong weight = view_weights[view];
            uint values[SLOTS_PER_ITEM];
            for (uint i = 0; i < SLOTS_PER_ITEM; ++i) values[i] = first + i < slot_count ? view_totals[i] : 0;
            for (uint i = 0; i < SLOTS_PER_ITEM; ++i) {
                if (values[i] != 0) view_totals[i] = 0;
                own[i] += weight * values[i];
            }
        }
    }
    uint count = 0;
    for (uint i = 0; i < SLOTS_PER_ITEM; ++i) count += own[i] != 0;
    places[item] = count;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (item == 0) {
        uint total = 0;
        for (uint i = 0; i < GROUP_SIZE; ++i) total += places[i];
        uint place = total == 0 ? 0 : atomic_add(ledger, total);
        __global uint* block = ledger + blocks_at + 2 * (segment * get_num_groups(0) + get_group_id(0));
        block[0] = place;
        block[1] = total;
        for (uint i = 0; i < GROUP_SIZE && total != 0; ++i) {
            const uint items_count = places[i];
            places[i] = place;
            place += items_count;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint place = places[item];
    for (uint i = 0; i < SLOTS_PER_ITEM; ++i) {
        if (own[i] == 0 || place >= capacity) continue;
        slots[place] = first + i;
        sums[place] = own[i];
        ++place;
    }
}
