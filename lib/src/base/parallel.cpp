#include "base/parallel.hpp"

#include <sys/mman.h>

#include <atomic>
#include <exception>

namespace nusselt {

void for_each_chunk(std::size_t count, std::size_t chunk_size,
                    const std::function<void(const Chunk&)>& work) {
    const std::size_t chunks = divide_up(count, chunk_size);
    if (chunks == 1) work({0, 0, count});
    if (chunks <= 1) return;
    std::atomic<std::size_t> first_failed = chunks;
    std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic)
    for (std::size_t number = 0; number < chunks; ++number) {
        if (number > first_failed) continue;
        try {
            work({number, number * chunk_size, std::min(count, (number + 1) * chunk_size)});
        } catch (...) {
#pragma omp critical(nusselt_chunk_failure)
            if (number < first_failed) {
                first_failed = number;
                failure = std::current_exception();
            }
        }
    }
    if (failure) std::rethrow_exception(failure);
}

void touch_pages(void* memory, std::size_t bytes) {
    constexpr std::size_t page_size = 4096;
    constexpr std::size_t huge_page_size = 2 * mebibyte;
    // Huge pages are far quicker to take and to give back, and many systems only use them on request.
    void* whole_pages = memory;
    std::size_t room = bytes;
    if (bytes >= 2 * huge_page_size && std::align(page_size, page_size, whole_pages, room) != nullptr)
        madvise(whole_pages, room / page_size * page_size, MADV_HUGEPAGE);
    auto* const first = static_cast<volatile char*>(memory);
    parallel_for(
        bytes / page_size, [&](std::size_t page) { first[page * page_size] = 0; }, 512);
}

}  // namespace nusselt
