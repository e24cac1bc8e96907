#include "base/access.hpp"
#include "base/text.hpp"
#include "c_api/options.hpp"
#include "c_api/result.hpp"
#include "engine/engine_state.hpp"
#include "physics/radiosity/lighting.hpp"

struct nusselt_live {  // NOLINT(readability-identifier-naming)
    nusselt::Scene scene;
    nusselt::Radiosity radiosity;
};

namespace nusselt::c {

namespace {

constexpr double share_before_bounces = 0.9;

bool is_a_sun(const Light& light) {
    return light.kind == Light::Kind::sun;
}

void add_light(Lighting& lighting, const nusselt_lighting& given, const Scene& scene) {
    if (given.sun != nullptr) add_daylight(lighting, scene, {given.sun[0], given.sun[1]});
    if (given.sky != nullptr) lighting.sky = triple(given.sky);
    if (given.ground != nullptr) lighting.ground = triple(given.ground);
}

Radiosity radiosity_in(const Scene& scene, const FactorOptions& common, const nusselt_lighting& lighting,
                       Engine& engine) {
    if (common.row_list) fail(ErrorCode::bad_input, "radiosity takes no list of rows");
    if (common.sensors || common.dome || !common.checkpoint.empty())
        fail(ErrorCode::bad_input, "radiosity takes neither sensors nor a dome, nor a checkpoint");
    RadiosityOptions options{
        .resolution = common.resolution, .samples = common.samples, .seed = common.seed, .stop = common.stop};
    if (lighting.sun != nullptr || lighting.sky != nullptr || lighting.ground != nullptr)
        add_light(options.lighting.emplace(lighting_of(scene)), lighting, scene);
    if (common.progress)
        options.progress = [&](double share) { common.progress(share_before_bounces * share); };
    return Radiosity(scene, options, detail::Access::state_of(engine).options);
}

Solution solve_announced(Radiosity& radiosity, const FactorOptions& common) {
    if (!common.progress) return radiosity.solve();
    Solution result =
        radiosity.solve([&](const Solution& /*so_far*/) { common.progress(share_before_bounces); });
    common.progress(1);
    return result;
}

Solution light_in(const Scene& scene, const FactorOptions& common, const nusselt_lighting& lighting,
                  Engine& engine) {
    Radiosity radiosity = radiosity_in(scene, common, lighting, engine);
    return solve_announced(radiosity, common);
}

Radiosity& live_in(nusselt_live* handle) {
    return required(handle, "the live light")->radiosity;
}

// A change that is refused leaves the lighting as it was.
template <typename Change>
nusselt_status change_lighting(nusselt_live* live, const Change& change) noexcept {
    return guarded([&] {
        Lighting lighting = live_in(live).lighting();
        change(lighting);
        radiosity::check_lighting(lighting, *detail::Access::data_of(live->scene));
        live->radiosity.lighting() = std::move(lighting);
    });
}

}  // namespace

}  // namespace nusselt::c

using namespace nusselt;

nusselt_status nusselt_radiosity(nusselt_engine* engine, const nusselt_scene* scene,
                                 const nusselt_options* options, const nusselt_lighting* lighting,
                                 nusselt_result** result) {
    return c::create(result, [&] {
        const FactorOptions common = c::sampling_options_of(options);
        return new nusselt_result(
            c::light_in(c::scene_in(scene), common, c::settled(lighting), c::engine_in(engine))
                .radiosities(common.by));
    });
}

nusselt_status nusselt_solve_light(nusselt_engine* engine, const nusselt_scene* scene,
                                   const nusselt_options* options, const nusselt_lighting* lighting,
                                   nusselt_solution** solution) {
    return c::create(solution, [&] {
        const FactorOptions common = c::sampling_options_of(options);
        if (common.by != GroupBy::face)
            fail(ErrorCode::bad_input, "a solution has no rows; give `by` when you ask for them");
        return new nusselt_solution{
            c::light_in(c::scene_in(scene), common, c::settled(lighting), c::engine_in(engine))};
    });
}

nusselt_status nusselt_live_create(nusselt_engine* engine, const nusselt_scene* scene,
                                   const nusselt_options* options, const nusselt_lighting* lighting,
                                   nusselt_live** live) {
    return c::create(live, [&] {
        const FactorOptions common = c::sampling_options_of(options);
        Radiosity radiosity =
            c::radiosity_in(c::scene_in(scene), common, c::settled(lighting), c::engine_in(engine));
        std::ignore = c::solve_announced(radiosity, common);
        return new nusselt_live{scene->scene, std::move(radiosity)};
    });
}

void nusselt_live_destroy(nusselt_live* live) {
    delete live;
}

nusselt_status nusselt_live_set_transform(nusselt_live* live, const char* pattern, const double* transform) {
    return c::guarded([&] {
        Transform own{};
        std::copy_n(c::required(transform, "the transform"), own.size(), own.begin());
        c::live_in(live).set_transform(c::required(pattern, "the pattern"), own);
    });
}

nusselt_status nusselt_live_set_visible(nusselt_live* live, const char* pattern, int is_visible) {
    return c::guarded(
        [&] { c::live_in(live).set_visible(c::required(pattern, "the pattern"), is_visible != 0); });
}

nusselt_status nusselt_live_set_lighting(nusselt_live* live, const nusselt_lighting* lighting) {
    return c::change_lighting(live, [&](Lighting& own) {
        nusselt_lighting given = c::settled(lighting);
        const std::array before{own.sky, own.ground};
        if (given.sun != nullptr && std::erase_if(own.lights, c::is_a_sun) > 0) {
            if (given.sky == nullptr) given.sky = before[0].data();
            if (given.ground == nullptr) given.ground = before[1].data();
        }
        c::add_light(own, given, live->scene);
    });
}

nusselt_status nusselt_live_set_material(nusselt_live* live, const char* name, const double* reflectance,
                                         const double* emission) {
    return c::change_lighting(live, [&](Lighting& own) {
        std::vector<std::string> names;
        for (const Material& material : own.materials) {
            if (!material.name.empty()) names.push_back(material.name);
        }
        if (std::ranges::count(own.materials, c::required(name, "the name"), &Material::name) == 0)
            fail(ErrorCode::bad_input, "no material is called '{}'; the scene has {}", name,
                 names.empty() ? "only the unnamed one"
                               : list_some(names.size(), [&](std::size_t i) { return names[i]; }));
        for (Material& material : own.materials) {
            if (material.name == name && reflectance != nullptr)
                material.reflectance = c::triple(reflectance);
            if (material.name == name && emission != nullptr) material.emission = c::triple(emission);
        }
    });
}

nusselt_status nusselt_live_set_lights(nusselt_live* live, size_t count, const nusselt_light* lights) {
    return c::change_lighting(live, [&](Lighting& own) {
        std::erase_if(own.lights, std::not_fn(c::is_a_sun));
        for (std::size_t i = 0; i < count; ++i) {
            const nusselt_light& given = c::required(lights, "lights")[i];
            const Vec3 direction = c::triple(given.direction);
            own.lights.push_back({direction == Vec3{} ? Light::Kind::point : Light::Kind::spot,
                                  c::triple(given.intensity), c::triple(given.position), direction,
                                  given.inner_angle, given.outer_angle, c::unless_zero(given.range)});
        }
    });
}

nusselt_status nusselt_live_step(nusselt_live* live, double seconds, nusselt_result** result, double* rays,
                                 int* has_new_patches) {
    return c::create(result, [&] {
        const LiveStep step = c::live_in(live).step(seconds);
        auto made = std::make_unique<nusselt_result>(std::vector<Surface>(), step.report);
        made->row_count = step.report.patches;
        std::vector<double>& values = made->values[NUSSELT_RADIOSITY];
        values.reserve(3 * made->row_count);
        for (const LitPatch& patch : live->radiosity.patches())
            values.insert(values.end(), patch.radiosity.begin(), patch.radiosity.end());
        if (rays != nullptr) *rays = step.rays;
        if (has_new_patches != nullptr) *has_new_patches = step.has_new_patches ? 1 : 0;
        return made.release();
    });
}

nusselt_status nusselt_live_solution(nusselt_live* live, int is_solved, nusselt_solution** solution) {
    return c::create(solution, [&] {
        return new nusselt_solution{is_solved != 0 ? c::live_in(live).solve() : c::live_in(live).solution()};
    });
}
