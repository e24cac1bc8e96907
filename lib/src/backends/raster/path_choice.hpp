#pragma once

#include "backends/raster/image_path.hpp"

namespace nusselt::raster {

struct ChosenPath {
    std::unique_ptr<ImagePath> path;
    std::vector<std::string> fallbacks;  ///< Why each better one could not run.
};

/// The best path that the options allow and that passes its tests, other than those that have failed. Throws
/// Error: path_unavailable with the reason for each that was tried, or bad_input for options that contradict
/// each other.
ChosenPath choose_path(const EngineOptions& options, std::span<const std::string> failed = {});

}  // namespace nusselt::raster
