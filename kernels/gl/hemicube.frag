// Writes the ID, and a depth of our own: one over the distance, from the triangle's exact plane.
//
// The rasteriser moves vertices by up to 1/512 of a pixel. Its own depth would mix up faces that are closer
// than about 1e-4 of their distance, such as the two sides of a sheet. But for the same reason it covers a
// few pixels just outside the true triangle, where the planes of neighbours have crossed and the hidden one
// is nearer. So depth is taken a little inside every edge, where neighbours are in their true order.

flat in uint id;
flat in vec3 plane;
flat in vec4 edges[3];

const float inset = 4e-6;  // In radians; well above the rounding of a float.

void main() {
    vec3 ray = pixel_ray();
    float nearness = dot(plane, ray);
    for (int i = 0; i < 3; ++i) nearness += max(inset - dot(edges[i].xyz, ray), 0.0) * edges[i].w;
    gl_FragDepth = clamp(nearness, 1e-30, 1.0);
    write_id(id);
}
