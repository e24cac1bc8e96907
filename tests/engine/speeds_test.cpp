#include "engine/speeds.hpp"
#include "support/support.hpp"

#include <fstream>
#include <sstream>

namespace nusselt::test {
namespace {

// The fixture, as if it had been written so many days ago.
void store_speeds(const ScratchFolder& folder, std::time_t days) {
    std::ostringstream text;
    text << std::ifstream(tests_folder() / "fixtures/speeds-1.txt").rdbuf();
    std::string lines = text.str();
    for (std::size_t at = 0; (at = lines.find(" 1798300000 ", at + 1)) != std::string::npos;)
        lines.replace(at + 1, 10, std::to_string(std::time(nullptr) - days * 86400));
    std::ofstream(folder.path() / "speeds.txt") << lines;
}

TEST(Speeds, AreKeptForAWeek) {
    const ScratchFolder folder;
    store_speeds(folder, 6);
    Speeds speeds(folder.path());
    EXPECT_EQ(speeds.of("ray on GPU 0, Some Card"), 412.5);
    speeds.note("embree on 2 cores", 3);
    speeds.save();
    EXPECT_EQ(Speeds(folder.path()).of("embree on 2 cores"), 3);
    EXPECT_EQ(Speeds(folder.path()).of("ray on GPU 0, Some Card"), 412.5);
    store_speeds(folder, 8);
    EXPECT_EQ(Speeds(folder.path()).of("embree on 2 cores"), std::nullopt);
}

TEST(Speeds, OutlastADamagedFile) {
    const ScratchFolder folder;
    std::ofstream(folder.path() / "speeds.txt") << "nusselt speeds 1\nfast 0 x\n";
    Speeds speeds(folder.path());
    EXPECT_EQ(speeds.of("x"), std::nullopt);
    speeds.note("x", 2);
    speeds.save();
    EXPECT_EQ(Speeds(folder.path()).of("x"), 2);
}

TEST(Speeds, InAFileOverAMebibyteAreIgnored) {
    const ScratchFolder folder;
    store_speeds(folder, 1);
    std::filesystem::resize_file(folder.path() / "speeds.txt", (1U << 20U) + 1);
    EXPECT_EQ(Speeds(folder.path()).of("embree on 2 cores"), std::nullopt);
}

}  // namespace
}  // namespace nusselt::test
