#pragma once

#include "job/backend.hpp"

#include <map>
#include <set>

namespace nusselt {

/// Starts backends, picks one for each job, and remembers which have failed.
class BackendChooser {
public:
    /// Starts an engine that is named or implied. Throws Error.
    explicit BackendChooser(EngineOptions options);

    /// As named or implied.
    [[nodiscard]] EngineKind asked_for() const { return options_.engine; }
    /// The same, or for a job that it cannot do, the nearest engine that can.
    [[nodiscard]] EngineKind asked_for(const Job& job) const;

    /// Writes the path, the reason, the fallbacks and any warnings to the report. If the choice is free, the
    /// engine that began the job comes first. Throws Error if no path is left, and then forgets what has
    /// failed.
    Backend& choose(const Job& job, Report& report, EngineKind begun_by = EngineKind::automatic);

    // These are about the last choice.
    /// Runs its self-test, unless it has passed since it started.
    void test_chosen(JobKind kind, std::size_t batch_divisor);
    /// Destroys its contexts. With `for_good`, that path is not started again.
    void drop_chosen(bool for_good);

private:
    struct Candidate {
        std::unique_ptr<Backend> backend;  // If it is running.
        std::set<JobKind> passed;
        std::vector<std::string> failed_routes;
        std::string failure;
    };

    /// From best to worst, each with its reason.
    using Ranking = std::vector<std::pair<EngineKind, std::string>>;

    /// Null if it cannot start, which is tried only once.
    Backend* try_to_start(const BackendType& type, bool is_named);
    [[nodiscard]] std::string why_named(const Job& job) const;
    [[nodiscard]] Ranking rank(const Job& job, bool floats_will_do, EngineKind begun_by);
    /// Whether OpenGL has a GPU, where OpenCL has none or would be slower.
    bool is_drawing_fastest(const Job& job);

    EngineOptions options_;
    std::string named_because_ = "it was asked for by name";
    std::map<const BackendType*, Candidate> candidates_;
    const BackendType* chosen_ = nullptr;
};

/// Runs a small job whose answer is known in closed form. Throws Fault (unfit) if the engine gets it wrong,
/// and whatever the engine throws.
void self_test(Backend& backend, JobKind kind, std::size_t batch_divisor);

}  // namespace nusselt
