#include "formats/meshes/cut_planes.hpp"

#include <numbers>

namespace nusselt::io {

namespace {

double angle_around(int axis, const Vec& point) {
    return std::atan2(point[(axis + 2) % 3], point[(axis + 1) % 3]);
}

}  // namespace

CutPlanes::CutPlanes(const MeshBuilder& builder) : builder_(builder) {
    Box bounds;
    for (std::uint32_t i = 0; i < builder.vertex_count(); ++i) bounds.add(to_vec(builder.vertex(i)));
    slack_ = 1e-6 * glm::length(bounds.size());
    const SceneOptions& options = builder.options;
    for (int axis = 0; axis < 3; ++axis) {
        for (const std::optional<double> at : {options.symmetry[axis], options.opposite_symmetry[axis]}) {
            if (at) planes_.emplace_back(axis, *at);
        }
        for (std::uint32_t i = 0; options.sectors[axis] > 1 && i < builder.vertex_count(); ++i) {
            const Vec point = to_vec(builder.vertex(i));
            if (std::hypot(point[(axis + 1) % 3], point[(axis + 2) % 3]) > slack_)
                angles_.push_back(angle_around(axis, point));
        }
        if (options.periods[axis] == 0 || std::abs(bounds.size()[axis] - options.periods[axis]) > slack_)
            continue;
        planes_.emplace_back(axis, bounds.low[axis]);
        planes_.emplace_back(axis, bounds.high[axis]);
    }
    std::ranges::sort(angles_);
}

// Other planes through the axis are walls, such as the sides of a blade.
bool CutPlanes::is_end_of_sector(int axis, double angle) const {
    using std::numbers::pi;
    constexpr double slack = 1e-4;
    const SceneOptions& options = builder_.options;
    const double span = 2 * pi / options.sectors[axis];
    // With a mirror, the model is half a sector.
    if (options.symmetry[(axis + 2) % 3]) return std::abs(std::remainder(angle, span / 2)) <= slack;
    if (options.symmetry[(axis + 1) % 3]) return std::abs(std::remainder(angle - pi / 2, span / 2)) <= slack;
    for (const double other_end : {angle - span, angle + span}) {
        for (const double turn : {-2 * pi, 0.0, 2 * pi}) {
            const auto node = std::ranges::lower_bound(angles_, other_end + turn - slack);
            if (node != angles_.end() && *node <= other_end + turn + slack) return true;
        }
    }
    return false;
}

bool CutPlanes::hold(const ElementFace& face) const {
    const auto corners = std::span(face.corners).first(face.size);
    const auto lies_in = [&](const Vec& normal, double height) {
        return std::ranges::all_of(corners, [&](std::uint32_t corner) {
            return std::abs(glm::dot(to_vec(builder_.vertex(corner)), normal) - height) <= slack_;
        });
    };
    for (const auto& [axis, at] : planes_) {
        Vec normal{0};
        normal[axis] = 1;
        if (lies_in(normal, at)) return true;
    }
    // Sectors are cut along planes through their axis.
    for (int axis = 0; axis < 3; ++axis) {
        if (builder_.options.sectors[axis] < 2) continue;
        Vec unit{0};
        unit[axis] = 1;
        Vec sum{0};
        for (const std::uint32_t corner : corners) sum += to_vec(builder_.vertex(corner));
        if (lies_in(glm::normalize(glm::cross(unit, sum)), 0) &&
            is_end_of_sector(axis, angle_around(axis, sum)))
            return true;
    }
    return false;
}

}  // namespace nusselt::io
