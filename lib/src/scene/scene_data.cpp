#include "scene/scene_data.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "scene/selection.hpp"

#include <numeric>
#include <set>
#include <unordered_map>

namespace nusselt {

namespace {

// Merges equal names, and drops those that no face has.
Labels make_labels(const std::vector<std::string>& names, std::vector<std::uint32_t> of_face) {
    Labels labels;
    std::unordered_map<std::string, std::uint32_t> by_name;
    std::vector<std::optional<std::uint32_t>> renumbered(names.size());
    for (std::uint32_t& index : of_face) {
        std::optional<std::uint32_t>& number = renumbered[index];
        if (!number) {
            if (names[index].size() > max_name_bytes)
                fail(ErrorCode::bad_input, "the name that begins '{}' has {} bytes, and the limit is {}",
                     to_utf8(names[index].substr(0, 40)), names[index].size(), max_name_bytes);
            const auto [place, is_new] =
                by_name.try_emplace(to_utf8(names[index]), to_index(labels.names.size()));
            if (is_new) labels.names.push_back(place->first);
            number = place->second;
        }
        index = *number;
    }
    labels.of_face = std::move(of_face);
    return labels;
}

std::vector<FaceRole> assign_roles(const SceneData& scene, const SceneOptions& options) {
    std::vector<FaceRole> roles(scene.objects.of_face.size());
    const auto assign = [&](std::span<const std::string> patterns, std::string_view use,
                            bool FaceRole::*role) {
        for (const std::string& pattern : patterns) {
            for (const std::uint32_t face : faces_matching(scene, pattern, use)) roles[face].*role = true;
        }
    };
    assign(options.flip, "flip", &FaceRole::flipped);
    assign(options.two_sided, "two-sided", &FaceRole::two_sided);
    assign(options.blockers, "blockers", &FaceRole::blocker);
    return roles;
}

}  // namespace

std::string see_through_warning(const SceneData& scene, std::span<const std::uint32_t> faces) {
    std::set<std::string_view> distinct;
    for (const std::uint32_t face : faces)
        distinct.insert(scene.materials.names[scene.materials.of_face[face]]);
    const std::vector names(distinct.begin(), distinct.end());
    return fmt::format(
        "{} treated as opaque: {}; delete the faces that should let radiation through, or for the sky give "
        "them a transmittance or make them glass",
        counted(names.size(), "see-through material"),
        list_some(names.size(), [&](std::size_t i) { return std::string(names[i]); }));
}

void finish_scene(SceneData& scene, LooseGeometry faces) {
    scene.geometry = settle(std::move(faces), scene.symmetry);
    std::erase_if(scene.geometry.findings.covered, [&](const auto& pair) {
        return std::binary_search(scene.inlaid_faces.begin(), scene.inlaid_faces.end(), pair.second);
    });
    const std::size_t before = scene.warnings.size();
    inspect(scene);
    scene.geometry_warning_count = scene.warnings.size() - before;
    if (!add_mirrors(scene.geometry)) return;
    scene.specular.of_patch.assign(scene.geometry.patches.size(), {0, 0});
    scene.specular.of_patch.back().mirrored = 1;
    // The mirrors close them.
    scene.open_edges.clear();
}

SceneData build_scene(Mesh mesh, const SceneOptions& options, FileNotes notes) {
    if (options.max_edge && !(*options.max_edge > 0 && std::isfinite(*options.max_edge))) {
        fail(ErrorCode::bad_input, "the longest edge must be a length above zero, not {}", *options.max_edge);
    }
    if (options.patch_size && !(*options.patch_size > 0 && std::isfinite(*options.patch_size)))
        fail(ErrorCode::bad_input, "the patch size must be a length above zero, not {}", *options.patch_size);
    if (options.max_edge && options.patch_size)
        fail(ErrorCode::bad_input, "give a longest edge or a patch size, not both");
    if (!std::isfinite(options.north))
        fail(ErrorCode::bad_input, "north cannot be at {} degrees", options.north);
    if (options.section != Section::none)
        fail(ErrorCode::bad_input, "a section must be loaded from a flat Gmsh mesh");
    complete_and_check(mesh);

    SceneData scene;
    scene.objects = make_labels(mesh.objects, mesh.face_objects);
    std::vector<std::string> material_names;
    material_names.reserve(mesh.materials.size());
    for (const Material& material : mesh.materials)
        material_names.push_back(material.name.empty() ? "default" : material.name);
    scene.materials = make_labels(material_names, mesh.face_materials);
    scene.up = options.up.value_or(UpAxis::z);
    scene.north = options.north;
    scene.has_blockers = !options.blockers.empty() || !notes.blocker_faces.empty();
    scene.symmetry = {options.symmetry, options.opposite_symmetry, options.periods, options.sectors,
                      notes.area_scale};
    scene.warnings = std::move(notes.warnings);
    scene.see_through_faces = std::move(notes.see_through_faces);
    if (!scene.see_through_faces.empty())
        scene.warnings.push_back(see_through_warning(scene, scene.see_through_faces));
    scene.appearance_warnings = std::move(notes.appearance_warnings);
    if (!notes.later_facets.empty()) scene.first_facets.resize(mesh.face_sizes.size());
    std::iota(scene.first_facets.begin(), scene.first_facets.end(), 0);
    for (const std::uint32_t facet : notes.later_facets)
        scene.first_facets[facet] = scene.first_facets[facet - 1];
    scene.listing = std::move(notes.listing);
    scene.roles = assign_roles(scene, options);
    for (const std::uint32_t face : notes.blocker_faces) scene.roles[face].blocker = true;
    scene.cutting = {options.max_edge, options.patch_size};
    scene.inlaid_faces = std::move(notes.inlaid_faces);
    scene.source = std::move(mesh);
    finish_scene(scene, cut_faces(scene.source, scene.roles, scene.cutting, scene.symmetry));
    return scene;
}

std::shared_ptr<const SceneData> with_backs(const std::shared_ptr<const SceneData>& given,
                                            const std::function<bool(std::size_t)>& is_two_sided) {
    std::vector<FaceRole> roles = given->roles;
    bool any_new = false;
    for (std::size_t face = 0; face < roles.size(); ++face) {
        if (is_two_sided(face)) any_new |= !std::exchange(roles[face].two_sided, true);
    }
    if (!any_new) return given;
    auto scene = std::make_shared<SceneData>(*given);
    scene->roles = std::move(roles);
    scene->moved_faces.reset();
    scene->geometry = settle(cut_faces(scene->source, scene->roles, scene->cutting));
    return scene;
}

}  // namespace nusselt
