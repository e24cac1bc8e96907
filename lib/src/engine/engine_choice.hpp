#pragma once

#include "engine/self_test.hpp"
#include "raster/route.hpp"

#include <map>
#include <memory>
#include <set>

namespace nusselt {

/// Starts engines, picks one for each job, and remembers which have failed.
class EngineChoice {
public:
    /// Starts an engine that is named or implied. Throws Error.
    explicit EngineChoice(EngineOptions options);

    /// The same choice for jobs with a tolerance. There, `ray` stands for contours in OpenCL, and `embree`
    /// for contours in OpenMP. Nothing starts until it is needed.
    [[nodiscard]] EngineChoice for_contours() const;

    /// As named or implied.
    [[nodiscard]] EngineKind asked_for() const { return options_.engine; }

    /// Writes the reason, the fallbacks and any warnings to the report. If the choice is free, the engine
    /// that began the job comes first. Throws Error if no path is left, and then forgets what has failed.
    Backend& choose(const Job& job, Report& report, EngineKind begun_by = EngineKind::automatic);

    // These are about the last choice.
    [[nodiscard]] EngineKind chosen() const { return chosen_; }
    /// Runs its self-test, unless it has passed since it started.
    void test_chosen(Target target, std::size_t batch_divisor);
    /// Destroys its contexts. With `for_good`, that path is not started again.
    void drop_chosen(bool for_good);

private:
    EngineChoice() = default;

    struct Started {
        std::unique_ptr<Backend> backend;
        std::set<Target> passed{};
    };

    [[nodiscard]] std::unique_ptr<Backend> start(EngineKind kind) const;
    /// False if it cannot start, which is tried only once.
    bool try_to_start(EngineKind kind, Report& report);
    [[nodiscard]] bool is_worth_a_gpu(const Job& job) const;
    /// From best to worst, each with its reason.
    [[nodiscard]] std::vector<std::pair<EngineKind, std::string>> rank(const Job& job, bool floats_will_do,
                                                                       EngineKind begun_by) const;

    EngineOptions options_;
    bool integrates_ = false;
    std::string named_because_;
    std::map<EngineKind, Started> started_;
    std::map<EngineKind, std::string> failures_;
    std::vector<raster::Route> failed_routes_;
    EngineKind chosen_ = EngineKind::automatic;
};

}  // namespace nusselt
