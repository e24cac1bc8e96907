#include "physics/solar/optics.hpp"

#include "base/fail.hpp"
#include "scene/appearance.hpp"
#include "scene/selection.hpp"

#include <map>
#include <numeric>

namespace nusselt::solar {

namespace {

constexpr float default_reflectance = 0.2F;

std::vector<float> shares_of_faces(const SceneData& scene, std::span<const NamedShare> shares,
                                   float default_share, std::string_view kind) {
    std::vector<float> of_face(scene.objects.of_face.size(), default_share);
    for (const auto& [pattern, share] : shares) {
        if (!(share >= 0 && share <= 1))
            fail(ErrorCode::bad_input, "the {} of '{}' must be from 0 to 1, not {}", kind, pattern, share);
        for (const std::uint32_t face : faces_matching(scene, pattern, kind))
            of_face[face] = static_cast<float>(share);
    }
    return of_face;
}

// Of the translucent faces as they were written, since the prepared triangles lack what the ground covers.
class Bodies {
public:
    Bodies(const Mesh& mesh, std::span<const float> transmittance)
        : mesh_(mesh), leaders_(transmittance.size()), is_open_(transmittance.size()) {
        std::iota(leaders_.begin(), leaders_.end(), 0);
        std::span<const std::uint32_t> corners = mesh.corners;
        for (std::uint32_t face = 0; face < transmittance.size(); ++face) {
            if (transmittance[face] > 0) add_ring(face, corners.first(mesh.face_sizes[face]));
            corners = corners.subspan(mesh.face_sizes[face]);
        }
        for (const Hole& hole : mesh.holes) {
            if (transmittance[hole.face] > 0) add_ring(hole.face, hole.corners);
        }
        for (const auto& [ends, edge] : edges_) {
            if (edge.balance != 0) is_open_[leader_of(edge.face)] = true;
        }
    }

    bool is_closed(std::uint32_t face) { return !is_open_[leader_of(face)]; }

private:
    struct Edge {
        std::uint32_t face;
        int balance;  // Uses one way, less those the other way.
    };

    void add_ring(std::uint32_t face, std::span<const std::uint32_t> ring) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const std::pair<Vec3, Vec3> ends =
                std::minmax(mesh_.positions[ring[i]], mesh_.positions[ring[(i + 1) % ring.size()]]);
            if (ends.first == ends.second) continue;
            Edge& edge = edges_.try_emplace(ends, Edge{face, 0}).first->second;
            edge.balance += ends.first == mesh_.positions[ring[i]] ? 1 : -1;
            leaders_[leader_of(face)] = leader_of(edge.face);
        }
    }

    std::uint32_t leader_of(std::uint32_t face) {
        while (leaders_[face] != face) face = leaders_[face] = leaders_[leaders_[face]];
        return face;
    }

    const Mesh& mesh_;
    std::map<std::pair<Vec3, Vec3>, Edge> edges_;
    std::vector<std::uint32_t> leaders_;
    std::vector<bool> is_open_;
};

// A sheet that is written once for each side has no open edge either, but is passed only once.
std::vector<bool> faces_with_a_twin(const SceneData& scene, std::span<const float> transmittance) {
    std::vector<bool> has_twin(transmittance.size());
    for (const Triangle& triangle : scene.geometry.mesh.triangles) {
        if (triangle.back == no_patch) continue;
        const std::uint32_t front = scene.geometry.patches[triangle.front].face;
        const std::uint32_t back = scene.geometry.patches[triangle.back].face;
        if (front != back && transmittance[front] > 0 && transmittance[back] > 0)
            has_twin[front] = has_twin[back] = true;
    }
    return has_twin;
}

}  // namespace

Optics::Optics(const SceneData& scene, const SolarOptions& options)
    : transmittance_(shares_of_faces(scene, options.transmittance, 0, "transmittance")),
      reflectance_(shares_of_faces(scene, options.reflectance, default_reflectance, "reflectance")),
      is_sheet_(faces_with_a_twin(scene, transmittance_)) {
    for (const auto& [pattern, share] : options.glass) {
        if (share > max_pane_transmittance)
            fail(ErrorCode::bad_input,
                 "the glass '{}' cannot pass {}: its two surfaces mirror so much that at most {:.3f} is "
                 "left; a transmittance has no such limit",
                 pattern, share, max_pane_transmittance);
    }
    const std::vector<float> glass = shares_of_faces(scene, options.glass, -1, "glass");
    Bodies bodies(scene.source, transmittance_);
    for (std::uint32_t face = 0; face < transmittance_.size(); ++face) {
        reflectance_[face] =
            std::min({reflectance_[face], 1 - transmittance_[face], static_cast<float>(max_reflectance)});
        if (!bodies.is_closed(face)) is_sheet_[face] = true;
        if (!is_sheet_[face]) transmittance_[face] = std::sqrt(transmittance_[face]);
        if (glass[face] < 0) continue;
        transmittance_[face] = pane_of(glass[face]).passed;
        reflectance_[face] = 0;
        is_sheet_[face] = true;
    }
}

bool Optics::has_glass() const {
    return std::ranges::any_of(transmittance_, [](float share) { return share < 0; });
}

std::vector<std::uint32_t> Optics::deciding_faces(const Geometry& geometry) const {
    if (std::ranges::all_of(transmittance_, [](float share) { return share == 0; })) return {};
    std::vector<double> side_areas(2 * transmittance_.size());
    for (const Patch& patch : geometry.patches)
        side_areas[2 * patch.face + (patch.is_back ? 1 : 0)] += patch.area;
    const auto area_of = [&](std::size_t face) {
        return std::max(side_areas[2 * face], side_areas[2 * face + 1]);
    };

    std::vector<std::uint32_t> faces;
    for (const Triangle& triangle : geometry.mesh.triangles) {
        std::uint32_t small = geometry.patches[triangle.front].face;
        std::uint32_t large = triangle.back == no_patch ? small : geometry.patches[triangle.back].face;
        if (area_of(small) > area_of(large)) std::swap(small, large);
        // A pane on a wall is a window through both of its sides.
        const bool is_inlaid = is_sheet_[small] && area_of(small) < 0.999 * area_of(large);
        faces.push_back(
            is_inlaid || std::abs(transmittance_[small]) < std::abs(transmittance_[large]) ? small : large);
    }
    return faces;
}

std::vector<float> Optics::transmittance_in(const Geometry& geometry) const {
    std::vector<float> of_triangle;
    for (const std::uint32_t face : deciding_faces(geometry)) of_triangle.push_back(transmittance_[face]);
    return of_triangle;
}

SpecularSurfaces Optics::specular_in(const Geometry& geometry) const {
    const std::vector<float> passed = transmittance_in(geometry);
    if (passed.empty()) return {};
    SpecularSurfaces surfaces{std::vector<Specular>(geometry.patches.size()), has_glass()};
    for (std::size_t i = 0; i < passed.size(); ++i) {
        const Triangle& triangle = geometry.mesh.triangles[i];
        surfaces.of_patch[triangle.front].passed = passed[i];
        if (triangle.back != no_patch) surfaces.of_patch[triangle.back].passed = passed[i];
    }
    return surfaces;
}

std::vector<float> Optics::reflectance_in(const Geometry& geometry) const {
    std::vector<float> of_patch;
    for (const Patch& patch : geometry.patches)
        of_patch.push_back(patch.is_blocker || patch.area == 0 ? 0 : reflectance_[patch.face]);
    return of_patch;
}

std::vector<float> Optics::returned_by_patches(const Geometry& geometry) const {
    std::vector<float> returned = reflectance_in(geometry);
    const std::vector<std::uint32_t> faces = deciding_faces(geometry);
    for (std::size_t i = 0; i < faces.size(); ++i) {
        const float passed = transmittance_[faces[i]];
        for (const std::uint32_t patch :
             {geometry.mesh.triangles[i].front, geometry.mesh.triangles[i].back}) {
            if (passed == 0 || patch == no_patch || returned[patch] == 0) continue;
            // The wall behind an inlaid pane is part of the window.
            const float reflected =
                std::min(reflectance_[geometry.patches[patch].face], reflectance_[faces[i]]);
            returned[patch] = reflected > 0 ? reflected / (1 - passed) : 0;
        }
    }
    return returned;
}

}  // namespace nusselt::solar
