#pragma once

#include "gl/api.hpp"
#include "job/job.hpp"
#include "sampling/views.hpp"

namespace nusselt::gl {

/// The scene and its views as the shaders read them; see kernels/gl/common.glsl.
class SceneBuffers {
public:
    static constexpr std::size_t bytes_per_triangle = 64;

    /// `ids` has an entry for each triangle.
    SceneBuffers(const Geometry& geometry, std::span<const SideIds> ids, std::size_t most_views);

    /// View i gets the stamp `first_stamp` + i.
    void set_views(std::span<const View> views, std::uint32_t first_stamp) const;
    void bind() const;

private:
    double steps_per_unit_;
    Buffer triangles_;
    Buffer views_;
};

}  // namespace nusselt::gl
