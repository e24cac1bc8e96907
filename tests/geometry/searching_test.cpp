#include "geometry/box_tree.hpp"
#include "geometry/sorting.hpp"
#include "support/support.hpp"

#include <random>

namespace nusselt::test {
namespace {

TEST(SortByKey, AgreesWithTheStandardStableSort) {
    std::mt19937_64 random(1);
    for (const std::size_t count : {0, 1, 33, 5000, 100'000}) {
        // Keys that fill all bits, that mostly tie, and that are of every magnitude.
        for (const int shift : {0, 61, -1}) {
            std::vector<KeyedIndex> items;
            for (std::uint32_t i = 0; i < count; ++i)
                items.push_back({random() >> (shift < 0 ? i % 64 : shift), i});
            std::vector<KeyedIndex> expected = items;
            std::stable_sort(expected.begin(), expected.end(),
                             [](const KeyedIndex& a, const KeyedIndex& b) { return a.key < b.key; });
            sort_by_key(items);
            EXPECT_TRUE(std::ranges::equal(items, expected, {}, &KeyedIndex::index, &KeyedIndex::index))
                << count << " keys, shifted by " << shift;
        }
    }
    const std::array numbers{-1e300, -2.0, -1e-310, 0.0, 1e-310, 1.5, 1e300};
    EXPECT_TRUE(std::ranges::is_sorted(numbers, std::less_equal{}, sort_key));
}

TEST(BoxTrees, FindEveryBoxThatOverlapsOnce) {
    std::mt19937 random(2);
    std::uniform_real_distribution place(0.0, 1.0);
    const auto any_box = [&] {
        const Vec low{std::pow(place(random), 8), place(random), 0};
        return Box{low, low + 0.2 * std::pow(place(random), 4)};
    };
    std::vector<Box> boxes(10'000);
    std::generate(boxes.begin(), boxes.end(), any_box);
    boxes.resize(boxes.size() + 100, boxes[0]);
    const BoxTree tree(boxes);
    for (int round = 0; round < 50; ++round) {
        const Box box = round == 0 ? boxes[0] : any_box();
        std::vector<int> visits(boxes.size());
        tree.search_box(box, [&](std::uint32_t item) { ++visits[item]; });
        for (std::size_t i = 0; i < boxes.size(); ++i)
            ASSERT_TRUE(!box.overlaps(boxes[i]) || visits[i] == 1) << i;
    }
}

TEST(ParallelLoops, ThrowTheFirstFailure) {
    expect_error(ErrorCode::bad_input, {"item 700."}, [] {
        const auto work = [](std::size_t i) {
            if (i >= 700) throw Error(ErrorCode::bad_input, "item " + std::to_string(i) + '.');
        };
        parallel_for(10'000, work, 8);
    });
}

}  // namespace
}  // namespace nusselt::test
