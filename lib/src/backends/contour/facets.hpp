// A job as convex polygons, laid out as kernels/pairs reads them.
#pragma once

#include "job/task.hpp"

namespace nusselt::contour {

// NOLINTBEGIN(modernize-avoid-c-arrays): the code that reads these is C too

/// A flat convex polygon, or with one corner a sensor.
struct Facet {
    static constexpr std::size_t max_corners = 8;

    double normal[3];
    double offset;  ///< Of its plane, along the normal.
    double centre[3];
    double radius;
    double area;
    double slack;         ///< What is nearer to its plane lies in it.
    std::uint32_t first;  ///< Its first point.
    std::uint32_t count;
    std::uint32_t slot;  ///< What a target counts as. A blocker's sides in view: 1 for its front, 2 for its
                         ///< back.
    std::uint32_t is_parallelogram;
    float share = 1;  ///< A source's part of the area of its row; one over the number of targets in a column.
    std::uint32_t is_enclosed =
        0;  ///< Nothing can escape from this source, so no sum over all its targets is needed.
    std::uint32_t stream = 0;  ///< Of random numbers.
    std::uint32_t unused = 0;
};

/// Of a tree of boxes, in depth-first order.
struct Node {
    static constexpr std::uint32_t no_blocker = 0xFFFFFFFF;

    double limits[6];       ///< The high corner, then minus the low one.
    std::uint32_t after;    ///< The first node that is not under this.
    std::uint32_t blocker;  ///< Of a leaf.
};

// NOLINTEND(modernize-avoid-c-arrays)

/// Of one pair.
struct Outcome {
    [[nodiscard]] bool is_sampled() const { return work > 0; }

    double value = 0;
    float error = 0;            ///< Of its quadrature. Below zero if the pair is unfinished.
    float deviation = 0;        ///< The standard error of its samples.
    float unseen = 0;           ///< See error_bound().
    float work = 0;             ///< What the samples took, counted in tests of a segment against an edge.
                                ///< If they were given up as too many, what they would take.
    std::uint16_t degrees = 0;  ///< Of freedom, in the deviation.
    std::uint16_t is_clipped = 0;
    std::uint32_t stamp = 0;
};

/// What a sum needs of one of its pairs, as in an Outcome.
struct Demand {
    float deviation = 1e30F;
    float unseen = 1e30F;       ///< With as many samples as that deviation should take.
    float most_unseen = 1e30F;  ///< If it turns out to take fewer.
};

/// A pair to do, or to do again and better.
struct Request {
    std::uint32_t source;
    std::uint32_t target;
    Demand demand{};
    float work = 0;  ///< That it is expected to take.
    std::uint32_t is_clipped = 0;
    std::uint32_t stamp = 0;  ///< Of its launch on a device.
};

/// How well the entries of a row must be known.
struct Aim {
    Aim(double given_tolerance, const Confidence& confidence, std::uint64_t job_seed, int round);

    double tolerance;
    double student;
    double rarity;
    std::uint64_t seed;
    double max_work = 5e5;  ///< For one pair. Beyond this, it pays on the host to split it.
};

/// Neighbours in one plane that count as the same thing are merged, which saves most of the work.
struct Facets {
    /// The sources are those of the task's rows.
    explicit Facets(const Task& task);
    Facets() = default;

    std::vector<Vec3> points;
    std::vector<Facet> sources;
    std::vector<std::size_t> source_starts{0};  ///< For each row.
    std::vector<Facet> targets;
    std::vector<Facet> blockers;  ///< Those with something on both sides.
    std::vector<Node> nodes;
};

/// Their places.
std::vector<std::uint32_t> find_unfinished(std::span<const Outcome> outcomes);

/// Works out each unfinished outcome, with OpenMP. They are those of each source in turn, to every target.
/// One that finds no room even here gets an error of one.
void finish_pairs(const Facets& facets, std::size_t first_source, const Aim& aim,
                  const Confidence& confidence, std::span<Outcome> outcomes);
/// The same, if none of them is begun.
void integrate_pairs(const Facets& facets, std::size_t first_source, const Aim& aim,
                     const Confidence& confidence, std::span<Outcome> outcomes);

/// As finish_pairs(), with an outcome for each request.
void finish_requests(const Facets& facets, std::span<const Request> requests, const Aim& aim,
                     const Confidence& confidence, std::span<Outcome> outcomes);

}  // namespace nusselt::contour
