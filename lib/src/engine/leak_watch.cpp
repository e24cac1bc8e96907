#include "engine/leak_watch.hpp"

#include <fmt/core.h>
#include <glm/matrix.hpp>

namespace nusselt {

namespace {

// Less than the first share may be rounding. More than the second is a window or a door, and meant.
constexpr double min_leak = 1e-5;
constexpr double max_leak = 0.02;
// An enclosure has faces across every direction, unlike two plates or a duct. For a cube this is 1/27.
constexpr double min_spread = 1e-4;

}  // namespace

void LeakWatch::add(const Row& row) {
    if (job_.sky() != nullptr || job_.kind() == JobKind::shade || job_.receivers().are_sensors() ||
        job_.scene().open_edges.empty())
        return;
    const Geometry& geometry = job_.geometry();
    for (const std::uint32_t patch : job_.receivers().patches_of(row.index)) {
        area_ += geometry.patches[patch].area;
        escaped_ += geometry.patches[patch].area * row.escaped;
    }
    ++row_count_;
    worst_ = std::max(worst_, {row.escaped, row.index});
}

bool LeakWatch::faces_all_ways() const {
    const Geometry& geometry = job_.geometry();
    glm::dmat3 facing(0);
    for (std::size_t row = 0; row < row_count_; ++row) {
        for (const std::uint32_t patch : job_.receivers().patches_of(job_.whole_index(row))) {
            for (const Quad& quad : geometry.cells_of(patch)) {
                const Cell cell(geometry.mesh, quad);
                facing += glm::outerProduct(cell.area_vector(), cell.normal());
            }
        }
    }
    return glm::determinant(facing / area_) >= min_spread;
}

std::vector<std::string> LeakWatch::warnings() const {
    const SceneData& scene = job_.scene();
    if (job_.sky() != nullptr || job_.kind() == JobKind::shade) return {};
    if (!scene.outward_shell.empty()) return {scene.outward_shell};
    const double share = area_ > 0 ? escaped_ / area_ : 0;
    if (share < min_leak || share > max_leak || !faces_all_ways()) return {};
    return {fmt::format(
        "the enclosure leaks: {:.2g} of all radiation escapes, and {:.2g} from {}. There are open edges on "
        "{}; close the gap, unless it is meant",
        share, worst_.first, job_.prepared()->names(job_.options().by)[worst_.second], scene.open_edges)};
}

}  // namespace nusselt
