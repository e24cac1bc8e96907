// Sorts by integer keys, on all threads.
#pragma once

#include "base/parallel.hpp"

#include <atomic>
#include <bit>
#include <numeric>

namespace nusselt {

struct KeyedIndex {
    std::uint64_t key;
    std::uint32_t index;
};

/// Keys in the order of the numbers.
inline std::uint64_t sort_key(double number) {
    const auto bits = std::bit_cast<std::uint64_t>(number);
    return bits >> 63 == 0 ? bits | std::uint64_t{1} << 63 : ~bits;
}

/// Items of equal keys keep their order.
void sort_by_key(std::span<KeyedIndex> items);

/// The numbers below `item_count`, grouped by `bucket_of(item)`, and ascending within each bucket. An item
/// whose bucket is not below `bucket_count` is left out.
class Buckets {
public:
    template <typename BucketOf>
    Buckets(std::size_t bucket_count, std::size_t item_count, const BucketOf& bucket_of) {
        resize_in_parallel(starts_, bucket_count + 1);
        const auto count_up = [&](std::size_t place) {
            return std::atomic_ref(starts_[place]).fetch_add(1, std::memory_order_relaxed);
        };
        RawVector<std::uint32_t> places(item_count);
        parallel_for(item_count, [&](std::size_t item) {
            if (const std::size_t bucket = bucket_of(item); bucket < bucket_count)
                places[item] = count_up(bucket + 1);
        });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        items_.resize(starts_.back());
        parallel_for(item_count, [&](std::size_t item) {
            if (const std::size_t bucket = bucket_of(item); bucket < bucket_count)
                items_[starts_[bucket] + places[item]] = to_index(item);
        });
        parallel_for(bucket_count, [&](std::size_t bucket) {
            const std::span<std::uint32_t> own = (*this)[bucket];
            if (!std::is_sorted(own.begin(), own.end())) std::sort(own.begin(), own.end());
        });
    }

    std::span<std::uint32_t> operator[](std::size_t bucket) {
        return {items_.data() + starts_[bucket], items_.data() + starts_[bucket + 1]};
    }
    std::span<const std::uint32_t> operator[](std::size_t bucket) const {
        return {items_.data() + starts_[bucket], items_.data() + starts_[bucket + 1]};
    }

private:
    std::vector<std::uint32_t> starts_;
    RawVector<std::uint32_t> items_;
};

}  // namespace nusselt
