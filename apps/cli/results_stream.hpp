#pragma once

#include <ostream>

namespace nusselt::cli {

/// Gives standard output to results() alone. From here on, whatever else is printed there, as by a driver,
/// goes to standard error.
void reserve_standard_output();

/// For the output "-".
std::ostream& results();

}  // namespace nusselt::cli
