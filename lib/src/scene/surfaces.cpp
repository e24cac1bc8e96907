#include "scene/surfaces.hpp"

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
void make_names_unique(std::vector<Surface>& surfaces) {
    std::unordered_map<std::string, unsigned> uses{
        {"name", 1}, {"area", 1}, {"escaped", 1}, {"backface", 1}, {"blocked", 1}};
    uses.reserve(surfaces.size());
    std::vector<Surface*> clashes;
    for (Surface& surface : surfaces) {
        if (!uses.try_emplace(surface.name, 1).second) clashes.push_back(&surface);
    }
    for (Surface* surface : clashes) {
        const std::string base = surface->name;
        while (!uses.try_emplace(surface->name, 1).second) {
            surface->name = fmt::format("{} ({})", base, ++uses[base]);
        }
    }
}

void measure(const Geometry& geometry, std::span<const std::uint32_t> patches, Surface& surface) {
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
    if (surface.area == 0) return;
    surface.centroid = to_array(geometry.origin + moment / surface.area);
    // Adding zero turns -0 into 0.
    if (glm::length(normal) > 1e-9 * surface.area) surface.normal = to_array(glm::normalize(normal) + 0.0);
}

}  // namespace

FaceNames::FaceNames(const Labels& objects) : objects_(objects), face_counts_(objects.names.size()) {
    numbers_.reserve(objects.of_face.size());
    for (const std::uint32_t object : objects.of_face) numbers_.push_back(++face_counts_[object]);
}

std::string FaceNames::operator()(std::uint32_t face) const {
    const std::uint32_t object = objects_.of_face[face];
    const std::string& name = objects_.names[object];
    return face_counts_[object] == 1 ? name : fmt::format("{}:{}", name, numbers_[face]);
}

std::vector<Surface> describe_surfaces(const SceneData& scene, GroupBy by) {
    const Grouping grouping(scene, by);
    const FaceNames face_name(scene.objects);
    const std::vector<std::uint32_t> patch_numbers = number_patches(scene.geometry.patches);
    std::vector<Surface> surfaces(grouping.size());
    for (std::size_t row = 0; row < surfaces.size(); ++row) {
        const std::uint32_t first = grouping.patches_of(row).front();
        const Patch& patch = scene.geometry.patches[first];
        std::string& name = surfaces[row].name;
        if (by == GroupBy::object || by == GroupBy::material) {
            const Labels& labels = by == GroupBy::object ? scene.objects : scene.materials;
            name = labels.names[labels.of_face[patch.face]];
        } else {
            name = face_name(patch.face);
        }
        if (by == GroupBy::patch && patch_numbers[first] > 0)
            name += fmt::format("#{}", patch_numbers[first]);
        if (patch.is_back) name += ":back";
        measure(scene.geometry, grouping.patches_of(row), surfaces[row]);
    }
    make_names_unique(surfaces);
    return surfaces;
}

}  // namespace nusselt
