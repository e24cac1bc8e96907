// Shared by the shaders that draw the scene. The host puts the version and its defines before this.
//
// Vertices are integers on a fine grid. Subtracting the eye is then exact, and all later rounding is in
// proportion to the distance from the eye, not to the size of the scene.

struct Triangle {
    ivec4 corners[3];  // The w of the first two is the ID of the front, and of the back.
    vec4 normal;
};

struct View {
    ivec4 eye;      // The nearest grid point; w is the image's stamp.
    vec4 eye_rest;  // From there to the eye.
    vec4 axes[3];   // Tangent, bitangent, normal.
};

layout(std430, binding = 0) readonly buffer Triangles { Triangle triangles[]; };
layout(std430, binding = 1) readonly buffer Views { View views[]; };

layout(location = 0) uniform float resolution;
layout(location = 2) uniform uint triangle_count;

// Faces 0 to 4 are the top and the sides. An entry of a draw list is triangle * 8 + face.
const uint stamp_face = 5u;

uint stamp_entry(View view) { return uint(view.eye.w) * 8u + stamp_face; }

// Keeps the squares of cross products within a float.
const float grid_unit = 1.0 / 1048576.0;

float least(vec3 v) { return min(v.x, min(v.y, v.z)); }
float greatest(vec3 v) { return max(v.x, max(v.y, v.z)); }

// Written out, and precise, so that triangles that share a vertex agree on it to the last bit.
vec3 turn(View view, vec3 v) {
    precise vec3 turned = vec3(view.axes[0].x * v.x + view.axes[0].y * v.y + view.axes[0].z * v.z,
                               view.axes[1].x * v.x + view.axes[1].y * v.y + view.axes[1].z * v.z,
                               view.axes[2].x * v.x + view.axes[2].y * v.y + view.axes[2].z * v.z);
    return turned;
}

vec3 seen_from(View view, ivec3 corner) {
    precise vec3 offset = (vec3(corner - view.eye.xyz) - view.eye_rest.xyz) * grid_unit;
    return turn(view, offset);
}

// From a view's axes to a face's (right, up, forward). On a side, up is the normal.
vec3 on_face(uint face, vec3 p) {
    if (face == 0u) return p;
    vec2 level = (face & 1u) == 1u ? p.yx : vec2(-p.x, p.y);
    if (face > 2u) level = -level;
    return vec3(level.x, p.z, level.y);
}

// Three directions, from the scene's axes to a face's.
mat3 on_face(View view, uint face, mat3 directions) {
    for (int i = 0; i < 3; ++i) directions[i] = on_face(face, turn(view, directions[i]));
    return directions;
}

// From a face's axes to clip coordinates (x, y, w). A side is the upper half of a cube's face.
vec3 to_clip(uint face, vec3 p) {
    precise float y = face == 0u ? p.y : 2.0 * p.y - p.z;
    return vec3(p.x, y, p.z);
}

// One triangle that covers the whole viewport.
vec4 covering_corner(int corner, float depth) {
    return vec4(corner == 1 ? 3.0 : -1.0, corner == 2 ? 3.0 : -1.0, depth, 1.0);
}
