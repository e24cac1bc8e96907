#pragma once

#include "backends/contour/device_pairs.hpp"
#include "backends/contour/row_sum.hpp"
#include "base/stopwatch.hpp"

namespace nusselt::contour {

/// Works out the pairs of one task: first on the device if there is one, and then the rest on the host.
class Integrator {
public:
    /// The arguments must outlive this. Without a device, `programs` is null.
    Integrator(const Task& task, PairPrograms* programs, StepTimes& times);

    [[nodiscard]] const Job& job() const { return task_.job; }
    [[nodiscard]] const Facets& facets() const { return facets_; }

    // In turn, for the pairs of some sources with every target. The device can start on other sources before
    // the host has finished.
    void start(DevicePairs::Grid& grid, std::size_t first_source, std::size_t end_source, double tolerance);
    void collect(DevicePairs::Grid& grid, double tolerance, std::span<Outcome> outcomes);
    void finish(std::size_t first_source, double tolerance, std::span<Outcome> outcomes);

    /// Does pairs again until the sums of these rows reach the tolerance.
    void refine(std::span<RowSum* const> rows, double tolerance);

private:
    [[nodiscard]] Aim aim_for(double tolerance, int round = 0) const {
        return {tolerance, confidence_, job().options().seed, round};
    }
    void redo(std::span<SampledPair* const> pairs, const Aim& aim);

    const Task& task_;
    StepTimes& times_;
    Facets facets_;
    Confidence confidence_;
    std::optional<DevicePairs> device_;
};

}  // namespace nusselt::contour
