#include "geometry/repair.hpp"

#include <numeric>

namespace nusselt {

namespace {

// Each vertex's tolerance: that of its smallest triangle, or infinity if it has none.
std::vector<double> reaches_of(const TriangleMesh& mesh, const Tolerance& tolerance) {
    std::vector<double> reaches(mesh.vertices.size(), std::numeric_limits<double>::infinity());
    for (const Triangle& triangle : mesh.triangles) {
        const double reach = tolerance.at(mesh.points(triangle));
        for (const std::uint32_t corner : triangle.corners)
            reaches[corner] = std::min(reaches[corner], reach);
    }
    return reaches;
}

}  // namespace

void weld(TriangleMesh& mesh, const Tolerance& tolerance) {
    const std::vector<double> reaches = reaches_of(mesh, tolerance);

    // Along a direction that no model is aligned with, few vertices lie close without being close.
    const Vec direction = glm::normalize(Vec(0.5698402910, 0.7548776662, 0.4301597090));
    using Mark = std::pair<double, std::uint32_t>;
    std::vector<Mark> line;
    for (std::uint32_t v = 0; v < mesh.vertices.size(); ++v) {
        if (std::isfinite(reaches[v])) line.emplace_back(glm::dot(mesh.vertices[v], direction), v);
    }
    std::sort(line.begin(), line.end());
    std::vector<std::uint32_t> places(mesh.vertices.size());
    for (std::uint32_t place = 0; place < line.size(); ++place) places[line[place].second] = place;

    std::vector<std::uint32_t> targets(mesh.vertices.size());
    std::iota(targets.begin(), targets.end(), 0);
    for (std::uint32_t v = 0; v < mesh.vertices.size(); ++v) {
        if (targets[v] != v || !std::isfinite(reaches[v])) continue;
        const double here = line[places[v]].first;
        std::size_t place = places[v];
        while (place > 0 && line[place - 1].first >= here - reaches[v]) --place;
        for (; place < line.size() && line[place].first <= here + reaches[v]; ++place) {
            const std::uint32_t other = line[place].second;
            if (other > v && targets[other] == other &&
                glm::distance(mesh.vertices[v], mesh.vertices[other]) <=
                    std::min(reaches[v], reaches[other])) {
                targets[other] = v;
            }
        }
    }

    for (Triangle& triangle : mesh.triangles) {
        for (std::uint32_t& corner : triangle.corners) corner = targets[corner];
    }
    std::erase_if(mesh.triangles, [&](const Triangle& t) { return !tolerance.has_area(mesh.points(t)); });
}

}  // namespace nusselt
