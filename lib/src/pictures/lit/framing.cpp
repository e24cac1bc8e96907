#include "app_support.hpp"
#include "base/access.hpp"
#include "base/thread_limit.hpp"
#include "pictures/lit/interior_view.hpp"
#include "pictures/lit/lens.hpp"

#include <glm/trigonometric.hpp>

namespace nusselt {

using namespace pictures;

namespace {

constexpr int trial_side = 32;

// A good view fills the picture with faces that look different ways, and needs to cut away few.
double score_of(const radiosity::ShadingScene& shading, const Camera& camera, double aspect) {
    const Lens lens(shading, camera, aspect);
    FacingTally facings;
    for (int i = 0; i < trial_side * trial_side; ++i) {
        const auto [spot, passed_through] =
            lens.look(lens.direction_at((Vec2(i % trial_side, i / trial_side) + 0.5) / double{trial_side}));
        if (spot) facings.add(shading.geometry(), *spot, passed_through ? 0.3 : 1);
    }
    return facings.variety();
}

}  // namespace

Camera frame_from_outside(const Solution& solution, double aspect, double field_of_view) {
    check_shape(aspect, field_of_view);
    const radiosity::ShadingScene& shading = *detail::Access::data_of(solution)->model->shading;
    const Geometry& geometry = shading.geometry();
    Box bounds;
    for (const Triangle& triangle : geometry.mesh.triangles) {
        if (!geometry.patches[triangle.front].is_blocker)
            bounds.add(Box::around(geometry.mesh.points(triangle)));
    }
    std::array<Vec, 8> corners{};
    for (int i = 0; i < 8; ++i) corners[i] = bounds.low + Vec(i % 2, i / 2 % 2, i / 4) * bounds.size();
    const Framer framer{geometry.origin, shading.up(), aspect, field_of_view, 1.04};
    const Vec east(1, 0, 0);
    std::pair<double, Camera> best{-1, {}};
    for (const double tilt : {0.0, glm::radians(30.0)}) {
        for (const double degrees : {0, 90, 180, 270, 35, 125, 215, 305}) {
            const double turn = glm::radians(degrees);
            const Vec level = std::cos(turn) * glm::cross(shading.up(), east) - std::sin(turn) * east;
            const Camera camera =
                framer.fit(corners, std::cos(tilt) * level - std::sin(tilt) * shading.up(), true);
            const double score = score_of(shading, camera, aspect);
            if (score > best.first) best = {score, camera};
        }
    }
    return best.second;
}

Camera frame(const Solution& solution, double aspect, double field_of_view) {
    const ThreadLimit limit(solution.report().threads);
    const Camera outside = frame_from_outside(solution, aspect, field_of_view);
    return interior_view(*detail::Access::data_of(solution), outside, aspect).value_or(outside);
}

}  // namespace nusselt
