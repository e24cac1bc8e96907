#pragma once

#include "base/non_copyable.hpp"

#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

namespace nusselt {

/// Work that keeps its finished rows when a driver fails, and can go on from the next.
class Resumable : public Polymorphic {
public:
    /// Starts the best path that is left, unless it is running, and returns its name. Throws Error if there
    /// is none.
    virtual std::string take_path() = 0;
    /// Does the rows that remain, in batches of the usual size over `batch_divisor`.
    virtual void go_on(std::size_t batch_divisor) = 0;
    /// Destroys the path's contexts. Unless that is for good, it may be taken again.
    virtual void drop_path(bool for_good) = 0;
    [[nodiscard]] virtual std::size_t rows_done() const = 0;
};

/// Brings the work to its end through whatever faults it meets, and returns a line for each. Throws Error
/// (path_failed) with those lines once no path is left.
std::vector<std::string> run_with_recovery(Resumable& work);

/// Leaves a path that works for one that is faster. run_with_recovery() notes the line, and takes a path
/// anew.
struct Outpaced : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Carries an exception past run_with_recovery(), which throws it unchanged.
struct NoFault : std::exception {
    std::exception_ptr thrown = std::current_exception();
};

/// Runs what is no part of the path, such as the caller's callbacks.
template <typename Call>
void outside_the_path(const Call& call) {
    try {
        call();
    } catch (...) {
        throw NoFault();
    }
}

}  // namespace nusselt
