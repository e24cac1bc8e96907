#include "base/input_file.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace nusselt::io {

namespace {
constexpr std::size_t max_file_bytes = 4096 * mebibyte - 1;
}

std::string read_bytes(const std::filesystem::path& file) {
    std::error_code ignored;
    if (std::filesystem::is_character_file(file, ignored)) reject(file, "this is a device, not a file");
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rb"), std::fclose);
    if (!stream) reject(file, "{}", std::generic_category().message(errno));
    const std::size_t size =
        std::filesystem::is_regular_file(file, ignored) ? std::filesystem::file_size(file) : 0;

    std::string bytes;
    for (std::size_t step = size + 1; std::feof(stream.get()) == 0; step = mebibyte) {
        const std::size_t before = bytes.size();
        if (before + step > max_file_bytes) reject(file, "files of 4 GiB and more cannot be read");
        bytes.resize(before + step);
        bytes.resize(before + std::fread(bytes.data() + before, 1, step, stream.get()));
        if (std::ferror(stream.get()) != 0) reject(file, "{}", std::generic_category().message(errno));
    }
    return bytes;
}

std::string extension_of(const std::filesystem::path& file) {
    return lower_case(file.extension().string());
}

}  // namespace nusselt::io
