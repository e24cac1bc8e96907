#include "engine/checkpoint.hpp"

#include "base/binary.hpp"
#include "base/input_file.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

#include <sys/file.h>
#include <unistd.h>
#include <zlib.h>

#include <cstring>

namespace nusselt::io {

namespace {

constexpr std::string_view signature = "nusselt checkpoint ";
constexpr std::string_view checkpoint_version = "1";
// Follows the engine of a block. The first release wrote none.
constexpr std::string_view methods_mark = ", methods 2";
constexpr std::size_t max_header_bytes = 4096;
constexpr std::size_t block_lead_bytes = sizeof(std::uint64_t) + sizeof(std::uint32_t);
constexpr std::size_t roomy_block = 16 * mebibyte;
constexpr std::size_t row_lead_bytes = sizeof(std::uint32_t) + 4 * sizeof(double);

std::uint32_t crc_of(std::string_view bytes) {
    return to_index(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

template <typename Values>
void append(std::string& bytes, const Values& values) {
    bytes.append(reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes());
}

template <typename Number>
void take(std::string_view& bytes, std::size_t count, std::vector<Number>& values) {
    values.resize(count);
    if (count > 0) std::memcpy(values.data(), bytes.data(), count * sizeof(Number));
    bytes.remove_prefix(count * sizeof(Number));
}

std::string take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return std::string(line);
}

}  // namespace

Checkpoint::Checkpoint(std::filesystem::path file, const Settings& settings, std::size_t column_count,
                       FaultFinder find_fault)
    : file_(std::move(file)), column_count_(column_count), find_fault_(std::move(find_fault)) {
    std::error_code ignored;
    if (std::filesystem::exists(file_, ignored) && !std::filesystem::is_regular_file(file_, ignored))
        reject(file_, "a checkpoint must be an ordinary file");
    stream_.reset(std::fopen(file_.c_str(), "a+be"));
    if (!stream_) fail_to_write();
    std::setvbuf(stream_.get(), nullptr, _IONBF, 0);
    if (flock(fileno(stream_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        reject(file_, "another run is using this checkpoint");
    check_header(settings);

    const long first_block = std::ftell(stream_.get());
    if (const std::optional<std::string> block = read_block()) {
        std::string_view rest = *block;
        first_engine_ = take_engine(rest).value_or("");
        first_path_ = take_line(rest);
    }
    std::fseek(stream_.get(), first_block, SEEK_SET);
}

void Checkpoint::check_header(const Settings& settings) {
    std::string header = fmt::format("{}{}\n", signature, checkpoint_version);
    for (const auto& [name, value] : settings) header += fmt::format("{}: {}\n", name, value);
    header += '\n';

    std::string found(max_header_bytes, '\0');
    std::rewind(stream_.get());
    found.resize(std::fread(found.data(), 1, found.size(), stream_.get()));
    std::fseek(stream_.get(), std::min(std::ssize(found), std::ssize(header)), SEEK_SET);
    if (found.starts_with(header)) return;
    // The file is new, or its run was killed while writing this.
    if (header.starts_with(found)) return write(std::string_view(header).substr(found.size()));

    if (!found.starts_with(signature)) reject(file_, "this is not a checkpoint, and was left alone");
    std::string_view rest = std::string_view(found).substr(signature.size());
    if (const std::string theirs = take_line(rest); theirs != checkpoint_version)
        reject(file_, "this checkpoint has the version {}, which needs a later Nusselt", excerpt(theirs));
    for (const auto& [name, value] : settings) {
        const std::string line = take_line(rest);
        if (line == fmt::format("{}: {}", name, value)) continue;
        if (name == "scene")
            reject(file_, "this checkpoint is of another scene; delete it, or name another file");
        reject(file_,
               "this checkpoint was made with other settings: it has {}, not '{}: {}'; delete it, or name "
               "another file",
               excerpt(line), name, value);
    }
    reject(file_,
           "this checkpoint was made with more settings than this run has; delete it, or name another file");
}

std::optional<std::string> Checkpoint::read_block() {
    std::array<char, block_lead_bytes> lead{};
    if (std::fread(lead.data(), 1, lead.size(), stream_.get()) != lead.size()) return {};
    const auto size = load<std::uint64_t>(lead.data());
    std::error_code ignored;
    if (size == 0 || size > std::filesystem::file_size(file_, ignored) || ignored) return {};
    std::string block(size, '\0');
    if (std::fread(block.data(), 1, size, stream_.get()) != size) return {};
    if (crc_of(block) != load<std::uint32_t>(&lead[sizeof size])) return {};
    return block;
}

std::optional<std::string> Checkpoint::take_engine(std::string_view& block) {
    const std::string line = take_line(block);
    const std::size_t mark = line.find(',');
    if (mark == std::string::npos && find_fault_) fault_ = find_fault_(line);
    return mark != std::string::npos || fault_.empty() ? std::optional(line.substr(0, mark)) : std::nullopt;
}

void Checkpoint::replay(std::size_t max_rows, const RowSink& sink) {
    std::vector<std::uint32_t> columns;
    std::vector<double> shares;
    std::vector<double> factors;
    long sound_bytes = std::ftell(stream_.get());
    const auto require = [&](bool holds) {
        if (!holds) reject(file_, "byte {}: the block there holds a row that cannot be", sound_bytes);
    };
    while (const std::optional<std::string> block = read_block()) {
        std::string_view rest = *block;
        if (!take_engine(rest)) break;
        take_line(rest);
        while (!rest.empty()) {
            require(rest.size() >= row_lead_bytes && max_rows-- > 0);
            take(rest, 1, columns);
            const std::size_t count = columns[0];
            take(rest, 4, shares);
            require(count <= rest.size() / (sizeof(std::uint32_t) + sizeof(double)));
            take(rest, count, columns);
            take(rest, count, factors);
            require(std::adjacent_find(columns.begin(), columns.end(), std::greater_equal()) ==
                        columns.end() &&
                    (count == 0 || columns.back() < column_count_));
            sink({0, columns, factors, shares[0], shares[1], shares[2], shares[3]});
        }
        sound_bytes = std::ftell(stream_.get());
    }
    if (ftruncate(fileno(stream_.get()), sound_bytes) != 0) fail_to_write();
    std::fseek(stream_.get(), 0, SEEK_END);
}

void Checkpoint::set_path(const std::string& engine, const std::string& path) {
    save();
    label_ = fmt::format("{}{}\n{}\n", engine, methods_mark, path);
}

void Checkpoint::add(const Row& row) {
    if (unsaved_.empty()) unsaved_ = label_;
    append(unsaved_, std::array{to_index(row.columns.size())});
    append(unsaved_, std::array{row.escaped, row.backface, row.blocked, row.error});
    append(unsaved_, row.columns);
    append(unsaved_, row.factors);
    if (unsaved_.size() >= roomy_block) save();
}

void Checkpoint::save_if_due() {
    seconds_unsaved_ += watch_.lap();
    if (seconds_unsaved_ >= 1) save();
}

void Checkpoint::save() {
    if (unsaved_.empty()) return;
    std::string lead;
    append(lead, std::array<std::uint64_t, 1>{unsaved_.size()});
    append(lead, std::array{crc_of(unsaved_)});
    write(lead);
    write(unsaved_);
    unsaved_.clear();
    seconds_unsaved_ = 0;
}

void Checkpoint::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) fail_to_write();
}

void Checkpoint::fail_to_write() const {
    fail(ErrorCode::cannot_write, "cannot write {}: {}", file_.string(),
         std::generic_category().message(errno));
}

}  // namespace nusselt::io
