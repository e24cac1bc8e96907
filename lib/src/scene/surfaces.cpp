#include "scene/surfaces.hpp"

#include "base/parallel.hpp"
#include "geometry/sorting.hpp"

#include <fmt/core.h>

#include <unordered_map>

namespace nusselt {

namespace {

// Counts from 1 within the face, and is 0 for a face that was not cut.
std::vector<std::uint32_t> number_patches(const SceneData& scene) {
    const std::vector<Patch>& patches = scene.geometry.patches;
    std::vector<std::uint32_t> numbers(patches.size());
    for (std::size_t p = 1; p < patches.size(); ++p) {
        if (patches[p].is_blocker) continue;
        if (scene.whole_face(patches[p].face) != scene.whole_face(patches[p - 1].face) ||
            patches[p].is_back != patches[p - 1].is_back)
            continue;
        numbers[p - 1] = std::max(numbers[p - 1], 1U);
        numbers[p] = numbers[p - 1] + 1;
    }
    return numbers;
}

// The other columns of a CSV file have their names already.
constexpr std::array<std::string_view, 5> taken_names{"name", "area", "escaped", "backface", "blocked"};

// Clashes are rare, and this finds on all threads that there are none.
bool may_clash(std::span<const std::string> names) {
    RawVector<KeyedIndex> hashes(names.size() + taken_names.size());
    parallel_for(hashes.size(), [&](std::size_t i) {
        hashes[i] = {
            std::hash<std::string_view>()(i < names.size() ? names[i] : taken_names[i - names.size()]), 0};
    });
    sort_by_key(hashes);
    return std::ranges::adjacent_find(hashes, {}, &KeyedIndex::key) != hashes.end();
}

void make_names_unique(std::vector<std::string>& names) {
    if (!may_clash(names)) return;
    std::unordered_map<std::string, unsigned> uses;
    for (const std::string_view name : taken_names) uses.emplace(name, 1);
    uses.reserve(names.size());
    std::vector<std::string*> clashes;
    for (std::string& name : names) {
        if (!uses.try_emplace(name, 1).second) clashes.push_back(&name);
    }
    for (std::string* name : clashes) {
        const std::string base = *name;
        while (!uses.try_emplace(*name, 1).second) *name = fmt::format("{} ({})", base, ++uses[base]);
    }
}

}  // namespace

Surface measure_surface(const Geometry& geometry, std::span<const std::uint32_t> patches, std::string name) {
    Surface surface{std::move(name)};
    Vec moment{0};
    Vec normal{0};
    for (const std::uint32_t patch : patches) {
        surface.area += geometry.patches[patch].area;
        for (const Quad& quad : geometry.cells_of(patch)) {
            const Cell cell(geometry.mesh, quad);
            moment += cell.area() * cell.centroid();
            normal += cell.area_vector();
        }
    }
    if (surface.area == 0) return surface;
    surface.centroid = to_array(geometry.origin + moment / surface.area);
    // Adding zero turns -0 into 0.
    if (glm::length(normal) > 1e-9 * surface.area) surface.normal = to_array(glm::normalize(normal) + 0.0);
    surface.area *= geometry.area_scale;
    return surface;
}

FaceNames::FaceNames(const SceneData& scene) : objects_(scene.objects), face_counts_(objects_.names.size()) {
    numbers_.reserve(objects_.of_face.size());
    for (std::uint32_t face = 0; face < objects_.of_face.size(); ++face)
        numbers_.push_back(face_counts_[objects_.of_face[face]] += scene.whole_face(face) == face ? 1 : 0);
}

std::string FaceNames::operator()(std::uint32_t face) const {
    const std::uint32_t object = objects_.of_face[face];
    const std::string& name = objects_.names[object];
    return face_counts_[object] == 1 ? name : fmt::format("{}:{}", name, numbers_[face]);
}

std::vector<std::string> surface_names(const SceneData& scene, const Grouping& grouping, GroupBy by) {
    const FaceNames face_name(scene);
    const std::vector<std::uint32_t> patch_numbers = number_patches(scene);
    std::vector<std::string> names(grouping.size());
    parallel_for(names.size(), [&](std::size_t row) {
        const std::uint32_t first = grouping.patches_of(row).front();
        const Patch& patch = scene.geometry.patches[first];
        std::string& name = names[row];
        if (by == GroupBy::object || by == GroupBy::material) {
            const Labels& labels = by == GroupBy::object ? scene.objects : scene.materials;
            name = labels.names[labels.of_face[patch.face]];
        } else {
            name = face_name(patch.face);
        }
        if (by == GroupBy::patch && patch_numbers[first] > 0)
            name += fmt::format("#{}", patch_numbers[first]);
        if (patch.is_back) name += ":back";
    });
    make_names_unique(names);
    return names;
}

std::vector<Surface> describe_surfaces(const SceneData& scene, GroupBy by) {
    const Grouping grouping(scene, by);
    std::vector<std::string> names = surface_names(scene, grouping, by);
    std::vector<Surface> surfaces(names.size());
    parallel_for(names.size(), [&](std::size_t row) {
        surfaces[row] = measure_surface(scene.geometry, grouping.patches_of(row), std::move(names[row]));
    });
    return surfaces;
}

}  // namespace nusselt
