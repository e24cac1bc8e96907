#include "fuzz/targets.hpp"

#include "engine/checkpoint.hpp"
#include "engine/speeds.hpp"

#include <nusselt/nusselt.hpp>

#include <cmath>
#include <ctime>
#include <fstream>

namespace nusselt::fuzz {

namespace {

void read_scene(const std::filesystem::path& file) {
    for (const Surface& surface : Scene::load(file).surfaces()) {
        if (!std::isfinite(surface.area) || surface.area < 0) throw std::logic_error("an area is no area");
    }
}

// A line of four dashes divides the bytes among the files.
void write_joined(std::string_view bytes, const std::filesystem::path& folder,
                  std::initializer_list<const char*> names) {
    std::filesystem::create_directory(folder);
    for (const char* name : names) {
        const std::size_t end = std::min(bytes.find("----\n"), bytes.size());
        std::ofstream(folder / name, std::ios::binary) << bytes.substr(0, end);
        bytes.remove_prefix(std::min(end + 5, bytes.size()));
    }
}

// Only recent lines count, so NOW stands for the time.
void read_speeds(std::string_view bytes, const std::filesystem::path& folder) {
    std::string text(bytes);
    for (std::size_t at = 0; (at = text.find("NOW", at)) != std::string::npos;)
        text.replace(at, 3, std::to_string(std::time(nullptr)));
    std::ofstream(folder / "speeds.txt", std::ios::binary) << text;
    Speeds speeds(folder);
    if (!std::isnormal(speeds.of("embree on 2 cores").value_or(1)))
        throw std::logic_error("a speed is no speed");
    speeds.note("new path", 2);
    speeds.save();
    if (!Speeds(folder).of("new path")) throw std::logic_error("a speed was lost");
}

}  // namespace

const std::vector<std::string>& targets() {
    static const std::vector<std::string> all{
        "obj",        "mtl",   "stl", "ply",    "gltf",  "vs3", "msh",  "csv",   "conditions",
        "checkpoint", "json",  "epw", "glb",    "links", "inp", "bdf",  "vtk",   "vtu",
        "polymesh",   "elmer", "rad", "hbjson", "jsonl", "wea", "tmy3", "speeds"};
    return all;
}

bool feed(std::string_view target, std::string_view bytes, const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / ("input." + std::string(target));
    std::ofstream(file, std::ios::binary) << bytes;
    try {
        if (target == "csv") {
            std::ignore = read_named_sensors(file);
        } else if (target == "epw" || target == "wea" || target == "tmy3") {
            std::ignore = sky_radiance(read_weather(file));
        } else if (target == "hbjson") {
            read_scene(file);
            std::ignore = read_named_sensors(file);
        } else if (target == "conditions") {
            const std::vector<Surface> rows{{"floor", 1}, {"wall:0", 1}, {"wall:1", 2}};
            std::ignore = read_conditions(file, rows);
        } else if (target == "links") {
            std::ofstream(folder / "surfaces.csv") << "name,emissivity,flow,node\nfloor,1,0,slab\n*,1,0,\n";
            static const Scene scene(Mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                          .corners = {0, 1, 2, 0, 3, 1, 0, 2, 3},
                                          .objects = {"floor", "wall"},
                                          .face_objects = {0, 1, 1}});
            std::ignore = read_thermal_model({folder / "surfaces.csv", file}, scene);
        } else if (target == "checkpoint") {
            io::Checkpoint(file, {{"scene", "0"}}, 6).replay(6, [](const Row& /*row*/) {});
        } else if (target == "speeds") {
            read_speeds(bytes, folder);
        } else if (target == "polymesh") {
            write_joined(bytes, folder / "polyMesh", {"points", "faces", "boundary"});
            read_scene(folder / "polyMesh");
        } else if (target == "elmer") {
            write_joined(bytes, folder, {"mesh.nodes", "mesh.elements", "mesh.boundary"});
            read_scene(folder / "mesh.boundary");
        } else if (target == "mtl") {
            std::ofstream(folder / "user.obj")
                << "mtllib input.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
            read_scene(folder / "user.obj");
        } else {
            read_scene(file);
        }
        return true;
    } catch (const Error& error) {
        if (error.code() != ErrorCode::bad_input) throw;
        return false;
    }
}

}  // namespace nusselt::fuzz
