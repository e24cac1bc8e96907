// From exposed light to values between 0 and 1, which are still linear but for the highlights.
// It is compiled as GLSL for the viewer and as C++ for pictures; each defines REAL and COLOUR.

COLOUR tone_curve(COLOUR value) {
    const REAL knee = 0.3;
    // As on film, a colour that is far too bright turns white.
    value += 0.25 * max(dot(value, COLOUR(0.2126, 0.7152, 0.0722)) - 2.0, 0.0);
    COLOUR over = max(value - knee, 0.0) / (1.0 - knee);
    return min(value, knee) + (1.0 - knee) * over / (1.0 + over);
}
