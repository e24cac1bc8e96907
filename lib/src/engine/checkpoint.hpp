#pragma once

#include "base/stopwatch.hpp"

#include <nusselt/results.hpp>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>

namespace nusselt::io {

/// Names with values, each a line of text.
using Settings = std::vector<std::pair<std::string, std::string>>;

/// A file of finished rows that only ever grows; docs/formats.md has its layout. A block that was cut short
/// or damaged is dropped, with all after it. Everything throws Error.
class Checkpoint {
public:
    /// Given the engine of a block from the first release, says what is wrong with its rows, or nothing.
    using FaultFinder = std::function<std::string(std::string_view)>;

    /// Opens the file, or makes it. It is refused, and left alone, if it is no checkpoint, has other
    /// settings, or is in use.
    Checkpoint(std::filesystem::path file, const Settings& settings, std::size_t column_count,
               FaultFinder find_fault = {});

    /// Of the rows that it held when it was opened; empty if there were none.
    [[nodiscard]] const std::string& engine() const { return first_engine_; }
    [[nodiscard]] const std::string& path() const { return first_path_; }

    /// Why replay() dropped a block, and all after it; else empty.
    [[nodiscard]] const std::string& fault() const { return fault_; }

    /// Hands over those rows. This comes before the first add().
    void replay(std::size_t max_rows, const RowSink& sink);

    /// What computes the rows that follow.
    void set_path(const std::string& engine, const std::string& path);
    void add(const Row& row);
    void save_if_due();
    void save();

private:
    void check_header(const Settings& settings);
    std::optional<std::string> read_block();
    /// Nothing if its rows have a fault.
    std::optional<std::string> take_engine(std::string_view& block);
    void write(std::string_view bytes);
    [[noreturn]] void fail_to_write() const;

    std::filesystem::path file_;
    std::size_t column_count_;
    FaultFinder find_fault_;
    std::string fault_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr, std::fclose};
    std::string first_engine_;
    std::string first_path_;
    std::string label_;
    std::string unsaved_;
    Stopwatch watch_;
    double seconds_unsaved_ = 0;
};

}  // namespace nusselt::io
