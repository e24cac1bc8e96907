#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace nusselt::cpu {

/// Sums by slot. It marks the slots that it touches, so emptying it costs little when they are few.
class Tally {
public:
    explicit Tally(std::size_t slot_count)
        : sums_(slot_count), touched_(slot_count / 64 + 1), touched_words_(slot_count / 4096 + 1) {}

    [[nodiscard]] std::size_t slot_count() const { return sums_.size(); }

    void add(std::uint32_t slot, std::uint64_t amount) {
        sums_[slot] += amount;
        touched_[slot / 64] |= std::uint64_t{1} << (slot % 64);
        touched_words_[slot / 4096] |= std::uint64_t{1} << (slot / 64 % 64);
    }

    /// Appends the sums that are not zero, by ascending slot, and starts afresh.
    void drain(std::vector<std::uint32_t>& slots, std::vector<std::uint64_t>& sums) {
        for (std::size_t i = 0; i < touched_words_.size(); ++i) {
            take_bits(touched_words_, i, [&](std::size_t word) {
                take_bits(touched_, word, [&](std::size_t slot) {
                    if (sums_[slot] == 0) return;
                    slots.push_back(static_cast<std::uint32_t>(slot));
                    sums.push_back(std::exchange(sums_[slot], 0));
                });
            });
        }
    }

private:
    template <typename Take>
    static void take_bits(std::vector<std::uint64_t>& words, std::size_t word, const Take& take) {
        for (std::uint64_t bits = std::exchange(words[word], 0); bits != 0; bits &= bits - 1)
            take(64 * word + std::countr_zero(bits));
    }

    std::vector<std::uint64_t> sums_;
    std::vector<std::uint64_t> touched_;
    std::vector<std::uint64_t> touched_words_;
};

}  // namespace nusselt::cpu
