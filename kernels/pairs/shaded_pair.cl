// Two polygons with blockers between them, and how well the share that gets past must be known.

typedef struct {
    Polygon a;
    Polygon b;
    __global const Facet* from;
    __global const Facet* to;
    Blockers blockers;
    double open;  // The factor with nothing between.
    double open_error;
    ulong random;
} ShadedPair;

// A share of the open factor, with the two parts of its error; see error_bound() in confidence.hpp.
typedef struct {
    double value;
    double spread;
    double unseen;
} Share;

// See RowRandom in random.hpp.
ulong next_bits(ulong* state) {
    *state += 0x9E3779B97F4A7C15ul;
    ulong z = *state;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ul;
    z = (z ^ z >> 27) * 0x94D049BB133111EBul;
    return z ^ z >> 31;
}

// How much of the variance of a sum over targets this pair may take.
double part_of_sum(const ShadedPair* pair) {
    return pair->from->is_enclosed != 0 ? fmax(pair->open, (double)pair->to->share) : pair->open;
}

// The error over what is allowed. A pair that is an entry by itself may use the whole tolerance. In a sum, spreads add as
// squares, so each pair gets a part by its size; and of what is unseen, only the largest counts.
double excess_of(const ShadedPair* pair, Aim aim, Share share) {
    const double part = pair->from->share;
    const double spread = share.spread * pair->open / aim.tolerance;
    const double unseen = share.unseen * pair->open / aim.tolerance * part;
    const double of_sum = part_of_sum(pair);
    if (of_sum == 1 && part == 1) return (unseen / 2 + sqrt(spread * spread + unseen * unseen / 4)) / 0.9;
    return fmax(unseen / 0.5, spread * sqrt(part / of_sum) / 0.6);
}

Outcome outcome_of(const ShadedPair* pair, Share share) {
    const Outcome outcome = {pair->open * share.value, (float)(pair->open_error * share.value),
                             (float)(pair->open * share.spread), (float)(pair->open * share.unseen), 0};
    return outcome;
}
