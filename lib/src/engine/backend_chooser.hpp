#pragma once

#include "backends/beams/float_fitness.hpp"
#include "engine/speeds.hpp"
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
    [[nodiscard]] const BackendType& chosen_type() const { return *chosen_.path.type; }
    /// Only with a tolerance: roughly how long the whole job takes.
    [[nodiscard]] double chosen_seconds() const { return chosen_.expected_seconds; }
    /// Destroys its contexts. With `for_good`, that path is not started again.
    void drop_chosen(bool for_good);
    /// Hears that it did so much work, in core_seconds(), in so many seconds. If the choice was by speed, and
    /// another path would now do the work that is left much sooner, returns why. choose() then takes that
    /// path.
    std::optional<std::string> time_chosen(const Job& job, double work_done, double seconds,
                                           double work_left);

    /// Keeps what was measured, for later runs.
    void save_speeds() const { speeds_.save(); }

private:
    struct Path {
        auto operator<=>(const Path&) const = default;  // NOLINT(modernize-use-nullptr): it has no zero

        const BackendType* type = nullptr;
        std::size_t gpu = 0;  // For OpenCL, unless a device is named.
    };

    struct Choice {
        Path path;
        std::string reason;
        bool is_by_speed = false;
        double expected_seconds = 0;
    };

    struct Candidate {
        EngineOptions options;
        std::unique_ptr<Backend> backend;  // If it is running.
        std::set<JobKind> passed;
        std::vector<std::string> failed_routes;
        std::string failure;
    };

    /// Null if it cannot start, which is tried only once.
    Backend* try_to_start(const Path& path, bool is_named);
    [[nodiscard]] std::string why_named(const Job& job) const;
    /// With a tolerance, the paths of the engine that is named or of all, from best to worst.
    // An engine on one device, with its speeds in cores.
    struct Worker {
        EngineKind engine;
        std::size_t gpu;
        double ray_speed;
        double pair_speed;
    };
    [[nodiscard]] std::vector<Worker> workers_for_tolerance(const Job& job, double least_work);
    [[nodiscard]] std::vector<Choice> rank_for_tolerance(const Job& job, const rays::FloatFitness& fitness);
    /// From best to worst.
    [[nodiscard]] std::vector<Choice> rank(const Job& job, bool floats_will_do, EngineKind begun_by);
    /// Whether OpenGL has a GPU, where OpenCL has none or would be slower.
    bool is_drawing_fastest(const Job& job);
    /// Their names. The first call starts OpenCL.
    const std::vector<std::string>& gpus();
    /// The CPU and every GPU, by the time that each is expected to take for this much work.
    std::vector<Path> by_speed(const Job& job, double work);
    [[nodiscard]] std::string hardware_of(const Path& path);
    [[nodiscard]] std::string speed_key(const Job& job, const Path& path);
    /// With the time to start it.
    [[nodiscard]] double expected_seconds(const Job& job, const Path& path, double work);
    [[nodiscard]] double seconds_to_start(const Path& path);

    EngineOptions options_;
    std::string named_because_ = "it was asked for by name";
    std::map<Path, Candidate> candidates_;
    Choice chosen_;
    std::optional<std::vector<std::string>> gpus_;
    Speeds speeds_;
};

/// Runs a small job whose answer is known in closed form. Throws Fault (unfit) if the engine gets it wrong,
/// and whatever the engine throws.
void self_test(Backend& backend, JobKind kind, std::size_t batch_divisor);

}  // namespace nusselt
