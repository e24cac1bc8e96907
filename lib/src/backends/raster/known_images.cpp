#include "backends/raster/image_path.hpp"

#include "base/fault.hpp"
#include "base/numbers.hpp"
#include "base/random.hpp"
#include "device/cl/program_cache.hpp"

#include <map>

namespace nusselt::raster {

namespace {

// Wide enough for the whole pattern of channels, and higher than one strip of the kernel.
constexpr ImageShape known_shape{.width = 259, .height = 35, .layers = 3};
constexpr Slots known_slots{.id_count = 4500};

// Runs, in both directions, of IDs in range, the background and IDs out of range.
std::vector<std::uint32_t> make_image(RowRandom& random) {
    std::vector<std::uint32_t> pixels(known_shape.pixels());
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const std::uint32_t bits = to_index(random.bits());
        const std::array choices{bits % known_slots.id_count, known_slots.background_id, bits,
                                 pixels[i - std::min<std::size_t>(i, 1)],
                                 pixels[i - std::min<std::size_t>(i, known_shape.width)]};
        pixels[i] = choices[std::min<std::size_t>(random.bits() % 8, choices.size() - 1)];
    }
    return pixels;
}

}  // namespace

void reduce_known_images(ImagePath& path) {
    RowRandom random(0, 0);
    std::vector<std::uint32_t> weights(known_shape.pixels());
    for (std::uint32_t& weight : weights) weight = to_index(random.bits() % 200000);
    path.prepare(known_shape, weights, known_slots);

    BatchLayout layout{{1U << 30U, 1234567, 89}, {0, 2, 3}, {0, 0}, {0, 1}};
    std::array<std::map<std::uint32_t, std::uint64_t>, 2> known;
    for (int layer = 0; layer < known_shape.layers; ++layer) {
        const std::vector<std::uint32_t> pixels = make_image(random);
        path.images().write(layer, 0, pixels);
        path.images().stamp(layer, path.next_stamp() + layer);
        for (std::size_t i = 0; i < pixels.size(); ++i) {
            const std::uint64_t amount = std::uint64_t{weights[i]} * layout.view_weights[layer];
            if (amount != 0) known[layer / 2][known_slots.of(pixels[i])] += amount;
            layout.checksums[layer / 2] += amount;
        }
    }
    try {
        StepTimes ignored;
        path.take(layout, ignored);
        const RowBatch& rows = path.collect(ignored);
        for (std::size_t segment = 0; segment < known.size(); ++segment) {
            std::map<std::uint32_t, std::uint64_t> found;
            for (std::size_t i = 0; i < rows.extents[segment].count; ++i)
                found[rows.slots_of(segment)[i]] = rows.sums_of(segment)[i];
            if (found != known[segment])
                fail(FaultKind::unfit, "the sums differ; the driver's compiler may have made wrong code");
        }
    } catch (const Fault& fault) {
        ocl::ProgramCache::clear();
        fail(fault.kind(), "the self-test of the reduction failed: {}", fault.what());
    }
}

}  // namespace nusselt::raster
