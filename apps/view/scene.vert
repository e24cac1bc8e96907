layout(location = 0) in vec3 position;
layout(location = 1) in vec3 radiosity;
layout(location = 2) in uint patch_number;

uniform mat4 transform;

out vec3 light;
flat out int number;

void main() {
    gl_Position = transform * vec4(position, 1.0);
    light = radiosity;
    number = int(patch_number);
}
