#version 330 core

in vec3 light;
flat in int number;

uniform float exposure_scale;
uniform bool is_painted;
uniform samplerBuffer paints;  // For each patch, in sRGB. Where alpha is zero, the light shows in grey.
uniform int chosen;

out vec4 colour;

// The same curve as in the library's pictures.
vec3 for_display(vec3 value) {
    value += 0.25 * max(dot(value, vec3(0.2126, 0.7152, 0.0722)) - 2.0, 0.0);
    vec3 over = max(value - 0.3, 0.0) / 0.7;
    value = min(value, 0.3) + 0.7 * over / (1.0 + over);
    return mix(12.92 * value, 1.055 * pow(value, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, value));
}

void main() {
    vec3 shown = for_display(exposure_scale * light);
    if (is_painted) {
        vec4 paint = texelFetch(paints, number);
        shown = mix(vec3(0.1 + 0.2 * shown.g), paint.rgb, paint.a);
    }
    if (number == chosen) shown = vec3(0.0, 1.0, 1.0);
    colour = vec4(gl_FrontFacing ? shown : vec3(1.0, 0.0, 1.0), 1.0);
}
