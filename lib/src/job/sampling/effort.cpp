// Views go where the error is: to large rows, and to rows with something close in front of them, across
// which the view changes fast.
#include "job/sampling/receivers.hpp"

namespace nusselt {

namespace {

constexpr double base_budget = 32768;
constexpr double budget_per_row = 4;

// A plain surface gains little from more views than this, and one of many cells goes on gaining.
constexpr std::size_t enough_for_plain = 1024;
constexpr std::size_t enough_for_any = 16384;

struct Need {
    double area = 0;
    std::size_t cells = 0;
    double urgency = 0;
};

// Whether anything rises in front of the patch within about its own size.
bool is_crowded(const Geometry& geometry, const Cell& cell) {
    const double size = longest_edge(cell.first_half());
    const Vec centre = cell.centroid();
    const Plane plane(centre, cell.area_vector());
    const Box around = Box{centre, centre}.grown(size);
    bool crowded = false;
    geometry.search([&](const Box& box) { return !crowded && box.overlaps(around); },
                    [&](std::uint32_t index) {
                        const TrianglePoints points = geometry.mesh.points(geometry.mesh.triangles[index]);
                        if (!Box::around(points).overlaps(around)) return;
                        for (const Vec& point : points) crowded |= plane.height_of(point) > 0.1 * size;
                    });
    return crowded;
}

Need need_of(const Receivers& receivers, std::size_t row, double crowding) {
    const Geometry& geometry = receivers.geometry();
    Need need;
    const Quad* last = nullptr;
    for (const std::uint32_t patch : receivers.patches_of(row)) {
        // What is hidden may be shown later, and counts as if it were.
        const auto cells = geometry.all_cells_of(patch);
        need.area += geometry.patches[patch].area;
        for (const Quad& quad : geometry.patches[patch].area == 0 ? cells : cells.first(0))
            need.area += Cell(geometry.mesh, quad).area();
        need.cells += cells.size();
        if (!cells.empty()) last = &cells.back();
    }
    if (last == nullptr) return need;
    need.urgency = need.cells > 1 || is_crowded(geometry, Cell(geometry.mesh, *last)) ? crowding : 1;
    return need;
}

}  // namespace

double default_view_budget(std::size_t rows) {
    return base_budget + budget_per_row * static_cast<double>(rows);
}

std::vector<std::size_t> default_view_counts(const Receivers& receivers, double crowding) {
    std::vector<std::size_t> counts(receivers.size(), 1);
    if (receivers.are_sensors()) return counts;

    std::vector<Need> needs(receivers.size());
#pragma omp parallel for schedule(dynamic, 256) if (needs.size() > 256)
    for (std::size_t row = 0; row < needs.size(); ++row) needs[row] = need_of(receivers, row, crowding);
    double all_urgency = 0;
    double all_sized = 0;
    for (const Need& need : needs) {
        all_urgency += need.urgency;
        all_sized += need.urgency * std::sqrt(need.area);
    }

    // Half of the budget ignores size, so that a vast ground does not starve all else.
    const double half_budget = default_view_budget(needs.size()) / 2;
    for (std::size_t row = 0; row < needs.size(); ++row) {
        const Need& need = needs[row];
        if (need.cells == 0) {
            counts[row] = 0;
            continue;
        }
        const double share = need.urgency * (1 / all_urgency + std::sqrt(need.area) / all_sized);
        counts[row] = std::clamp<std::size_t>(std::llround(half_budget * share), 1,
                                              std::clamp(need.cells, enough_for_plain, enough_for_any));
    }
    return counts;
}

}  // namespace nusselt
