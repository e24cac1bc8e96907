#pragma once

#include "app_support.hpp"

#include <map>

namespace nusselt::view {

/// What one patch sees.
struct Inspection {
    std::uint32_t patch = 0;
    Reduce reduce = Reduce::opencl;
    Surface surface;
    IdImage hemicube;
    IdImage skydome;
    std::vector<double> densities;  ///< The form factor to each patch, over that patch's area.
    double escaped = 0;
    double backface = 0;
    std::map<Reduce, std::string> timings;  ///< Or why that reduction cannot run.
};

/// Looks from patches with the raster engine, by either reduction, in the current OpenGL context.
class Inspector {
public:
    /// Throws Error if neither reduction runs.
    Inspection inspect(const Scene& scene, std::uint32_t patch, Reduce preferred);

private:
    Engine& engine_for(Reduce reduce);

    std::map<Reduce, Engine> engines_;
};

}  // namespace nusselt::view
