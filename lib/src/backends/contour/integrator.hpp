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
    [[nodiscard]] bool has_device() const { return device_.has_value(); }

    /// The pairs of some sources with every target, each as good as it would have to be alone. One call that
    /// `is_ahead` may run on another thread, beside any others.
    StepTimes integrate_grid(std::size_t first_source, double tolerance, std::span<Outcome> outcomes,
                             bool is_ahead);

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
    std::optional<DevicePairs> device_ahead_;
};

}  // namespace nusselt::contour
