#include "job/sampling/receivers.hpp"

#include "base/fail.hpp"

namespace nusselt {

namespace {
// In sizes of the scene. From farther away, the squares of distances overflow a float.
constexpr double farthest_sensor = 1e4;
}  // namespace

Receivers::Receivers(const Geometry& geometry, std::span<const Sensor> sensors) : geometry_(geometry) {
    sensors_.reserve(sensors.size());
    for (const Sensor& sensor : sensors) {
        const std::size_t number = sensors_.size() + 1;
        const Vec position = to_vec(sensor.position) - geometry.origin;
        const Vec normal = unit_normal(sensor);
        if (!is_finite(position))
            fail(ErrorCode::bad_input, "the position of sensor {} is not a point", number);
        if (!is_finite(normal))
            fail(ErrorCode::bad_input, "the normal of sensor {} has no direction", number);
        if (glm::length(position) > farthest_sensor * geometry.size) {
            fail(ErrorCode::bad_input,
                 "sensor {} lies {:g} away from a scene of size {:g}; give it in the scene's own coordinates",
                 number, glm::length(position), geometry.size);
        }
        sensors_.push_back(place_sensor(geometry, position, normal));
    }
}

std::size_t Receivers::emitter_count(std::size_t row) const {
    if (are_sensors()) return 1;
    const auto patches = patches_of(row);
    return std::count_if(patches.begin(), patches.end(),
                         [&](std::uint32_t patch) { return geometry_.patches[patch].area > 0; });
}

Vec unit_normal(const Sensor& sensor) {
    const Vec normal = to_vec(sensor.normal);
    return glm::normalize(normal / std::abs(normal[largest_axis(normal)]));
}

}  // namespace nusselt
