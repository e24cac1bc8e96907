#include "fuzz/targets.hpp"

#include "engine/checkpoint.hpp"

#include <nusselt/nusselt.hpp>

#include <cmath>
#include <fstream>

namespace nusselt::fuzz {

namespace {

void read_scene(const std::filesystem::path& file) {
    for (const Surface& surface : Scene::load(file).surfaces()) {
        if (!std::isfinite(surface.area) || surface.area < 0) throw std::logic_error("an area is no area");
    }
}

}  // namespace

const std::vector<std::string>& targets() {
    static const std::vector<std::string> all{"obj", "mtl", "stl",        "ply",        "gltf", "vs3",
                                              "msh", "csv", "conditions", "checkpoint", "json", "epw"};
    return all;
}

bool feed(std::string_view target, std::string_view bytes, const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / ("input." + std::string(target));
    std::ofstream(file, std::ios::binary) << bytes;
    try {
        if (target == "csv") {
            std::ignore = read_sensors(file);
        } else if (target == "epw") {
            std::ignore = sky_radiance(read_epw(file));
        } else if (target == "conditions") {
            const std::vector<Surface> rows{{"floor", 1}, {"wall:0", 1}, {"wall:1", 2}};
            std::ignore = read_conditions(file, rows);
        } else if (target == "checkpoint") {
            io::Checkpoint(file, {{"scene", "0"}}, 6).replay(6, [](const Row& /*row*/) {});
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
