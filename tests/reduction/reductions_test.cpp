// Both reductions against a plain loop, on images that no renderer would draw. Makes no OpenGL context.
#include "backends/interop/channel_order.hpp"
#include "backends/interop/device_reduction.hpp"
#include "backends/interop/host_reduction.hpp"
#include "job/sampling/weights.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace nusselt {
namespace {

struct Case {
    ImageShape shape;
    std::uint32_t id_count;
    std::vector<std::uint32_t> segment_starts;
    BytePlaces places = natural_places;
};

struct Outcome {
    std::vector<std::vector<std::pair<std::uint32_t, std::uint64_t>>> entries;
    std::vector<std::uint32_t> stamps;
    std::uint64_t invalid_pixels = 0;

    bool operator==(const Outcome&) const = default;
};

Outcome outcome_of(const RowBatch& rows) {
    Outcome outcome{{}, rows.stamps, rows.invalid_pixels};
    for (const auto& [start, count] : rows.extents) {
        auto& entries = outcome.entries.emplace_back();
        for (std::size_t i = start; i < start + count; ++i) entries.emplace_back(rows.slots[i], rows.sums[i]);
    }
    return outcome;
}

class Reductions : public testing::TestWithParam<Case> {
protected:
    void SetUp() override {
        const Case& given = GetParam();
        std::vector<double> shares(given.shape.pixels());
        for (double& share : shares) share = draw(5);
        shares[0] = 1;
        weights_ = apportion(shares);
        setup_ = {weights_, {.id_count = given.id_count}, given.places};
        layout_.segment_starts = given.segment_starts;
        for (std::uint32_t view = 0; view < given.segment_starts.back(); ++view)
            layout_.view_weights.push_back(draw(1U << 27U));

        pixels_.resize(given.shape.stored_pixels() * given.shape.layers);
        for (std::size_t i = 0; i < pixels_.size(); ++i) {
            const std::array choices{draw(given.id_count + 3), draw(~0U), ~0U, pixels_[i - (i > 0 ? 1 : 0)]};
            pixels_[i] = choices[std::min(draw(8), 3U)];
        }
    }

    std::uint32_t draw(std::uint32_t limit) { return static_cast<std::uint32_t>(random_() % limit); }

    [[nodiscard]] Outcome by_plain_loop() const {
        const Case& given = GetParam();
        Outcome rows;
        for (std::size_t segment = 0; segment < layout_.segment_count(); ++segment) {
            std::map<std::uint32_t, std::uint64_t> sums;
            for (std::size_t view = layout_.segment_starts[segment];
                 view < layout_.segment_starts[segment + 1]; ++view) {
                const std::uint32_t* image = &pixels_[view * given.shape.stored_pixels()];
                rows.stamps.push_back(image[weights_.size()]);
                for (std::size_t i = 0; i < weights_.size(); ++i) {
                    const std::uint32_t id = decode(image[i], given.places);
                    const bool invalid = id >= given.id_count && id != ~0U;
                    if (weights_[i] == 0) continue;
                    rows.invalid_pixels += invalid ? 1 : 0;
                    sums[invalid ? given.id_count + 1 : std::min(id, given.id_count)] +=
                        std::uint64_t{weights_[i]} * layout_.view_weights[view];
                }
            }
            rows.entries.emplace_back(sums.begin(), sums.end());
        }
        return rows;
    }

    void expect_right_sums(const ocl::Queue& queue, ocl::Source source, const cl::Memory& memory) const {
        const ImageShape& shape = GetParam().shape;
        ocl::ReductionKernels kernels(queue, source);
        EXPECT_EQ(kernels.read_first_row(queue, memory, shape),
                  std::vector(pixels_.begin(), pixels_.begin() + shape.width));
        ocl::Reduction reduction(queue, kernels, shape, setup_);
        for (int round = 0; round < 2; ++round) {
            reduction.start(memory, layout_);
            EXPECT_TRUE(outcome_of(reduction.download()) == by_plain_loop());
        }
    }

    std::mt19937 random_{1};
    std::vector<std::uint32_t> weights_;
    ReductionSetup setup_;
    BatchLayout layout_;
    std::vector<std::uint32_t> pixels_;
};

// Each runs twice, since a batch must leave the sums clean for the next.
TEST_P(Reductions, OpenMp) {
    cpu::Reduction reduction(GetParam().shape, setup_);
    for (int round = 0; round < 2; ++round) {
        EXPECT_TRUE(outcome_of(reduction.reduce(pixels_, layout_)) == by_plain_loop());
    }
}

TEST_P(Reductions, OpenClOnBuffers) {
    const ocl::Queue queue(ocl::list_devices().front());
    expect_right_sums(queue, ocl::Source::buffer, queue.upload(pixels_));
}

TEST_P(Reductions, OpenClOnImages) {
    const ocl::Queue queue(ocl::list_devices().front());
    const ImageShape& shape = GetParam().shape;
    const auto image = [&](const cl::ImageFormat& format) {
        return cl::Image2DArray(queue.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, format, shape.layers,
                                shape.width, shape.height + 1, 0, 0, pixels_.data());
    };
    expect_right_sums(queue, ocl::Source::r32ui_images, image({CL_R, CL_UNSIGNED_INT32}));
    expect_right_sums(queue, ocl::Source::rgba8_images, image({CL_RGBA, CL_UNORM_INT8}));
}

INSTANTIATE_TEST_SUITE_P(, Reductions,
                         testing::Values(Case{{1, 1, 1}, 1, {0, 1}}, Case{{67, 35, 4}, 5, {0, 1, 3}},
                                         Case{{16, 48, 9}, 5000, {0, 1, 2, 9}},
                                         Case{{9, 7, 2}, 300, {0, 2}, {1U << 16U, 1U << 8U, 1, 1U << 24U}}));

TEST(ChannelOrder, EveryPermutationIsUndone) {
    std::array<unsigned, 4> channels{0, 1, 2, 3};
    do {
        const auto bend = [&](std::uint32_t pixel) {
            std::uint32_t bent = 0;
            for (unsigned byte = 0; byte < 4; ++byte)
                bent |= (pixel >> (8 * channels[byte]) & 0xFFU) << (8 * byte);
            return bent;
        };
        std::vector<std::uint32_t> received = interop::ChannelOrder::pattern(256);
        std::transform(received.begin(), received.end(), received.begin(), bend);
        const auto order = interop::ChannelOrder::detect(received);
        EXPECT_EQ(decode(bend(0xA1B2C3D4), order.apply(natural_places)), 0xA1B2C3D4);
        EXPECT_EQ(order.name()[0], "RGBA"[channels[0]]);

        received[200] ^= 1U;
        EXPECT_THROW(interop::ChannelOrder::detect(received), Error);
    } while (std::next_permutation(channels.begin(), channels.end()));
}

}  // namespace
}  // namespace nusselt
