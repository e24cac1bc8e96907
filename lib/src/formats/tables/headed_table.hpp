// What the surfaces file and the links file share.
#pragma once

#include "formats/text/table_reader.hpp"
#include "scene/row_selector.hpp"

namespace nusselt::io {

/// A table whose header names its columns, in any order.
class HeadedTable {
public:
    struct Column {
        std::string_view heading;
        bool is_number = true;
        /// The only one that is taken, as a heading may add it; and how a message asks for it.
        std::string_view unit{};
        std::string_view unit_in_words{};
    };
    using Warn = std::function<void(const std::string&)>;

    /// A line "# nusselt KIND 1" before the header may state the version. The columns must outlive this.
    HeadedTable(const std::filesystem::path& file, std::string_view kind, std::span<const Column> columns);

    /// Takes the first line for which `is_complete` holds. `needed` puts that in words.
    void find_header(const std::function<bool()>& is_complete, std::string_view needed, const Warn& warn);
    [[nodiscard]] bool has(std::size_t column) const { return places_[column].has_value(); }

    /// Passes over empty lines, remarks, a row of units, and rows of totals that `is_name` does not know. The
    /// first column has the names.
    bool next_row(const std::function<bool(const std::string&)>& is_name);
    [[nodiscard]] std::string text(std::size_t column) const;
    [[nodiscard]] std::optional<double> number(std::size_t column) const;
    /// The rows of the scene that a cell names. Throws Error (bad_input) if there are none.
    [[nodiscard]] RowSelector::Selection select(std::size_t column, RowSelector& selector) const;

    [[nodiscard]] const TableReader& place() const { return reader_; }

private:
    bool read_header(const Fields& fields, const std::function<bool()>& is_complete);
    void place_column(const std::string& heading, std::size_t place);
    void check_version() const;
    [[nodiscard]] bool is_row_of_units() const;
    void check_units() const;

    std::filesystem::path file_;
    std::string content_;
    TableReader reader_;
    std::string_view kind_;
    std::span<const Column> columns_;
    std::vector<std::optional<std::size_t>> places_;
    std::vector<std::string> unknown_headings_;
    std::size_t width_ = 0;
    Fields fields_;
    bool is_first_row_ = true;
};

}  // namespace nusselt::io
