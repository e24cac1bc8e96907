#include "scene/scene_data.hpp"

#include "base/random.hpp"
#include "base/text.hpp"
#include "geometry/first_hit.hpp"
#include "geometry/shells.hpp"
#include "scene/surfaces.hpp"

#include <fmt/format.h>

#include <numbers>
#include <set>

namespace nusselt {

namespace {

constexpr int probe_rays = 256;
constexpr int max_probed_shells = 64;

// The shares of the rays from one side of a shell that meet the shell itself, and the fronts of other faces.
struct Sight {
    double itself = 0;
    double others = 0;
};

class Inspection {
public:
    explicit Inspection(SceneData& scene)
        : scene_(scene), geometry_(scene.geometry), name_(scene), shells_(find_shells(geometry_)) {}

    void run() {
        const Findings& findings = geometry_.findings;
        warn(findings.without_area, "without area, kept as zeros", "they can be deleted");
        warn(findings.warped, "not planar, folded into triangles", "triangulate them to choose the fold");
        warn(
            findings.covered.size(), "covered by a coincident face, which takes over that area",
            [&](std::size_t i) {
                return fmt::format("{} (by {})", name_(findings.covered[i].first),
                                   name_(findings.covered[i].second));
            },
            "delete duplicates, or cut a hole");
        std::vector<std::uint32_t> flipped;
        for (const Shell& shell : shells_)
            flipped.insert(flipped.end(), shell.flipped.begin(), shell.flipped.end());
        warn(faces_of(flipped), "flipped against the neighbours",
             "reverse the corners, or use --flip=NAMES or --two-sided=NAMES");
        if (shells_.empty()) return;
        look_for_outward_enclosure();
        look_for_inward_solids();
        note_open_edges();
    }

private:
    void warn(std::size_t count, std::string_view what, const std::function<std::string(std::size_t)>& item,
              std::string_view remedy) {
        if (count == 0) return;
        scene_.warnings.push_back(
            fmt::format("{} {}: {}; {}", counted(count, "face"), what, list_some(count, item), remedy));
    }

    void warn(const std::vector<std::uint32_t>& faces, std::string_view what, std::string_view remedy) {
        warn(
            faces.size(), what, [&](std::size_t i) { return name_(faces[i]); }, remedy);
    }

    [[nodiscard]] std::vector<std::uint32_t> faces_of(const std::vector<std::uint32_t>& triangles) const {
        std::vector<std::uint32_t> faces;
        if (triangles.empty()) return faces;
        std::vector<bool> is_listed(scene_.objects.of_face.size());
        for (const std::uint32_t triangle : triangles)
            is_listed[geometry_.patches[geometry_.mesh.triangles[triangle].front].face] = true;
        for (std::uint32_t face = 0; face < is_listed.size(); ++face) {
            if (is_listed[face]) faces.push_back(face);
        }
        return faces;
    }

    [[nodiscard]] std::string objects_of(const std::vector<std::uint32_t>& triangles) const {
        std::set<std::uint32_t> distinct;
        for (const std::uint32_t face : faces_of(triangles)) distinct.insert(scene_.objects.of_face[face]);
        const std::vector<std::uint32_t> objects(distinct.begin(), distinct.end());
        return list_some(objects.size(), [&](std::size_t i) { return scene_.objects.names[objects[i]]; });
    }

    // `side` is 1 for the front, and -1 for the back.
    [[nodiscard]] Sight look_from(const Shell& shell, double side) {
        RowRandom random(0, 0);
        std::vector<std::pair<Vec, Vec>> rays;
        double due = 0.5;
        for (std::size_t i = 0; i < shell.triangles.size(); ++i) {
            for (due += probe_rays * shell.areas[i] / shell.area; due >= 1;) {
                due -= 1;
                const TrianglePoints p = geometry_.mesh.points(geometry_.mesh.triangles[shell.triangles[i]]);
                const Vec normal = side * glm::normalize(area_vector(p));
                const double square = random.uniform();
                const Vec level = tangent_of(normal, 2 * std::numbers::pi * random.uniform());
                rays.emplace_back((p[0] + p[1] + p[2]) / 3.0 + geometry_.tolerance.at(p) / 2 * normal,
                                  std::sqrt(square) * level + std::sqrt(1 - square) * normal);
            }
        }
        std::vector<std::optional<Hit>> hits(rays.size());
        const auto trace = [&](std::size_t i) {
            hits[i] = first_hit(geometry_, rays[i].first, rays[i].second);
        };
        parallel_for(rays.size(), trace,
                     geometry_.mesh.triangles.size() > default_chunk_size ? 8 : probe_rays + 1);

        resize_in_parallel(owners_, geometry_.mesh.triangles.size());
        const auto own = to_index(&shell - shells_.data() + 1);
        parallel_for(shell.triangles.size(), [&](std::size_t i) { owners_[shell.triangles[i]] = own; });
        Sight sight;
        for (const std::optional<Hit>& hit : hits) {
            if (!hit) continue;
            if (owners_[hit->triangle] == own) {
                sight.itself += 1.0 / probe_rays;
            } else if (hit->on_front || geometry_.mesh.triangles[hit->triangle].back != no_patch) {
                sight.others += 1.0 / probe_rays;
            }
        }
        return sight;
    }

    // It sees next to nothing, and if it were turned, it would be a room: alone, or around the furniture.
    // Solids that stand apart, and buildings with an inner skin, are not of this kind.
    void look_for_outward_enclosure() {
        const Shell& shell = shells_.front();
        if (!shell.is_closed || shell.volume <= 0) return;
        const Sight outside = look_from(shell, 1);
        const Sight inside = look_from(shell, -1);
        const bool is_alone = shell.triangles.size() == geometry_.mesh.triangles.size();
        if (outside.itself + outside.others > 0.1 || inside.itself + inside.others < 0.9 ||
            (!is_alone && inside.others == 0))
            return;
        scene_.outward_shell = fmt::format(
            "the faces of a closed shell all point out, and see next to nothing: {}; if it is an "
            "enclosure, it is inside out, and {} turns it",
            objects_of(shell.triangles), is_alone ? "--flip" : "--flip=NAMES");
    }

    // It is empty, and others look at its backs.
    void look_for_inward_solids() {
        std::vector<std::uint32_t> triangles;
        int probed = 0;
        for (const Shell& shell : shells_) {
            if (!shell.is_closed || shell.volume >= 0 || shells_.size() == 1 || ++probed > max_probed_shells)
                continue;
            if (look_from(shell, -1).others > 0.2 && look_from(shell, 1).itself > 0.99)
                triangles.insert(triangles.end(), shell.triangles.begin(), shell.triangles.end());
        }
        if (triangles.empty()) return;
        scene_.warnings.push_back(fmt::format(
            "closed shells are inside out, so that others see only their backs: {}; --flip=NAMES turns them",
            objects_of(triangles)));
    }

    // Furniture is often open underneath, so only a large shell counts.
    void note_open_edges() {
        const auto open = std::find_if(shells_.begin(), shells_.end(),
                                       [](const Shell& shell) { return !shell.open_edges.empty(); });
        if (open == shells_.end() || open->area < 0.5 * shells_.front().area) return;
        std::vector<std::uint32_t> triangles;
        triangles.reserve(open->open_edges.size());
        for (const auto& edge : open->open_edges) triangles.push_back(edge.first);
        const std::vector<std::uint32_t> faces = faces_of(triangles);
        scene_.open_edges =
            fmt::format("{}, one of them at ({:.7g})",
                        list_some(faces.size(), [&](std::size_t i) { return name_(faces[i]); }),
                        fmt::join(to_array(geometry_.origin + open->open_edges.front().second), ", "));
    }

    SceneData& scene_;
    const Geometry& geometry_;
    FaceNames name_;
    std::vector<Shell> shells_;
    std::vector<std::uint32_t>
        owners_;  // For each triangle of a shell that has looked, that shell's number from 1.
};

}  // namespace

void inspect(SceneData& scene) {
    Inspection(scene).run();
}

}  // namespace nusselt
