#include "scene/scene_data.hpp"

#include "scene/check_mesh.hpp"
#include "scene/pattern.hpp"
#include "scene/surfaces.hpp"
#include "util/fail.hpp"
#include "util/text.hpp"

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

std::vector<FaceRole> assign_roles(const Labels& objects, const SceneOptions& options) {
    std::vector<FaceRole> object_roles(objects.names.size());
    const auto mark = [&](const std::vector<std::string>& patterns, bool FaceRole::*role,
                          std::string_view use) {
        for (const std::string& pattern : patterns) {
            bool matched = false;
            for (std::size_t object = 0; object < object_roles.size(); ++object) {
                if (matches(pattern, objects.names[object])) matched = object_roles[object].*role = true;
            }
            if (matched) continue;
            fail(ErrorCode::bad_input, "{}: no object is called '{}'; the scene has {}", use, pattern,
                 list_some(objects.names.size(), [&](std::size_t i) { return objects.names[i]; }));
        }
    };
    mark(options.flip, &FaceRole::flipped, "flip");
    mark(options.two_sided, &FaceRole::two_sided, "two-sided");
    mark(options.blockers, &FaceRole::blocker, "blockers");

    std::vector<FaceRole> roles;
    roles.reserve(objects.of_face.size());
    for (const std::uint32_t object : objects.of_face) roles.push_back(object_roles[object]);
    return roles;
}

void add_warnings(SceneData& scene) {
    const Findings& findings = scene.geometry.findings;
    const FaceNames name(scene.objects);
    const auto warn = [&](std::size_t count, std::string_view what, const auto& item) {
        if (count == 0) return;
        scene.warnings.push_back(
            fmt::format("{} {}: {}", counted(count, "face"), what, list_some(count, item)));
    };
    warn(findings.without_area.size(), "without area, kept as zeros",
         [&](std::size_t i) { return name(findings.without_area[i]); });
    warn(findings.warped.size(), "not planar, folded into triangles",
         [&](std::size_t i) { return name(findings.warped[i]); });
    warn(findings.covered.size(), "covered by a coincident face, which takes over that area",
         [&](std::size_t i) {
             return fmt::format("{} (by {})", name(findings.covered[i].first),
                                name(findings.covered[i].second));
         });
}

}  // namespace

SceneData build_scene(Mesh mesh, const SceneOptions& options, std::vector<std::string> warnings) {
    if (options.max_edge && !(*options.max_edge > 0 && std::isfinite(*options.max_edge))) {
        fail(ErrorCode::bad_input, "the longest edge must be a length above zero, not {}", *options.max_edge);
    }
    if (!std::isfinite(options.north))
        fail(ErrorCode::bad_input, "north cannot be at {} degrees", options.north);
    complete_and_check(mesh);

    SceneData scene;
    scene.objects = make_labels(mesh.objects, std::move(mesh.face_objects));
    scene.materials = make_labels(mesh.materials, std::move(mesh.face_materials));
    scene.up = options.up.value_or(UpAxis::z);
    scene.north = options.north;
    scene.has_blockers = !options.blockers.empty();
    scene.warnings = std::move(warnings);
    scene.geometry = prepare_geometry(mesh, assign_roles(scene.objects, options), options.max_edge);
    add_warnings(scene);
    return scene;
}

}  // namespace nusselt
