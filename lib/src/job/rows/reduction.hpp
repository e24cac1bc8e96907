// What every reduction takes and gives, whatever it runs on.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace nusselt {

/// Sums are kept in slots: one for each ID, then the background, then all IDs out of range.
struct Slots {
    std::uint32_t id_count = 0;
    std::uint32_t background_id = 0xFFFFFFFF;

    [[nodiscard]] std::uint32_t background() const { return id_count; }
    [[nodiscard]] std::uint32_t invalid() const { return id_count + 1; }
    [[nodiscard]] std::size_t count() const { return std::size_t{id_count} + 2; }

    [[nodiscard]] std::uint32_t of(std::uint32_t id) const {
        if (id == background_id) return background();
        return id < id_count ? id : invalid();
    }
};

/// What each byte of a pixel counts for in its ID, from the lowest byte up. 0 ignores the byte.
using BytePlaces = std::array<std::uint32_t, 4>;

constexpr BytePlaces natural_places{1, 1U << 8U, 1U << 16U, 1U << 24U};

constexpr std::uint32_t decode(std::uint32_t pixel, const BytePlaces& places) {
    std::uint32_t id = 0;
    for (unsigned byte = 0; byte < 4; ++byte) id += ((pixel >> (8 * byte)) & 0xFFU) * places[byte];
    return id;
}

/// A stack of ID images. Above each image's `height` rows is one more, whose first pixel is its stamp: a
/// serial number that tells a fresh image from one that was left over.
struct ImageShape {
    int width = 0;
    int height = 0;
    int layers = 0;

    [[nodiscard]] std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }
    [[nodiscard]] std::size_t stored_pixels() const { return pixels() + width; }
    bool operator==(const ImageShape&) const = default;
};

struct ReductionSetup {
    std::span<const std::uint32_t> weights;  ///< For each pixel. They sum to unit_weight at most.
    Slots slots;
    BytePlaces places = natural_places;
};

/// The views of one batch. A segment is a run of them that belong to one row.
struct BatchLayout {
    std::vector<std::uint32_t> view_weights;
    std::vector<std::uint32_t> segment_starts{0};
    std::vector<std::uint64_t> checksums;  ///< What each segment's sums must come to.
    std::vector<std::size_t> rows;         ///< For each segment.
    bool ends_with_whole_row = true;

    [[nodiscard]] std::size_t view_count() const { return view_weights.size(); }
    [[nodiscard]] std::size_t segment_count() const { return segment_starts.size() - 1; }
    [[nodiscard]] bool completes_row(std::size_t segment) const {
        return segment + 1 < rows.size() ? rows[segment + 1] != rows[segment] : ends_with_whole_row;
    }
};

/// As in kernels/cl/sums.cl.
constexpr std::uint32_t entry_digest(std::uint32_t entry, std::uint32_t slot, std::uint64_t sum) {
    return (slot * 0x9E3779B1U + entry) * (static_cast<std::uint32_t>(sum ^ (sum >> 31U)) * 2 + 1);
}

/// For each segment, its slots that are not zero, ascending, with their sums of view weight x pixel weight.
/// The entries belong to the reduction, and last until its next batch.
struct RowBatch {
    struct Extent {
        std::size_t start;
        std::size_t count;
    };

    std::vector<Extent> extents;
    std::span<const std::uint32_t> slots;
    std::span<const std::uint64_t> sums;
    std::vector<std::uint32_t> stamps;  ///< For each view, as the raw pixel.
    std::uint64_t invalid_pixels = 0;   ///< Of some weight, with an ID out of range.
    /// From a device: the sum of entry_digest() over the entries, as they were before their copy.
    std::optional<std::uint32_t> digest{};

    [[nodiscard]] std::span<const std::uint32_t> slots_of(std::size_t segment) const {
        return slots.subspan(extents[segment].start, extents[segment].count);
    }
    [[nodiscard]] std::span<const std::uint64_t> sums_of(std::size_t segment) const {
        return sums.subspan(extents[segment].start, extents[segment].count);
    }
    /// For a pass over the entries. Some cores are left to the driver, whose threads would hold up a full
    /// team.
    [[nodiscard]] int useful_threads(int available) const {
        return static_cast<int>(std::min<std::size_t>(1 + sums.size() / 65536, (available + 1) / 2));
    }
};

}  // namespace nusselt
