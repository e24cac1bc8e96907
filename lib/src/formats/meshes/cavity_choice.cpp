#include "formats/meshes/cavity_choice.hpp"

#include "base/text.hpp"
#include "formats/meshes/node_sets.hpp"
#include "scene/selection.hpp"

namespace nusselt::io {

namespace {

constexpr std::string_view words_for_gas =
    " gas gases air fluid fluids cavity cavities vacuum void enclosure interior inside room chamber ";
constexpr std::string_view words_for_solid =
    " solid solids part parts wall walls metal steel copper aluminium aluminum ";

// Words end at anything but a letter, and before a capital that follows a small one.
bool has_word_of(std::string_view name, std::string_view words) {
    const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
    const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
    for (std::size_t start = 0, end = 0; start < name.size(); start = std::max(end, start + 1)) {
        end = start;
        while (end < name.size() && is_capital(name[end])) ++end;
        while (end < name.size() && is_small(name[end])) ++end;
        if (end > start &&
            words.find(" " + lower_case(name.substr(start, end - start)) + " ") != std::string_view::npos)
            return true;
    }
    return false;
}

bool is_one_body(const ElementMesh& mesh, std::size_t node_count) {
    NodeSets bodies(node_count);
    for (const ElementMesh::Element& volume : mesh.volumes) bodies.join(mesh.corners_of(volume));
    const auto body_of = [&](const ElementMesh::Element& volume) {
        return bodies.leader_of(mesh.corners_of(volume)[0]);
    };
    return std::ranges::all_of(
        mesh.volumes, [&](const auto& volume) { return body_of(volume) == body_of(mesh.volumes[0]); });
}

std::vector<bool> cavities_named(const ElementMesh& mesh, const std::vector<bool>& is_of_volumes,
                                 MeshBuilder& builder) {
    std::vector<bool> is_cavity(is_of_volumes.size());
    for (std::size_t group = 0; group < is_cavity.size(); ++group) {
        if (!is_of_volumes[group]) continue;
        const std::string& name = builder.volume_names.emplace_back(to_utf8(mesh.group_names[group]));
        is_cavity[group] = std::ranges::any_of(
            builder.options.cavity, [&](const std::string& pattern) { return matches(pattern, name); });
    }
    return is_cavity;
}

}  // namespace

CavityChoice choose_cavities(const ElementMesh& mesh, const Windings& windings, MeshBuilder& builder) {
    const std::size_t count = mesh.group_names.size();
    std::vector<bool> is_of_volumes(count);
    for (const ElementMesh::Element& volume : mesh.volumes) is_of_volumes[volume.group] = true;
    if (!builder.options.cavity.empty()) return {cavities_named(mesh, is_of_volumes, builder), ""};

    const auto all = [&](bool is_cavity, const char* reason) {
        return CavityChoice{std::vector(count, is_cavity), reason};
    };
    const bool is_wound_alike = (windings.inward == 0) != (windings.outward == 0);
    CavityChoice as_wound = all(windings.outward == 0, "as the surface elements are wound");
    if (!builder.options.flip.empty() && (is_wound_alike || mesh.surfaces.empty())) return as_wound;

    CavityChoice by_name = all(false, "going by the names of the volumes");
    bool has_telling_name = false;
    for (std::size_t group = 0; group < count; ++group) {
        const bool is_solid = has_word_of(mesh.group_names[group], words_for_solid);
        const bool is_gas = has_word_of(mesh.group_names[group], words_for_gas);
        by_name.is_cavity[group] = is_gas && !is_solid;
        has_telling_name |= is_of_volumes[group] && (is_gas || is_solid);
    }
    if (has_telling_name) return by_name;
    if (is_wound_alike) return as_wound;
    if (mesh.are_volumes_solid) return all(false, "as is usual in this format");
    if (!is_one_body(mesh, builder.vertex_count())) return all(false, "since the volumes are separate parts");
    return all(true, "which is a guess, since the mesh is one body with no telling name");
}

}  // namespace nusselt::io
