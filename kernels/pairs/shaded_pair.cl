// Two polygons with blockers between them, and how well the share that gets past must be known.

#define SCRAMBLINGS 32

typedef struct {
    Polygon a;
    Polygon b;
    __global const Facet* from;
    __global const Facet* to;
    Blockers blockers;
    double open;  // The factor with nothing between.
    double open_error;
    ulong random;
    Demand demand;
} ShadedPair;

// A share of the open factor, with its errors and its cost as in an Outcome.
typedef struct {
    double value;
    double deviation;
    double unseen;
    double work;
} Share;

// The error over what is allowed, if the pair were all of its entry. Sums of pairs are left to the host, which
// asks again for those that need it.
double excess_of(const ShadedPair* pair, Aim aim, double spread_of_share, double unseen_of_share) {
    const double part = pair->from->share;
    const double spread = spread_of_share * pair->open / aim.tolerance;
    const double unseen = unseen_of_share * pair->open / aim.tolerance * part;
    if (pair->from->is_enclosed != 0 && pair->to->share == 1 && part == 1)
        return (unseen / 2 + sqrt(spread * spread + unseen * unseen / 4)) / 0.9;
    return fmax(unseen / 0.5, spread * part / 0.9);
}

// Clipping takes longer than segments with every blocker. Past a few, a large factor deserves better than noise.
bool is_worth_clipping(const ShadedPair* pair) {
    return pair->open * pair->from->share > 0.1 && pair->blockers.count <= 8;
}

// By how much the segments must grow. Their scatter decides only once many of them differ from the rest. Before that,
// to stop those pairs that happen to show none would bias a long sum, and so their number decides.
double growth_for(const ShadedPair* pair, Aim aim, Share share) {
    const double own = excess_of(pair, aim, aim.student * share.deviation, share.unseen);
    if (share.deviation * aim.rarity <= 4 * share.unseen) return fmax(own, 0.9 * share.unseen * pair->open / pair->demand.unseen);
    const double scatter = share.deviation * pair->open / pair->demand.deviation;
    return fmax(own, fmax(scatter * sqrt(scatter), share.unseen * pair->open / pair->demand.most_unseen));
}

Outcome outcome_of(const ShadedPair* pair, Share share) {
    const Outcome outcome = {pair->open * share.value,
                             (float)(pair->open_error * share.value),
                             (float)(pair->open * share.deviation),
                             (float)(pair->open * share.unseen),
                             (float)share.work,
                             SCRAMBLINGS - 1,
                             0,
                             0};
    return outcome;
}
