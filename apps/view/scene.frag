in vec3 light;
in vec4 uvs;
in vec3 from_edges;  // Negative for those inside a patch.
flat in int number;

uniform float exposure_scale;
uniform bool is_painted;
uniform samplerBuffer paints;  // For each patch, in sRGB. Where alpha is zero, the light shows in grey.
uniform int chosen;
uniform bool shows_patches;

uniform vec3 reflectance;
uniform vec3 emission;
uniform sampler2D maps[2];
uniform vec4 map_places[2];  // The scale and the shift from UVs.

out vec4 colour;

vec3 for_display(vec3 value) {
    value = tone_curve(value);
    return mix(12.92 * value, 1.055 * pow(value, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, value));
}

void main() {
    vec4 tint = texture(maps[0], uvs.xy * map_places[0].xy + map_places[0].zw);
    vec3 glow = texture(maps[1], uvs.zw * map_places[1].xy + map_places[1].zw).rgb;
    vec3 pixels_from_edges = from_edges / max(fwidth(from_edges), 1e-9);
    if (tint.a < 0.5) discard;
    vec3 shown = for_display(exposure_scale * (emission * glow + reflectance * tint.rgb / tint.a * light));
    if (is_painted) {
        vec4 paint = texelFetch(paints, number);
        shown = mix(vec3(0.1 + 0.2 * shown.g), paint.rgb, paint.a);
    }
    for (int i = 0; i < 3 && shows_patches; ++i) {
        if (pixels_from_edges[i] > 0.0 && pixels_from_edges[i] < 0.7) shown = vec3(shown.g < 0.3 ? 0.6 : 0.0);
    }
    if (number == chosen) shown = vec3(0.0, 1.0, 1.0);
    colour = vec4(gl_FrontFacing ? shown : vec3(1.0, 0.0, 1.0), 1.0);
}
