#pragma once

#include "job/sampling/placement.hpp"
#include "scene/grouping.hpp"

#include <nusselt/engine.hpp>

namespace nusselt {

/// The rows of a job: groups of patches, or sensors.
class Receivers {
public:
    Receivers(const Geometry& geometry, const Grouping& grouping)
        : geometry_(geometry), grouping_(&grouping) {}
    /// Throws Error (bad_input) for a sensor that is no point or has no direction.
    Receivers(const Geometry& geometry, std::span<const Sensor> sensors);

    [[nodiscard]] const Geometry& geometry() const { return geometry_; }
    [[nodiscard]] bool are_sensors() const { return grouping_ == nullptr; }
    [[nodiscard]] std::size_t size() const { return are_sensors() ? sensors_.size() : grouping_->size(); }

    /// Not for sensors.
    [[nodiscard]] std::span<const std::uint32_t> patches_of(std::size_t row) const {
        return grouping_->patches_of(row);
    }
    /// Only for sensors.
    [[nodiscard]] const Site& sensor(std::size_t row) const { return sensors_[row]; }

    /// The row's patches that have an area; one for a sensor.
    [[nodiscard]] std::size_t emitter_count(std::size_t row) const;

private:
    const Geometry& geometry_;
    const Grouping* grouping_ = nullptr;
    std::vector<Site> sensors_;
};

/// What one row is to be seen with.
struct RowPlan {
    const Receivers& receivers;
    std::size_t row;
    std::size_t views;  ///< None for a row without area.
    std::optional<int>
        samples;  ///< If set, each patch has so many of the views; if not, the row is one surface.
    std::uint64_t seed;

    /// Calls `sample(patches, views)` for each surface of the row. Not for sensors.
    template <typename Sample>
    void for_each_surface(const Sample& sample) const {
        if (!samples) return sample(receivers.patches_of(row), views);
        for (const std::uint32_t& patch : receivers.patches_of(row)) {
            if (receivers.geometry().patches[patch].area > 0)
                sample(std::span(&patch, 1), static_cast<std::size_t>(*samples));
        }
    }
};

/// Of length one, however long or short the sensor's own is.
Vec unit_normal(const Sensor& sensor);

/// How many times the usual effort goes to a row with something close in front of it. A hemicube sees from
/// one point, which is its main error there; rays start from all over the row, and hardly suffer.
constexpr double hemicube_crowding = 6;
constexpr double ray_crowding = 1.7;

/// About how many views so many rows get together when the caller does not say.
double default_view_budget(std::size_t rows);

/// How many views each row gets when the caller does not say; none for a row without area. It does not
/// depend on the machine.
std::vector<std::size_t> default_view_counts(const Receivers& receivers, double crowding);

}  // namespace nusselt
