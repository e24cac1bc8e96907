#include "c_api/options.hpp"
#include "c_api/result.hpp"

namespace nusselt::c {

namespace {

PreparedScene& prepared_in(nusselt_prepared* handle) {
    return required(handle, "the prepared scene")->scene;
}

}  // namespace

}  // namespace nusselt::c

using namespace nusselt;

nusselt_status nusselt_prepare(nusselt_engine* engine, const nusselt_scene* scene,
                               const nusselt_options* options, nusselt_prepared** prepared) {
    return c::create(prepared, [&] {
        return new nusselt_prepared{
            c::engine_in(engine).prepare(c::scene_in(scene), c::factor_options_of(c::settled(options)))};
    });
}

void nusselt_prepared_destroy(nusselt_prepared* prepared) {
    delete prepared;
}

nusselt_status nusselt_prepared_form_factors(nusselt_prepared* prepared, const nusselt_options* options,
                                             nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_options given = c::settled(options);
        FormFactors factors = c::prepared_in(prepared).form_factors(c::factor_options_of(given));
        if (given.enforce != 0) enforce(factors);
        return new nusselt_result(std::move(factors));
    });
}

nusselt_status nusselt_prepared_apply(nusselt_prepared* prepared, const nusselt_options* options,
                                      const nusselt_operand* operand, nusselt_result** result) {
    return c::create(result, [&] {
        const nusselt_options common = c::settled(options);
        const nusselt_operand given = c::settled(c::required(operand, "the operand"));
        if (common.enforce != 0)
            fail(ErrorCode::bad_input, "enforcement needs a stored matrix, and a product has none");
        const std::span x(c::required(given.x, "x"), given.column_count * given.vector_count);
        const Rays rays = c::choice(given.rays, {Rays::fresh, Rays::stored}, "rays");
        return new nusselt_result(
            c::prepared_in(prepared).apply(x, given.vector_count, c::factor_options_of(common), rays),
            given.vector_count);
    });
}

nusselt_status nusselt_prepared_set_transform(nusselt_prepared* prepared, const char* pattern,
                                              const double* transform) {
    return c::guarded([&] {
        Transform own{};
        std::copy_n(c::required(transform, "the transform"), own.size(), own.begin());
        c::prepared_in(prepared).set_transform(c::required(pattern, "the pattern"), own);
    });
}

nusselt_status nusselt_prepared_set_visible(nusselt_prepared* prepared, const char* pattern, int is_visible) {
    return c::guarded(
        [&] { c::prepared_in(prepared).set_visible(c::required(pattern, "the pattern"), is_visible != 0); });
}

nusselt_status nusselt_prepared_scene(nusselt_prepared* prepared, nusselt_scene** scene) {
    return c::create(scene, [&] { return new nusselt_scene{c::prepared_in(prepared).scene()}; });
}
