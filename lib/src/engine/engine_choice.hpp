#pragma once

#include "job/backend.hpp"

#include <map>
#include <memory>

namespace nusselt {

/// Starts engines, and picks one for each job.
class EngineChoice {
public:
    /// Starts an engine that is named or implied. Throws Error.
    explicit EngineChoice(EngineOptions options);

    /// Writes the reason, the fallbacks and any warnings to the report.
    Backend& choose(const Job& job, Report& report);

private:
    [[nodiscard]] std::unique_ptr<Backend> start(EngineKind kind) const;
    /// Null if it cannot start, which is tried only once.
    Backend* try_to_start(EngineKind kind, Report& report);
    [[nodiscard]] bool is_worth_a_gpu(const Job& job) const;

    EngineOptions options_;
    std::string named_because_;
    std::map<EngineKind, std::unique_ptr<Backend>> started_;
    std::map<EngineKind, std::string> failures_;
};

}  // namespace nusselt
