#include "pictures/lit/interior_view.hpp"

#include "pictures/lit/lens.hpp"
#include "pictures/lit/spiral.hpp"

#include <numbers>

namespace nusselt::pictures {

namespace {

// A wall on open ground sees more of the open than this.
constexpr double max_enclosed_escape = 0.35;
// The gaps in a machine are narrower.
constexpr double least_room = 0.06;
constexpr int standpoint_count = 96;
constexpr int heading_count = 12;
constexpr int glance_side = 16;

class InteriorSearch {
public:
    InteriorSearch(const detail::SolutionData& solution, double aspect)
        : solution_(solution), model_(*solution.model), shading_(*model_.shading), aspect_(aspect) {
        Vec2 sum{0};
        for (std::uint32_t patch = 0; patch < model_.size(); ++patch)
            sum += open_area(patch) * Vec2(light_on(patch), 1);
        mean_light_ = sum.x / sum.y;
    }

    // Of the area that is lit, and not hidden among backs.
    [[nodiscard]] double enclosed_share() const {
        Vec2 sum{0};
        for (std::uint32_t patch = 0; patch < model_.size(); ++patch) {
            if (is_lit(patch) && !faces_backs(patch))
                sum += open_area(patch) * Vec2(is_enclosed(patch) ? 1 : 0, 1);
        }
        return sum.x / sum.y;
    }

    // The area of a picture that shows what is enclosed, over that of the largest square in it.
    [[nodiscard]] double enclosed_in(const Camera& camera) const {
        double pixels = 0;
        glance(camera, [&](const Lens::Sight& sight, std::uint32_t patch) {
            if (!sight.passed_through && is_enclosed(patch)) ++pixels;
        });
        return pixels / (glance_side * glance_side) * std::max(aspect_, 1 / aspect_);
    }

    [[nodiscard]] std::optional<Camera> best_view(double field_of_view) const {
        const std::vector<Vec> eyes = standpoints();
        if (std::ranges::none_of(eyes, [&](const Vec& eye) { return room_around(eye) > least_room; }))
            return {};
        std::vector<std::pair<double, Camera>> views(eyes.size() * heading_count);
        const auto try_view = [&](std::size_t i) {
            const Vec& eye = eyes[i / heading_count];
            const Vec ahead = tangent_of(
                shading_.up(), 2 * std::numbers::pi * static_cast<double>(i % heading_count) / heading_count);
            const auto hit = shading_.caster.first_hit(eye, ahead);
            if (!hit) return;
            const Vec& origin = shading_.geometry().origin;
            const Camera camera{to_array(origin + eye), to_array(origin + eye + hit->distance / 2 * ahead),
                                field_of_view};
            // On a ledge, a wall or an eave is right beside the lens.
            if (camera.position != camera.target)
                views[i] = {room_around(eye) * score_of(camera, eye), camera};
        };
        parallel_for(views.size(), try_view, heading_count);
        const auto best = std::ranges::max_element(views, {}, [](const auto& view) { return view.first; });
        return best != views.end() && best->first > 0 ? std::optional(best->second) : std::nullopt;
    }

private:
    [[nodiscard]] double open_area(std::uint32_t patch) const {
        return model_.geometry().patches[patch].area * model_.open_shares[patch];
    }
    [[nodiscard]] double light_on(std::uint32_t patch) const {
        return luminance(to_vec(solution_.patches[patch].radiosity));
    }
    [[nodiscard]] bool is_lit(std::uint32_t patch) const { return light_on(patch) > 1e-4 * mean_light_; }
    [[nodiscard]] bool faces_backs(std::uint32_t patch) const {
        return solution_.patches[patch].backface > 0.5;
    }
    [[nodiscard]] bool is_enclosed(std::uint32_t patch) const {
        return solution_.patches[patch].escaped < max_enclosed_escape && !faces_backs(patch);
    }

    // Calls `visit(sight, patch)` for each pixel of a small picture that shows one.
    template <typename Visit>
    void glance(const Camera& camera, const Visit& visit) const {
        const Lens lens(shading_, camera, aspect_);
        for (int i = 0; i < glance_side * glance_side; ++i) {
            const Lens::Sight sight = lens.look(
                lens.direction_at((Vec2(i % glance_side, i / glance_side) + 0.5) / double{glance_side}));
            if (!sight.spot) continue;
            if (const auto place = model_.locate(sight.spot->triangle, sight.spot->back, sight.spot->point))
                visit(sight, place->patch);
        }
    }

    // Over floors, evenly by area.
    [[nodiscard]] std::vector<Vec> standpoints() const {
        const Geometry& geometry = model_.geometry();
        std::vector<std::pair<double, Vec>> floors;  // Each with the area up to and including it.
        double area = 0;
        for (std::uint32_t patch = 0; patch < model_.size(); ++patch) {
            if (!is_lit(patch) || !is_enclosed(patch)) continue;
            for (const Quad& quad : geometry.cells_of(patch)) {
                const Cell cell(geometry.mesh, quad);
                if (glm::dot(cell.normal(), shading_.up()) > 0.7)
                    floors.emplace_back(area += cell.area(), cell.centroid());
            }
        }
        const double height = glm::dot(geometry.tree.bounds().size(), shading_.up());
        std::vector<Vec> eyes;
        for (int i = 0; i < standpoint_count && !floors.empty(); ++i) {
            const Vec& floor = std::ranges::partition_point(floors, [&](const auto& one) {
                                   return one.first < area * (i + 0.5) / standpoint_count;
                               })->second;
            const auto ceiling = shading_.caster.first_hit(
                floor + shading_.caster.clearance(floor) * shading_.up(), shading_.up());
            eyes.push_back(floor + (ceiling ? 0.5 * ceiling->distance : 0.15 * height) * shading_.up());
        }
        return eyes;
    }

    // The geometric mean of the distances to what is around, as a share of the scene's size.
    [[nodiscard]] double room_around(const Vec& eye) const {
        constexpr int count = 64;
        Vec2 sum{0};
        for (int i = 0; i < count; ++i) {
            const Vec direction = on_spiral(shading_.up(), (2 * i + 1.0) / count - 1, i);
            if (const auto hit = shading_.caster.first_hit(eye, direction))
                sum += Vec2(std::log(hit->distance), 1);
        }
        if (sum.y == 0) return 0;
        return std::exp(sum.x / sum.y) / glm::length(shading_.geometry().tree.bounds().size());
    }

    // A good view is deep, well lit, and filled with enclosed faces that look different ways.
    [[nodiscard]] double score_of(const Camera& camera, const Vec& eye) const {
        FacingTally facings;
        double count = 0;
        double log_depth = 0;
        double log_light = 0;
        glance(camera, [&](const Lens::Sight& sight, std::uint32_t patch) {
            if (sight.passed_through || !is_enclosed(patch) || !is_lit(patch)) return;
            facings.add(shading_.geometry(), *sight.spot, 1);
            ++count;
            log_depth += std::log(glm::distance(sight.spot->point, eye));
            log_light += std::log(light_on(patch));
        });
        return count == 0
                   ? 0
                   : count * count * facings.variety() * std::exp((log_depth + 0.25 * log_light) / count);
    }

    const detail::SolutionData& solution_;
    const radiosity::Model& model_;
    const radiosity::ShadingScene& shading_;
    double aspect_;
    double mean_light_ = 0;
};

}  // namespace

std::optional<Camera> interior_view(const detail::SolutionData& solution, const Camera& outside,
                                    double aspect) {
    const InteriorSearch search(solution, aspect);
    // A box without a front is best seen from outside.
    if (!(search.enclosed_share() > 0.35) || search.enclosed_in(outside) > 0.55) return {};
    return search.best_view(outside.field_of_view);
}

}  // namespace nusselt::pictures
