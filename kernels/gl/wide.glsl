// Integers of 64 bits, which core GLSL lacks: the low word, then the high one.

uvec2 wide_product(int a, int b) {
    int high;
    int low;
    imulExtended(a, b, high, low);
    return uvec2(low, high);
}

uvec2 wide_sum(uvec2 a, uvec2 b) {
    uint carry;
    uint low = uaddCarry(a.x, b.x, carry);
    return uvec2(low, a.y + b.y + carry);
}

// The number is this times 2^32, plus int(a.x). With both parts signed, they never cancel.
int signed_high(uvec2 a) { return int(a.y + (a.x >> 31)); }

float rounded(uvec2 a) { return float(signed_high(a)) * 4294967296.0 + float(int(a.x)); }

uvec2 wide_dot(ivec3 a, ivec3 b) {
    return wide_sum(wide_sum(wide_product(a.x, b.x), wide_product(a.y, b.y)), wide_product(a.z, b.z));
}

struct WideVector {
    uvec2 x, y, z;
};

WideVector wide_cross(ivec3 a, ivec3 b) {
    return WideVector(wide_sum(wide_product(a.y, b.z), wide_product(a.z, -b.y)),
                      wide_sum(wide_product(a.z, b.x), wide_product(a.x, -b.z)),
                      wide_sum(wide_product(a.x, b.y), wide_product(a.y, -b.x)));
}

vec3 rounded(WideVector v) { return vec3(rounded(v.x), rounded(v.y), rounded(v.z)); }

// Summed in 96 bits, and only then rounded.
float rounded_dot(WideVector a, ivec3 b) {
    uvec2 low = wide_dot(ivec3(a.x.x, a.y.x, a.z.x), b);
    uvec2 high = wide_dot(ivec3(signed_high(a.x), signed_high(a.y), signed_high(a.z)), b);
    int carry = signed_high(low);
    return rounded(wide_sum(high, uvec2(carry, carry >> 31))) * 4294967296.0 + float(int(low.x));
}
