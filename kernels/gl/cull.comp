// Lists, for each view, the faces of the hemicube on which each triangle may cover a pixel.
// Launched over (blocks, views). Each group fills one draw command, always in the same order, so that ties
// in depth fall the same way in every run.

const uint group_size = 128u;
const uint triangles_per_item = BLOCK_SIZE / group_size;  // At most 32.
layout(local_size_x = 128) in;

layout(std430, binding = 2) writeonly buffer DrawList { uint draw_list[]; };
layout(std430, binding = 3) writeonly buffer Commands { uvec4 commands[]; };

// Triangles are culled in blocks of BLOCK_SIZE. Each block has this much room in each view's draw list.
layout(location = 1) uniform uint block_room;

shared uint counts[group_size];

bool may_cover_a_pixel(uint face, vec3 p0, vec3 p1, vec3 p2) {
    // The columns of the transpose are the three x, the three y and the three w.
    mat3 clip = transpose(mat3(to_clip(face, on_face(face, p0)), to_clip(face, on_face(face, p1)),
                               to_clip(face, on_face(face, p2))));
    vec3 w = clip[2];
    if (all(lessThan(clip[0], -w)) || all(greaterThan(clip[0], w)) || all(lessThan(clip[1], -w)) ||
        all(greaterThan(clip[1], w))) {
        return false;
    }
    if (any(lessThanEqual(w, vec3(0.0)))) return any(greaterThan(w, vec3(0.0)));

    // Pixel centres fall on whole numbers. The margin is for the rasteriser's own rounding.
    const float margin = 1.0 / 16.0;
    vec3 x = (clip[0] / w + 1.0) * (0.5 * resolution) - 0.5;
    vec3 y = (clip[1] / w + 1.0) * (face == 0u ? 0.5 : 0.25) * resolution - 0.5;
    vec2 low = vec2(least(x), least(y)) - margin;
    vec2 high = vec2(greatest(x), greatest(y)) + margin;
    return all(lessThanEqual(ceil(low), floor(high)));
}

void main() {
    View view = views[gl_WorkGroupID.y];
    uint item = gl_LocalInvocationID.x;
    uint first = gl_WorkGroupID.x * BLOCK_SIZE + item * triangles_per_item;

    uint kept[5] = uint[](0u, 0u, 0u, 0u, 0u);  // For each face, a bit for each triangle.
    for (uint i = 0u; i < triangles_per_item && first + i < triangle_count; ++i) {
        vec3 p0 = seen_from(view, triangles[first + i].corners[0].xyz);
        vec3 p1 = seen_from(view, triangles[first + i].corners[1].xyz);
        vec3 p2 = seen_from(view, triangles[first + i].corners[2].xyz);
        if (CULLING && max(p0.z, max(p1.z, p2.z)) <= 0.0) continue;
        for (uint face = 0u; face < 5u; ++face) {
            if (!CULLING || may_cover_a_pixel(face, p0, p1, p2)) kept[face] |= 1u << i;
        }
    }
    uint count = 0u;
    for (uint face = 0u; face < 5u; ++face) count += uint(bitCount(kept[face]));
    counts[item] = count;
    barrier();

    uint command = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint start = command * block_room;
    uint place = start;
    bool is_last = item == group_size - 1u;
    for (uint i = 0u; i < item && (count > 0u || is_last); ++i) place += counts[i];
    for (uint face = 0u; face < 5u; ++face) {
        for (uint bits = kept[face]; bits != 0u; bits &= bits - 1u) {
            draw_list[place++] = (first + uint(findLSB(bits))) * 8u + face;
        }
    }
    if (is_last) {
        // The stamp goes the way of the triangles, so it vouches for the culling and the draw.
        if (gl_WorkGroupID.x == gl_NumWorkGroups.x - 1u) draw_list[place++] = stamp_entry(view);
        commands[command] = uvec4(3u * (place - start), 1u, 3u * start, 0u);
    }
}
