// What the commands render and bake write.
#pragma once

#include "arguments.hpp"

namespace nusselt::cli {

/// Throws now what would go wrong after the work.
void check_light_output(const Arguments& arguments);

void write_light(const Solution& solution, const Arguments& arguments, std::vector<std::string>& warnings);

}  // namespace nusselt::cli
