// The fuzz targets, on seeded mutations of the sample files. This is the quick form of scripts/fuzz.
#include "base/input_file.hpp"
#include "fuzz/targets.hpp"
#include "support/support.hpp"

#include <random>

namespace nusselt::test {
namespace {

std::string mutated(std::string bytes, std::mt19937& random) {
    const std::vector<std::string> tokens{"-1", "0", "4294967296", "1e308", "nan",  "\n", "\\",
                                          "\"", "/", "#",          " ",     "\xFF", "["};
    for (std::size_t edits = 1 + random() % 3; edits > 0; --edits) {
        const std::size_t place = random() % (bytes.size() + 1);
        const std::array<std::string, 4> pieces{
            tokens[random() % tokens.size()], std::string(1, static_cast<char>(random())),
            bytes.substr(random() % (bytes.size() + 1), random() % 40), ""};
        bytes.replace(place, random() % 50 == 0 ? std::string::npos : random() % 3,
                      pieces[random() % pieces.size()]);
    }
    return bytes;
}

class Mutations : public testing::TestWithParam<std::string> {};

TEST_P(Mutations, AreReadOrRefusedAsBadInput) {
    const ScratchFolder folder;
    std::vector<std::string> samples;
    for (const char* kind : {"inputs", "fuzz/samples"}) {
        for (const auto& entry : std::filesystem::directory_iterator(tests_folder() / kind)) {
            if (io::extension_of(entry.path()) == "." + GetParam())
                samples.push_back(io::read_bytes(entry.path()));
        }
    }
    ASSERT_FALSE(samples.empty());
    std::sort(samples.begin(), samples.end());
    std::mt19937 random(1);
    int taken = 0;
    for (int round = 0; round < 1000; ++round) {
        const std::string bytes = mutated(samples[random() % samples.size()], random);
        ASSERT_NO_THROW(taken += fuzz::feed(GetParam(), bytes, folder.path()) ? 1 : 0) << "round " << round;
    }
    EXPECT_GT(taken, 0);
}

INSTANTIATE_TEST_SUITE_P(, Mutations, testing::ValuesIn(fuzz::targets()),
                         [](const auto& about) { return about.param; });

}  // namespace
}  // namespace nusselt::test
