// A renderer by progressive refinement: the patches with the most unshot light shoot it along their rows,
// until little is left. Usage: example-shooter SCENE PATCH_SIZE PICTURE.ppm. The scene needs a material that
// emits.
#include <nusselt/nusselt.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <numeric>
#include <utility>

namespace {

using nusselt::Rgb;
using nusselt::Vec3;

std::vector<Rgb> shoot(nusselt::PreparedScene& prepared, const nusselt::Patches& patches) {
    const std::vector<nusselt::Surface> surfaces = prepared.scene().surfaces(nusselt::GroupBy::patch);
    const auto material = [&](std::size_t i) -> const nusselt::Material& {
        return patches.pieces.materials[patches.list[i].material];
    };
    std::vector<Rgb> radiosity;
    for (std::size_t i = 0; i < surfaces.size(); ++i) radiosity.push_back(material(i).emission);
    std::vector<Rgb> unshot = radiosity;
    const auto power = [&](std::size_t i) {
        return surfaces[i].area * (unshot[i][0] + unshot[i][1] + unshot[i][2]);
    };

    std::vector<std::size_t> order(surfaces.size());
    std::iota(order.begin(), order.end(), 0);
    const auto power_left = [&] {
        return std::transform_reduce(order.begin(), order.end(), 0.0, std::plus(), power);
    };
    const double emitted = power_left();
    for (std::uint64_t round = 0; round < 100'000 && power_left() > 1e-3 * emitted; ++round) {
        const auto last = order.begin() + std::min<std::ptrdiff_t>(64, std::ssize(order));
        std::ranges::partial_sort(order, last, std::greater(), power);
        // Rays go where the power is.
        const int samples = 1 + static_cast<int>(1024 * power(order[0]) / emitted);
        const auto spread = [&](const nusselt::Row& row) {
            const Rgb shot = std::exchange(unshot[row.index], {});
            for (std::size_t k = 0; k < row.columns.size(); ++k) {
                const std::size_t j = row.columns[k];
                const double share =
                    row.factors[k] * surfaces[row.index].area / surfaces[j].area;  // Reciprocity.
                for (std::size_t c = 0; c < 3; ++c) {
                    const double gain = material(j).reflectance[c] * share * shot[c];
                    radiosity[j][c] += gain;
                    unshot[j][c] += gain;
                }
            }
        };
        prepared.for_each_row(spread, {.by = nusselt::GroupBy::patch,
                                       .resolution = 32,
                                       .samples = samples,
                                       .seed = round,
                                       .row_list = std::vector(order.begin(), last)});
    }
    std::cout << "mean radiosity "
              << std::transform_reduce(order.begin(), order.end(), 0.0, std::plus(),
                                       [&](std::size_t i) { return radiosity[i][1]; }) /
                     static_cast<double>(order.size())
              << '\n';
    return radiosity;
}

// Looks along +y, with +z up, into a scene that is open on that side. Each piece is filled with dots, nearest
// on top.
void draw(const nusselt::Patches& patches, const std::vector<Rgb>& radiosity, std::ostream& out) {
    constexpr std::size_t side = 400;
    constexpr int dots = 64;
    const nusselt::Mesh& mesh = patches.pieces;
    const auto range = [&](int axis) {
        return std::ranges::minmax(mesh.positions, {}, [=](const Vec3& p) { return p[axis]; });
    };
    const double size = std::max(range(0).max[0] - range(0).min[0], range(2).max[2] - range(2).min[2]);
    const Vec3 eye{range(0).min[0] + size / 2, range(1).min[1] - 1.5 * size, range(2).min[2] + size / 2};

    std::vector<double> depths(side * side, INFINITY);
    std::string pixels(3 * side * side, 0);
    std::size_t first = 0;
    for (std::size_t patch = 0; patch < radiosity.size(); ++patch) {
        for (std::size_t piece = 0; piece < patches.list[patch].piece_count; ++piece) {
            const std::size_t count = mesh.face_sizes[patches.list[patch].first_piece + piece];
            const auto corner = [&](std::size_t i, int axis) {
                return mesh.positions[mesh.corners[first + i % count]][axis];
            };
            for (int dot = 0; dot < dots * dots; ++dot) {
                const double u = (dot % dots + 0.5) / dots;
                const double v = (dot + 0.5) / (dots * dots);
                const auto seen = [&](int a) {
                    return std::lerp(std::lerp(corner(0, a), corner(1, a), u),
                                     std::lerp(corner(3, a), corner(2, a), u), v) -
                           eye[a];
                };
                const auto column =
                    static_cast<std::size_t>(std::clamp(0.5 + 1.5 * seen(0) / seen(1), 0.0, 0.999) * side);
                const auto line =
                    static_cast<std::size_t>(std::clamp(0.5 - 1.5 * seen(2) / seen(1), 0.0, 0.999) * side);
                if (seen(1) >= depths[line * side + column]) continue;
                depths[line * side + column] = seen(1);
                for (std::size_t c = 0; c < 3; ++c)
                    pixels[3 * (line * side + column) + c] =
                        static_cast<char>(std::lround(255 * std::sqrt(1 - std::exp(-radiosity[patch][c]))));
            }
            first += count;
        }
    }
    out << "P6 " << side << ' ' << side << " 255\n" << pixels;
}

}  // namespace

int main(int count, char** words) try {
    if (count != 4) throw std::invalid_argument("usage: example-shooter SCENE PATCH_SIZE PICTURE.ppm");
    const nusselt::Scene scene = nusselt::Scene::load(words[1], {.patch_size = std::stod(words[2])});
    const nusselt::Patches patches = scene.patches();
    nusselt::PreparedScene prepared = nusselt::Engine().prepare(scene, {.by = nusselt::GroupBy::patch});
    std::ofstream picture(words[3], std::ios::binary);
    draw(patches, shoot(prepared, patches), picture);
    return picture.flush() ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
