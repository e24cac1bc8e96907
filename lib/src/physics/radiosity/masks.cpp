// A triangle with a mask is divided into small ones. Each is kept with the chance that the mask gives at a
// random point of it, so the covered area is right on average however fine the mask is.
#include "physics/radiosity/masks.hpp"

#include "base/random.hpp"

namespace nusselt::radiosity {

namespace {

constexpr int max_divisions = 8;
constexpr double max_small_triangles = 2e6;

struct KeptTriangle {
    TrianglePoints points;
    std::uint32_t whole;  // The triangle that it is a part of.
    bool is_whole;
};

std::vector<TrianglePoints> divide_triangle(const TrianglePoints& p, int divisions) {
    const auto at = [&](int i, int j) {
        return (static_cast<double>(divisions - i - j) * p[0] + static_cast<double>(i) * p[1] +
                static_cast<double>(j) * p[2]) /
               static_cast<double>(divisions);
    };
    std::vector<TrianglePoints> parts;
    for (int i = 0; i < divisions; ++i) {
        for (int j = 0; i + j < divisions; ++j) {
            parts.push_back({at(i, j), at(i + 1, j), at(i, j + 1)});
            if (i + j + 1 < divisions) parts.push_back({at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)});
        }
    }
    return parts;
}

Vec random_point_in(const TrianglePoints& p, RowRandom& random) {
    const double along = std::sqrt(random.uniform());
    return glm::mix(p[0], glm::mix(p[1], p[2], random.uniform()), along);
}

}  // namespace

std::shared_ptr<const SceneData> cut_out_masks(const ShadingScene& shading,
                                               const transport::PatchMesh& patch_mesh,
                                               std::span<const std::uint32_t> deciding_faces) {
    const auto has_mask = [&](std::uint32_t face) {
        return static_cast<bool>(shading.material_of(face).opacity_map);
    };
    const auto masked_count = static_cast<double>(std::ranges::count_if(deciding_faces, has_mask));
    if (masked_count == 0) return patch_mesh.scene;
    const int divisions =
        std::clamp(static_cast<int>(std::sqrt(max_small_triangles / masked_count)), 1, max_divisions);

    const TriangleMesh& whole = patch_mesh.scene->geometry.mesh;
    const auto keep = [&](std::size_t i, std::vector<KeptTriangle>& kept) {
        const std::uint32_t face = deciding_faces[i];
        std::vector<TrianglePoints> parts;
        if (has_mask(face)) parts = divide_triangle(whole.points(whole.triangles[i]), divisions);
        RowRandom random(0, i);
        const auto is_hole = [&](const TrianglePoints& part) {
            const double opacity = shading.appearance.opacity_at(face, random_point_in(part, random));
            return random.uniform() >= opacity;
        };
        if (std::erase_if(parts, is_hole) == 0) return kept.push_back({{}, to_index(i), true});
        for (const TrianglePoints& part : parts) kept.push_back({part, to_index(i), false});
    };

    auto scene = std::make_shared<SceneData>(*patch_mesh.scene);
    TriangleMesh& mesh = scene->geometry.mesh;
    mesh.triangles.clear();
    for (const KeptTriangle& kept : collect<KeptTriangle>(whole.triangles.size(), keep, 256)) {
        Triangle& triangle = mesh.triangles.emplace_back(whole.triangles[kept.whole]);
        for (std::size_t i = 0; i < 3 && !kept.is_whole; ++i)
            triangle.corners[i] = mesh.add_vertex(kept.points[i]);
    }
    scene->geometry.tree = BoxTree::of_triangles(mesh);
    return scene;
}

}  // namespace nusselt::radiosity
