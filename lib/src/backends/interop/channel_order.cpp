#include "backends/interop/channel_order.hpp"

#include "base/fault.hpp"

#include <algorithm>

namespace nusselt::interop {

std::vector<std::uint32_t> ChannelOrder::pattern(std::size_t count) {
    std::vector<std::uint32_t> pixels(count);
    for (std::size_t i = 0; i < count; ++i) {
        for (unsigned channel = 0; channel < 4; ++channel) {
            pixels[i] |= static_cast<std::uint32_t>((i + 17 + 61 * std::size_t{channel}) % 256)
                         << (8 * channel);
        }
    }
    return pixels;
}

ChannelOrder ChannelOrder::detect(std::span<const std::uint32_t> received) {
    const std::vector<std::uint32_t> sent = pattern(received.size());
    ChannelOrder order;
    std::size_t longest_match = 0;
    do {
        const BytePlaces places = order.apply(natural_places);
        std::size_t i = 0;
        while (i < sent.size() && decode(received[i], places) == sent[i]) ++i;
        if (i == sent.size()) return order;
        longest_match = std::max(longest_match, i);
    } while (std::next_permutation(order.channel_of_byte_.begin(), order.channel_of_byte_.end()));
    fail(FaultKind::lost_work,
         "the test pattern did not arrive: pixel {} was sent as {:08x} and came as {:08x}", longest_match,
         sent[longest_match], received[longest_match]);
}

std::string ChannelOrder::name() const {
    std::string letters;
    for (const unsigned channel : channel_of_byte_) letters += std::string_view("RGBA")[channel];
    return letters;
}

BytePlaces ChannelOrder::apply(const BytePlaces& channel_places) const {
    BytePlaces places{};
    for (std::size_t byte = 0; byte < 4; ++byte) places[byte] = channel_places[channel_of_byte_[byte]];
    return places;
}

}  // namespace nusselt::interop
