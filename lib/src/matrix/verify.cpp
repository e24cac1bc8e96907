#include "matrix/verify.hpp"

#include "util/fail.hpp"
#include "util/numbers.hpp"

#include <omp.h>

#include <algorithm>
#include <numeric>

namespace nusselt {

void verify_stamps(const RowBatch& rows, std::uint32_t first_stamp, const BytePlaces& places,
                   std::string_view who) {
    for (std::size_t view = 0; view < rows.stamps.size(); ++view) {
        const std::uint32_t expected = first_stamp + to_index(view);
        const std::uint32_t stamp = decode(rows.stamps[view], places);
        if (stamp != expected)
            fail(ErrorCode::path_failed, "{} got a stale view: its stamp is {}, not {}", who, stamp,
                 expected);
    }
}

void verify_sums(const RowBatch& rows, const BatchLayout& layout, std::size_t slot_count,
                 std::string_view who) {
    std::size_t wrong_sums = 0;
    std::size_t wrong_slots = 0;
#pragma omp parallel for reduction(+ : wrong_sums, wrong_slots) num_threads(rows.threads_worth(omp_get_max_threads()))
    for (std::size_t segment = 0; segment < layout.segment_count(); ++segment) {
        const auto slots = rows.slots_of(segment);
        const auto sums = rows.sums_of(segment);
        if (std::accumulate(sums.begin(), sums.end(), std::uint64_t{0}) != layout.checksums[segment])
            ++wrong_sums;
        const bool ascending =
            std::adjacent_find(slots.begin(), slots.end(), std::greater_equal()) == slots.end();
        if (!ascending || (!slots.empty() && slots.back() >= slot_count)) ++wrong_slots;
    }
    if (wrong_sums > 0) {
        fail(ErrorCode::path_failed, "{} lost work: {} of {} checksums are wrong", who, wrong_sums,
             layout.segment_count());
    }
    if (wrong_slots > 0)
        fail(ErrorCode::path_failed, "{} gave {} rows with impossible columns", who, wrong_slots);
}

}  // namespace nusselt
