#include "radiosity/meshing.hpp"

#include "geometry/weld.hpp"
#include "radiosity/contacts.hpp"
#include "util/fail.hpp"

namespace nusselt::radiosity {

namespace {

constexpr std::size_t fewest_usual_patches = 12000;
// Direct light that varies by more than this share within a patch is worth a cut.
constexpr double notable_contrast = 0.35;
constexpr int probe_rays = 4;

// Each piece becomes what `replace` appends for it, in the same order on any number of threads.
template <typename Replace>
void replace_each(std::vector<Piece>& pieces, const Replace& replace) {
    std::vector<std::vector<Piece>> lots(divide_up(pieces.size(), 64));
#pragma omp parallel for schedule(dynamic)
    for (std::size_t lot = 0; lot < lots.size(); ++lot) {
        for (std::size_t i = 64 * lot; i < std::min(64 * lot + 64, pieces.size()); ++i)
            replace(i, std::move(pieces[i]), lots[lot]);
    }
    pieces.clear();
    for (std::vector<Piece>& lot : lots) std::move(lot.begin(), lot.end(), std::back_inserter(pieces));
}

double usual_size(const Geometry& geometry, std::size_t fewest) {
    double area = 0;
    for (const Patch& patch : geometry.patches) area += patch.is_blocker ? 0 : patch.area;
    const std::size_t count = std::max(fewest, geometry.mesh.triangles.size() / 2);
    // Slivers with no area to speak of must not be cut without end.
    return std::max(std::sqrt(area / static_cast<double>(count)), 1e-4 * geometry.size);
}

class Refiner {
public:
    Refiner(const Stage& stage, const DirectLight& light, double ambient)
        : stage_(stage), light_(light), ambient_(ambient) {}

    // Each round may add as many pieces as a third of those at first: those where it matters most.
    void refine(std::vector<Piece>& pieces, double size, int rounds) {
        const std::size_t most_cuts = std::max(pieces.size(), fewest_usual_patches) / 9;
        for (int round = 0; round < rounds; ++round) {
            size /= 2;
            const std::vector<double> needs = needs_of(pieces, size, round == 0);
            std::vector<double> ranked = needs;
            const auto last =
                ranked.begin() + static_cast<std::ptrdiff_t>(std::min(most_cuts, ranked.size() - 1));
            std::nth_element(ranked.begin(), last, ranked.end(), std::greater());
            const double least_need = most_cuts < ranked.size() ? *last : 0;
            replace_each(pieces, [&](std::size_t i, Piece piece, std::vector<Piece>& parts) {
                const double half = std::max(size, piece.size() / 2);
                needs[i] > least_need ? subdivide(std::move(piece), half, parts)
                                      : parts.push_back(std::move(piece));
            });
        }
    }

private:
    struct Range {
        double low = std::numeric_limits<double>::infinity();
        double high = 0;
    };

    [[nodiscard]] Range light_on(const Piece& piece) const {
        Range range;
        const Vec middle = piece.middle();
        for (std::size_t i = 0; i <= piece.corners.size(); ++i) {
            const Vec point = i < piece.corners.size() ? glm::mix(piece.corners[i], middle, 0.05) : middle;
            double value = 0;
            for (const Vec& normal : {piece.normal, -piece.normal}) {
                value += luminance(light_.irradiance(point + stage_.caster.clearance(point) * normal, normal,
                                                     probe_rays, 0));
                if (piece.back == no_patch) break;
            }
            range = {std::min(range.low, value), std::max(range.high, value)};
        }
        return range;
    }

    std::vector<double> needs_of(const std::vector<Piece>& pieces, double size, bool is_first) {
        std::vector<Range> ranges(pieces.size(), {0, 0});
#pragma omp parallel for schedule(dynamic, 64)
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            if (!stage_.geometry().patches[pieces[i].front].is_blocker && pieces[i].size() > 1.2 * size)
                ranges[i] = light_on(pieces[i]);
        }
        std::vector<double> needs(pieces.size());
        double area = 0;
        double flux = 0;
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            area += needs[i] = pieces[i].area();
            flux += needs[i] * (ranges[i].low + ranges[i].high) / 2;
        }
        if (is_first) ambient_ += 0.5 * flux / area;
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            const auto [low, high] = ranges[i];
            needs[i] *= high - low > notable_contrast * (low + ambient_) ? high - low : 0;
        }
        return needs;
    }

    const Stage& stage_;
    const DirectLight& light_;
    double ambient_;
};

Patchwork assemble(const SceneData& given, const std::vector<Piece>& pieces) {
    const Geometry& whole = given.geometry;
    // Side s of piece p is number 2 p + s. They become patches in the order of their parents.
    std::vector<std::tuple<bool, std::uint32_t, std::size_t>> sides;
    for (std::size_t side = 0; side < 2 * pieces.size(); ++side) {
        const std::uint32_t parent = side % 2 == 0 ? pieces[side / 2].front : pieces[side / 2].back;
        if (parent != no_patch) sides.emplace_back(whole.patches[parent].is_blocker, parent, side);
    }
    std::sort(sides.begin(), sides.end());

    auto scene = std::make_shared<SceneData>();
    Patchwork patchwork{scene, {}};
    Geometry& geometry = scene->geometry;
    std::vector<std::uint32_t> patch_of_side(2 * pieces.size(), no_patch);
    for (const auto& [is_blocker, parent, side] : sides) {
        patch_of_side[side] = to_index(geometry.patches.size());
        geometry.patches.push_back({whole.patches[parent].face, whole.patches[parent].is_back, is_blocker});
        patchwork.parents.push_back(parent);
        patchwork.row_count += is_blocker ? 0 : 1;
    }
    std::vector<std::optional<Quad>> quads(sides.size());
    for (std::size_t p = 0; p < pieces.size(); ++p) {
        const std::uint32_t first = to_index(geometry.mesh.vertices.size());
        const std::uint32_t front = patch_of_side[2 * p];
        const std::uint32_t back = patch_of_side[2 * p + 1];
        for (const Vec& corner : pieces[p].corners) geometry.mesh.add_vertex(corner);
        for (std::uint32_t i = first + 2; i < geometry.mesh.vertices.size(); ++i)
            geometry.mesh.triangles.push_back({{first, i - 1, i}, front, back});
        if (pieces[p].corners.size() != 4) continue;
        quads[front] = {first, first + 1, first + 2, first + 3};
        if (back != no_patch) quads[back] = {first + 3, first + 2, first + 1, first};
    }
    geometry.origin = whole.origin;
    geometry.size = whole.size;
    geometry.tolerance = whole.tolerance;
    weld(geometry.mesh, geometry.tolerance);
    finish_geometry(geometry, quads);

    scene->objects = given.objects;
    scene->materials = given.materials;
    scene->up = given.up;
    scene->north = given.north;
    scene->has_blockers = given.has_blockers;
    return patchwork;
}

std::vector<Piece> even_pieces(const Geometry& geometry, double size) {
    const auto only_shades = [&](const Piece& piece) {
        return geometry.patches[piece.front].is_blocker && piece.back == no_patch;
    };
    std::vector<Piece> pieces = pieces_of(geometry);
    if (pieces.empty()) fail(ErrorCode::bad_input, "no face of the scene has an area");
    replace_each(pieces, [&](std::size_t /*i*/, Piece piece, std::vector<Piece>& parts) {
        only_shades(piece) ? parts.push_back(std::move(piece)) : subdivide(std::move(piece), size, parts);
    });
    replace_each(pieces, [&](std::size_t /*i*/, Piece piece, std::vector<Piece>& parts) {
        only_shades(piece) || piece.size() < size / 4 ? parts.push_back(std::move(piece))
                                                      : cut_at_contacts(std::move(piece), geometry, parts);
    });
    return pieces;
}

}  // namespace

Patchwork cut_evenly(const SceneData& scene, std::size_t fewest) {
    return assemble(scene, even_pieces(scene.geometry, std::min(scene.max_edge.value_or(scene.geometry.size),
                                                                usual_size(scene.geometry, fewest))));
}

Patchwork cut_into_patches(const Stage& stage, const DirectLight& light, double ambient, int refinement) {
    const double size = stage.scene->max_edge.value_or(usual_size(stage.geometry(), fewest_usual_patches));
    std::vector<Piece> pieces = even_pieces(stage.geometry(), size);
    if (!light.is_dark()) Refiner(stage, light, ambient).refine(pieces, size, refinement);
    return assemble(*stage.scene, pieces);
}

}  // namespace nusselt::radiosity
