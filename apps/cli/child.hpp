#pragma once

#include <nlohmann/json.hpp>

#include <functional>

namespace nusselt::cli {

using Json = nlohmann::ordered_json;

/// Does the work in a process of its own, and returns its object with a "status" of "ok". Otherwise the
/// status is "unavailable", "failed", "crashed" or "hung", and there is a "reason". This process must have no
/// threads.
Json run_in_child(const std::function<Json()>& work, double seconds);

}  // namespace nusselt::cli
