// The scene is cut into patches, which get the light that comes straight from sun, sky and ground, and what
// glass mirrors of it. The radiosity solver passes that on, with three kinds of light in place of its three
// colours.
#include "physics/solar/reflections.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/machine.hpp"
#include "engine/engine_state.hpp"
#include "engine/factor_operator.hpp"
#include "engine/job_run.hpp"
#include "physics/solar/sources.hpp"
#include "physics/transport/anderson.hpp"
#include "physics/transport/importance.hpp"
#include "physics/transport/patch_mesh.hpp"

namespace nusselt::solar {

namespace {

constexpr std::size_t min_reflectors = 2000;
// What is reflected is a small part of the whole, and each row gets it from many patches.
int resolution_for(std::size_t reflectors) {
    return reflectors <= 20'000 ? 16 : 8;
}

constexpr double reflection_residual = 1e-4;
constexpr int max_reflection_steps = 300;

transport::PatchMesh cut_into_reflectors(const Job& job, const Optics& optics) {
    using namespace transport;
    const SceneData& scene = job.scene();
    std::vector<ConvexPolygon> polygons =
        even_polygons(scene.geometry, std::min(scene.cutting.length().value_or(scene.geometry.size),
                                               default_patch_size(scene.geometry, min_reflectors)));
    refine_for_rows(polygons, job, optics.reflectance_in(scene.geometry),
                    optics.transmittance_in(scene.geometry));
    return assemble(scene, polygons);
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
              const std::function<void(double)>& progress)
        : engine_(engine),
          job_(job),
          daylight_(light),
          optics_(optics),
          progress_(progress),
          patch_mesh_(cut_into_reflectors(job, optics)),
          returned_(optics.returned_by_patches(patch_mesh_.scene->geometry)),
          exitance_(exitance_with_suns(light)),
          scene_(detail::Access::make<Scene>(patch_mesh_.scene)),
          result_{width} {
        patch_mesh_.scene->specular = optics.specular_in(patch_mesh_.scene->geometry);
        const std::size_t bytes =
            sizeof(float) * width * ((optics.has_glass() ? 2 : 1) * patch_mesh_.row_count + job.row_count());
        if (bytes > available_memory() / 2) {
            fail(ErrorCode::bad_input,
                 "reflections for each step would take {} MiB; use a coarser dome, or leave them out",
                 bytes / mebibyte);
        }
        light_.resize(patch_mesh_.row_count * width);
        if (optics.has_glass()) mirrored_.resize(light_.size());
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

    [[nodiscard]] float mirrored_at(std::size_t patch, std::size_t channel) const {
        return mirrored_.empty() ? 0 : mirrored_[patch * result_.width + channel];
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
        SourcePlan plan(daylight_, scene, resolution_for(patch_mesh_.row_count), result_.width > 1,
                        options.seed);
        const Job job(scene, options,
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
        const std::size_t count = patch_mesh_.row_count;
        RadiosityOptions options{
            .resolution = resolution_for(count), .seed = job_.options().seed, .stop = job_.options().stop};
        options.progress = progress_between(0.3, 0.7);
        const auto watch = [&](const Row& row) {
            if (!mirrored_.empty()) add_mirrored_sky(row, &mirrored_[row.index * result_.width]);
        };
        FactorOperator factor_operator(scene_, count, options, engine_, daylight_.dome(), watch);
        for (std::size_t first = 0; first < result_.width; first += 3) {
            if (options.stop.stop_requested()) fail(ErrorCode::cancelled, "stopped on request");
            solve(factor_operator, first, std::min<int>(3, static_cast<int>(result_.width - first)));
            progress_between(0.7, 0.9)(static_cast<double>(first) / static_cast<double>(result_.width));
        }
        note_fallbacks(factor_operator.report());
        result_.report.matrix = factor_operator.report().matrix;
    }

    // Replaces the first light in these channels: for sensors by what each patch sends out, and else by what
    // it gets from the others.
    void solve(FactorOperator& factor_operator, std::size_t first, int channels) {
        const std::size_t count = patch_mesh_.row_count;
        std::vector<Vec> own(count, Vec(0));
        for (std::size_t patch = 0; patch < count; ++patch) {
            for (int i = 0; i < channels; ++i)
                own[patch][i] = static_cast<double>(returned_[patch]) *
                                (light_[patch * result_.width + first + i] + mirrored_at(patch, first + i));
        }
        std::vector<Vec> sent = own;
        std::vector<glm::vec4> x(count);
        std::vector<glm::vec4> taken(count);
        transport::Anderson anderson;
        double residual = 1;
        int steps = 0;
        for (; residual > reflection_residual && steps < max_reflection_steps; ++steps) {
            std::transform(sent.begin(), sent.end(), x.begin(),
                           [](const Vec& value) { return glm::vec4(value, 0); });
            factor_operator.multiply(x, taken);
            std::vector<Vec> next(count);
            std::vector<Vec> change(count);
            Vec all_change{0};
            Vec all_light{1e-300};
            for (std::size_t patch = 0; patch < count; ++patch) {
                next[patch] = own[patch] + static_cast<double>(returned_[patch]) * Vec(taken[patch]);
                change[patch] = next[patch] - sent[patch];
                all_change += change[patch] * change[patch];
                all_light += next[patch] * next[patch];
            }
            const Vec shares = all_change / all_light;
            residual = std::sqrt(shares[largest_axis(shares)]);
            sent = anderson.next(next, change);
        }
        result_.report.iterations = std::max(result_.report.iterations, steps);
        result_.report.residual = std::max(result_.report.residual, residual);
        for (std::size_t patch = 0; patch < count; ++patch) {
            for (int i = 0; i < channels; ++i) {
                const float value = job_.receivers().are_sensors()
                                        ? static_cast<float>(sent[patch][i])
                                        : taken[patch][i] + mirrored_at(patch, first + i);
                light_[patch * result_.width + first + i] = std::max(value, 0.0F);
            }
        }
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
        if (optics_.has_glass()) options.dome = daylight_.dome();
        options.samples = 1;
        options.checkpoint.clear();
        options.progress = progress_between(0.9, 1);
        std::size_t number = 0;
        const auto gather = [&](const Row& row) {
            for (std::size_t i = 0; i < row.columns.size() && row.columns[i] < patch_mesh_.row_count; ++i)
                add_light(number, row.columns[i], row.factors[i]);
            add_mirrored_sky(row, &result_.values[number++ * result_.width]);
        };
        note_fallbacks(engine_.for_each_row(scene_, gather, options));
    }

    void average_over_rows() {
        const std::vector<Patch>& whole = job_.geometry().patches;
        const auto parents = std::span(patch_mesh_.parents).first(patch_mesh_.row_count);
        for (std::size_t row = 0; row < job_.row_count(); ++row) {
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
        }
    }

    Engine& engine_;
    const Job& job_;
    const Daylight& daylight_;
    const Optics& optics_;
    const std::function<void(double)>& progress_;
    transport::PatchMesh patch_mesh_;
    std::vector<float> returned_;
    std::vector<double> exitance_;
    Scene scene_;
    Reflections result_;
    std::vector<float> light_;     // Each patch's channels in turn.
    std::vector<float> mirrored_;  // The same, of what glass mirrors from the dome. Empty without glass.
};

}  // namespace

Reflections reflect(Engine& engine, const Job& job, const Daylight& daylight, const Optics& optics,
                    bool by_patch, const std::function<void(double)>& progress) {
    const auto reflects = [](float reflectance) { return reflectance > 0; };
    if (job.row_count() == 0 ||
        !(optics.has_glass() || std::ranges::any_of(optics.reflectance_in(job.geometry()), reflects)))
        return {};
    Reflections result =
        Reflector(engine, job, daylight, optics, by_patch ? 1 + daylight.patches().size() : 1, progress)
            .run();
    if (result.report.residual > reflection_residual)
        result.report.warnings.push_back(
            fmt::format("the residual of the reflections is still {:.2g}", result.report.residual));
    return result;
}

}  // namespace nusselt::solar
