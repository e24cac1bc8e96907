#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "geometry/cell.hpp"
#include "scene/scene_data.hpp"
#include "scene/selection.hpp"

#include <nusselt/daylight.hpp>

#include <map>

namespace nusselt {

namespace {

// One lattice serves all faces that look alike, so that a grid runs on across the edges between them.
class Lattice {
public:
    Lattice(const SceneData& scene, const GridOptions& options, const Box& bounds)
        : scene_(scene), options_(options), bounds_(bounds) {}

    void cover(const Cell& cell, std::vector<Sensor>& sensors) const {
        const Vec normal = cell.normal();
        const Vec up = scene_.up_vector();
        // Roofs and terrain are gridded in plan, and walls along and up.
        const bool in_plan = std::abs(glm::dot(normal, up)) > 0.7;
        const Vec along = in_plan ? Vec(1, 0, 0) : glm::normalize(glm::cross(up, normal));
        const Vec depth = in_plan ? up : normal;
        const Vec across = glm::cross(depth, along);
        const Vec2 start = Vec2(lowest(along), lowest(across)) + options_.spacing / 2;

        std::vector<Vec2> outline;
        Vec2 low(std::numeric_limits<double>::infinity());
        Vec2 high = -low;
        for (const Vec& corner : cell.outline()) {
            // The nudge gives a point on an edge to just one of its two cells.
            outline.push_back((Vec2(glm::dot(corner, along), glm::dot(corner, across)) - start) /
                                  options_.spacing +
                              Vec2(1e-6, 1.7e-6));
            low = glm::min(low, glm::ceil(outline.back()));
            high = glm::max(high, glm::floor(outline.back()));
        }
        for (auto row = std::llround(low.y); row <= std::llround(high.y); ++row) {
            const auto [left, right] = span_at(outline, static_cast<double>(row));
            for (auto column = std::llround(std::ceil(left)); static_cast<double>(column) < right; ++column) {
                const Vec2 place = start + Vec2(column, row) * options_.spacing;
                Vec point = place.x * along + place.y * across;
                point += depth * glm::dot(cell.corners[0] - point, normal) / glm::dot(depth, normal);
                sensors.push_back(sensor_at(point, normal));
            }
        }
    }

    [[nodiscard]] Sensor sensor_at(const Vec& point, const Vec& normal) const {
        return {to_array(scene_.geometry.origin + point + options_.offset * normal), to_array(normal + 0.0)};
    }

private:
    [[nodiscard]] double lowest(const Vec& axis) const {
        return glm::dot(bounds_.centre(), axis) - glm::dot(bounds_.size(), glm::abs(axis)) / 2;
    }

    static std::pair<double, double> span_at(std::span<const Vec2> outline, double y) {
        std::vector<double> crossings;
        for (std::size_t i = 0; i < outline.size(); ++i) {
            const Vec2& a = outline[i];
            const Vec2& b = outline[(i + 1) % outline.size()];
            if ((a.y <= y) != (b.y <= y)) crossings.push_back(glm::mix(a.x, b.x, (y - a.y) / (b.y - a.y)));
        }
        if (crossings.empty()) return {0, 0};
        const auto [left, right] = std::minmax_element(crossings.begin(), crossings.end());
        return {*left, *right};
    }

    const SceneData& scene_;
    const GridOptions& options_;
    Box bounds_;
};

struct OwnedCell : Cell {
    std::uint32_t object;
};

std::vector<OwnedCell> cells_to_cover(const SceneData& scene, std::span<const std::string> patterns) {
    std::vector<bool> chosen(scene.objects.of_face.size());
    for (const std::string& pattern : patterns) {
        for (const std::uint32_t face : faces_matching(scene, pattern, "grid")) chosen[face] = true;
    }
    const std::vector<bool> buried = buried_cells(scene);
    std::vector<OwnedCell> cells;
    for (std::uint32_t number = 0; number < scene.geometry.patches.size(); ++number) {
        const Patch& patch = scene.geometry.patches[number];
        if (patterns.empty() ? patch.is_blocker : !chosen[patch.face]) continue;
        for (std::size_t i = scene.geometry.cell_starts[number]; i < scene.geometry.cell_starts[number + 1];
             ++i) {
            const Cell cell(scene.geometry.mesh, scene.geometry.cells[i]);
            if (cell.area() > 0 && !buried[i]) cells.push_back({cell, scene.objects.of_face[patch.face]});
        }
    }
    return cells;
}

// Whichever way they are wound, since Honeybee's look down.
std::vector<OwnedCell> upper_sides_of_floors(const SceneData& scene) {
    const auto is_floor = [](const Labels& labels, std::uint32_t face) {
        return lower_case(labels.names[labels.of_face[face]]).find("floor") != std::string::npos;
    };
    std::map<std::uint32_t, std::array<std::vector<OwnedCell>, 2>> up_and_down;
    for (std::uint32_t number = 0; number < scene.geometry.patches.size(); ++number) {
        const Patch& patch = scene.geometry.patches[number];
        if (patch.is_blocker ||
            !(is_floor(scene.objects, patch.face) || is_floor(scene.materials, patch.face)))
            continue;
        for (const auto& [a, b, c, d] : scene.geometry.cells_of(number)) {
            const Cell cell(scene.geometry.mesh, {a, b, c, d});
            const double rise = glm::dot(cell.normal(), scene.up_vector());
            const std::uint32_t object = scene.objects.of_face[patch.face];
            if (rise > 0.7) up_and_down[object][0].push_back({cell, object});
            if (rise < -0.7)
                up_and_down[object][1].push_back(
                    {Cell(scene.geometry.mesh, a == d ? Quad{a, c, b, a} : Quad{d, c, b, a}), object});
        }
    }
    std::vector<OwnedCell> cells;
    for (const auto& [object, sides] : up_and_down) {
        const std::vector<OwnedCell>& own = sides[sides[0].empty() ? 1 : 0];
        cells.insert(cells.end(), own.begin(), own.end());
    }
    return cells;
}

NamedSensors grid_over(const SceneData& data, std::span<const OwnedCell> cells, const GridOptions& options) {
    if (!(options.spacing > 0 && std::isfinite(options.spacing) && std::isfinite(options.offset)))
        fail(ErrorCode::bad_input, "a grid cannot have a spacing of {} and an offset of {}", options.spacing,
             options.offset);
    if (data.symmetry != Symmetry{})
        fail(ErrorCode::bad_input, "a grid needs the whole scene, with no planes of symmetry");
    Box bounds;
    double area = 0;
    for (const Cell& cell : cells) {
        for (const Vec& corner : cell.corners) bounds.add(corner);
        area += cell.area();
    }
    const double count = std::max(area / options.spacing, data.geometry.size) / options.spacing;
    if (count > static_cast<double>(max_faces()))
        fail(ErrorCode::bad_input, "a grid of spacing {} would have {:.2g} sensors, and there is room for {}",
             options.spacing, count, max_faces());

    const Lattice lattice(data, options, bounds);
    NamedSensors grid;
    std::vector<Sensor>& sensors = grid.sensors;
    std::vector<bool> is_covered(data.objects.names.size());
    std::map<std::uint32_t, const Cell*> largest;
    for (const OwnedCell& cell : cells) {
        const std::size_t before = sensors.size();
        lattice.cover(cell, sensors);
        grid.grids.resize(sensors.size(), data.objects.names[cell.object]);
        if (sensors.size() > before) is_covered[cell.object] = true;
        const Cell*& best = largest[cell.object];
        if (best == nullptr || cell.area() > best->area()) best = &cell;
    }
    for (const auto& [object, cell] : largest) {
        if (!is_covered[object]) sensors.push_back(lattice.sensor_at(cell->centroid(), cell->normal()));
        grid.grids.resize(sensors.size(), data.objects.names[object]);
    }
    if (sensors.empty()) fail(ErrorCode::bad_input, "there is no face for a grid to lie on");
    return grid;
}

}  // namespace

std::vector<Sensor> sensor_grid(const Scene& scene, const GridOptions& options) {
    const SceneData& data = *detail::Access::data_of(scene);
    return grid_over(data, cells_to_cover(data, options.on), options).sensors;
}

NamedSensors daylight_grid(const Scene& scene, const GridOptions& options) {
    const SceneData& data = *detail::Access::data_of(scene);
    const std::vector<OwnedCell> floors =
        options.on.empty() ? upper_sides_of_floors(data) : std::vector<OwnedCell>();
    return grid_over(data, floors.empty() ? cells_to_cover(data, options.on) : floors, options);
}

}  // namespace nusselt
