#include "engine/job_run.hpp"

#include "base/digest.hpp"
#include "option_names.hpp"

#include <fmt/format.h>

namespace nusselt {

namespace {

std::string digest_of(const SceneData& scene) {
    const Mesh& mesh = scene.source;
    Digest digest;
    digest.add(mesh.positions).add(mesh.corners).add(mesh.face_sizes);
    for (const Hole& hole : mesh.holes) digest.add(std::array{hole.face}).add(hole.corners);
    return digest.add(scene.objects.of_face).add(scene.materials.of_face).text();
}

std::string digest_of(std::span<const FaceRole> roles, bool FaceRole::*role) {
    std::vector<std::uint32_t> faces;
    for (std::size_t face = 0; face < roles.size(); ++face) {
        if (roles[face].*role) faces.push_back(to_index(face));
    }
    return Digest().add(faces).text();
}

template <typename Number>
std::string text_of(const std::optional<Number>& number) {
    return number ? fmt::format("{}", *number) : "unset";
}

}  // namespace

io::Settings identity_of(const Job& job, EngineKind engine) {
    const SceneData& scene = job.scene();
    const FactorOptions& options = job.options();
    io::Settings settings{
        {"scene", digest_of(scene)},
        {"max-edge", text_of(scene.cutting.max_edge)},
        {"flip", digest_of(scene.roles, &FaceRole::flipped)},
        {"two-sided", digest_of(scene.roles, &FaceRole::two_sided)},
        {"blockers", digest_of(scene.roles, &FaceRole::blocker)},
        {"sky", job.sky() == nullptr
                    ? "none"
                    : fmt::format("{} {} {}", job.sky()->patch_count(), name_of(scene.up), scene.north)},
        {"by", std::string(name_of(options.by))},
        {"sensors", options.sensors ? Digest().add(*options.sensors).text() : "none"},
        {"rows", fmt::format("{} {} {}", options.rows.first, options.rows.step, job.row_count())},
        {"columns", std::to_string(job.columns().count)},
        {"symmetry", fmt::format("{} {} {}", text_of(scene.symmetry.planes[0]),
                                 text_of(scene.symmetry.planes[1]), text_of(scene.symmetry.planes[2]))},
        {"tolerance", text_of(options.tolerance)},
        {"resolution", text_of(options.resolution)},
        {"samples", text_of(options.samples)},
        {"seed", std::to_string(options.seed)},
        {"engine", std::string(name_of(engine))}};
    if (options.row_list) settings.push_back({"row list", Digest().add(*options.row_list).text()});
    // Only if it is set, since released checkpoints have no such line.
    if (scene.cutting.patch_size) settings.emplace_back("patch-size", text_of(scene.cutting.patch_size));
    if (const Symmetry& all = scene.symmetry; all != Symmetry{all.planes})
        settings.emplace_back("images",
                              fmt::format("{} {} {} {} {}", text_of(all.opposite_planes[0]),
                                          text_of(all.opposite_planes[1]), text_of(all.opposite_planes[2]),
                                          fmt::join(all.periods, " "), fmt::join(all.sectors, " ")));
    if (!scene.specular.of_patch.empty())
        settings.emplace_back("specular and transmittance", Digest().add(scene.specular.of_patch).text());
    settings.insert(settings.end(), job.shade().settings.begin(), job.shade().settings.end());
    return settings;
}

}  // namespace nusselt
