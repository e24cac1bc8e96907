#include "base/access.hpp"
#include "physics/radiosity/model.hpp"
#include "scene/surfaces.hpp"

namespace nusselt {

const Report& Solution::report() const {
    return data_->report;
}

const Lighting& Solution::lighting() const {
    return data_->lighting;
}

Scene Solution::refined_scene() const {
    return detail::Access::make<Scene>(data_->model->whole_scene());
}

std::span<const LitPatch> Solution::patches() const {
    return data_->patches;
}

Radiosities Solution::radiosities(GroupBy by) const {
    const radiosity::Model& model = *data_->model;
    const SceneData& scene = *model.shading->scene;
    const Grouping grouping(scene, by);
    // The last is the area.
    std::vector<glm::dvec4> sums(grouping.size(), glm::dvec4(0));
    for (std::size_t patch = 0; patch < model.size(); ++patch) {
        const std::uint32_t parent = model.patch_mesh.parents[patch];
        const Vec mean = glm::mix(data_->emission(parent, model.tints[patch]),
                                  to_vec(data_->patches[patch].radiosity), model.open_shares[patch]);
        sums[grouping.group_of(parent)] += model.geometry().patches[patch].area * glm::dvec4(mean, 1);
    }
    Radiosities result{describe_surfaces(scene, by), {}, data_->report};
    for (const glm::dvec4& sum : sums)
        result.values.push_back(sum.w > 0 ? to_array(Vec(sum) / sum.w) : Rgb{});
    return result;
}

LitMesh Solution::mesh() const {
    const radiosity::Model& model = *data_->model;
    const TriangleMesh& triangles = model.geometry().mesh;
    const std::vector<Vec> direct = model.at_fans(data_->direct, 0);
    const std::vector<Vec> gathered = model.at_fans(data_->gathered, data_->blur_rings());
    const auto narrowed = [](const glm::vec3& v) { return std::array{v.x, v.y, v.z}; };
    LitMesh mesh{to_array(model.geometry().origin)};
    mesh.corners.reserve(3 * triangles.triangles.size());
    for (std::size_t side = 0; side < 2 * triangles.triangles.size(); ++side) {
        const Triangle& triangle = triangles.triangles[side / 2];
        const bool back = side % 2 == 1;
        const std::uint32_t patch = back ? triangle.back : triangle.front;
        if (patch >= model.size()) continue;
        const Material& material = model.shading->material_of(model.geometry().patches[patch].face);
        if (model.tints[patch].opacity * (1 - luminance(to_vec(material.transmittance))) < 0.5) continue;
        const Vec reflectance = data_->reflectance(model.patch_mesh.parents[patch], model.tints[patch]);
        const Vec emission = data_->emission(model.patch_mesh.parents[patch], model.tints[patch]);
        for (const std::size_t corner : {0, back ? 2 : 1, back ? 1 : 2}) {
            const std::uint32_t fan = model.fans().at(side / 2, back, corner);
            mesh.corners.push_back({narrowed(triangles.vertices[triangle.corners[corner]]),
                                    narrowed(emission + reflectance * (direct[fan] + gathered[fan])), patch});
        }
    }
    return mesh;
}

}  // namespace nusselt
