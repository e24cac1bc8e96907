#include "backends/raster/scene_buffers.hpp"

#include "backends/interop/id_images.hpp"
#include "backends/raster/drawing_order.hpp"
#include "base/fault.hpp"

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

// The records of a hidden run stay zero: triangles without area, which cover no pixel.
void fill_records(std::span<TriangleRecord> records, const Geometry& geometry, const TriangleRun& run,
                  const SceneBuffers::IdsOf& ids_of, double steps_per_unit) {
    if (!run.is_visible) return;
#pragma omp parallel for if (run.order.size() > 16384)
    for (std::size_t i = 0; i < run.order.size(); ++i) {
        const std::size_t triangle = run.triangle(i);
        records[i] = make_record(geometry.mesh.points(geometry.mesh.triangles[triangle]), ids_of(triangle),
                                 steps_per_unit);
    }
}

// Through a copy, since a driver may move a buffer that is read to the host's memory.
TriangleRecord read_record(const Buffer& triangles, std::size_t place) {
    TriangleRecord record{};
    const Buffer copy = make_buffer(sizeof(record), &record, GL_CLIENT_STORAGE_BIT);
    glCopyNamedBufferSubData(triangles.name(), copy.name(), static_cast<GLintptr>(place * sizeof(record)), 0,
                             sizeof(record));
    glGetNamedBufferSubData(copy.name(), 0, sizeof(record), &record);
    return record;
}

}  // namespace

SceneBuffers::SceneBuffers(const Geometry& geometry, const IdsOf& ids_of)
    : steps_per_unit_(2 * grid_reach / geometry.size),
      views_(make_buffer(IdImages::max_layers * sizeof(ViewRecord), nullptr, GL_DYNAMIC_STORAGE_BIT)) {
    const std::size_t count = geometry.mesh.triangles.size();
    const std::size_t room = max_storage_bytes() / sizeof(TriangleRecord);
    if (count > room)
        fail(ErrorCode::path_unavailable, "OpenGL can hold {} triangles here, and the scene has {}", room,
             count);
    std::vector<TriangleRecord> records(std::max<std::size_t>(count, 1));
    for (const TriangleRun& run : drawing_order(geometry))
        fill_records(std::span(records).subspan(run.first), geometry, run, ids_of, steps_per_unit_);
    triangles_ = make_buffer(records.size() * sizeof(TriangleRecord), records.data(),
                             geometry.bodies.empty() ? 0 : GL_DYNAMIC_STORAGE_BIT);
}

void SceneBuffers::update(const Geometry& geometry, const Body& body, const IdsOf& ids_of) const {
    if (body.triangle_count == 0) return;
    std::vector<TriangleRecord> records(body.triangle_count);
    fill_records(records, geometry, TriangleRun(body), ids_of, steps_per_unit_);
    // A lost upload would leave the body where it was. So its revision goes along, in a spare word.
    records.back().corners[2].w = static_cast<int>(body.revision);
    glNamedBufferSubData(triangles_.name(),
                         static_cast<GLintptr>(body.first_triangle * sizeof(TriangleRecord)),
                         static_cast<GLsizeiptr>(records.size() * sizeof(TriangleRecord)), records.data());
    const TriangleRecord arrived = read_record(triangles_, body.first_triangle + records.size() - 1);
    check("uploading a body");
    if (arrived.corners != records.back().corners)
        fail(FaultKind::lost_work, "an object that moved is stale");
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
