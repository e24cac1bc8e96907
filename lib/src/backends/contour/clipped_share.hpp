#pragma once

#include "backends/contour/pair_kernels.hpp"

namespace nusselt::contour {

namespace {  // NOLINT(cert-dcl59-cpp): as the kernels that it uses

/// The share of a pair's exchange that gets past its blockers: what points on one polygon, the eyes, see of
/// the other with the shadows clipped out exactly, over what they would see with nothing between.
///
/// The eyes are divided into cells by geometry alone, most finely near the blockers. Each cell then gets two
/// independent random estimates. So the result has no bias, and the differences give an error that no choice
/// of cells has flattered.
class ClippedShare {
public:
    ClippedShare(const World& world, const ShadedPair& pair, const Aim& aim, const Confidence& confidence)
        : world_(world),
          pair_(pair),
          aim_(aim),
          confidence_(confidence),
          random_(pair.random, 0),
          min_cells_(pair.open * pair.from->share > 2 * aim.tolerance ? 16 : 2) {
        const bool on_first = are_eyes_on_first();
        own_ = on_first ? pair.from : pair.to;
        sight_ = {on_first ? &pair.b : &pair.a, on_first ? pair.to : pair.from, vec_at(own_->normal),
                  &pair.blockers, !on_first};

        cut_along_blockers(on_first ? pair.a : pair.b);
    }

    /// Until the pair is good enough by itself, and meets its demand.
    Outcome integrate() {
        double max_unseen =
            std::min(1 / excess_of(&pair_, aim_, 0, 1), pair_.demand.most_unseen / pair_.open);
        for (;;) {
            const Share share = sample(max_unseen * pair_.open * pair_.from->area);
            if (share.value < 0) return known(pair_.open / 2, pair_.open / 2);
            const double excess = std::max(
                excess_of(&pair_, aim_, confidence_.student(degrees_) * share.deviation, share.unseen),
                share.deviation * pair_.open / pair_.demand.deviation);
            if (excess <= 1 || sums_.cells > max_cells / 4 || share.unseen == 0) {
                Outcome outcome = outcome_of(&pair_, share);
                outcome.error = static_cast<float>(pair_.open_error + sums_.exact_error / pair_.from->area);
                outcome.degrees = static_cast<std::uint16_t>(std::min(degrees_, 1e4));
                outcome.is_clipped = 1;
                return outcome;
            }
            max_unseen = std::min(max_unseen, share.unseen) * std::clamp(0.6 / excess, 1.0 / 10, 0.5);
        }
    }

private:
    static constexpr int max_depth = 44;
    static constexpr std::size_t max_cells = 1 << 22;
    static constexpr std::size_t max_cuts = 64;
    // What a cell takes, as in an Outcome, and what each of its blockers adds.
    static constexpr double cell_work = 4000;
    static constexpr double blocker_work = 1200;

    using Corners = std::array<Vec, 4>;

    // Over all cells. The differences are between the two estimates of a cell.
    struct Sums {
        Factors total{0, 0};
        glm::dvec3 products{0};  // Of the differences: seen by seen, seen by open, open by open.
        double squares = 0;
        double fourth_powers = 0;
        double unseen = 0;
        std::size_t cells = 0;
        double work = 0;
        double clear = 0;   // The exact exchange of the cells that have no blockers.
        double hidden = 0;  // What the cells that one blocker hides would exchange.
        double exact_error = 0;
        bool overflows = false;
    };

    static double squared_distance_to_edges(const Polygon& polygon, const Vec& point) {
        double least = 1e300;
        Vec start = polygon.corners[polygon.count - 1];
        for (const Vec& end : std::span(polygon.corners).first(polygon.count)) {
            const Vec step = end - start;
            const Vec off =
                point - start -
                step * std::clamp(glm::dot(point - start, step) / (glm::dot(step, step) + 1e-300), 0.0, 1.0);
            least = std::min(least, glm::dot(off, off));
            start = end;
        }
        return least;
    }

    static std::span<const uint> numbers_of(const Blockers& blockers) {
        return std::span(blockers.numbers).first(blockers.count);
    }

    // The eyes go where fewer penumbras fit. Those are as wide as the other polygon, seen past the blocker.
    [[nodiscard]] bool are_eyes_on_first() const {
        const Facet& a = *pair_.from;
        const Facet& b = *pair_.to;
        const auto penumbras_on = [](const Facet& eyes, const Facet& other, double lever) {
            const double penumbra = other.area / other.radius * lever;
            return (1 + 2 * eyes.radius / penumbra) * (1 + eyes.area / eyes.radius / penumbra);
        };
        double a_size = 0;
        double b_size = 0;
        for (const uint number : numbers_of(pair_.blockers)) {
            const Facet& blocker = world_.blockers[number];
            const auto height_of = [&](const Facet& facet) {
                return std::abs(glm::dot(vec_at(blocker.normal), vec_at(facet.centre)) - blocker.offset) +
                       0.1 * facet.area / facet.radius + 0.01 * facet.radius;
            };
            a_size += penumbras_on(a, b, height_of(a) / height_of(b));
            b_size += penumbras_on(b, a, height_of(b) / height_of(a));
        }
        return a_size <= b_size;
    }

    // The view jumps where a blocker stands on the eyes.
    void cut_along_blockers(const Polygon& eyes) {
        std::vector<Polygon> parts{eyes};
        for (const uint number : numbers_of(pair_.blockers)) {
            const Facet& blocker = world_.blockers[number];
            Polygon outline;
            load_polygon(world_, &blocker, Vec(0), &outline);

            if (heights_of(&outline, sight_.eye_normal, own_->offset).low > 0.01 * own_->radius) continue;
            for (std::size_t i = 0, count = parts.size(); i < count && parts.size() < max_cuts; ++i) {
                Polygon above;
                Polygon below;
                if (!clip(&parts[i], vec_at(blocker.normal), blocker.offset, own_->slack, &above) ||
                    !clip(&parts[i], -vec_at(blocker.normal), -blocker.offset, own_->slack, &below) ||
                    above.count < 3 || below.count < 3)
                    continue;
                parts[i] = above;
                parts.push_back(below);
            }
        }
        for (const Polygon& part : parts) {
            for (int number = 1; number + 1 < part.count; number += 2)
                quad_of(&part, number, quads_.emplace_back().data());
        }
    }

    Share sample(double max_unseen) {
        sums_ = {};
        for (const Corners& quad : quads_) add_cell(quad, pair_.blockers, max_unseen, 0);
        if (sums_.overflows) return {-1, 0, 0, 0};
        const double whole = pair_.open * pair_.from->area;
        const double shaded = std::max(1 - (sums_.clear + sums_.hidden) / whole, 0.0);
        const double open = sums_.total.open + 1e-300;
        const double share = std::min(sums_.total.seen / open, 1.0);
        const double variance = std::max(glm::dot(sums_.products, {1, -2 * share, share * share}), 0.0) / 4;
        // Satterthwaite's, at about half of what normal errors would give.
        degrees_ = 2 + 1.5 * sums_.squares * sums_.squares / (sums_.fourth_powers + 1e-300);
        double deviation = shaded * std::sqrt(variance) / open;
        // However few the samples, no more can be wrong than is shaded.
        if (degrees_ < SCRAMBLINGS - 1 && confidence_.student(degrees_) * deviation > shaded) {
            degrees_ = SCRAMBLINGS - 1;
            deviation = std::max(deviation, shaded / aim_.student);
        }
        return {std::min(sums_.clear / whole + shaded * share, 1.0), deviation,
                std::min(sums_.unseen / whole, shaded), sums_.work};
    }

    // How much exchange could lie between a cell's samples. Near a blocker that is as for any random points.
    // Farther off the view changes gradually, over the width of a penumbra.
    [[nodiscard]] double unseen_in(const Corners& cell, const Blockers& blockers, double area) const {
        const Vec centre = (cell[0] + cell[1] + cell[2] + cell[3]) / 4.0;
        const double size = std::max(glm::distance(cell[0], cell[2]), glm::distance(cell[1], cell[3]));
        const Facet& target = *sight_.facet;
        const double away = glm::distance(centre, vec_at(target.centre));
        const double gap = std::max(away - target.radius - size / 2, 1e-30);
        double factor = std::min(target.area / (M_PI * gap * gap), 1.0);
        if (size * size < squared_distance_to_edges(*sight_.polygon, centre)) {
            Polygon seen = *sight_.polygon;
            for (int i = 0; i < seen.count; ++i) seen.corners[i] -= centre;
            factor = std::min(factor, 1.5 * std::abs(factor_from_origin(sight_.eye_normal, &seen)));
        }
        double nearest = 1e300;
        for (const uint number : numbers_of(blockers)) {
            const Facet& blocker = world_.blockers[number];
            if (std::pow(glm::dot(vec_at(blocker.normal), centre) - blocker.offset, 2) >= nearest) continue;
            Polygon outline;
            load_polygon(world_, &blocker, Vec(0), &outline);
            nearest = std::min(nearest, squared_distance_to_edges(outline, centre));
        }
        const double penumbra = std::sqrt(nearest) * std::min(target.area / (target.radius * away), 1.0);
        const double widths = size / (penumbra + 1e-300);
        return area * factor * std::min(aim_.rarity / 4, 0.5 * widths * (1 + widths));
    }

    // Keeps the blockers that still matter to a cell. If none does, or one hides all, it adds the cell
    // exactly.
    bool settle(const Corners& cell, double area, const Blockers& known, Blockers& kept) {
        Polygon eyes;
        eyes.count = 4;
        std::copy(cell.begin(), cell.end(), eyes.corners);
        const Polygon* a = sight_.is_backward ? sight_.polygon : &eyes;
        const Polygon* b = sight_.is_backward ? &eyes : sight_.polygon;
        Shaft shaft;
        shaft.count = kept.count = 0;
        kept.hides_all = kept.overflows = false;
        for (const uint number : numbers_of(known)) {
            if (!try_blocker(world_, number, a, pair_.from, b, pair_.to, &shaft, &kept)) break;
        }
        if (!kept.hides_all && kept.count > 0) return false;
        const Estimate exchange = by_contours(
            &eyes, sight_.polygon, 0.05 * aim_.tolerance * pair_.open * pair_.from->area * area / own_->area);
        (kept.hides_all ? sums_.hidden : sums_.clear) += exchange.value;
        sums_.exact_error += exchange.error;
        return true;
    }

    void add_cell(const Corners& cell, const Blockers& blockers, double max_unseen,
                  int depth) {  // NOLINT(misc-no-recursion)
        const double area = 0.5 * glm::length(glm::cross(cell[2] - cell[0], cell[3] - cell[1]));
        if (!(area > 0) || sums_.overflows) return;
        const double unseen =
            area * min_cells_ <= 1.01 * own_->area ? unseen_in(cell, blockers, area) : 1e300;
        if (unseen <= max_unseen || depth == max_depth || sums_.cells > max_cells)
            return sample_cell(cell, blockers, unseen);
        Blockers kept;
        const bool is_worth_sifting = depth % 2 == 1 && unseen > 4 * max_unseen;
        if (is_worth_sifting && settle(cell, area, blockers, kept)) return;
        const Blockers& left = is_worth_sifting ? kept : blockers;
        const bool is_longer_along = glm::length(cell[1] - cell[0] + cell[2] - cell[3]) >
                                     glm::length(cell[3] - cell[0] + cell[2] - cell[1]);
        const Corners turned = is_longer_along ? cell : Corners{cell[1], cell[2], cell[3], cell[0]};
        const Vec near = (turned[0] + turned[1]) / 2.0;
        const Vec far = (turned[3] + turned[2]) / 2.0;
        add_cell({turned[0], near, far, turned[3]}, left, max_unseen, depth + 1);
        add_cell({near, turned[1], turned[2], far}, left, max_unseen, depth + 1);
    }

    // A random point and its mirror image, whose mean is exact for any slope.
    Factors estimate(const Corners& cell) {
        const double u = random_.uniform();
        const double v = random_.uniform();
        Factors sum{0, 0};
        for (const bool is_mirrored : {false, true}) {
            double weight = 0.5;
            const Vec eye = point_on(cell.data(), sight_.eye_normal, is_mirrored ? 1 - u : u,
                                     is_mirrored ? 1 - v : v, &weight);
            const Factors here = factors_at(world_, sight_, eye);
            sums_.overflows |= here.open < 0;
            sum = {sum.seen + weight * here.seen, sum.open + weight * here.open};
        }
        return sum;
    }

    void sample_cell(const Corners& cell, const Blockers& blockers, double unseen) {
        sight_.blockers = &blockers;
        const Factors first = estimate(cell);
        const Factors second = estimate(cell);
        sums_.total.seen += (first.seen + second.seen) / 2;
        sums_.total.open += (first.open + second.open) / 2;
        const double seen = first.seen - second.seen;
        const double open = first.open - second.open;
        sums_.products += glm::dvec3(seen * seen, seen * open, open * open);
        // Scaled, so that the fourth power stays in range.
        const double off = (seen - open * sums_.total.seen / (sums_.total.open + 1e-300)) / own_->area;
        sums_.squares += off * off;
        sums_.fourth_powers += off * off * off * off;
        sums_.unseen = std::max(sums_.unseen, unseen);
        ++sums_.cells;
        sums_.work += cell_work + blocker_work * blockers.count;
    }

    const World& world_;
    const ShadedPair& pair_;
    const Aim& aim_;
    const Confidence& confidence_;
    RowRandom random_;
    double min_cells_;
    const Facet* own_;
    Sight sight_{};
    std::vector<Corners> quads_;

    Sums sums_;
    double degrees_ = 0;  // Of freedom, in the last sample.
};

}  // namespace

}  // namespace nusselt::contour
