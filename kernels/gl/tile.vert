// Draws the scene as seen from infinitely far away, one tile to a layer. The triangle after the last is the
// stamp.

layout(location = 0) in uint layer;
layout(location = 3) uniform vec3 scale;  // From a view's axes to clip coordinates.

flat out uint id;

void main() {
    uint number = uint(gl_VertexID) / 3u;
    int corner = gl_VertexID % 3;
    View view = views[layer];
    gl_Layer = int(layer);
    gl_ViewportIndex = number == triangle_count ? 1 : 0;
    if (number == triangle_count) {
        gl_Position = covering_corner(corner, 0.0);
        id = uint(view.eye.w);
        return;
    }

    float facing = dot(triangles[number].normal.xyz, view.axes[2].xyz);
    id = uint(triangles[number].corners[facing > 0.0 ? 0 : 1].w);
    gl_Position = vec4(seen_from(view, triangles[number].corners[corner].xyz) * scale, 1.0);
    // The rasteriser moves corners by up to 1/512 of a pixel. Backs are set back by more than that does to
    // their depth, or the far side of a thin wall would show through the near one.
    float pixel = 2.0 / (resolution * scale.x);
    if (facing <= 0.0) gl_Position.z += pixel * scale.z / (128.0 * min(facing, -0.01)) + 1e-6;
}
