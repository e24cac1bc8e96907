#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace nusselt::cpu {

/// Sums by slot. It marks the slots that it touches, so emptying it costs little when they are few.
class Tally {
public:
    explicit Tally(std::size_t slot_count) : sums_(slot_count), touched_(slot_count / 64 + 1) {}

    void add(std::uint32_t slot, std::uint64_t amount) {
        sums_[slot] += amount;
        touched_[slot / 64] |= std::uint64_t{1} << (slot % 64);
    }

    /// Appends the sums that are not zero, by ascending slot, and starts afresh.
    void drain(std::vector<std::uint32_t>& slots, std::vector<std::uint64_t>& sums) {
        for (std::size_t word = 0; word < touched_.size(); ++word) {
            for (std::uint64_t& bits = touched_[word]; bits != 0; bits &= bits - 1) {
                const auto slot = static_cast<std::uint32_t>(word * 64 + std::countr_zero(bits));
                if (sums_[slot] == 0) continue;
                slots.push_back(slot);
                sums.push_back(sums_[slot]);
                sums_[slot] = 0;
            }
        }
    }

private:
    std::vector<std::uint64_t> sums_;
    std::vector<std::uint64_t> touched_;
};

}  // namespace nusselt::cpu
