#include "formats/tables/npz_writer.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"

#include <fmt/core.h>
#include <minizip/zip.h>

#include <algorithm>
#include <bit>

namespace nusselt::io {

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8,
              "arrays are written as they lie in memory");

namespace {

// Version 1.0 of the .npy format.
std::string npy_header(std::string_view type, const NpzWriter::Shape& shape) {
    constexpr std::size_t lead_bytes = 10;
    constexpr std::size_t alignment = 64;
    std::string sizes;
    for (const std::size_t size : shape) sizes += fmt::format("{},", size);
    std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, sizes);
    text.resize(divide_up(lead_bytes + text.size() + 1, alignment) * alignment - lead_bytes, ' ');
    text.back() = '\n';
    return std::string("\x93NUMPY\x01") + '\0' + static_cast<char>(text.size() % 256) +
           static_cast<char>(text.size() / 256) + text;
}

}  // namespace

NpzWriter::NpzWriter(const std::filesystem::path& file)
    : output_(file), archive_(zipOpen64(output_.temporary().c_str(), APPEND_STATUS_CREATE), [](void* zip) {
          zipClose(zip, nullptr);
      }) {
    if (!archive_) output_.fail_to_write();
}

void NpzWriter::add(std::string_view name, std::string_view type, const Shape& shape,
                    std::span<const std::byte> data) {
    begin(name, type, shape, data.size());
    write(data);
    end();
}

void NpzWriter::add(std::string_view name, std::string_view type, const Shape& shape, Spool& data) {
    begin(name, type, shape, data.size());
    data.replay([this](std::span<const std::byte> bytes) { write(bytes); });
    end();
}

void NpzWriter::begin(std::string_view name, std::string_view type, const Shape& shape, std::size_t bytes) {
    // A fixed date, so that the same result is the same bytes.
    zip_fileinfo info{};
    info.tmz_date.tm_year = 1980;
    info.tmz_date.tm_mday = 1;
    const int needs_zip64 = bytes >= 4000 * mebibyte ? 1 : 0;
    if (zipOpenNewFileInZip64(archive_.get(), fmt::format("{}.npy", name).c_str(), &info, nullptr, 0, nullptr,
                              0, nullptr, 0, 0, needs_zip64) != ZIP_OK) {
        output_.fail_to_write();
    }
    const std::string header = npy_header(type, shape);
    write(std::as_bytes(std::span(header)));
}

void NpzWriter::end() {
    if (zipCloseFileInZip(archive_.get()) != ZIP_OK) output_.fail_to_write();
}

void NpzWriter::add_texts(std::string_view name, std::span<const std::string> texts) {
    std::size_t width = 1;
    for (const std::string& text : texts) width = std::max(width, code_points(text).size());
    std::u32string cells;
    for (const std::string& text : texts) {
        const std::u32string points = code_points(text);
        cells += points;
        cells.append(width - points.size(), U'\0');
    }
    add(name, fmt::format("<U{}", width), {texts.size()}, std::as_bytes(std::span(cells)));
}

void NpzWriter::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const std::size_t count = std::min(bytes.size(), 256 * mebibyte);
        if (zipWriteInFileInZip(archive_.get(), bytes.data(), to_index(count)) != ZIP_OK)
            output_.fail_to_write();
        bytes = bytes.subspan(count);
    }
}

void NpzWriter::commit() {
    if (zipClose(archive_.release(), nullptr) != ZIP_OK) output_.fail_to_write();
    output_.commit();
}

}  // namespace nusselt::io
