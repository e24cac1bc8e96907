#include "pictures/lens.hpp"
#include "scene/access.hpp"
#include "util/fail.hpp"

#include <glm/trigonometric.hpp>

namespace nusselt {

using namespace pictures;

namespace {

constexpr int trial_side = 32;
constexpr double margin = 1.04;

// As near as lets all that is shown fit, looking this way.
Camera fit(const radiosity::Stage& stage, const Box& bounds, const Vec& forward, double aspect,
           double field_of_view) {
    const auto [right, up] = upright_axes(forward, stage.up());
    const double slope = std::tan(glm::radians(field_of_view) / 2) / margin;
    double distance = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec offset = (Vec(corner % 2, corner / 2 % 2, corner / 4) - 0.5) * bounds.size();
        const double reach =
            std::max(std::abs(glm::dot(offset, right)) / aspect, std::abs(glm::dot(offset, up)));
        distance = std::max(distance, reach / slope - glm::dot(offset, forward));
    }
    const Vec target = stage.geometry().origin + bounds.centre();
    return {to_array(target - distance * forward), to_array(target), field_of_view};
}

// A good view fills the picture with faces that look different ways, and needs to cut away few.
double worth_of(const radiosity::Stage& stage, const Camera& camera, double aspect) {
    const Lens lens(stage, camera, aspect);
    const TriangleMesh& mesh = stage.geometry().mesh;
    std::array<double, 6> shares{};
    for (int i = 0; i < trial_side * trial_side; ++i) {
        const auto [spot, passed_through] =
            lens.look(lens.direction_at((Vec2(i % trial_side, i / trial_side) + 0.5) / double{trial_side}));
        if (!spot) continue;
        const Vec normal =
            (spot->back ? -1.0 : 1.0) * area_vector(mesh.points(mesh.triangles[spot->triangle]));
        const int axis = largest_axis(normal);
        shares[2 * axis + (normal[axis] < 0 ? 1 : 0)] += passed_through ? 0.3 : 1;
    }
    double worth = 0;
    for (const double share : shares) worth += std::sqrt(share);
    return worth;
}

}  // namespace

Camera frame(const Solution& solution, double aspect, double field_of_view) {
    check_shape(aspect, field_of_view);
    const radiosity::Stage& stage = *detail::Access::data_of(solution)->model->stage;
    const Geometry& geometry = stage.geometry();
    Box bounds;
    for (const Triangle& triangle : geometry.mesh.triangles) {
        if (!geometry.patches[triangle.front].is_blocker)
            bounds.add(Box::around(geometry.mesh.points(triangle)));
    }
    const Vec east(1, 0, 0);
    std::pair<double, Camera> best{-1, {}};
    for (const double tilt : {0.0, glm::radians(30.0)}) {
        for (const double degrees : {0, 90, 180, 270, 35, 125, 215, 305}) {
            const double turn = glm::radians(degrees);
            const Vec level = std::cos(turn) * glm::cross(stage.up(), east) - std::sin(turn) * east;
            const Camera camera = fit(stage, bounds, std::cos(tilt) * level - std::sin(tilt) * stage.up(),
                                      aspect, field_of_view);
            const double worth = worth_of(stage, camera, aspect);
            if (worth > best.first) best = {worth, camera};
        }
    }
    return best.second;
}

}  // namespace nusselt
