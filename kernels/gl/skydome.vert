// Covers each face of each view with the sky, at infinity. One instance for each face.

layout(location = 3) uniform mat3 compass;  // East, north and up, in the scene.

flat out mat3 face_compass;

void main() {
    int layer = gl_InstanceID / 5;
    uint face = uint(gl_InstanceID % 5);
    gl_Layer = layer;
    gl_ViewportIndex = int(face);
    gl_Position = covering_corner(gl_VertexID, -1.0);
    face_compass = on_face(views[layer], face, compass);
}
