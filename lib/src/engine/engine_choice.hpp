#pragma once

#include "backends/raster/route.hpp"
#include "engine/self_test.hpp"

#include <map>
#include <memory>
#include <set>

namespace nusselt {

/// Starts engines, picks one for each job, and remembers which have failed.
class EngineChoice {
public:
    /// Starts an engine that is named or implied. Throws Error.
    explicit EngineChoice(EngineOptions options);

    /// The same choice for jobs that nothing can be drawn for: shade on sensors, or with `integrates` a
    /// tolerance. There, `ray` stands for contours in OpenCL, and `embree` for contours in OpenMP. Nothing
    /// starts until it is needed.
    [[nodiscard]] EngineChoice without_pixels(bool integrates) const;

    /// As named or implied.
    [[nodiscard]] EngineKind asked_for() const { return options_.engine; }

    /// Writes the path, the reason, the fallbacks and any warnings to the report. If the choice is free, the
    /// engine that began the job comes first. Throws Error if no path is left, and then forgets what has
    /// failed.
    Backend& choose(const Job& job, Report& report, EngineKind begun_by = EngineKind::automatic);

    Backend& choose(const ShadeJob& job, Report& report);

    // These are about the last choice.
    [[nodiscard]] EngineKind chosen() const { return chosen_; }
    /// Runs its self-test, unless it has passed since it started.
    void test_chosen(SelfTest trial, std::size_t batch_divisor);
    /// Destroys its contexts. With `for_good`, that path is not started again.
    void drop_chosen(bool for_good);

private:
    EngineChoice() = default;

    struct Started {
        std::unique_ptr<Backend> backend;
        std::set<SelfTest> passed{};
    };

    [[nodiscard]] std::unique_ptr<Backend> start(EngineKind kind) const;
    /// False if it cannot start, which is tried only once.
    bool try_to_start(EngineKind kind, Report& report);
    /// Of a job that takes so long on one core.
    [[nodiscard]] bool is_worth_a_gpu(double seconds) const;
    /// From best to worst, each with its reason.
    struct Ranking : std::vector<std::pair<EngineKind, std::string>> {
        /// Unless it is there.
        void add(EngineKind kind, const char* reason);
    };

    void rank_tracers(double seconds, Ranking& ranking) const;
    [[nodiscard]] Ranking rank(const Job& job, bool floats_will_do, EngineKind begun_by) const;
    [[nodiscard]] Ranking rank(const ShadeJob& job);
    /// Whether OpenGL has a GPU, where OpenCL has none or would be slower.
    bool is_drawing_fastest(const ShadeJob& job);
    Backend& take_first(const std::function<Ranking()>& free_choice, Report& report);

    EngineOptions options_;
    bool integrates_ = false;
    std::string named_because_;
    std::map<EngineKind, Started> started_;
    std::map<EngineKind, std::string> failures_;
    std::vector<raster::Route> failed_routes_;
    EngineKind chosen_ = EngineKind::automatic;
};

}  // namespace nusselt
