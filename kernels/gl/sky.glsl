// Finds the sky's patch in a direction.

layout(location = 6) uniform float band_height;
layout(location = 7) uniform uint band_starts[SKY_BANDS];

// Abramowitz and Stegun 4.4.49, good to 2e-8. A driver's own atan may be off by 1e-3.
float angle_of(float y, float x) {
    const float quarter_turn = 1.5707963268;
    float t = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30);
    float s = t * t;
    float angle = t * (1.0 + s * (-0.3333314528 + s * (0.1999355085 + s * (-0.1420889944 + s * (0.1065626393 +
                  s * (-0.0752896400 + s * (0.0429096138 + s * (-0.0161657367 + s * 0.0028662257))))))));
    if (abs(y) > abs(x)) angle = quarter_turn - angle;
    if (x < 0.0) angle = 2.0 * quarter_turn - angle;
    return y < 0.0 ? 4.0 * quarter_turn - angle : angle;
}

// The direction is in (east, north, up). The ground comes before the first patch.
uint sky_patch(vec3 direction) {
    if (direction.z <= 0.0) return band_starts[0] - 1u;
    uint band = uint(angle_of(direction.z, length(direction.xy)) / band_height);
    uint count = band_starts[band + 1u] - band_starts[band];
    uint nearest = uint(angle_of(direction.x, direction.y) / 6.2831853072 * float(count) + 0.5);
    return band_starts[band] + (nearest < count ? nearest : 0u);
}
