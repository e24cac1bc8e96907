#include "backends/ray/gathered_rows.hpp"

#include "backends/ray/lane.hpp"

#include <bit>
#include <cstring>

namespace nusselt::ocl {

void GatheredRows::add(const TileBatch& batch, std::span<const std::uint32_t> words) {
    for (std::size_t segment = 0; segment < batch.accounts.size(); ++segment) {
        const auto bits_at = [&](std::size_t place) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, &words[2 * (segment * (sums_.size() + 1) + place)], sizeof bits);
            return bits;
        };
        const TileBatch::Account& account = batch.accounts[segment];
        fill_up_to(account.row);
        std::uint64_t digest = batch.stamp * 0x9E3779B97F4A7C15 + segment;
        for (std::size_t place = 0; place < sums_.size(); ++place) {
            digest += bits_at(place) * (2 * place + 1);
            sums_[place] += std::bit_cast<double>(bits_at(place));
        }
        if (digest != bits_at(sums_.size()))
            fail(FaultKind::lost_work, "work was lost: the checksums of a product are wrong");
        if (std::bit_cast<double>(bits_at(0)) != static_cast<double>(account.checksum) * gather_scale)
            fail(FaultKind::lost_work, "some rays of a product are stale, so a copy or a launch was lost");
        if (!account.ends_row) continue;
        const double total = sums_[0];
        for (double& sum : sums_) sum /= total;
        emit();
    }
}

void GatheredRows::fill_up_to(std::size_t row_count) {
    while (next_row_ < row_count) emit();
}

void GatheredRows::emit() {
    sink_({.index = next_row_++, .factors = std::span(sums_).subspan(2), .escaped = sums_[1]});
    std::fill(sums_.begin(), sums_.end(), 0);
}

}  // namespace nusselt::ocl
