// The scene is cut into patches, which get the light that comes straight from sun, sky and ground, and what
// glass mirrors of it. The transport solver passes that on. One channel is the energy of all steps, and there
// may be one more for each patch of the dome.
#include "physics/solar/reflections.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/machine.hpp"
#include "engine/early_start.hpp"
#include "engine/engine_state.hpp"
#include "engine/factor_operator.hpp"
#include "engine/job_run.hpp"
#include "physics/solar/sources.hpp"
#include "physics/transport/importance.hpp"
#include "physics/transport/patch_mesh.hpp"
#include "physics/transport/solver.hpp"

namespace nusselt::solar {

namespace {

constexpr std::size_t min_reflectors = 2000;
// A scene of more faces than this is fine enough as it is.
constexpr std::size_t max_even_reflectors = 100'000;
constexpr std::size_t many_reflectors = 20'000;
// What is reflected is a small part of the whole, and each row gets it from many patches.
int resolution_for(std::size_t reflectors, double effort) {
    return 2 * static_cast<int>((reflectors <= many_reflectors ? 8 : 4) * std::max(effort, 1.0));
}

constexpr double reflection_residual = 1e-4;
constexpr int max_reflection_steps = 300;
// The solver keeps a dozen vectors of each.
constexpr std::size_t channels_at_once = 3;

transport::PatchMesh cut_into_reflectors(const Job& job, const Optics& optics, EngineKind engine) {
    using namespace transport;
    const SceneData& scene = job.scene();
    std::vector<ConvexPolygon> polygons = even_polygons(
        scene.geometry, std::min(scene.cutting.length().value_or(scene.geometry.size),
                                 default_patch_size(scene.geometry, min_reflectors, max_even_reflectors)));
    // Without sensors, each reflector is part of a row. Hemicubes cost much the same at any size.
    const bool thins =
        job.receivers().are_sensors() && polygons.size() > many_reflectors && engine != EngineKind::raster;
    refine_for_rows(polygons, job, optics.reflectance_in(scene.geometry),
                    optics.transmittance_in(scene.geometry), thins);
    return assemble(scene, std::move(polygons));
}

// What each patch of the dome gives for each unit of form factor, with the suns spread over their patches.
std::vector<double> exitance_with_suns(const Daylight& daylight) {
    std::vector<double> exitance = daylight.exitance();
    for (const Daylight::Sun& sun : daylight.suns()) {
        const std::uint32_t patch = daylight.patch_at(sun.direction);
        exitance[patch] += sun.energy * std::numbers::pi / daylight.patches()[patch].solid_angle();
    }
    return exitance;
}

class Reflector {
public:
    Reflector(Engine& engine, const Job& job, const Daylight& light, const Optics& optics, std::size_t width,
              double effort, const std::function<void(double)>& progress)
        : engine_(engine),
          job_(job),
          daylight_(light),
          optics_(optics),
          effort_(effort),
          progress_(progress),
          patch_mesh_(while_starting(*detail::Access::state_of(engine).chooser, job,
                                     [&] {
                                         return cut_into_reflectors(
                                             job, optics, detail::Access::state_of(engine).options.engine);
                                     })),
          returned_(optics.returned_by_patches(patch_mesh_.scene->geometry)),
          exitance_(exitance_with_suns(light)),
          prepared_(std::make_shared<Prepared>(patch_mesh_.scene)),
          result_{width} {
        patch_mesh_.scene->specular = optics.specular_in(patch_mesh_.scene->geometry);
        const std::size_t bytes = sizeof(float) * width * (patch_mesh_.row_count + job.row_count());
        if (bytes > available_memory() / 2) {
            fail(ErrorCode::bad_input,
                 "reflections for each step would take {} MiB; use a coarser dome, or leave them out",
                 bytes / mebibyte);
        }
        light_.resize(patch_mesh_.row_count * width);
        result_.values.resize(job.row_count() * width);
    }

    Reflections run() {
        // Sensors may have nothing but blockers of glass around them.
        if (patch_mesh_.row_count > 0) {
            find_direct_light();
            bounce();
        }
        job_.receivers().are_sensors() ? gather_at_sensors() : average_over_rows();
        return std::move(result_);
    }

private:
    [[nodiscard]] auto progress_between(double from, double to) const {
        return [this, from, to](double share) { progress_(glm::mix(from, to, share)); };
    }

    // Only rays that were mirrored count for the dome, whose columns follow the patches'.
    void add_mirrored_sky(const Row& row, float* light) const {
        for (std::size_t i = row.columns.size(); i-- > 0 && row.columns[i] >= patch_mesh_.row_count;) {
            const std::size_t patch = row.columns[i] - patch_mesh_.row_count;
            light[0] += static_cast<float>(row.factors[i] * exitance_[patch]);
            if (result_.width > 1) light[1 + patch] += static_cast<float>(row.factors[i]);
        }
    }

    void note_fallbacks(const Report& report) {
        for (const std::string& line : report.fallbacks) result_.report.fallbacks.push_back(line);
    }

    void find_direct_light() {
        const FactorOptions options{.by = GroupBy::patch,
                                    .seed = job_.options().seed,
                                    .progress = progress_between(0, 0.3),
                                    .stop = job_.options().stop};
        const SceneData& scene = *patch_mesh_.scene;
        SourcePlan plan(daylight_, scene, resolution_for(patch_mesh_.row_count, effort_), result_.width > 1,
                        options.seed);
        const Job job(prepared_, options,
                      Shade{plan.with_merged_suns(), optics_.transmittance_in(scene.geometry)});
        const auto keep = [&](const Row& row) {
            float* light = &light_[row.index * result_.width];
            for (std::size_t bin = 0; bin < job.shade().sources.bin_count(); ++bin)
                light[0] += static_cast<float>(bin_of(row, bin).energy);
            for (std::size_t i = 1; i < result_.width; ++i)
                light[i] = static_cast<float>(bin_of(row, i - 1).factor);
        };
        Report report;
        run_job(job, *detail::Access::state_of(engine_).chooser, {keep}, report);
        note_fallbacks(report);
    }

    void bounce() {
        FactorOptions options{.by = GroupBy::patch,
                              .resolution = resolution_for(patch_mesh_.row_count, effort_ / 2),
                              .samples = 1,
                              .seed = job_.options().seed,
                              .progress = progress_between(0.3, 0.7),
                              .stop = job_.options().stop};
        // Sixteen views at a quarter of the resolution have as many rays.
        static_assert(max_thinning == 16);
        if (!patch_mesh_.scene->thinning.empty())
            options.resolution = std::max(*options.resolution / 8 * 2, 2);
        if (optics_.has_mirrors()) options.dome = daylight_.dome();
        FactorOperator factor_operator(engine_, prepared_, options);
        for (std::size_t first = 0; first < result_.width; first += channels_at_once) {
            solve(factor_operator, first, std::min(channels_at_once, result_.width - first));
            progress_between(0.7, 0.9)(static_cast<double>(first) / static_cast<double>(result_.width));
        }
        note_fallbacks(factor_operator.report());
        result_.report.matrix = factor_operator.report().matrix;
    }

    // An x in which only the dome shines. What it gives by way of mirrors is then part of each product.
    [[nodiscard]] std::vector<double> dome_alone(std::size_t columns, std::size_t first,
                                                 std::size_t channels) const {
        std::vector<double> x(columns * channels);
        for (std::size_t patch = 0; optics_.has_mirrors() && patch < exitance_.size(); ++patch) {
            for (std::size_t i = 0; i < channels; ++i) {
                const double own_share = first + i == 1 + patch ? 1 : 0;
                x[(patch_mesh_.row_count + patch) * channels + i] =
                    first + i == 0 ? exitance_[patch] : own_share;
            }
        }
        return x;
    }

    // Replaces the first light in these channels: for sensors by what each patch sends out, and else by what
    // it gets from the others.
    void solve(FactorOperator& factor_operator, std::size_t first, std::size_t channels) {
        const auto light_at = [&](std::size_t i) -> float& {
            return light_[i / channels * result_.width + first + i % channels];
        };
        std::vector<double> x = dome_alone(factor_operator.column_count(), first, channels);
        const auto multiply = [&](std::span<const double> sent, std::span<double> taken) {
            std::ranges::copy(sent, x.begin());
            factor_operator.multiply(x, channels, taken);
        };
        transport::Equation equation{
            channels, multiply, {}, {}, std::vector<double>(patch_mesh_.row_count, 1)};
        resize_in_parallel(equation.source, patch_mesh_.row_count * channels);
        resize_in_parallel(equation.gain, patch_mesh_.row_count * channels);
        parallel_for(equation.gain.size(), [&](std::size_t i) {
            equation.gain[i] = returned_[i / channels];
            equation.source[i] = equation.gain[i] * light_at(i);
        });
        transport::Solver solver(std::move(equation));
        solver.solve(reflection_residual, max_reflection_steps, [&] {
            if (job_.options().stop.stop_requested()) fail(ErrorCode::cancelled, "stopped on request");
        });
        result_.report.iterations = std::max(result_.report.iterations, solver.steps());
        result_.report.residual = std::max(result_.report.residual, solver.residual());
        const std::vector<double>& kept = job_.receivers().are_sensors() ? solver.sent() : solver.taken();
        for (std::size_t i = 0; i < kept.size(); ++i)
            light_at(i) = std::max(static_cast<float>(kept[i]), 0.0F);
    }

    void add_light(std::size_t row, std::size_t patch, double share) {
        for (std::size_t i = 0; i < result_.width; ++i)
            result_.values[row * result_.width + i] +=
                static_cast<float>(share * light_[patch * result_.width + i]);
    }

    void gather_at_sensors() {
        FactorOptions options = job_.options();
        options.by = GroupBy::patch;
        options.resolution =
            std::max(job_.receivers().size() <= 4096 ? 64 : 32, options.resolution.value_or(0) / 2);
        if (optics_.has_mirrors()) options.dome = daylight_.dome();
        options.samples = 1;
        options.checkpoint.clear();
        options.sensor_names.clear();
        options.progress = progress_between(0.9, 1);
        std::size_t number = 0;
        const auto gather = [&](const Row& row) {
            for (std::size_t i = 0; i < row.columns.size() && row.columns[i] < patch_mesh_.row_count; ++i)
                add_light(number, row.columns[i], row.factors[i]);
            add_mirrored_sky(row, &result_.values[number++ * result_.width]);
        };
        detail::EngineState on_patches = detail::Access::state_of(engine_);
        on_patches.prepared = prepared_;
        note_fallbacks(on_patches.run(options, {gather}));
    }

    void average_over_rows() {
        const std::vector<Patch>& whole = job_.geometry().patches;
        const auto parents = std::span(patch_mesh_.parents).first(patch_mesh_.row_count);
        parallel_for(job_.row_count(), [&](std::size_t row) {
            const auto members = job_.receivers().patches_of(job_.whole_index(row));
            double area = 0;
            for (const std::uint32_t member : members) area += whole[member].area;
            for (const std::uint32_t member : members) {
                const auto [first, end] = std::equal_range(parents.begin(), parents.end(), member);
                for (auto child = first; child != end && area > 0; ++child) {
                    const std::size_t patch = child - parents.begin();
                    add_light(row, patch, patch_mesh_.scene->geometry.patches[patch].area / area);
                }
            }
        });
    }

    Engine& engine_;
    const Job& job_;
    const Daylight& daylight_;
    const Optics& optics_;
    double effort_;
    const std::function<void(double)>& progress_;
    transport::PatchMesh patch_mesh_;
    std::vector<float> returned_;
    std::vector<double> exitance_;
    std::shared_ptr<const Prepared> prepared_;
    Reflections result_;
    std::vector<float> light_;  // Each patch's channels in turn.
};

}  // namespace

void Reflections::add_to(Report& whole) const {
    whole.matrix = report.matrix;
    whole.iterations = report.iterations;
    whole.residual = report.residual;
    whole.warnings.insert(whole.warnings.end(), report.warnings.begin(), report.warnings.end());
    std::set<std::string> said(whole.fallbacks.begin(), whole.fallbacks.end());
    for (const std::string& line : report.fallbacks) {
        if (said.insert(line).second) whole.fallbacks.push_back("for reflections, " + line);
    }
}

Reflections reflect(Engine& engine, const Job& job, const Daylight& daylight, const Optics& optics,
                    bool by_patch, const std::function<void(double)>& progress, double effort) {
    const auto reflects = [](float reflectance) { return reflectance > 0; };
    if (job.row_count() == 0 ||
        !(optics.has_mirrors() || std::ranges::any_of(optics.reflectance_in(job.geometry()), reflects)))
        return {};
    Reflections result = Reflector(engine, job, daylight, optics,
                                   by_patch ? 1 + daylight.patches().size() : 1, effort, progress)
                             .run();
    if (result.report.residual > reflection_residual)
        result.report.warnings.push_back(
            fmt::format("the residual of the reflections is still {:.2g}", result.report.residual));
    return result;
}

}  // namespace nusselt::solar
