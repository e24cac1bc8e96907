// What a thin surface does with a ray. This is C++ too; see lib/src/scene/specular.hpp.

// The shares of what arrives that go straight through, and that are mirrored. A negative `passed` stands for
// a pane of glass, and is minus what passes its inside once, at right angles.
typedef struct {
    float passed;
    float mirrored;
} Specular;

#define GLASS_INDEX 1.52f

// For a pane, by Fresnel's laws, with all the reflections between its two surfaces.
SHARED Specular specular_at(Specular surface, float cosine) {
    if (surface.passed >= 0.0f) return surface;
    const float outside = fmax(cosine, 1e-4f);
    const float inside = sqrt(1.0f - (1.0f - outside * outside) / (GLASS_INDEX * GLASS_INDEX));
    const float once = pow(-surface.passed, 1.0f / inside);
    Specular pane = {0.0f, 0.0f};
    for (int polarisation = 0; polarisation < 2; ++polarisation) {
        const float ratio = (polarisation == 0 ? GLASS_INDEX : 1.0f / GLASS_INDEX) * inside / outside;
        const float amplitude = (1.0f - ratio) / (1.0f + ratio);
        const float reflected = amplitude * amplitude;
        const float through =
            (1.0f - reflected) * (1.0f - reflected) * once / (1.0f - reflected * reflected * once * once);
        pane.passed += 0.5f * through;
        pane.mirrored += 0.5f * reflected * (1.0f + through * once);
    }
    return pane;
}

// From 0 to 1: what decides for a ray at each surface in turn. The first is spread evenly over neighbouring
// rays.
SHARED float choice_for(unsigned key, unsigned ray, unsigned surfaces_met) {
    unsigned bits = key + (surfaces_met == 0 ? 0 : ray * 0x2C1B3C6Du + surfaces_met * 0x297A2D39u);
    bits = (bits ^ bits >> 16) * 0x85EBCA6Bu;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35u;
    return (float)(((bits ^ bits >> 16) + ray * 0x9E3779B9u) >> 8) * 0x1p-24f;
}

// A ray that has met so many stops on the next. Few rays graze enough for that.
#define MAX_SURFACES_MET 1000
