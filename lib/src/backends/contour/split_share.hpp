#pragma once

#include "backends/contour/pair_kernels.hpp"

namespace nusselt::contour {

namespace {  // NOLINT(cert-dcl59-cpp): as the kernels that it uses

/// The share of a pair's exchange that gets past its blockers, for a pair that needs many segments.
///
/// Both polygons are halved in turn. A pair of pieces has fewer blockers than the whole, and often none, or
/// one that hides it all; then it is exact. The others get segments by how much they can exchange.
class SplitShare {
public:
    /// The arguments must outlive it.
    SplitShare(const World& world, const ShadedPair& pair, const Aim& aim)
        : world_(world), pair_(pair), aim_(aim), random_(~pair.random) {}

    /// Its error is below zero if shadows are better clipped.
    Outcome integrate() {
        const Outcome given_up = known(0, -1);
        if (is_worth_clipping(&pair_) || points_for_the_peak(&pair_) > max_points_for_peak) return given_up;
        const double least = excess_of(&pair_, aim_, 0, aim_.rarity);
        const double asked = aim_.rarity * pair_.open / pair_.demand.unseen;
        const double most = max_segments * std::max(pair_.blockers.count / 8.0, 1.0);
        double segments = std::max(least, asked / 4);
        if (segments > most) return given_up;
        for (;;) {
            if (segments > 8 * divided_for_ && !divide(2 * segments)) return given_up;
            const Share share = sample(segments);
            const double excess = growth_for(&pair_, aim_, share);
            if (excess <= 1) {
                Outcome outcome = outcome_of(&pair_, share);
                outcome.error = static_cast<float>(pair_.open_error + exact_error_ / pair_.from->area);
                return outcome;
            }
            // By itself, a pair's error falls more slowly than its segments grow.
            const double own = excess_of(&pair_, aim_, aim_.student * share.deviation, 0);
            if (!(segments * std::max(excess, own * std::sqrt(own)) <= most)) return given_up;
            segments *= std::clamp(0.9 * excess, 1.3, 16.0);
        }
    }

private:
    // For up to eight blockers. Beyond that, clipping is quicker; and so it is for polygons that all but
    // touch.
    static constexpr double max_segments = 1 << 23;
    static constexpr double max_points_for_peak = 4096;
    // With fewer, sifting the blockers again would cost more than it saves.
    static constexpr double segments_in_piece = 100 * SCRAMBLINGS;
    static constexpr int max_depth = 40;
    // What it takes to try a blocker, as in an Outcome.
    static constexpr double sifting_work = 700;

    using Corners = std::array<Vec, 4>;

    struct Piece {
        Sheet a;
        Sheet b;
        double bound;                         // Of its part of the pair's exchange.
        std::vector<std::uint32_t> blockers;  // Places among those of the pair.
        ulong random;
        uint points = 0;
        Weights weights{};
    };

    // Returns false if there is no room.
    bool divide(double segments) {
        if (divided_for_ == 0) {
            ShadedPair alone;
            alone.from = pair_.from;
            alone.to = pair_.to;
            alone.blockers.count = 1;
            for (int i = 0; i < pair_.blockers.count; ++i) {
                alone.blockers.numbers[0] = pair_.blockers.numbers[i];
                const int count = make_outlines(world_, &alone, frame_, &outlines_);
                if (count < 0 || edges_.size() / 6 + count > MAX_EDGES) return false;
                for (int edge = 0; edge < count; ++edge)
                    edges_.insert(edges_.end(), outlines_.edges[edge], outlines_.edges[edge] + 6);
                edge_starts_.push_back(edges_.size());
            }
        }
        divided_for_ = segments;
        pieces_.clear();
        clear_ = hidden_ = exact_error_ = work_ = 0;
        std::vector<std::uint32_t> all;
        for (std::uint32_t i = 0; i + 1 < edge_starts_.size(); ++i) {
            if (edge_starts_[i + 1] > edge_starts_[i]) all.push_back(i);
        }
        for (int i = 1; i + 1 < pair_.a.count; i += 2) {
            for (int j = 1; j + 1 < pair_.b.count; j += 2) {
                std::array<Corners, 2> quads;
                quad_of(&pair_.a, i, quads[0].data());
                quad_of(&pair_.b, j, quads[1].data());
                add_piece(quads, all, 0);
            }
        }
        return true;
    }

    static Polygon polygon_of(const Corners& quad) {
        Polygon polygon;
        polygon.count = 0;
        for (std::size_t i = 0; i < 4; ++i) {
            if (quad[i] != quad[(i + 1) % 4]) polygon.corners[polygon.count++] = quad[i];
        }
        return polygon;
    }

    static double area_of(const Corners& quad) {
        return 0.5 * glm::length(glm::cross(quad[2] - quad[0], quad[3] - quad[1]));
    }

    // The kernel at its largest, times both areas, over the exchange of the whole pair.
    [[nodiscard]] double bound_of(const std::array<Corners, 2>& quads, const Polygon& a,
                                  const Polygon& b) const {
        const auto& [p, q] = quads;
        const Vec apart = q[0] + q[1] + q[2] + q[3] - p[0] - p[1] - p[2] - p[3];
        const double gap = std::max(gap_between(&a, &b, apart), least_gap_);
        const auto cosine = [gap](const Polygon& polygon, const Facet& facet) {
            return std::clamp(heights_of(&polygon, vec_at(facet.normal), facet.offset).high / gap, 0.0, 1.0);
        };
        return cosine(a, *pair_.to) * cosine(b, *pair_.from) * area_of(p) * area_of(q) /
               (M_PI * gap * gap * whole_);
    }

    void add_piece(std::array<Corners, 2> quads, const std::vector<std::uint32_t>& known,
                   int depth) {  // NOLINT(misc-no-recursion)
        const Polygon a = polygon_of(quads[0]);
        const Polygon b = polygon_of(quads[1]);
        if (a.count < 3 || b.count < 3) return;
        Shaft shaft;
        shaft.count = found_.count = 0;
        found_.hides_all = found_.overflows = false;
        std::vector<std::uint32_t> kept;
        kept.reserve(known.size());
        for (const std::uint32_t place : known) {
            work_ += sifting_work;
            if (!try_blocker(world_, pair_.blockers.numbers[place], &a, pair_.from, &b, pair_.to, &shaft,
                             &found_))
                break;
            if (found_.count > std::ssize(kept)) kept.push_back(place);
        }
        if (found_.hides_all || kept.empty()) {
            const double part = area_of(quads[0]) / pair_.from->area * area_of(quads[1]) / pair_.to->area;
            const double allowed = 0.05 * aim_.tolerance * whole_ * part;
            const Estimate exchange = area_of(quads[0]) < area_of(quads[1]) ? by_contours(&a, &b, allowed)
                                                                            : by_contours(&b, &a, allowed);
            (found_.hides_all ? hidden_ : clear_) += exchange.value;
            exact_error_ += exchange.error;
            work_ += 40 * sifting_work;
            return;
        }
        const double bound = bound_of(quads, a, b);
        if (bound * divided_for_ < segments_in_piece || depth == max_depth) {
            pieces_.push_back({sheet_of(&a, 1, pair_.from, frame_), sheet_of(&b, 1, pair_.to, frame_), bound,
                               std::move(kept), next_bits(&random_)});
            return;
        }
        const std::size_t longer = turn_lengthwise(quads[0]) < turn_lengthwise(quads[1]) ? 1 : 0;
        const Corners whole = quads[longer];
        const Vec near = (whole[0] + whole[1]) / 2.0;
        const Vec far = (whole[3] + whole[2]) / 2.0;
        for (const Corners& half :
             {Corners{whole[0], near, far, whole[3]}, {near, whole[1], whole[2], far}}) {
            quads[longer] = half;
            add_piece(quads, kept, depth + 1);
        }
    }

    // So that its first edge is a long one. Returns twice its length.
    static double turn_lengthwise(Corners& quad) {
        const double along = glm::length(quad[1] - quad[0] + quad[2] - quad[3]);
        const double across = glm::length(quad[3] - quad[0] + quad[2] - quad[1]);
        if (along < across) std::rotate(quad.begin(), quad.begin() + 1, quad.end());
        return std::max(along, across);
    }

    void extend(Piece& piece, uint end) {
        std::size_t edges = 0;
        outlines_.count = 0;
        for (const std::uint32_t place : piece.blockers) {
            for (std::size_t i = edge_starts_[place]; i < edge_starts_[place + 1]; i += 6)
                std::copy_n(&edges_[i], 6, outlines_.edges[edges++]);
            outlines_.ends[outlines_.count++] = static_cast<ushort>(edges);
        }
        add_runs(world_, &outlines_, piece.a, piece.b, piece.random, piece.points, end, &piece.weights);
        work_ += static_cast<double>((end - piece.points) * (edges + SEGMENT_WORK) * SCRAMBLINGS);
        piece.points = end;
    }

    // The bound of a piece is usually two or three times its exchange.
    Share sample(double segments) {
        Weights all{};
        for (Piece& piece : pieces_) {
            const uint end = even_count(0.4 * segments * piece.bound / SCRAMBLINGS);
            if (end > piece.points) extend(piece, end);
            const double each = 1.0 / piece.points;
            for (int i = 0; i < SCRAMBLINGS; ++i) {
                all.seen[i] += each * piece.weights.seen[i];
                all.open[i] += each * piece.weights.open[i];
                all.squares[i] += each * each * piece.weights.squares[i];
            }
        }
        const Share share = share_of(&all, aim_, work_);
        const double shaded = std::max(1 - (clear_ + hidden_) / whole_, 0.0);
        return {std::min(clear_ / whole_ + shaded * share.value, 1.0), shaded * share.deviation,
                shaded * share.unseen, work_};
    }

    const World& world_;
    const ShadedPair& pair_;
    const Aim& aim_;
    ulong random_;
    Frame frame_ = frame_of(&pair_);
    double whole_ = pair_.open * pair_.from->area;
    double least_gap_ = gap_of(&pair_);

    std::vector<float> edges_;  // Of all blockers.
    std::vector<std::size_t> edge_starts_{0};
    Outlines outlines_;
    Blockers found_;

    double divided_for_ = 0;
    std::vector<Piece> pieces_;
    double clear_ = 0;
    double hidden_ = 0;
    double exact_error_ = 0;
    double work_ = 0;
};

}  // namespace

}  // namespace nusselt::contour
