#include "physics/transport/sheets.hpp"

#include <map>
#include <numeric>

namespace nusselt::transport {

namespace {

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

std::vector<bool> find_sheets(const SceneData& scene, std::span<const float> transmittance) {
    if (std::ranges::all_of(transmittance, [](float share) { return share == 0; }))
        return std::vector<bool>(transmittance.size());
    std::vector<bool> is_sheet = faces_with_a_twin(scene, transmittance);
    Bodies bodies(scene.source, transmittance);
    for (std::uint32_t face = 0; face < transmittance.size(); ++face) {
        if (transmittance[face] > 0 && !bodies.is_closed(face)) is_sheet[face] = true;
    }
    return is_sheet;
}

std::vector<std::uint32_t> deciding_faces(const Geometry& geometry, std::span<const float> transmittance,
                                          const std::vector<bool>& is_sheet) {
    if (std::ranges::all_of(transmittance, [](float share) { return share == 0; })) return {};
    std::vector<double> side_areas(2 * transmittance.size());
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
        const bool is_inlaid = is_sheet[small] && area_of(small) < 0.999 * area_of(large);
        faces.push_back(is_inlaid || std::abs(transmittance[small]) < std::abs(transmittance[large]) ? small
                                                                                                     : large);
    }
    return faces;
}

}  // namespace nusselt::transport
