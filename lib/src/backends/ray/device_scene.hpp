#pragma once

#include "backends/ray/flat_bvh.hpp"
#include "device/cl/device.hpp"
#include "job/job.hpp"

namespace nusselt::ocl {

/// A prepared scene on a device. It must not outlive that scene, except to be destroyed.
class DeviceScene {
public:
    /// What turns a hit into a slot, for one kind of job.
    struct ColumnTables {
        cl::Buffer ids;
        cl::Buffer compass{};  ///< These two are only for a sky.
        cl::Buffer band_starts{};
    };

    DeviceScene(const Queue& queue, const embree::Device& builder, const Job& job,
                std::span<const float> transmittance = {});
    /// With no table of specular surfaces.
    DeviceScene(const Queue& queue, const embree::Device& builder, const Geometry& geometry,
                const FloatFrame& frame, std::span<const float> transmittance = {});

    /// Follows the bodies that have changed.
    void update(const Queue& queue, const Geometry& geometry);
    const ColumnTables& tables_for(const Queue& queue, const Job& job);

    cl::Buffer nodes;
    cl::Buffer faces;
    cl::Buffer specular;  ///< Only if the scene has such surfaces.

private:
    std::optional<embree::FlatBvh> bvh_;  // Kept only if there are bodies.
    BodyWatch bodies_;
    std::map<const std::uint32_t*, ColumnTables> tables_;
};

}  // namespace nusselt::ocl
