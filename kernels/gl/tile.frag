// Writes the ID. With TRANSLUCENT, a triangle lets its share of the pixels through, drawn by noise.

flat in uint id;
flat in float transmittance;
flat in uint seed;

void main() {
#ifdef TRANSLUCENT
    uint noise = seed + uint(gl_FragCoord.x) * 0x85EBCA6Bu + uint(gl_FragCoord.y) * 0xC2B2AE35u;
    noise = (noise ^ noise >> 16) * 0x7FEB352Du;
    noise = (noise ^ noise >> 15) * 0x846CA68Bu;
    if (float(noise >> 8) < transmittance * 16777216.0) discard;
#endif
    write_id(id);
}
