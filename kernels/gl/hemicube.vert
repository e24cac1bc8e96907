// Sends each entry of the draw lists to its view's layer and its face's viewport, with what the fragment
// shader needs to find the exact depth.

layout(std430, binding = 2) readonly buffer DrawList { uint draw_list[]; };

layout(location = 1) uniform uint block_room;  // See cull.comp.

flat out uint id;
flat out vec3 plane;     // dot(plane, ray) is the nearness of the triangle's plane along the ray.
flat out vec4 edges[3];  // The inward normal of the plane through eye and edge, and the nearness along it.

void main() {
    uint place = uint(gl_VertexID) / 3u;
    int corner = gl_VertexID % 3;
    uint blocks = (max(triangle_count, 1u) + BLOCK_SIZE - 1u) / BLOCK_SIZE;
    uint layer = place / (block_room * blocks);
    uint face = draw_list[place] % 8u;
    View view = views[layer];
    gl_Layer = int(layer);
    gl_ViewportIndex = int(face);

    if (face == stamp_face) {
        gl_Position = covering_corner(corner, 0.0);
        id = draw_list[place] == stamp_entry(view) ? uint(view.eye.w) : 0u;
        plane = vec3(0.0, 0.0, 1.0);
        edges[0] = edges[1] = edges[2] = vec4(0.0);
        return;
    }

    Triangle triangle = triangles[draw_list[place] / 8u];
    vec3 points[3];
    for (int i = 0; i < 3; ++i) points[i] = on_face(face, seen_from(view, triangle.corners[i].xyz));
    // The near plane all but touches the eye. Without one, NVIDIA drops triangles with a corner straight
    // behind the eye; with one farther out, it opens cracks.
    vec3 clip = to_clip(face, corner == 0 ? points[0] : corner == 1 ? points[1] : points[2]);
    gl_Position = vec4(clip.xy, 1e-3 * grid_unit, clip.z);

    vec3 normal = on_face(face, turn(view, triangle.normal.xyz));
    float height = dot(normal, points[0]);
    bool shows_front = height < 0.0;
    id = uint(shows_front ? triangle.corners[0].w : triangle.corners[1].w);
    // A nearness of one is a quarter of a grid step away.
    plane = abs(height) > 1e-12 ? normal * (0.25 * grid_unit / height) : vec3(0.0);

    for (int i = 0; i < 3; ++i) {
        ivec3 along = triangle.corners[(i + 1) % 3].xyz - triangle.corners[i].xyz;
        vec3 across = cross(points[i], on_face(face, turn(view, vec3(along) * grid_unit)));
        vec3 inward = across * (shows_front ? -1.0 : 1.0) * inversesqrt(max(dot(across, across), 1e-36));
        edges[i] = vec4(inward, dot(plane, inward));
    }
}
