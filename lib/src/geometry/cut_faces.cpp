#include "geometry/geometry.hpp"

#include <map>
#include <utility>

namespace nusselt {

namespace {

// Faces are cut in at most about so many shares, whose size changes no result.
constexpr std::size_t max_face_shares = 512;

class Preparation {
public:
    Preparation(const Mesh& mesh, std::span<const FaceRole> roles, const Cutting& cutting)
        : input_(mesh), roles_(roles), cutting_(cutting) {
        for (const Hole& hole : mesh.holes) holes_[hole.face].push_back(hole.corners);
    }

    LooseGeometry run(const Symmetry& symmetry) {
        recentre(symmetry);
        std::vector<Share> shares = cut();
        join(shares);
        add_backs();
        return std::move(result_);
    }

private:
    // What one thread has made of some faces.
    struct alignas(64) Share {
        FaceCutter cutter;
        std::size_t first_corner = 0;
        std::size_t first_patch = 0;
        std::size_t first_triangle = 0;
        std::vector<std::uint32_t> faces{};  // That of each patch.
        Findings findings{};
    };

    void recentre(const Symmetry& symmetry) {
        Geometry& geometry = result_.geometry;
        const Box bounds = bounds_of(input_.corners.size(), [&](std::size_t i) {
            const Vec position = to_vec(input_.positions[input_.corners[i]]);
            return Box{position, position};
        });
        geometry.set_bounds(with_images(bounds, symmetry));
        resize_in_parallel(geometry.mesh.vertices, input_.positions.size());
        parallel_for(input_.positions.size(), [&](std::size_t v) {
            geometry.mesh.vertices[v] = to_vec(input_.positions[v]) - geometry.origin;
        });
    }

    std::vector<Share> cut() {
        // A face that is cut may be much work.
        const std::size_t share_size =
            std::max<std::size_t>(roles_.size() / max_face_shares, cutting_.length() ? 1 : 256);
        std::vector<Share> shares;
        for (std::size_t face = 0, corner = 0; face < roles_.size();) {
            shares.push_back({{result_.geometry.mesh.vertices, result_.geometry.tolerance, budget_}, corner});
            for (const std::size_t end = std::min(face + share_size, roles_.size()); face < end; ++face)
                corner += input_.face_sizes[face];
        }
        resize_in_parallel(result_.face_areas, roles_.size());
        for_each_chunk(roles_.size(), share_size,
                       [&](const Chunk& chunk) { cut(chunk, shares[chunk.number]); });
        return shares;
    }

    void cut(const Chunk& chunk, Share& share) {
        std::vector<Ring> rings;
        const std::uint32_t* corner = &input_.corners[share.first_corner];
        for (std::uint32_t face = to_index(chunk.first); face < chunk.end; ++face) {
            rings.resize(1);
            rings[0].assign(corner, corner + input_.face_sizes[face]);
            corner += input_.face_sizes[face];
            if (roles_[face].flipped) std::reverse(rings[0].begin(), rings[0].end());
            if (const auto found = holes_.find(face); found != holes_.end())
                rings.insert(rings.end(), found->second.begin(), found->second.end());
            const FaceCutter::Shape shape =
                share.cutter.cut(rings, roles_[face].blocker ? Cutting{} : cutting_);
            share.faces.resize(share.cutter.quads.size(), face);
            result_.face_areas[face] = shape.area;
            if (shape.area == 0) share.findings.without_area.push_back(face);
            if (shape.warped) share.findings.warped.push_back(face);
        }
    }

    void join(std::vector<Share>& shares) {
        Geometry& geometry = result_.geometry;
        std::vector<VertexPool*> pools;
        std::size_t patches = 0;
        std::size_t triangles = 0;
        const auto append = [](std::vector<std::uint32_t>& all, const std::vector<std::uint32_t>& more) {
            all.insert(all.end(), more.begin(), more.end());
        };
        for (Share& share : shares) {
            pools.push_back(&share.cutter.vertices);
            share.first_patch = std::exchange(patches, patches + share.faces.size());
            share.first_triangle = std::exchange(triangles, triangles + share.cutter.triangles.size());
            append(geometry.findings.without_area, share.findings.without_area);
            append(geometry.findings.warped, share.findings.warped);
        }
        VertexPool::merge(pools, geometry.mesh.vertices);
        resize_in_parallel(geometry.patches, patches);
        resize_in_parallel(result_.quads, patches);
        resize_in_parallel(geometry.mesh.triangles, triangles);
        parallel_for(
            shares.size(), [&](std::size_t i) { copy_out(std::move(shares[i])); }, 1);
    }

    void copy_out(Share share) {
        Geometry& geometry = result_.geometry;
        FaceCutter& cutter = share.cutter;
        for (std::size_t i = 0; i < share.faces.size(); ++i) {
            const std::uint32_t face = share.faces[i];
            geometry.patches[share.first_patch + i] = {.face = face, .is_blocker = roles_[face].blocker};
            std::optional<Quad>& quad = cutter.quads[i];
            if (quad) cutter.vertices.renumber(*quad);
            result_.quads[share.first_patch + i] = quad;
        }
        for (std::size_t i = 0; i < cutter.triangles.size(); ++i) {
            Triangle& triangle = geometry.mesh.triangles[share.first_triangle + i] = cutter.triangles[i];
            cutter.vertices.renumber(triangle.corners);
            triangle.front += to_index(share.first_patch);
        }
    }

    void add_backs() {
        std::vector<Patch>& patches = result_.geometry.patches;
        const std::size_t front_count = patches.size();
        const auto fronts =
            collect<std::uint32_t>(front_count, [&](std::size_t patch, std::vector<std::uint32_t>& out) {
                const FaceRole& role = roles_[patches[patch].face];
                if (role.two_sided && !role.blocker) out.push_back(to_index(patch));
            });
        if (fronts.empty()) return;
        std::vector<std::uint32_t> backs(front_count, no_patch);
        resize_in_parallel(patches, front_count + fronts.size());
        resize_in_parallel(result_.quads, patches.size());
        parallel_for(fronts.size(), [&](std::size_t i) {
            const std::uint32_t back = backs[fronts[i]] = to_index(front_count + i);
            patches[back] = {.face = patches[fronts[i]].face, .is_back = true};
            std::optional<Quad>& quad = result_.quads[back] = result_.quads[fronts[i]];
            if (quad) std::reverse(quad->begin(), quad->end());
        });
        std::vector<Triangle>& triangles = result_.geometry.mesh.triangles;
        parallel_for(triangles.size(), [&](std::size_t t) { triangles[t].back = backs[triangles[t].front]; });
    }

    const Mesh& input_;
    std::span<const FaceRole> roles_;
    Cutting cutting_;
    std::map<std::uint32_t, std::vector<Ring>> holes_;
    PatchBudget budget_;
    LooseGeometry result_;
};

}  // namespace

LooseGeometry cut_faces(const Mesh& mesh, std::span<const FaceRole> roles, const Cutting& cutting,
                        const Symmetry& symmetry) {
    return Preparation(mesh, roles, cutting).run(symmetry);
}

}  // namespace nusselt
