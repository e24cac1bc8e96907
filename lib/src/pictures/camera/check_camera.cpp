#include "base/access.hpp"
#include "job_checks.hpp"
#include "pictures/camera/camera.hpp"
#include "scene/scene_data.hpp"

namespace nusselt {

void check_camera(const Scene& scene, const Vec3& position, const std::optional<Vec3>& target) {
    const Geometry& geometry = detail::Access::data_of(scene)->geometry;
    const Vec up(0, 0, 1);
    const Vec3 ahead =
        target.value_or(to_array(to_vec(position) + (geometry.size + glm::length(to_vec(position))) * up));
    const pictures::Pinhole trial(geometry, up, {position, ahead, 60}, 1);
}

}  // namespace nusselt
