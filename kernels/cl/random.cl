// See RowRandom in random.hpp.
ulong next_bits(ulong* state) {
    *state += 0x9E3779B97F4A7C15ul;
    ulong z = *state;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ul;
    z = (z ^ z >> 27) * 0x94D049BB133111EBul;
    return z ^ z >> 31;
}
