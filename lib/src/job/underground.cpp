#include "job/underground.hpp"

#include "geometry/first_hit.hpp"
#include "scene/scene_data.hpp"

#include <numbers>

namespace nusselt {

namespace {

// A terrain reaches so many times the depth of a thing all round it. A canopy does not, for its posts.
constexpr double terrain_reach = 3;
constexpr int terrain_probes = 8;
// The cells that cross the terrain share these samples. Their noise averages out where there are many.
constexpr std::size_t crossing_samples = 1U << 18U;
constexpr std::size_t min_crossing_samples = 16;
constexpr std::size_t max_crossing_samples = 4096;

// What a vertical line meets. A side counts 1 if it faces up and -1 if down, so closed bodies cancel.
struct Plumb {
    int below = 0;
    int above = 0;
    double cover = std::numeric_limits<double>::infinity();  // The height of the next one that counts 1.
    bool meets_any = false;

    [[nodiscard]] bool is_under_a_sheet() const { return below == 0 && above > 0; }
};

class Terrain {
public:
    Terrain(const SceneData& scene, std::span<const float> transmittance)
        : geometry_(scene.geometry),
          transmittance_(transmittance),
          up_(largest_axis(scene.up_vector())),
          u_((up_ + 1) % 3),
          v_((up_ + 2) % 3),
          feet_(scene.objects.of_face.size(), std::numeric_limits<double>::infinity()) {
        for (const Triangle& triangle : geometry_.mesh.triangles) {
            const TrianglePoints points = geometry_.mesh.points(triangle);
            const double low = Box::around(points).low[up_];
            for (const std::uint32_t patch : {triangle.front, triangle.back}) {
                if (patch == no_patch) continue;
                double& foot = feet_[geometry_.patches[patch].face];
                foot = std::min(foot, low);
            }
            if (low < lowest_wall_ && glm::normalize(area_vector(points))[up_] < 0.1) lowest_wall_ = low;
        }
    }

    [[nodiscard]] bool covers(const Site& sensor) const {
        if (!plumb_at(sensor.eye).is_under_a_sheet()) return false;
        const std::optional<Hit> behind = first_hit(geometry_, sensor.eye, -sensor.normal);
        if (!behind) return covers(sensor.eye, lowest_wall_);
        const Triangle& triangle = geometry_.mesh.triangles[behind->triangle];
        const std::uint32_t patch = behind->on_front ? triangle.front : triangle.back;
        if (patch != no_patch) return covers(sensor.eye, foot_of(patch));
        // It measures the back of a sheet, such as a solar panel.
        if (glm::dot(glm::normalize(area_vector(geometry_.mesh.points(triangle))), sensor.normal) < -0.9)
            return false;
        return covers(sensor.eye, lowest_wall_);
    }

    // 0 or 1 if the corners agree, and else nothing. Most cells end at the test of their lower corners.
    [[nodiscard]] std::optional<float> share_by_corners(const Cell& cell, std::uint32_t patch) const {
        if (!(cell.area() > 0) || cell.normal()[up_] > 0.999) return 1;
        // Just inside, to be clear of the faces that meet there.
        constexpr std::array<Vec2, 4> corners{{{1e-3, 2e-3}, {0.998, 1e-3}, {0.999, 0.998}, {2e-3, 0.999}}};
        const Vec lift = lift_of(cell);
        const double middle = cell.centroid()[up_] + glm::length(lift);
        const auto is_low_and_covered = [&](const Vec2& uv) {
            return cell.at(uv)[up_] <= middle && covers(cell.at(uv) + lift, foot_of(patch));
        };
        if (std::ranges::none_of(corners, is_low_and_covered)) return 1;
        // One corner has shown that the sheet is a terrain.
        const auto is_under = [&](const Vec2& uv) { return plumb_at(cell.at(uv) + lift).is_under_a_sheet(); };
        if (std::ranges::all_of(corners, is_under)) return 0;
        return {};
    }

    [[nodiscard]] float share_by_rays(const Cell& cell, std::size_t samples, RowRandom random) const {
        // Roberts's sequence, which covers four dimensions evenly.
        const glm::dvec4 step(0.8566748838545, 0.7338918566271, 0.6287067210378, 0.5385972572236);
        glm::dvec4 sample{random.uniform(), random.uniform(), random.uniform(), random.uniform()};
        const Vec normal = cell.normal();
        const Vec lift = lift_of(cell);
        double open = 0;
        double all = 0;
        for (std::size_t i = 0; i < samples; ++i) {
            sample = glm::fract(sample + step);
            const Vec2 uv(sample.x, sample.y);
            const Vec origin = cell.at(uv) + lift;
            const Vec direction = std::sqrt(sample.z) * tangent_of(normal, 2 * std::numbers::pi * sample.w) +
                                  std::sqrt(1 - sample.z) * normal;
            if (direction[up_] >= 0 || first_hit(geometry_, origin, direction)) continue;
            all += cell.stretch(uv);
            if (!plumb_at(origin).is_under_a_sheet()) open += cell.stretch(uv);
        }
        return all > 0 ? static_cast<float>(open / all) : 0;
    }

private:
    [[nodiscard]] double foot_of(std::uint32_t patch) const { return feet_[geometry_.patches[patch].face]; }

    // Far enough to bridge the gap that rounding leaves between a wall and the terrain around it.
    static Vec lift_of(const Cell& cell) { return 1e-3 * std::sqrt(cell.area()) * cell.normal(); }

    // `foot` is the lowest height of what the point belongs to.
    [[nodiscard]] bool covers(const Vec& point, double foot) const {
        const Plumb plumb = plumb_at(point);
        if (!plumb.is_under_a_sheet()) return false;
        const double reach = terrain_reach * (plumb.cover - std::min(foot, point[up_]));
        for (int i = 0; i < terrain_probes; ++i) {
            const double angle = 2 * std::numbers::pi * (i + 0.3) / terrain_probes;
            Vec probe = point;
            probe[u_] += reach * std::cos(angle);
            probe[v_] += reach * std::sin(angle);
            if (!plumb_at(probe).meets_any) return false;
        }
        return true;
    }

    // In plan. Each edge is taken the same way for all its triangles, so a point on it is in just one.
    [[nodiscard]] bool surrounds(const TrianglePoints& corners, const Vec& point) const {
        bool is_inside = false;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            Vec low = corners[i] - point;
            Vec high = corners[(i + 1) % corners.size()] - point;
            if (low[v_] > high[v_]) std::swap(low, high);
            if (low[v_] <= 0 && high[v_] > 0 && low[u_] * high[v_] > high[u_] * low[v_])
                is_inside = !is_inside;
        }
        return is_inside;
    }

    [[nodiscard]] Plumb plumb_at(const Vec& point) const {
        Plumb plumb;
        const auto is_crossed = [&](const Box& box) {
            return std::max(std::max(box.low[u_] - point[u_], point[u_] - box.high[u_]),
                            std::max(box.low[v_] - point[v_], point[v_] - box.high[v_])) <= 0;
        };
        geometry_.search(is_crossed, [&](std::uint32_t number) {
            const Triangle& triangle = geometry_.mesh.triangles[number];
            const TrianglePoints corners = geometry_.mesh.points(triangle);
            if (!surrounds(corners, point)) return;
            const Vec normal = area_vector(corners);
            const double rise = glm::dot(corners[0] - point, normal) / normal[up_];
            const bool is_opaque = transmittance_.empty() || transmittance_[number] == 0;
            if (!std::isfinite(rise) || (rise > 0 && !is_opaque)) return;
            plumb.meets_any = true;
            if (triangle.back != no_patch) return;
            (rise > 0 ? plumb.above : plumb.below) += normal[up_] > 0 ? 1 : -1;
            if (rise > 0 && normal[up_] > 0) plumb.cover = std::min(plumb.cover, point[up_] + rise);
        });
        return plumb;
    }

    const Geometry& geometry_;
    std::span<const float> transmittance_;
    int up_;  // With the next two, the numbers of the axes.
    int u_;
    int v_;
    std::vector<double> feet_;  // The lowest height of each face.
    double lowest_wall_ = std::numeric_limits<double>::infinity();
};

std::vector<float> shares_of_cells(const Geometry& geometry, const Terrain& terrain, std::uint64_t seed) {
    std::vector<float> shares(geometry.cells.size(), 1);
    const auto cell_at = [&](std::size_t cell) { return Cell(geometry.mesh, geometry.cells[cell]); };
    const auto sort_out = [&](std::size_t patch, std::vector<std::size_t>& out) {
        if (geometry.patches[patch].is_blocker) return;
        for (std::size_t cell = geometry.cell_starts[patch]; cell < geometry.cell_starts[patch + 1]; ++cell) {
            const std::optional<float> share = terrain.share_by_corners(cell_at(cell), to_index(patch));
            shares[cell] = share.value_or(1);
            if (!share) out.push_back(cell);
        }
    };
    const std::vector<std::size_t> crossings = collect<std::size_t>(geometry.patches.size(), sort_out, 512);
    if (crossings.empty()) return shares;
    const std::size_t samples =
        std::clamp(crossing_samples / crossings.size(), min_crossing_samples, max_crossing_samples);
    const auto sample = [&](std::size_t i) {
        const std::size_t cell = crossings[i];
        shares[cell] = terrain.share_by_rays(cell_at(cell), samples, RowRandom(seed, cell));
    };
    parallel_for(crossings.size(), sample, max_crossing_samples / samples);
    return shares;
}

}  // namespace

std::vector<float> shares_above_terrain(const SceneData& scene, const Receivers& receivers,
                                        std::span<const float> transmittance, std::uint64_t seed) {
    const Terrain terrain(scene, transmittance);
    if (!receivers.are_sensors()) return shares_of_cells(scene.geometry, terrain, seed);
    std::vector<float> shares(receivers.size());
    parallel_for(shares.size(),
                 [&](std::size_t i) { shares[i] = terrain.covers(receivers.sensor(i)) ? 0 : 1; });
    return shares;
}

}  // namespace nusselt
