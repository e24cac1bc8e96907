#pragma once

#include "scene/specular.hpp"

#include <glm/vec4.hpp>

#include <cstdint>

namespace nusselt::live {

// NOLINTBEGIN(readability-identifier-naming, modernize-use-using, modernize-avoid-c-arrays)
using float4 = glm::vec4;
using uint = std::uint32_t;
#include "kernels/live/tables.cl"
// NOLINTEND(readability-identifier-naming, modernize-use-using, modernize-avoid-c-arrays)

/// Values of which a device keeps a copy.
template <typename Value>
class Table {
public:
    void assign(std::vector<Value> values) {
        values_ = std::move(values);
        ++revision_;
    }

    [[nodiscard]] const std::vector<Value>& values() const { return values_; }
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

private:
    std::vector<Value> values_;
    std::uint64_t revision_ = 1;
};

}  // namespace nusselt::live
