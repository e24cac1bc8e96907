// A radix sort from the most significant digit, which it takes from the range that the keys really span.
#include "geometry/sorting.hpp"

#include <array>
#include <utility>

namespace nusselt {

namespace {

constexpr std::size_t max_inserted = 32;
constexpr std::size_t sort_chunk_size = 16384;
constexpr int max_digit_bits = 10;

using DigitCounts = std::array<std::uint32_t, 1 << max_digit_bits>;

struct KeyRange {
    std::uint64_t low = ~std::uint64_t{0};
    std::uint64_t high = 0;

    void add(std::uint64_t key) {
        low = std::min(low, key);
        high = std::max(high, key);
    }
};

struct Digit {
    Digit(const KeyRange& range, int bits)
        : low(range.low), shift(std::max(static_cast<int>(std::bit_width(range.high - low)) - bits, 0)) {}

    std::size_t operator()(const KeyedIndex& item) const { return (item.key - low) >> shift; }

    std::uint64_t low;
    int shift;
};

void sort_by_insertion(std::span<KeyedIndex> items) {
    for (std::size_t i = 1; i < items.size(); ++i) {
        const KeyedIndex item = items[i];
        std::size_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; --place) items[place] = items[place - 1];
        items[place] = item;
    }
}

void sort_on_one_thread(std::span<KeyedIndex> items, std::span<KeyedIndex> spare) {
    if (items.size() <= max_inserted) return sort_by_insertion(items);
    KeyRange range;
    for (const KeyedIndex& item : items) range.add(item.key);
    if (range.low == range.high) return;
    const int bits = std::min(static_cast<int>(std::bit_width(items.size())) - 1, max_digit_bits);
    const Digit digit(range, bits);
    DigitCounts storage;
    const auto places = std::span(storage).first(std::size_t{1} << bits);
    std::fill(places.begin(), places.end(), 0);
    for (const KeyedIndex& item : items) ++places[digit(item)];
    std::uint32_t total = 0;
    for (std::uint32_t& place : places) total += std::exchange(place, total);
    for (const KeyedIndex& item : items) spare[places[digit(item)]++] = item;
    std::copy(spare.begin(), spare.end(), items.begin());
    std::size_t first = 0;
    for (const std::size_t end : places) {
        if (end > first + 1)
            sort_on_one_thread(items.subspan(first, end - first), spare.subspan(first, end - first));
        first = end;
    }
}

// Sorts by one digit, and returns where each of its values ends.
DigitCounts distribute(std::span<KeyedIndex> items, std::span<KeyedIndex> spare, const Digit& digit) {
    RawVector<DigitCounts> places(divide_up(items.size(), sort_chunk_size));
    for_each_chunk(items.size(), sort_chunk_size, [&](const Chunk& chunk) {
        places[chunk.number].fill(0);
        for (std::size_t i = chunk.first; i < chunk.end; ++i) {
            spare[i] = items[i];
            ++places[chunk.number][digit(items[i])];
        }
    });
    DigitCounts ends{};
    std::uint32_t total = 0;
    for (std::size_t value = 0; value < ends.size(); ++value) {
        for (DigitCounts& own : places) total += std::exchange(own[value], total);
        ends[value] = total;
    }
    for_each_chunk(items.size(), sort_chunk_size, [&](const Chunk& chunk) {
        for (std::size_t i = chunk.first; i < chunk.end; ++i)
            items[places[chunk.number][digit(spare[i])]++] = spare[i];
    });
    return ends;
}

// Lists the runs that remain to be sorted, once none of them is much of the whole.
void divide_into_runs(std::span<KeyedIndex> items, std::span<KeyedIndex> spare, std::size_t max_run,
                      std::vector<std::span<KeyedIndex>>& runs) {
    if (items.size() <= max_run) {
        if (items.size() > 1) runs.push_back(items);
        return;
    }
    KeyRange range;
    const auto extremes = [&](const Chunk& chunk, std::vector<std::uint64_t>& out) {
        KeyRange own;
        for (std::size_t i = chunk.first; i < chunk.end; ++i) own.add(items[i].key);
        out = {own.low, own.high};
    };
    for (const std::uint64_t key : collect_chunks<std::uint64_t>(items.size(), sort_chunk_size, extremes))
        range.add(key);
    if (range.low == range.high) return;
    std::size_t first = 0;
    for (const std::size_t end : distribute(items, spare, Digit(range, max_digit_bits))) {
        divide_into_runs(items.subspan(first, end - first), spare.subspan(first, end - first), max_run, runs);
        first = end;
    }
}

}  // namespace

void sort_by_key(std::span<KeyedIndex> items) {
    RawVector<KeyedIndex> spare(items.size());
    std::vector<std::span<KeyedIndex>> runs;
    divide_into_runs(items, spare, std::max(2 * sort_chunk_size, items.size() / 16), runs);
    const auto sort_run = [&](std::size_t i) {
        sort_on_one_thread(runs[i], {spare.data() + (runs[i].data() - items.data()), runs[i].size()});
    };
    parallel_for(runs.size(), sort_run, 1);
}

}  // namespace nusselt
