in vec3 light;
flat in int number;

uniform float exposure_scale;
uniform bool is_painted;
uniform samplerBuffer paints;  // For each patch, in sRGB. Where alpha is zero, the light shows in grey.
uniform int chosen;

out vec4 colour;

vec3 for_display(vec3 value) {
    value = tone_curve(value);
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
