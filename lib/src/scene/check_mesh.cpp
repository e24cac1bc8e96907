#include "scene/scene_data.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "geometry/corner_values.hpp"

#include <cmath>
#include <numeric>
#include <span>

namespace nusselt {

namespace {

void check_ring(const Mesh& mesh, std::span<const std::uint32_t> corners, std::size_t face) {
    if (corners.size() < 3 || corners.size() > max_corners_of_face) {
        fail(ErrorCode::bad_input, "face {} has {} corners, and needs at least 3 and at most {}", face,
             corners.size(), max_corners_of_face);
    }
    for (const std::uint32_t corner : corners) {
        if (corner >= mesh.positions.size()) {
            fail(ErrorCode::bad_input, "face {} names vertex {}, but there are {}, counted from 0", face,
                 corner, mesh.positions.size());
        }
        for (const double coordinate : mesh.positions[corner]) {
            if (!(std::abs(coordinate) <= max_coordinate)) {
                fail(ErrorCode::bad_input, "vertex {} of face {} has the coordinate {}", corner, face,
                     coordinate);
            }
        }
    }
}

template <typename Label>
void complete_labels(std::vector<Label>& names, std::vector<std::uint32_t>& of_face, std::size_t faces,
                     std::string_view kind) {
    if (of_face.empty()) {
        if (names.size() > 1)
            fail(ErrorCode::bad_input, "there are {} {}s, but face_{}s is empty", names.size(), kind, kind);
        if (names.empty()) names.push_back({"default"});
        of_face.resize(faces);
    }
    if (of_face.size() != faces) {
        fail(ErrorCode::bad_input, "face_{}s has {} entries for {} faces", kind, of_face.size(), faces);
    }
    for (std::size_t face = 0; face < faces; ++face) {
        if (of_face[face] >= names.size()) {
            fail(ErrorCode::bad_input, "face {} names {} {}, but there are {}, counted from 0", face, kind,
                 of_face[face], names.size());
        }
    }
}

}  // namespace

void complete_and_check(Mesh& mesh) {
    if (mesh.corners.empty()) fail(ErrorCode::bad_input, "the mesh has no faces");
    if (mesh.face_sizes.empty()) {
        if (mesh.corners.size() % 3 != 0) {
            fail(ErrorCode::bad_input, "{} indices do not make whole triangles", mesh.corners.size());
        }
        mesh.face_sizes.assign(mesh.corners.size() / 3, 3);
    }
    const std::size_t faces = mesh.face_sizes.size();
    if (faces > max_faces())
        fail(ErrorCode::bad_input, "there are {} faces, and room for {}", faces, max_faces());
    for_corner_values(mesh, [&](const auto& values, const char* name) {
        if (!values.empty() && values.size() != mesh.corners.size())
            fail(ErrorCode::bad_input, "there are {} {} for {} corners", values.size(), name,
                 mesh.corners.size());
    });
    std::vector<std::size_t> chunk_starts;
    std::size_t needed = 0;
    for (std::size_t face = 0; face < faces; face += default_chunk_size) {
        chunk_starts.push_back(needed);
        const auto sizes =
            std::span(mesh.face_sizes).subspan(face, std::min(default_chunk_size, faces - face));
        needed = std::accumulate(sizes.begin(), sizes.end(), needed);
    }
    if (needed != mesh.corners.size()) {
        fail(ErrorCode::bad_input, "face_sizes sums to {}, but there are {} corners", needed,
             mesh.corners.size());
    }
    for_each_chunk(faces, default_chunk_size, [&](const Chunk& chunk) {
        auto rest = std::span(mesh.corners).subspan(chunk_starts[chunk.number]);
        for (std::size_t face = chunk.first; face < chunk.end; ++face) {
            check_ring(mesh, rest.first(mesh.face_sizes[face]), face);
            rest = rest.subspan(mesh.face_sizes[face]);
        }
    });
    for (const Hole& hole : mesh.holes) {
        if (hole.face >= faces) {
            fail(ErrorCode::bad_input, "a hole names face {}, but there are {}, counted from 0", hole.face,
                 faces);
        }
        check_ring(mesh, hole.corners, hole.face);
    }
    complete_labels(mesh.objects, mesh.face_objects, faces, "object");
    complete_labels(mesh.materials, mesh.face_materials, faces, "material");
}

}  // namespace nusselt
