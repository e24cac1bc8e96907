#pragma once

#include <fmt/core.h>
#include <zlib.h>

#include <array>
#include <span>
#include <string>

namespace nusselt {

/// Of arrays without padding. Checkpoints hold these, so it must never change.
class Digest {
public:
    template <typename Values>
    Digest& add(const Values& values) {
        const std::array<std::uint64_t, 1> count{values.size()};
        for (const std::span<const std::byte> bytes :
             {std::as_bytes(std::span<const std::uint64_t>(count)),
              std::as_bytes(std::span(values.data(), values.size()))}) {
            if (bytes.empty()) continue;
            crc_ = crc32_z(crc_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
            adler_ = adler32_z(adler_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
        }
        return *this;
    }

    [[nodiscard]] std::string text() const { return fmt::format("{:08x}{:08x}", crc_, adler_); }

private:
    uLong crc_ = 0;
    uLong adler_ = 1;
};

}  // namespace nusselt
