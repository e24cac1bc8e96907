// Shared by the fragment shaders.

layout(location = 0) uniform float resolution;

#ifdef ENCODING_RGBA8
layout(location = 0) out vec4 color;
void write_id(uint id) { color = unpackUnorm4x8(id); }
#else
layout(location = 0) out uint color;
void write_id(uint id) { color = id; }
#endif

// Through the middle of this pixel, in its face's (right, up, forward), with forward one.
vec3 pixel_ray() {
    float half_side = 0.5 * resolution;
    float y = gl_FragCoord.y;
    y -= half_side * (y < resolution ? 1.0 : floor(y / half_side));
    return vec3(vec2(gl_FragCoord.x - half_side, y) / half_side, 1.0);
}
