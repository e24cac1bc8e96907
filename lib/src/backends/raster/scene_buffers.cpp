#include "backends/raster/scene_buffers.hpp"

#include "base/fail.hpp"

#include <glm/vec4.hpp>

namespace nusselt::gl {

namespace {

// The scene reaches this far from the middle of the grid, so that differences fit in an int.
constexpr double grid_reach = 1 << 29;

struct TriangleRecord {
    std::array<glm::ivec4, 3> corners;
    glm::vec4 normal;
};

struct ViewRecord {
    glm::ivec4 eye;
    glm::vec4 eye_rest;
    std::array<glm::vec4, 3> axes;
};

TriangleRecord make_record(TrianglePoints points, SideIds ids, double steps_per_unit) {
    const Vec true_normal = area_vector(points);
    for (Vec& point : points) point = glm::round(point * steps_per_unit);
    // The plane has to pass through the rounded corners, unless rounding has flattened the triangle.
    const Vec normal = glm::dot(area_vector(points), true_normal) > 0 ? area_vector(points) : true_normal;
    return {{glm::ivec4(points[0], ids.front), glm::ivec4(points[1], ids.back), glm::ivec4(points[2], 0)},
            glm::vec4(glm::normalize(normal), 0)};
}

}  // namespace

SceneBuffers::SceneBuffers(const Geometry& geometry, std::span<const SideIds> ids, std::size_t max_views,
                           std::span<const float> transmittance)
    : steps_per_unit_(2 * grid_reach / geometry.size),
      views_(make_buffer(max_views * sizeof(ViewRecord), nullptr, GL_DYNAMIC_STORAGE_BIT)) {
    GLint64 max_buffer = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &max_buffer);
    const std::size_t room = static_cast<std::size_t>(max_buffer) / sizeof(TriangleRecord);
    if (ids.size() > room)
        fail(ErrorCode::path_unavailable, "OpenGL can hold {} triangles here, and the scene has {}", room,
             ids.size());
    // Neighbours in space are drawn together, which keeps the framebuffer's cache warm.
    const auto order = geometry.tree.order();
    std::vector<TriangleRecord> records(std::max<std::size_t>(order.size(), 1));
#pragma omp parallel for if (order.size() > 16384)
    for (std::size_t i = 0; i < order.size(); ++i) {
        records[i] = make_record(geometry.mesh.points(geometry.mesh.triangles[order[i]]), ids[order[i]],
                                 steps_per_unit_);
        if (!transmittance.empty()) records[i].normal.w = transmittance[order[i]];
    }
    triangles_ = make_buffer(records.size() * sizeof(TriangleRecord), records.data());
}

void SceneBuffers::set_views(std::span<const View> views, std::uint32_t first_stamp) const {
    std::vector<ViewRecord> records;
    records.reserve(views.size());
    for (const View& view : views) {
        const Vec eye = view.eye * steps_per_unit_;
        const Vec nearest = glm::clamp(glm::round(eye), -grid_reach, grid_reach);
        records.push_back({glm::ivec4(nearest, first_stamp + to_index(records.size())),
                           glm::vec4(eye - nearest, 0),
                           {glm::vec4(view.tangent, 0), glm::vec4(glm::cross(view.normal, view.tangent), 0),
                            glm::vec4(view.normal, 0)}});
    }
    glNamedBufferSubData(views_.name(), 0, static_cast<GLsizeiptr>(records.size() * sizeof(ViewRecord)),
                         records.data());
}

void SceneBuffers::bind() const {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, triangles_.name());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, views_.name());
}

}  // namespace nusselt::gl
