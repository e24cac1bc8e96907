#include "base/access.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"
#include "formats/meshes/mesh_builder.hpp"
#include "job_checks.hpp"
#include "scene/scene_data.hpp"
#include "scene/selection.hpp"

#include <nusselt/files.hpp>

#include <set>

namespace nusselt {

namespace {

struct Format {
    std::string_view extension;
    void (*read)(const std::filesystem::path&, io::MeshBuilder&);
    UpAxis up;
};

constexpr std::array<Format, 21> formats{{{".obj", io::read_obj, UpAxis::z},
                                          {".gltf", io::read_gltf, UpAxis::y},
                                          {".glb", io::read_gltf, UpAxis::y},
                                          {".ply", io::read_ply, UpAxis::z},
                                          {".stl", io::read_stl, UpAxis::z},
                                          {".vs3", io::read_vs3, UpAxis::z},
                                          {".msh", io::read_gmsh, UpAxis::z},
                                          {".inp", io::read_inp, UpAxis::z},
                                          {".bdf", io::read_nastran, UpAxis::z},
                                          {".nas", io::read_nastran, UpAxis::z},
                                          {".vtk", io::read_vtk, UpAxis::z},
                                          {".vtu", io::read_vtu, UpAxis::z},
                                          {".foam", io::read_foam, UpAxis::z},
                                          {".boundary", io::read_elmer, UpAxis::z},
                                          {".rad", io::read_radiance, UpAxis::z},
                                          {".mat", io::read_radiance, UpAxis::z},
                                          {".hbjson", io::read_hbjson, UpAxis::z},
                                          {".jsonl", io::read_cityjson, UpAxis::z},
                                          {".cityjsonl", io::read_cityjson, UpAxis::z},
                                          {".json", io::read_cityjson, UpAxis::z},
                                          {".cityjson", io::read_cityjson, UpAxis::z}}};

const Format& format_of(const std::filesystem::path& file) {
    const bool is_poly_mesh = (file / "").parent_path().filename() == "polyMesh";
    for (const Format& format : formats) {
        if (format.extension == (is_poly_mesh ? ".foam" : io::extension_of(file))) return format;
    }
    io::reject(file,
               "a scene's name must be polyMesh, or end in .obj, .gltf, .glb, .ply, .stl, .vs3, .msh, .inp, "
               ".bdf, .nas, .vtk, .vtu, .foam, .boundary, .rad, .mat, .hbjson, .jsonl or .json");
}

void check_cavity(const std::filesystem::path& file, const io::MeshBuilder& builder) {
    const std::vector<std::string>& names = builder.volume_names;
    for (const std::string& pattern : builder.options.cavity) {
        if (pattern == "none" ||
            std::ranges::any_of(names, [&](const std::string& name) { return matches(pattern, name); }))
            continue;
        io::reject(file, "cavity: no volume is called '{}'; the mesh has {}", pattern,
                   names.empty() ? "none" : list_some(names.size(), [&](std::size_t i) { return names[i]; }));
    }
}

FileNotes gather_notes(const io::MeshBuilder& builder) {
    FileNotes notes{builder.warnings, {}, builder.blocker_faces, builder.inlaid_faces};
    notes.later_facets = builder.later_facets;
    notes.listing = builder.listing;
    notes.area_scale = builder.area_scale;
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
    SceneOptions options;  // With the up axis, and the symmetry of a section in place of that.
    FileNotes notes;
    std::vector<std::filesystem::path> named_files;
};

void report_short_faces(const std::filesystem::path& file, io::MeshBuilder& builder) {
    const std::vector<std::string> places = std::exchange(builder.short_faces, {});
    if (places.empty()) return;
    builder.warnings.push_back(fmt::format(
        "{}: {} left out for having under 3 corners: {}", file.string(), counted(places.size(), "face"),
        list_some(places.size(), [&](std::size_t i) { return places[i]; })));
}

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
    if (options.section != Section::none &&
        (options.symmetry[2] || options.periods[2] != 0 || options.sectors[0] + options.sectors[1] > 0))
        fail(ErrorCode::bad_input, "a section can have no symmetry that leaves its plane");
    io::MeshBuilder builder;
    builder.level_of_detail = options.lod;
    builder.splits_by_semantics = options.semantics;
    builder.options = options;
    for (builder.later_files = files; !builder.later_files.empty();) {
        const std::filesystem::path& file = builder.later_files[0];
        builder.later_files = builder.later_files.subspan(1);
        const Format& format = format_of(file);
        const std::size_t faces_before = builder.mesh.face_sizes.size();
        if (options.section != Section::none && format.read != io::read_gmsh && format.read != io::read_elmer)
            io::reject(file, "a section must be a flat Gmsh mesh, or one of Elmer");
        builder.begin_file(file);
        format.read(file, builder);
        // Radiance's materials often have a file of their own.
        const bool may_be_bare =
            format.read == io::read_radiance && (faces_before > 0 || &file != &files.back());
        if (builder.mesh.face_sizes.size() == faces_before && !may_be_bare)
            io::reject(file, "there are no faces in it{}",
                       builder.short_faces.empty()
                           ? ""
                           : fmt::format("; the one at {} has under 3 corners", builder.short_faces[0]));
        report_short_faces(file, builder);
        if (!up && format.up != default_up) {
            builder.warnings.push_back(
                fmt::format("{} and {} are in formats with different up axes; neither was turned, and up is "
                            "taken from the first",
                            files[0].string(), file.string()));
        }
    }
    check_cavity(files[0], builder);
    builder.complete_corner_values();
    FileNotes notes = gather_notes(builder);
    builder.options.up = up.value_or(default_up);
    builder.options.section = Section::none;
    return {std::move(builder.mesh),
            std::move(builder.options),
            std::move(notes),
            {builder.named_files.begin(), builder.named_files.end()}};
}

}  // namespace

Mesh read_mesh(const std::filesystem::path& file, const SceneOptions& options) {
    Mesh mesh =
        read_scene({&file, 1}, {.lod = options.lod, .semantics = options.semantics, .cavity = options.cavity})
            .mesh;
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
    std::vector<std::filesystem::path> named_files;
    return load_scene(files, options, named_files);
}

Scene load_scene(std::span<const std::filesystem::path> files, const SceneOptions& options,
                 std::vector<std::filesystem::path>& named_files) {
    SceneFiles read = read_scene(files, options);
    named_files = std::move(read.named_files);
    try {
        auto scene = std::make_shared<SceneData>(
            build_scene(std::move(read.mesh), read.options, std::move(read.notes)));
        for (const std::filesystem::path& file : files)
            scene->files.push_back(std::filesystem::absolute(file));
        scene->named_files = named_files;
        return detail::Access::make<Scene>(std::move(scene));
    } catch (const Error& error) {
        fail(error.code(), "{}: {}",
             list_some(files.size(), [&](std::size_t i) { return files[i].string(); }), error.what());
    }
}

}  // namespace nusselt
