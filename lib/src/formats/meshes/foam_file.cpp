#include "formats/meshes/foam_file.hpp"

#include "base/binary.hpp"
#include "base/limits.hpp"
#include "formats/text/text_reader.hpp"

#include <zlib.h>

#include <charconv>
#include <cmath>

namespace nusselt::io {

namespace {

std::string read_gzip(const std::filesystem::path& file) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(file.c_str(), "rb"), gzclose);
    if (!stream) reject(file, "it cannot be opened");
    const std::size_t limit = available_memory() / 4;
    std::string bytes;
    std::array<char, 65536> block{};
    for (int count = 1; count > 0;) {
        count = gzread(stream.get(), block.data(), block.size());
        int error = Z_OK;
        gzerror(stream.get(), &error);
        if (error != Z_OK) reject(file, "its compression is damaged; is it cut short?");
        bytes.append(block.data(), std::max(count, 0));
        if (bytes.size() > limit) reject(file, "it would fill over a quarter of the free memory");
    }
    return bytes;
}

}  // namespace

FoamFile::FoamFile(std::filesystem::path file) : file_(std::move(file)) {
    std::error_code error;
    const std::filesystem::path packed = file_.string() + ".gz";
    if (!std::filesystem::exists(file_, error) && std::filesystem::exists(packed, error)) file_ = packed;
    bytes_ = decode_text(file_, file_ == packed ? read_gzip(file_) : read_bytes(file_));
    expect("FoamFile");
    header_ = dictionary();
    const std::string arch = header_["arch"].empty() ? "" : header_["arch"][0];
    is_binary_ = header_["format"] == std::vector<std::string>{"binary"};
    has_long_labels_ = arch.find("label=64") != std::string::npos;
    has_short_scalars_ = arch.find("scalar=32") != std::string::npos;
    if (arch.find("MSB") != std::string::npos) order_ = std::endian::big;
}

bool FoamFile::is_of_class(std::string_view name) const {
    const auto found = header_.find("class");
    return found != header_.end() && found->second.size() == 1 && found->second[0] == name;
}

std::string FoamFile::place() const {
    if (is_binary_) return fmt::format("byte {}", at_);
    return fmt::format("line {}", 1 + std::ranges::count(std::string_view(bytes_).substr(0, at_), '\n'));
}

void FoamFile::pass_blanks_and_comments() {
    for (;;) {
        at_ = std::min(bytes_.find_first_not_of(" \t\r\n", at_), bytes_.size());
        const std::string_view rest = std::string_view(bytes_).substr(at_);
        if (!rest.starts_with("//") && !rest.starts_with("/*")) return;
        const std::size_t end = rest[1] == '/' ? rest.find_first_of("\r\n") : rest.find("*/", 2);
        at_ += end == std::string_view::npos ? rest.size() : end + (rest[1] == '/' ? 0 : 2);
    }
}

std::string_view FoamFile::word() {
    pass_blanks_and_comments();
    const std::string_view rest = std::string_view(bytes_).substr(at_);
    if (rest.empty()) reject("the file ends early; is it cut short?");
    const std::size_t end = rest[0] == '"' ? std::min(rest.find('"', 1), rest.size() - 1) + 1
                                           : rest.find_first_of(" \t\r\n(){};");
    const std::string_view found = rest.substr(0, std::max<std::size_t>(end, 1));
    at_ += found.size();
    return found;
}

void FoamFile::expect(std::string_view mark) {
    if (const std::string_view found = word(); found != mark)
        reject("{} stands where {} should", excerpt(found), mark);
}

FoamFile::Dictionary FoamFile::dictionary() {
    expect("{");
    Dictionary entries;
    for (std::string_view key = word(); key != "}"; key = word()) {
        if (key == ";") continue;
        std::vector<std::string>& words = entries[std::string(key)] = {};
        for (int depth = 0;;) {
            const std::string_view next = word();
            depth += (next == "{" ? 1 : 0) - (next == "}" ? 1 : 0);
            if (depth <= 0 && (next == ";" || next == "}")) break;
            words.emplace_back(next);
        }
    }
    return entries;
}

std::uint32_t FoamFile::label_in(std::string_view text) const {
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
        reject("{} is not a count or a label", excerpt(text));
    return value;
}

void FoamFile::list(const std::function<void()>& read_item) {
    std::uint32_t count = label_in(word());
    expect("(");
    for (; count > 0; --count) read_item();
    expect(")");
}

template <typename Number>
Number FoamFile::take() {
    if (bytes_.size() - at_ < sizeof(Number)) reject("the file ends inside a list; is it cut short?");
    at_ += sizeof(Number);
    return load<Number>(&bytes_[at_ - sizeof(Number)], order_);
}

std::vector<std::uint32_t> FoamFile::labels() {
    std::vector<std::uint32_t> all;
    list([&] {
        if (!is_binary_) return all.push_back(label_in(word()));
        const std::uint64_t label = has_long_labels_ ? take<std::uint64_t>() : take<std::uint32_t>();
        if (label > std::numeric_limits<std::uint32_t>::max()) reject("the label {} is too large", label);
        all.push_back(static_cast<std::uint32_t>(label));
    });
    return all;
}

Vec3 FoamFile::point() {
    Vec3 found{};
    if (!is_binary_) expect("(");
    for (double& coordinate : found) {
        if (is_binary_) {
            coordinate = has_short_scalars_ ? take<float>() : take<double>();
        } else {
            coordinate = to_number(word()).value_or(std::nan(""));
        }
        if (!(std::abs(coordinate) <= max_coordinate))
            reject("a coordinate is not a number, or is out of range");
    }
    if (!is_binary_) expect(")");
    return found;
}

}  // namespace nusselt::io
