// Turns the visibility buffer into ID images, and empties it for the next batch. One invocation for each
// pixel; see rasterise.comp.

layout(local_size_x = 32, local_size_y = 8) in;

layout(std430, binding = 2) buffer Visibility { uvec2 pixels[]; };

layout(location = 1) uniform uint group_count;  // Of rasterise.comp, for each view.
layout(location = 3) uniform mat3 compass;      // East, north and up, in the scene; zero without a sky.

#ifdef ENCODING_RGBA8
layout(rgba8, binding = 0) writeonly uniform image2DArray images;
void store_id(ivec3 at, uint id) { imageStore(images, at, unpackUnorm4x8(id)); }
#else
layout(r32ui, binding = 0) writeonly uniform uimage2DArray images;
void store_id(ivec3 at, uint id) { imageStore(images, at, uvec4(id)); }
#endif

uint sky_behind(ivec3 at) {
    int half_side = int(resolution) / 2;
    int face = max(at.y / half_side - 1, 0);
    vec2 from_middle = vec2(at.xy - ivec2(1, face + 1) * half_side) + 0.5;
    vec3 ray = vec3(from_middle / float(half_side), 1.0);
    return sky_patch(ray * on_face(views[at.z], uint(face), compass));
}

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    int side = int(resolution);
    int place = at.y * side + at.x;
    int stamp_place = 3 * side * side;
    if (at.x >= side || place > stamp_place) return;

    int index = at.z * (stamp_place + 1) + place;
    uvec2 pixel = pixels[index];
    pixels[index] = uvec2(0u);
    if (place == stamp_place) {
        store_id(at, pixel == uvec2(group_count) ? uint(views[at.z].eye.w) : 0u);
    } else {
        store_id(at, pixel.y == 0u && compass[2] != vec3(0.0) ? sky_behind(at) : ~pixel.x);
    }
}
