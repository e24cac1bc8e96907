#include "job/rows/verify.hpp"

#include "base/fault.hpp"
#include "base/numbers.hpp"

#include <omp.h>

#include <algorithm>
#include <numeric>

namespace nusselt {

void verify_stamps(const RowBatch& rows, std::uint32_t first_stamp, const BytePlaces& places) {
    for (std::size_t view = 0; view < rows.stamps.size(); ++view) {
        const std::uint32_t expected = first_stamp + to_index(view);
        const std::uint32_t stamp = decode(rows.stamps[view], places);
        if (stamp != expected)
            fail(FaultKind::lost_work,
                 "a view is stale, so a draw, a copy or a launch was lost: its stamp is {}, not {}", stamp,
                 expected);
    }
}

void verify_sums(const RowBatch& rows, const BatchLayout& layout, std::size_t slot_count) {
    std::size_t wrong_sums = 0;
    std::size_t wrong_slots = 0;
    std::uint32_t digest = 0;
#pragma omp parallel for reduction(+ : wrong_sums, wrong_slots, digest) num_threads(rows.useful_threads(omp_get_max_threads()))
    for (std::size_t segment = 0; segment < layout.segment_count(); ++segment) {
        const auto slots = rows.slots_of(segment);
        const auto sums = rows.sums_of(segment);
        if (std::accumulate(sums.begin(), sums.end(), std::uint64_t{0}) != layout.checksums[segment])
            ++wrong_sums;
        const std::size_t first = rows.extents[segment].start;
        for (std::size_t i = 0; i < slots.size() && rows.digest; ++i)
            digest += entry_digest(to_index(first + i), slots[i], sums[i]);
        const bool ascending =
            std::adjacent_find(slots.begin(), slots.end(), std::greater_equal()) == slots.end();
        if (!ascending || (!slots.empty() && slots.back() >= slot_count)) ++wrong_slots;
    }
    if (wrong_sums > 0) {
        fail(FaultKind::lost_work, "work was lost: {} of {} checksums are wrong", wrong_sums,
             layout.segment_count());
    }
    if (wrong_slots > 0) fail(FaultKind::lost_work, "{} rows have impossible columns", wrong_slots);
    if (rows.digest && digest != rows.digest)
        fail(FaultKind::lost_work, "the rows fail their checksum after the copy from the device");
}

}  // namespace nusselt
