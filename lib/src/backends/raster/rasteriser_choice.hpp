#pragma once

#include "backends/raster/rasteriser.hpp"

#include <optional>

namespace nusselt::gl {

enum class RasteriserKind { pipeline, compute };

/// Only for tests, which try each kind on whatever device they have.
std::optional<RasteriserKind>& preferred_rasteriser();

/// For compute shaders on a GPU, unless they have failed or do not link, which is noted in `fallbacks`.
/// Otherwise for OpenGL's own pipeline. Throws Error if the context can run neither.
std::unique_ptr<Shaders> choose_shaders(const Context& context, IdEncoding encoding, bool compute_has_failed,
                                        std::vector<std::string>& fallbacks);

}  // namespace nusselt::gl
