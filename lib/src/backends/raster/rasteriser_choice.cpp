#include "backends/raster/rasteriser_choice.hpp"

#include "base/fail.hpp"

namespace nusselt::gl {

std::optional<RasteriserKind>& preferred_rasteriser() {
    static std::optional<RasteriserKind> kind;
    return kind;
}

std::unique_ptr<Shaders> choose_shaders(const Context& context, IdEncoding encoding, bool compute_has_failed,
                                        std::vector<std::string>& fallbacks) {
    // llvmpipe is slow in compute shaders, and ends their loops after 65,535 iterations.
    const RasteriserKind best = context.is_software() ? RasteriserKind::pipeline : RasteriserKind::compute;
    if (preferred_rasteriser().value_or(best) == RasteriserKind::compute) {
        try {
            if (compute_has_failed) fail(ErrorCode::path_unavailable, "it has failed");
            return link_compute_shaders(context, encoding);
        } catch (const Error& error) {
            fallbacks.push_back(fmt::format("the compute rasteriser: {}", error.what()));
        }
    }
    return link_pipeline_shaders(context, encoding);
}

}  // namespace nusselt::gl
