// Writes the ID. With SHEER, a triangle lets its share of the pixels through, drawn by lot.

flat in uint id;
flat in float clearness;
flat in uint seed;

void main() {
#ifdef SHEER
    uint lot = seed + uint(gl_FragCoord.x) * 0x85EBCA6Bu + uint(gl_FragCoord.y) * 0xC2B2AE35u;
    lot = (lot ^ lot >> 16) * 0x7FEB352Du;
    lot = (lot ^ lot >> 15) * 0x846CA68Bu;
    if (float(lot >> 8) < clearness * 16777216.0) discard;
#endif
    write_id(id);
}
