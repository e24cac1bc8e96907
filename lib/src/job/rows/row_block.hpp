#pragma once

#include <glm/vec4.hpp>

#include <cstdint>
#include <vector>

namespace nusselt {

/// Consecutive rows of a sparse matrix in single precision, as kernels/cl/multiply.cl reads them.
struct RowBlock {
    struct Entry {
        std::uint32_t column;
        float factor;
    };

    std::size_t first_row = 0;
    std::vector<std::uint32_t> starts{0};
    std::vector<Entry> entries{};

    [[nodiscard]] std::size_t row_count() const { return starts.size() - 1; }
    [[nodiscard]] std::size_t bytes() const { return 4 * starts.size() + sizeof(Entry) * entries.size(); }
};

}  // namespace nusselt
