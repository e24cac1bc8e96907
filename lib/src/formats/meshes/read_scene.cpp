#include "base/input_file.hpp"
#include "base/text.hpp"
#include "formats/meshes/mesh_builder.hpp"
#include "scene/scene_data.hpp"

#include <nusselt/files.hpp>

#include <set>

namespace nusselt {

namespace {

struct Format {
    std::string_view extension;
    void (*read)(const std::filesystem::path&, io::MeshBuilder&);
    UpAxis up;
};

constexpr std::array<Format, 9> formats{{{".obj", io::read_obj, UpAxis::z},
                                         {".gltf", io::read_gltf, UpAxis::y},
                                         {".glb", io::read_gltf, UpAxis::y},
                                         {".ply", io::read_ply, UpAxis::z},
                                         {".stl", io::read_stl, UpAxis::z},
                                         {".vs3", io::read_vs3, UpAxis::z},
                                         {".msh", io::read_gmsh, UpAxis::z},
                                         {".json", io::read_cityjson, UpAxis::z},
                                         {".cityjson", io::read_cityjson, UpAxis::z}}};

const Format& format_of(const std::filesystem::path& file) {
    for (const Format& format : formats) {
        if (format.extension == io::extension_of(file)) return format;
    }
    io::reject(file, "a scene's name must end in .obj, .gltf, .glb, .ply, .stl, .vs3, .msh or .json");
}

FileNotes gather_notes(const io::MeshBuilder& builder) {
    FileNotes notes{builder.warnings, {}, builder.blocker_faces, builder.inlaid_faces};
    for (std::uint32_t face = 0; face < builder.mesh.face_materials.size(); ++face) {
        if (builder.is_transparent[builder.mesh.face_materials[face]])
            notes.see_through_faces.push_back(face);
    }
    const std::vector<std::string>& faults = builder.appearance_faults;
    if (!faults.empty()) {
        notes.appearance_warnings.push_back(
            fmt::format("{} of the materials passed over: {}", counted(faults.size(), "part"),
                        list_some(faults.size(), [&](std::size_t i) { return faults[i]; })));
    }
    return notes;
}

struct SceneFiles {
    Mesh mesh;
    UpAxis up;
    FileNotes notes;
};

// With no `up`, the format of the first file decides.
SceneFiles read_scene(std::span<const std::filesystem::path> files, const SceneOptions& options) {
    const std::optional<UpAxis>& up = options.up;
    if (files.empty()) fail(ErrorCode::bad_input, "a scene needs at least one file");
    const UpAxis default_up = format_of(files[0]).up;
    const auto is_city = [](const std::filesystem::path& file) {
        return format_of(file).read == io::read_cityjson;
    };
    if ((options.lod || options.semantics) && std::none_of(files.begin(), files.end(), is_city))
        io::reject(files[0], "only CityJSON has levels of detail and semantic surfaces");
    if (options.lod && !(*options.lod >= 0 && *options.lod < 5))
        fail(ErrorCode::bad_input, "there is no level of detail {}", *options.lod);
    io::MeshBuilder builder;
    builder.level_of_detail = options.lod;
    builder.splits_by_semantics = options.semantics;
    for (const std::filesystem::path& file : files) {
        const Format& format = format_of(file);
        const std::size_t faces_before = builder.mesh.face_sizes.size();
        builder.begin_file(file);
        format.read(file, builder);
        if (builder.mesh.face_sizes.size() == faces_before) io::reject(file, "there are no faces in it");
        if (!up && format.up != default_up) {
            builder.warnings.push_back(
                fmt::format("{} and {} are in formats with different up axes; neither was turned, and up is "
                            "taken from the first",
                            files[0].string(), file.string()));
        }
    }
    Mesh& mesh = builder.mesh;
    if (!mesh.uvs.empty()) mesh.uvs.resize(mesh.corners.size());
    if (!mesh.lightmap_uvs.empty()) mesh.lightmap_uvs.resize(mesh.corners.size());
    FileNotes notes = gather_notes(builder);
    return {std::move(mesh), up.value_or(default_up), std::move(notes)};
}

}  // namespace

Mesh read_mesh(const std::filesystem::path& file, const SceneOptions& options) {
    Mesh mesh = read_scene({&file, 1}, options).mesh;
    try {
        complete_and_check(mesh);
    } catch (const Error& error) {
        io::reject(file, "{}", error.what());
    }
    for (std::string& name : mesh.objects) name = to_utf8(name);
    for (Material& material : mesh.materials) material.name = to_utf8(material.name);
    return mesh;
}

Scene Scene::load(const std::filesystem::path& file, const SceneOptions& options) {
    return load({&file, 1}, options);
}

Scene Scene::load(std::span<const std::filesystem::path> files, const SceneOptions& options) {
    SceneFiles read = read_scene(files, options);
    SceneOptions settled = options;
    settled.up = read.up;
    try {
        return Scene(
            std::make_shared<SceneData>(build_scene(std::move(read.mesh), settled, std::move(read.notes))));
    } catch (const Error& error) {
        fail(error.code(), "{}: {}",
             list_some(files.size(), [&](std::size_t i) { return files[i].string(); }), error.what());
    }
}

}  // namespace nusselt
