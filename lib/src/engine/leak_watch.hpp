#pragma once

#include "job/job.hpp"

namespace nusselt {

/// Watches the rows of a job for signs that the scene was meant to be an enclosure, and is none.
class LeakWatch {
public:
    explicit LeakWatch(const Job& job) : job_(job) {}

    void add(const Row& row);
    /// A line for a leak, and one for a shell that faces out. A job for the sky has neither.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    [[nodiscard]] bool faces_all_ways() const;

    const Job& job_;
    double area_ = 0;
    double escaped_ = 0;
    std::size_t row_count_ = 0;
    std::pair<double, std::size_t> worst_{};
};

}  // namespace nusselt
