#pragma once

#include "backends/raster/views.hpp"
#include "device/gl/api.hpp"
#include "job/job.hpp"

namespace nusselt::gl {

/// The scene and its views as the shaders read them; see kernels/gl/common.glsl.
class SceneBuffers {
public:
    /// From the number of a triangle in the mesh. Several threads call it at once.
    using IdsOf = std::function<SideIds(std::size_t)>;

    SceneBuffers(const Geometry& geometry, const IdsOf& ids_of);

    /// Uploads a body that has changed. Throws Fault (lost_work) if it does not arrive.
    void update(const Geometry& geometry, const Body& body, const IdsOf& ids_of) const;

    /// From a length in the scene to one in the shaders.
    [[nodiscard]] double shader_scale() const { return steps_per_unit_ * 0x1p-20; }

    /// View i gets the stamp `first_stamp` + i.
    void set_views(std::span<const View> views, std::uint32_t first_stamp) const;
    void bind() const;

private:
    double steps_per_unit_;
    Buffer triangles_;
    Buffer views_;
};

}  // namespace nusselt::gl
