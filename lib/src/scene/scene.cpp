#include <nusselt/scene.hpp>

#include "base/fail.hpp"
#include "scene/surfaces.hpp"

namespace nusselt {

namespace {

template <typename Real>
Mesh triangle_mesh(std::span<const Real> positions, std::span<const std::uint32_t> indices) {
    if (positions.size() % 3 != 0) {
        fail(ErrorCode::bad_input, "{} coordinates do not make whole vertices", positions.size());
    }
    Mesh mesh{.corners = {indices.begin(), indices.end()}};
    mesh.positions.reserve(positions.size() / 3);
    for (std::size_t i = 0; i < positions.size(); i += 3) {
        mesh.positions.push_back({positions[i], positions[i + 1], positions[i + 2]});
    }
    return mesh;
}

}  // namespace

Scene::Scene(std::shared_ptr<const SceneData> data) : data_(std::move(data)) {}

Scene::Scene(const Mesh& mesh, const SceneOptions& options)
    : data_(std::make_shared<SceneData>(build_scene(mesh, options))) {}

Scene Scene::from_triangles(std::span<const double> positions, std::span<const std::uint32_t> indices,
                            const SceneOptions& options) {
    return Scene(triangle_mesh(positions, indices), options);
}

Scene Scene::from_triangles(std::span<const float> positions, std::span<const std::uint32_t> indices,
                            const SceneOptions& options) {
    return Scene(triangle_mesh(positions, indices), options);
}

std::vector<Surface> Scene::surfaces(GroupBy by) const {
    return describe_surfaces(*data_, by);
}

std::size_t Scene::surface_count(GroupBy by) const {
    return Grouping(*data_, by).size();
}

UpAxis Scene::up() const {
    return data_->up;
}

const std::vector<std::string>& Scene::warnings() const {
    return data_->warnings;
}

}  // namespace nusselt
