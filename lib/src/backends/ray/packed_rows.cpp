#include "backends/ray/packed_rows.hpp"

#include "base/avx2.hpp"
#include "base/fault.hpp"

#include <omp.h>

#include <numeric>

namespace nusselt::ocl {

namespace {

// Their factors stay in the thread's cache, and so never go through main memory.
constexpr std::size_t entries_per_thread = 16384;

// Some cores are left to the driver, whose threads would hold up a full team.
int converting_threads() {
    return omp_get_max_threads() - omp_get_max_threads() / 8;
}

// Rows differ much in length, so threads divide the entries.
bool is_own_share(std::size_t entry, std::size_t entry_count) {
    const std::size_t place = entry * omp_get_num_threads();
    const std::size_t start = entry_count * omp_get_thread_num();
    return place >= start && place < start + entry_count;
}

NUSSELT_ALSO_FOR_AVX2 std::uint32_t digest_of_words(const std::uint32_t* words, std::uint32_t count) {
    std::uint32_t digest = 0;
#pragma omp simd reduction(+ : digest)
    for (std::uint32_t i = 0; i < count; ++i) digest += words[i] * (2 * i + 1);
    return digest;
}

NUSSELT_ALSO_FOR_AVX2 bool is_ascending(const std::uint32_t* slots, std::size_t count) {
    std::uint32_t wrong = 0;
#pragma omp simd reduction(| : wrong)
    for (std::size_t i = 1; i < count; ++i) wrong |= slots[i - 1] >= slots[i] ? 1 : 0;
    return wrong == 0;
}

// Returns the number of rays. The product rounds as the exact sum of weights would.
NUSSELT_ALSO_FOR_AVX2 std::uint64_t convert_counts(const std::uint32_t* counts, std::size_t count,
                                                   double weight, double total, double* factors) {
    std::uint64_t rays = 0;
#pragma omp simd reduction(+ : rays)
    for (std::size_t i = 0; i < count; ++i) {
        rays += counts[i];
        factors[i] = static_cast<std::int32_t>(counts[i]) * weight / total;
    }
    return rays;
}

}  // namespace

struct PackedRows::Entries {
    [[nodiscard]] std::span<const std::uint32_t> slots() const { return words.first(count); }
    [[nodiscard]] std::uint64_t sum(std::size_t i) const {
        return is_wide() ? words[count + i] | std::uint64_t{words[2 * count + i]} << 32U
                         : std::uint64_t{words[count + i]} * weight;
    }
    [[nodiscard]] bool is_wide() const { return words.size() > 2 * count; }

    // Returns the sum of all weights.
    std::uint64_t convert(std::uint64_t total, double* factors) const {
        if (!is_wide())
            return weight * convert_counts(&words[count], count, weight, static_cast<double>(total), factors);
        std::uint64_t all = 0;
        for (std::size_t i = 0; i < count; ++i) {
            all += sum(i);
            factors[i] = static_cast<double>(static_cast<std::int64_t>(sum(i))) / static_cast<double>(total);
        }
        return all;
    }

    std::span<const std::uint32_t> words;
    std::size_t count;
    std::uint32_t weight;
    std::uint32_t digest;
    std::size_t first_factor;
};

void PackedRows::add(const TileBatch& batch, std::span<const glm::uvec4> notes,
                     std::span<const std::uint32_t> words) {
    std::vector<Entries> slice;
    const std::size_t slice_entries = entries_per_thread * converting_threads();
    for (std::size_t first = 0; first < notes.size(); first += slice.size()) {
        slice.clear();
        std::size_t entry_count = 0;
        for (std::size_t segment = first; segment < notes.size() && entry_count < slice_entries; ++segment) {
            const glm::uvec4& note = notes[segment];
            const std::size_t size = std::size_t{note.y} * (batch.segments[segment].is_wide != 0 ? 3 : 2);
            if (note.w != batch.stamp || size == 0 || note.x + size > words.size())
                fail(FaultKind::lost_work, "work was lost: the checksums of a batch are missing");
            slice.push_back(
                {words.subspan(note.x, size), note.y, batch.accounts[segment].weight, note.z, entry_count});
            entry_count += note.y;
        }
        convert(batch, first, slice, entry_count);
        for (std::size_t i = 0; i < slice.size(); ++i) {
            const TileBatch::Account& account = batch.accounts[first + i];
            fill_up_to(account.row);
            if (account.starts_row && account.ends_row) {
                sink_(row_of_slots(next_row_++, columns_, columns_.slots(), slice[i].slots(),
                                   &factors_[slice[i].first_factor]));
            } else {
                join(slice[i], account.ends_row);
            }
        }
    }
}

// Most segments are whole rows, and all are converted as if they were.
void PackedRows::convert(const TileBatch& batch, std::size_t first, std::span<const Entries> slice,
                         std::size_t entry_count) {
    if (factors_.size() < entry_count) factors_.resize(entry_count);
    const std::uint32_t untraced = columns_.slots().invalid();
    std::size_t miscopied = 0;
    std::size_t stale = 0;
    std::size_t wrong = 0;
#pragma omp parallel reduction(+ : miscopied, stale, wrong) num_threads(converting_threads()) if (entry_count > 16384)
    for (std::size_t i = 0; i < slice.size(); ++i) {
        const Entries& entries = slice[i];
        if (!is_own_share(entries.first_factor, entry_count)) continue;
        const std::uint64_t checksum = batch.accounts[first + i].checksum;
        if (digest_of_words(entries.words.data(), to_index(entries.words.size())) != entries.digest)
            ++miscopied;
        if (entries.slots().back() >= untraced) ++stale;
        if (entries.convert(checksum, &factors_[entries.first_factor]) != checksum ||
            !is_ascending(entries.words.data(), entries.count))
            ++wrong;
    }
    if (miscopied > 0)
        fail(FaultKind::lost_work, "the rows fail their checksum after the copy from the device");
    if (stale > 0) fail(FaultKind::lost_work, "some rays are stale, so a copy or a launch was lost");
    if (wrong > 0)
        fail(FaultKind::lost_work, "work was lost: {} of {} checksums are wrong", wrong, slice.size());
}

void PackedRows::join(const Entries& entries, bool ends_row) {
    if (!open_row_) open_row_.emplace(columns_.slots().count());
    for (std::size_t i = 0; i < entries.count; ++i) open_row_->add(entries.words[i], entries.sum(i));
    if (!ends_row) return;
    std::vector<std::uint32_t> slots;
    std::vector<std::uint64_t> sums;
    open_row_->drain(slots, sums);
    const auto total = static_cast<double>(std::accumulate(sums.begin(), sums.end(), std::uint64_t{0}));
    std::vector<double> factors(sums.size());
    std::transform(sums.begin(), sums.end(), factors.begin(),
                   [&](std::uint64_t sum) { return static_cast<double>(sum) / total; });
    sink_(row_of_slots(next_row_++, columns_, columns_.slots(), slots, factors.data()));
}

void PackedRows::fill_up_to(std::size_t row_count) {
    while (next_row_ < row_count) sink_({.index = next_row_++});
}

}  // namespace nusselt::ocl
