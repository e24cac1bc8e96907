#include <nusselt/scene.hpp>

#include "io/read_scene.hpp"
#include "scene/surfaces.hpp"
#include "util/fail.hpp"
#include "util/text.hpp"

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

Scene Scene::load(const std::filesystem::path& file, const SceneOptions& options) {
    return load({&file, 1}, options);
}

Scene Scene::load(std::span<const std::filesystem::path> files, const SceneOptions& options) {
    SceneFiles read = read_scene(files, options);
    SceneOptions settled = options;
    settled.up = read.up;
    try {
        return Scene(
            std::make_shared<SceneData>(build_scene(std::move(read.mesh), settled, std::move(read.notes))));
    } catch (const Error& error) {
        fail(error.code(), "{}: {}",
             list_some(files.size(), [&](std::size_t i) { return files[i].string(); }), error.what());
    }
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
