#include "scene/surfaces.hpp"

#include "base/parallel.hpp"

#include <fmt/core.h>

#include <unordered_map>

namespace nusselt {

namespace {

// Counts from 1 within the face, and is 0 for a face that was not cut.
std::vector<std::uint32_t> number_patches(std::span<const Patch> patches) {
    std::vector<std::uint32_t> numbers(patches.size());
    for (std::size_t p = 1; p < patches.size(); ++p) {
        if (patches[p].face != patches[p - 1].face || patches[p].is_back != patches[p - 1].is_back) continue;
        numbers[p - 1] = std::max(numbers[p - 1], 1U);
        numbers[p] = numbers[p - 1] + 1;
    }
    return numbers;
}

// The other columns of a CSV file have their names already.
void make_names_unique(std::vector<std::string>& names) {
    std::unordered_map<std::string, unsigned> uses{
        {"name", 1}, {"area", 1}, {"escaped", 1}, {"backface", 1}, {"blocked", 1}};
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
    return surface;
}

FaceNames::FaceNames(const Labels& objects) : objects_(objects), face_counts_(objects.names.size()) {
    numbers_.reserve(objects.of_face.size());
    for (const std::uint32_t object : objects.of_face) numbers_.push_back(++face_counts_[object]);
}

std::string FaceNames::operator()(std::uint32_t face) const {
    const std::uint32_t object = objects_.of_face[face];
    const std::string& name = objects_.names[object];
    return face_counts_[object] == 1 ? name : fmt::format("{}:{}", name, numbers_[face]);
}

std::vector<std::string> surface_names(const SceneData& scene, const Grouping& grouping, GroupBy by) {
    const FaceNames face_name(scene.objects);
    const std::vector<std::uint32_t> patch_numbers = number_patches(scene.geometry.patches);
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
