// OpenFOAM's polyMesh: its boundary faces, patch after patch, looking into the fluid.
#include "base/text.hpp"
#include "formats/meshes/foam_file.hpp"
#include "formats/meshes/mesh_builder.hpp"

#include <algorithm>

namespace nusselt::io {

namespace {

struct FoamPatch {
    std::string name;
    std::size_t first_face;
    std::size_t face_count;
    bool is_view_factor_wall;
    bool is_cut;  // The fluid goes on behind it.
};

struct FoamFaces {
    std::vector<std::uint32_t> starts{0};
    std::vector<std::uint32_t> corners;
};

FoamFaces read_foam_faces(const std::filesystem::path& path, std::size_t point_count) {
    FoamFile file(path);
    FoamFaces faces;
    if (file.is_of_class("faceCompactList")) {
        faces = {file.labels(), file.labels()};
        if (faces.starts.empty() || !std::ranges::is_sorted(faces.starts) ||
            faces.starts.back() > faces.corners.size())
            file.reject("the starts of the faces do not fit their corners");
    } else {
        file.list([&] {
            std::ranges::copy(file.labels(), std::back_inserter(faces.corners));
            faces.starts.push_back(to_index(faces.corners.size()));
        });
    }
    const auto beyond =
        std::ranges::find_if(faces.corners, [&](std::uint32_t corner) { return corner >= point_count; });
    if (beyond != faces.corners.end())
        reject(path, "a face names point {}, and there are {}", *beyond, point_count);
    return faces;
}

std::vector<FoamPatch> read_foam_patches(const std::filesystem::path& path, std::size_t face_count) {
    FoamFile file(path);
    std::vector<FoamPatch> patches;
    std::size_t end = 0;
    file.list([&] {
        const std::string name(file.word());
        FoamFile::Dictionary entries = file.dictionary();
        const auto first_word = [&](const char* key) {
            if (entries[key].empty()) file.reject("the patch {} has no {}", excerpt(name), key);
            return entries[key][0];
        };
        const std::string type = first_word("type");
        const auto is_of_kind = [&](std::string_view kind) { return type.starts_with(kind); };
        const FoamPatch& patch = patches.emplace_back(
            FoamPatch{name, file.label_in(first_word("startFace")), file.label_in(first_word("nFaces")),
                      std::ranges::count(entries["inGroups"], "viewFactorWall") > 0,
                      std::ranges::any_of(std::array{"empty", "wedge", "symmetry", "cyclic", "processor"},
                                          is_of_kind)});
        if (patch.first_face < end || patch.first_face + patch.face_count > face_count)
            file.reject("the faces of the patch {} are not in the mesh, or not after those before it",
                        excerpt(name));
        end = patch.first_face + patch.face_count;
    });
    return patches;
}

void add_foam_patch(const FoamPatch& patch, const FoamFaces& faces, bool is_blocker, MeshBuilder& builder) {
    builder.set_object(patch.name);
    for (std::size_t face = patch.first_face; face < patch.first_face + patch.face_count; ++face) {
        std::vector<std::uint32_t> corners(faces.corners.begin() + faces.starts[face],
                                           faces.corners.begin() + faces.starts[face + 1]);
        std::ranges::reverse(corners);
        if (is_blocker) builder.blocker_faces.push_back(to_index(builder.mesh.face_sizes.size()));
        builder.add_face(corners);
    }
}

}  // namespace

void read_foam(const std::filesystem::path& file, MeshBuilder& builder) {
    const std::filesystem::path folder =
        extension_of(file) == ".foam" ? file.parent_path() / "constant" / "polyMesh" : file;
    for (const char* name : {"points", "faces", "boundary"}) builder.named_files.insert(folder / name);
    FoamFile points(folder / "points");
    points.list([&] { builder.add_vertex(points.point()); });
    const FoamFaces faces = read_foam_faces(folder / "faces", builder.vertex_count());
    const std::vector<FoamPatch> patches = read_foam_patches(folder / "boundary", faces.starts.size() - 1);

    const bool has_walls = std::ranges::any_of(patches, &FoamPatch::is_view_factor_wall);
    if (has_walls) builder.listing = {SolverListing::Solver::openfoam};
    std::vector<std::string> cuts;
    for (const FoamPatch& patch : patches) {
        builder.listing.patch_sizes.push_back(patch.face_count);
        if (patch.is_view_factor_wall)
            builder.listing.cavities.resize(builder.listing.cavities.size() + patch.face_count);
        if (patch.is_cut && !patch.is_view_factor_wall) {
            if (patch.face_count > 0) cuts.push_back(excerpt(patch.name));
            continue;
        }
        add_foam_patch(patch, faces, has_walls && !patch.is_view_factor_wall, builder);
    }
    if (!cuts.empty())
        builder.warnings.push_back(
            fmt::format("{}: the fluid goes on behind {}, so those are left open; for a plane of symmetry, "
                        "use --symmetry",
                        folder.string(), list_some(cuts.size(), [&](std::size_t i) { return cuts[i]; })));
}

}  // namespace nusselt::io
