#include "formats/tables/spool.hpp"

#include "base/numbers.hpp"

#include <vector>

namespace nusselt::io {

namespace {

std::filesystem::path place_for(const std::filesystem::path& output) {
    std::error_code ignored;
    return std::filesystem::is_other(output, ignored)
               ? std::filesystem::temp_directory_path(ignored) / "nusselt-spool"
               : output;
}

}  // namespace

Spool::Spool(const std::filesystem::path& output)
    : file_(place_for(output)), stream_(file_.temporary(), std::ios::binary | std::ios::in | std::ios::out) {
    if (!stream_) file_.fail_to_write();
}

void Spool::add_bytes(std::span<const std::byte> bytes) {
    if (!stream_.write(reinterpret_cast<const char*>(bytes.data()),
                       static_cast<std::streamsize>(bytes.size())))
        file_.fail_to_write();
    size_ += bytes.size();
}

void Spool::replay(const std::function<void(std::span<const std::byte>)>& take) {
    if (!stream_.flush() || !stream_.seekg(0)) file_.fail_to_write();
    std::vector<char> piece;
    for (std::size_t done = 0; done < size_; done += piece.size()) {
        piece.resize(std::min(size_ - done, 4 * mebibyte));
        if (!stream_.read(piece.data(), static_cast<std::streamsize>(piece.size()))) file_.fail_to_write();
        take(std::as_bytes(std::span(piece)));
    }
}

}  // namespace nusselt::io
