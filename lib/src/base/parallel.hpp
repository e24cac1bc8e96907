// Loops on all threads. Work is divided by its size alone, so no result depends on the number of threads.
#pragma once

#include "base/numbers.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace nusselt {

/// Enough light items to be worth a thread.
constexpr std::size_t default_chunk_size = 4096;

struct Chunk {
    std::size_t number;
    std::size_t first;
    std::size_t end;
};

/// If `work` throws, the exception of the first chunk that did is thrown again.
void for_each_chunk(std::size_t count, std::size_t chunk_size, const std::function<void(const Chunk&)>& work);

template <typename Work>
void parallel_for(std::size_t count, const Work& work, std::size_t chunk_size = default_chunk_size) {
    for_each_chunk(count, chunk_size, [&](const Chunk& chunk) {
        for (std::size_t i = chunk.first; i < chunk.end; ++i) work(i);
    });
}

template <typename T>
struct UninitialisedAllocator : std::allocator<T> {
    template <typename U>
    void construct(U* /*place*/) noexcept {
        static_assert(std::is_trivially_copyable_v<U>);
    }
    template <typename U, typename Value>
    void construct(U* place, Value&& value) {
        std::construct_at(place, std::forward<Value>(value));
    }
};

/// A vector whose new items have no value, so that the threads that fill it also share its page faults.
template <typename T>
using RawVector = std::vector<T, UninitialisedAllocator<T>>;

/// Has all threads take the page faults of unused memory.
void touch_pages(void* memory, std::size_t bytes);

/// As `resize`, most of whose time goes to page faults.
template <typename T>
void resize_in_parallel(std::vector<T>& items, std::size_t size) {
    items.reserve(size);
    if (size > items.size()) touch_pages(items.data() + items.size(), (size - items.size()) * sizeof(T));
    items.resize(size);
}

template <typename T>
std::vector<T> vector_in_parallel(std::size_t size) {
    std::vector<T> items;
    resize_in_parallel(items, size);
    return items;
}

template <typename T>
std::vector<T> copy_in_parallel(const std::vector<T>& items) {
    std::vector<T> copy;
    copy.reserve(items.size());
    touch_pages(copy.data(), items.size() * sizeof(T));
    copy.assign(items.begin(), items.end());
    return copy;
}

/// What `work(chunk, out)` appends for each chunk, in their order.
template <typename T, typename Work>
std::vector<T> collect_chunks(std::size_t count, std::size_t chunk_size, const Work& work) {
    std::vector<std::vector<T>> parts(divide_up(count, chunk_size));
    for_each_chunk(count, chunk_size, [&](const Chunk& chunk) {
        // Neighbours in `parts` share a cache line.
        std::vector<T> part;
        work(chunk, part);
        parts[chunk.number] = std::move(part);
    });
    if (parts.size() == 1) return std::move(parts[0]);
    std::vector<std::size_t> starts{0};
    for (const std::vector<T>& part : parts) starts.push_back(starts.back() + part.size());
    auto all = vector_in_parallel<T>(starts.back());
    const auto move_part = [&](std::size_t i) {
        std::vector<T> part = std::move(parts[i]);
        std::move(part.begin(), part.end(), all.data() + starts[i]);
    };
    parallel_for(parts.size(), move_part, all.size() > default_chunk_size ? 1 : parts.size() + 1);
    return all;
}

/// The sum of `term(i)`, which is the same on any number of threads.
template <typename T, typename Term>
T sum_in_parallel(std::size_t count, const Term& term) {
    const auto sum_chunk = [&](const Chunk& chunk, std::vector<T>& sums) {
        T& sum = sums.emplace_back(0);
        for (std::size_t i = chunk.first; i < chunk.end; ++i) sum += term(i);
    };
    T all(0);
    for (const T& sum : collect_chunks<T>(count, default_chunk_size, sum_chunk)) all += sum;
    return all;
}

/// What `work(i, out)` appends for each i, in their order.
template <typename T, typename Work>
std::vector<T> collect(std::size_t count, const Work& work, std::size_t chunk_size = default_chunk_size) {
    return collect_chunks<T>(count, chunk_size, [&](const Chunk& chunk, std::vector<T>& out) {
        for (std::size_t i = chunk.first; i < chunk.end; ++i) work(i, out);
    });
}

}  // namespace nusselt
