#include "device/cl/program_cache.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <thread>

namespace nusselt::ocl {
namespace {

namespace fs = std::filesystem;

class KernelCache : public testing::Test {
protected:
    void TearDown() override { fs::remove_all(folder_); }

    [[nodiscard]] fs::path only_entry() const {
        const std::vector<fs::path> entries(fs::directory_iterator(folder_), {});
        EXPECT_EQ(entries.size(), 1U);
        return entries.at(0);
    }

    const fs::path folder_ = fs::temp_directory_path() / ("nusselt-cache-" + std::to_string(getpid()));
    const ProgramCache cache_{"key", folder_};
    const ProgramCache::Binary binary_{0, 255, '\n', 7};
};

TEST_F(KernelCache, GivesBackOnlyWhatWasStoredUnderTheKey) {
    EXPECT_FALSE(cache_.load());
    cache_.store(binary_);
    EXPECT_EQ(cache_.load(), binary_);
    EXPECT_FALSE(ProgramCache("other", folder_).load());
}

TEST_F(KernelCache, ReadsVersionOne) {
    cache_.store(binary_);
    // The hash is FNV-1a's published value for "foobar".
    std::ofstream(only_entry()) << "nusselt kernel 1\n85944171f73967e8\nkey\nfoobar";
    EXPECT_EQ(cache_.load(), (ProgramCache::Binary{'f', 'o', 'o', 'b', 'a', 'r'}));
    std::ofstream(only_entry()) << "nusselt kernel 1\n85944171f73967e8\nkez\nfoobar";
    EXPECT_FALSE(cache_.load());
}

TEST_F(KernelCache, IgnoresADamagedEntry) {
    cache_.store(binary_);
    for (const std::size_t size : {fs::file_size(only_entry()) - 1, std::size_t{3}}) {
        fs::resize_file(only_entry(), size);
        EXPECT_FALSE(cache_.load());
    }
}

TEST_F(KernelCache, NeedsNoFolder) {
    for (const char* folder : {"", "/proc/nusselt"}) {
        ProgramCache("key", folder).store(binary_);
        EXPECT_FALSE(ProgramCache("key", folder).load());
    }
}

TEST_F(KernelCache, ReadersNeverSeeHalfAnEntry) {
    cache_.store(ProgramCache::Binary(100000, 0));
    std::vector<std::jthread> runs;
    for (unsigned char fill = 1; fill <= 4; ++fill) {
        runs.emplace_back([this, fill] {
            for (int round = 0; round < 20; ++round) {
                cache_.store(ProgramCache::Binary(100000, fill));
                EXPECT_EQ(cache_.load().value_or(binary_).size(), 100000U);
            }
        });
    }
    runs.clear();
    EXPECT_EQ(only_entry().extension(), ".bin");
}

}  // namespace
}  // namespace nusselt::ocl
