// Sums the pixel weights of ID images by ID. The host puts sums.cl before this.
//
// Defined by the host: STRIP_HEIGHT, and one of SOURCE_BUFFER, SOURCE_R32UI and SOURCE_RGBA8. Above each
// image's `height` rows is one more, which holds its stamp.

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
void add_run(Run run, uint4 places, uint id_count, uint background_id, Sums sums) {
    if (run.weight == 0) return;
    const uint id = (run.pixel & 255) * places.x + (run.pixel >> 8 & 255) * places.y +
                    (run.pixel >> 16 & 255) * places.z + (run.pixel >> 24) * places.w;
    const uint slot = id == background_id ? id_count : id < id_count ? id : id_count + 1;
    add_to_slot(sums, slot, run.weight);
    if (slot > id_count) atomic_add(&sums.note->invalid_pixels, run.length);
}

// Launched over (columns, strips, views). A work item walks up one column of a strip, so that neighbours
// read neighbouring pixels, and adds once for each run.
__kernel void accumulate(SOURCE source, int width, int height, __global const uint* weights, uint4 places,
                         uint id_count, uint background_id, SUMS_PARAMETERS) {
    const int x = get_global_id(0);
    const int bottom = get_global_id(1) * STRIP_HEIGHT;
    const int view = get_global_id(2);
    if (x >= width) return;
    const Sums sums = sums_of_view(view, SUMS_ARGUMENTS);
    if (x == 0 && bottom == 0) sums.note->stamp = read_pixel(source, 0, height, view, width, height);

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
                add_run(run, places, id_count, background_id, sums);
                run.pixel = pixels[i];
                run.weight = run.length = 0;
            }
            run.weight += pixel_weights[i];
            run.length += pixel_weights[i] != 0;
        }
    }
    add_run(run, places, id_count, background_id, sums);
}
