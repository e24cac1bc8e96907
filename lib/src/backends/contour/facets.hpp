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
    std::uint32_t slot;  ///< What a target counts as. On a device, a source's stamp.
    std::uint32_t is_parallelogram;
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
    double value;
    float error;  ///< Below zero if the pair is unfinished.
    /// 0 for an open pair. Else, from 1 to 65535, how much of its error it may rise before it would pass its
    /// open value.
    std::uint16_t headroom;
    std::uint16_t stamp;
};

/// Neighbours in one plane that count as the same thing are merged, which saves most of the work.
struct Facets {
    /// The sources are those of the task's rows.
    explicit Facets(const Task& task);

    std::vector<Vec3> points;
    std::vector<Facet> sources;
    std::vector<std::size_t> source_starts{0};  ///< For each row.
    std::vector<Facet> targets;
    std::vector<Facet> blockers;  ///< Those with something on both sides.
    std::vector<Node> nodes;
};

/// Works out each unfinished outcome, with OpenMP. They are those of each source in turn, to every target.
/// One that finds no room even here gets an error of one.
void finish_pairs(const Facets& facets, std::span<const Facet> sources, double tolerance,
                  std::span<Outcome> outcomes);

}  // namespace nusselt::contour
