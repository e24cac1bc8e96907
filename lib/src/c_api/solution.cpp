#include "base/input_file.hpp"
#include "c_api/options.hpp"
#include "c_api/result.hpp"

namespace nusselt::c {

namespace {

const Solution& solution_in(const nusselt_solution* handle) {
    return required(handle, "the solution")->solution;
}

ProbeOptions probe_options_of(const nusselt_probes& given) {
    return {unless_zero(given.rays).value_or(ProbeOptions{}.rays), given.indirect_only != 0};
}

nusselt_result* probe_result(int quantity, std::size_t count, std::span<const Rgb> colours) {
    auto result = std::make_unique<nusselt_result>(std::vector<Surface>(), Report{});
    result->row_count = count;
    std::vector<double>& values = result->values[quantity];
    for (const Rgb& colour : colours) values.insert(values.end(), colour.begin(), colour.end());
    return result.release();
}

nusselt_result* image_result(Image image, const double* exposure, const char* file, const Report& report) {
    if (exposure != nullptr) image.exposure = *exposure;
    if (file != nullptr) save(image, file);
    return new nusselt_result(std::move(image), report);
}

std::optional<int> shadow_effort_of(std::size_t given) {
    return unless_zero(static_cast<int>(std::min<std::size_t>(given, std::numeric_limits<int>::max())));
}

RenderOptions render_options_of(const nusselt_render_options& given, const Solution& solution) {
    RenderOptions own{.shadow_effort = shadow_effort_of(given.shadow_effort)};
    own.width = unless_zero(given.width).value_or(own.width);
    own.height = unless_zero(given.height).value_or(own.height);
    const std::optional<double> field_of_view = unless_zero(given.field_of_view);
    if (given.camera != nullptr) {
        own.camera = {triple(given.camera), triple(given.camera + 3), field_of_view.value_or(60)};
    } else if (field_of_view) {
        own.camera = frame(solution, static_cast<double>(own.width) / own.height, *field_of_view);
    }
    return own;
}

GlbOptions glb_options_of(const nusselt_bake_options& given) {
    GlbOptions own{.keep_model = given.keep_model != 0};
    if (given.exposure != nullptr) own.exposure = *given.exposure;
    if (given.lightmap != 0 && own.keep_model)
        fail(ErrorCode::bad_input, "give lightmap or keep_model, not both");
    if (given.lightmap != 0 || given.lightmap_size != 0 || given.padding != 0 || given.indirect_only != 0 ||
        given.texel_density != 0 || given.shadow_effort != 0)
        own.lightmap = {unless_zero(given.texel_density),
                        unless_zero(given.lightmap_size).value_or(LightmapOptions{}.size),
                        given.indirect_only != 0, unless_zero(given.padding),
                        shadow_effort_of(given.shadow_effort)};
    return own;
}

}  // namespace

}  // namespace nusselt::c

using namespace nusselt;

void nusselt_solution_destroy(nusselt_solution* solution) {
    delete solution;
}

nusselt_status nusselt_solution_radiosities(const nusselt_solution* solution, int by,
                                            nusselt_result** result) {
    return c::create(
        result, [&] { return new nusselt_result(c::solution_in(solution).radiosities(c::group_by(by))); });
}

nusselt_status nusselt_solution_scene(const nusselt_solution* solution, nusselt_scene** scene) {
    return c::create(scene, [&] { return new nusselt_scene{c::solution_in(solution).refined_scene()}; });
}

nusselt_status nusselt_solution_irradiance(const nusselt_solution* solution, const nusselt_probes* probes,
                                           nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_probes given = c::settled(probes);
        const std::vector<Sensor> sensors =
            c::sensors_of(given.places, given.count).value_or(std::vector<Sensor>());
        return c::probe_result(NUSSELT_IRRADIANCE, given.count,
                               irradiance_at(c::solution_in(solution), sensors, c::probe_options_of(given)));
    });
}

nusselt_status nusselt_solution_harmonics(const nusselt_solution* solution, const nusselt_probes* probes,
                                          nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_probes given = c::settled(probes);
        std::vector<Vec3> points;
        for (std::size_t i = 0; i < given.count; ++i)
            points.push_back(c::triple(c::required(given.places, "places") + 3 * i));
        std::vector<Rgb> coefficients;
        for (const Harmonics& probe :
             harmonics_at(c::solution_in(solution), points, c::probe_options_of(given)))
            coefficients.insert(coefficients.end(), probe.begin(), probe.end());
        return c::probe_result(NUSSELT_HARMONICS, given.count, coefficients);
    });
}

nusselt_status nusselt_solution_render(const nusselt_solution* solution,
                                       const nusselt_render_options* options, const char* file,
                                       nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_render_options given = c::settled(options);
        const Solution& light = c::solution_in(solution);
        return c::image_result(render(light, c::render_options_of(given, light)), given.exposure, file,
                               Report{});
    });
}

nusselt_status nusselt_solution_bake(const nusselt_solution* solution, const nusselt_bake_options* options,
                                     const char* file, nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_bake_options given = c::settled(options);
        const GlbOptions own = c::glb_options_of(given);
        Report report;
        if (file != nullptr && io::extension_of(file) == ".glb") {
            report.warnings = save_glb(c::solution_in(solution), file, own);
            return new nusselt_result(std::vector<Surface>(), report);
        }
        if (own.keep_model) fail(ErrorCode::bad_input, "with keep_model, the file's name must end in .glb");
        Lightmap lightmap = bake_lightmap(c::solution_in(solution), own.lightmap.value_or(LightmapOptions{}));
        report.warnings = std::move(lightmap.warnings);
        return c::image_result(std::move(lightmap.irradiance), given.exposure, file, report);
    });
}
