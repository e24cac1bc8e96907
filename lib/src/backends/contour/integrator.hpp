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

    static constexpr std::size_t max_threads_ahead = 3;

    [[nodiscard]] const Job& job() const { return task_.job; }
    [[nodiscard]] const Facets& facets() const { return facets_; }
    [[nodiscard]] bool has_device() const { return !devices_.empty(); }

    /// The pairs of some sources with every target, each as good as it would have to be alone. Threads that
    /// work ahead count from one, and may call this beside any other call.
    StepTimes integrate_grid(std::size_t first_source, double tolerance, std::span<Outcome> outcomes,
                             std::size_t thread);

    /// Does pairs again until the sums of these rows reach the tolerance.
    void refine(std::span<RowSum* const> rows, double tolerance);

private:
    [[nodiscard]] Aim aim_for(double tolerance, int round = 0) const {
        return {tolerance, confidence_, job().options().seed, round};
    }
    [[nodiscard]] std::size_t crew_for(const SampledPair& pair) const {
        return has_device() ? devices_[0].crew_for(pair.request()) : crews.size();
    }
    void redo(std::span<SampledPair* const> pairs, const Aim& aim);

    const Task& task_;
    StepTimes& times_;
    Facets facets_;
    Confidence confidence_;
    std::vector<DevicePairs> devices_;  // The same device, for each crew and then each thread ahead.
};

}  // namespace nusselt::contour
