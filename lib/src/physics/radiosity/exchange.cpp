#include "physics/radiosity/exchange.hpp"

#include "physics/radiosity/masks.hpp"
#include "physics/radiosity/materials.hpp"
#include "physics/transport/sheets.hpp"

namespace nusselt::radiosity {

namespace {

int default_resolution(std::size_t patches) {
    if (patches <= 100'000) return 32;
    return patches <= 1'000'000 ? 16 : 8;
}

bool are_alike(std::span<const Specular> a, std::span<const Specular> b) {
    return std::ranges::equal(a, b, [](const Specular& p, const Specular& q) {
        return p.passed == q.passed && p.mirrored == q.mirrored;
    });
}

}  // namespace

std::vector<Specular> specular_patches(const ShadingScene& shading, const Geometry& geometry,
                                       std::span<const std::uint32_t> deciding_faces, int colour) {
    if (deciding_faces.empty() && !shading.has_mirrors) return {};
    std::vector<Specular> of_patch(geometry.patches.size());
    bool is_any = false;
    for (std::size_t i = 0; i < geometry.mesh.triangles.size(); ++i) {
        for (const std::uint32_t patch :
             {geometry.mesh.triangles[i].front, geometry.mesh.triangles[i].back}) {
            if (patch == no_patch) continue;
            const Material& own = shading.material_of(geometry.patches[patch].face);
            of_patch[patch] = specular_of(
                own, deciding_faces.empty() ? own : shading.material_of(deciding_faces[i]), colour);
            is_any |= of_patch[patch].passed != 0 || of_patch[patch].mirrored != 0;
        }
    }
    return is_any ? of_patch : std::vector<Specular>();
}

Exchange::Exchange(Engine& engine, const ShadingScene& shading, const transport::PatchMesh& patch_mesh,
                   const RadiosityOptions& options) {
    const Geometry& geometry = patch_mesh.scene->geometry;
    const std::vector<std::uint32_t> deciding_faces =
        transport::deciding_faces(geometry, shading.transmittances, shading.is_sheet);
    std::vector<std::vector<Specular>> tables;
    for (int colour = 0; colour < 3; ++colour) {
        std::vector<Specular> own = specular_patches(shading, geometry, deciding_faces, colour);
        const auto found =
            std::ranges::find_if(tables, [&](const auto& other) { return are_alike(own, other); });
        band_of_colour_[colour] = found - tables.begin();
        if (found == tables.end()) tables.push_back(std::move(own));
    }

    const std::shared_ptr<const SceneData> cut = cut_out_masks(shading, patch_mesh, deciding_faces);
    FactorOptions factor_options{
        .by = GroupBy::patch,
        .dome = SkyDome{},
        .resolution = options.resolution.value_or(default_resolution(patch_mesh.row_count)),
        .samples = options.samples.value_or(1),
        .seed = options.seed,
        .stop = options.stop};
    std::optional<std::size_t> budget = options.matrix_budget;
    if (budget) *budget /= tables.size();
    for (std::vector<Specular>& table : tables) {
        if (options.progress) {
            factor_options.progress = [progress = options.progress,
                                       before = static_cast<double>(bands_.size()),
                                       count = static_cast<double>(tables.size())](double share) {
                progress((before + share) / count);
            };
        }
        std::shared_ptr<const SceneData> scene = cut;
        if (!table.empty()) {
            auto with_table = std::make_shared<SceneData>(*cut);
            with_table->specular.of_patch = std::move(table);
            scene = std::move(with_table);
        }
        bands_.emplace_back(engine, std::move(scene), factor_options, budget);
    }
    resize_in_parallel(x_, 3 * bands_[0].factors.column_count());
}

std::vector<Shares> Exchange::find_shares() {
    const std::size_t rows = bands_[0].factors.row_count();
    const std::size_t backs = bands_[0].factors.column_count() - 1;
    enum Channel { sky, ground, backface };
    std::vector<double> x = vector_in_parallel<double>(x_.size());
    x[3 * rows + ground] = x[3 * backs + backface] = 1;
    for (std::size_t column = rows + 1; column < backs; ++column) x[3 * column + sky] = 1;

    std::vector<Shares> shares = vector_in_parallel<Shares>(rows);
    std::vector<double> y = vector_in_parallel<double>(3 * rows);
    for (std::size_t band = 0; band < bands_.size(); ++band) {
        bands_[band].factors.multiply(x, 3, y);
        parallel_for(rows, [&](std::size_t row) {
            if (band == 0) shares[row].backface = y[3 * row + backface];
            for (int colour = 0; colour < 3; ++colour) {
                if (band_of_colour_[colour] != band) continue;
                shares[row].sky[colour] = y[3 * row + sky];
                shares[row].ground[colour] = y[3 * row + ground];
            }
        });
    }
    return shares;
}

Vec Exchange::diffuse_shares(std::size_t patch) const {
    Vec shares(1);
    for (int colour = 0; colour < 3; ++colour) {
        const std::vector<Specular>& table = bands_[band_of_colour_[colour]].scene->specular.of_patch;
        if (!table.empty()) shares[colour] = diffuse_share(table[patch]);
    }
    return shares;
}

Report Exchange::report() const {
    Report report = bands_[0].factors.report();
    for (const Band& band : bands_) add_fallbacks(report, band.factors.report().fallbacks);
    if (bands_.size() > 1)
        report.matrix += fmt::format("; for the first of {} bands of colour", bands_.size());
    return report;
}

void Exchange::multiply(std::span<const double> x, std::span<double> y) {
    parallel_for(x.size(), [&](std::size_t i) { x_[i] = x[i]; });
    bands_[0].factors.multiply(x_, 3, y);
    for (std::size_t band = 1; band < bands_.size(); ++band) {
        std::vector<double> own(y.size());
        bands_[band].factors.multiply(x_, 3, own);
        parallel_for(y.size(), [&](std::size_t i) { y[i] = band_of_colour_[i % 3] == band ? own[i] : y[i]; });
    }
}

}  // namespace nusselt::radiosity
