#pragma once

#include "job/job.hpp"
#include "physics/solar/optics.hpp"
#include "physics/solar/sky_light.hpp"

namespace nusselt::solar {

/// What surfaces reflect onto each selected row of a job, over all bounces.
struct Reflections {
    /// First the energy of all steps. Then, if asked for, the share of each patch's exitance.
    [[nodiscard]] std::span<const float> of_row(std::size_t row) const {
        return std::span(values).subspan(row * width, width);
    }

    /// What their own report has to add to that of the rows.
    void add_to(Report& whole) const;

    std::size_t width = 1;
    std::vector<float> values{};  ///< Empty if nothing reflects.
    Report report{};
};

/// It heeds the job's seed and its request to stop. `effort` scales the resolution at the patches.
Reflections reflect(Engine& engine, const Job& job, const Daylight& daylight, const Optics& optics,
                    bool by_patch, const std::function<void(double)>& progress, double effort);

}  // namespace nusselt::solar
