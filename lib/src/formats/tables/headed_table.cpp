#include "formats/tables/headed_table.hpp"

#include "formats/text/cell_text.hpp"

#include <fmt/format.h>

namespace nusselt::io {

namespace {

// Such as "flowkw" for "Flow [kW]", and "wm2k" for "W/(m² K)".
std::string squeezed(std::string_view heading) {
    std::string word;
    for (const char32_t point : code_points(lower_case(heading))) {
        if (std::u32string_view(U" _-/()[]*.^·").find(point) != std::u32string_view::npos) continue;
        word += point == U'²' ? "2" : to_utf8(std::u32string(1, point));
    }
    for (const auto& [full, brief] : {std::pair<std::string_view, std::string_view>{"kelvin", "k"},
                                      {"watts", "w"},
                                      {"watt", "w"},
                                      {"heatflow", "flow"}}) {
        if (const std::size_t at = word.find(full); at != std::string::npos)
            word.replace(at, full.size(), brief);
    }
    return word;
}

}  // namespace

HeadedTable::HeadedTable(const std::filesystem::path& file, std::string_view kind,
                         std::span<const Column> columns)
    : file_(file), content_(read_text(file)), reader_(file, content_), kind_(kind), columns_(columns) {}

void HeadedTable::check_version() const {
    const std::string title = fmt::format("# nusselt {} ", kind_);
    if (!reader_.rest().starts_with(title)) return;
    const std::string_view rest = reader_.rest().substr(title.size());
    const std::string_view version = rest.substr(0, rest.find_first_of(",;|\t "));
    if (version != "1") reader_.reject("version {} cannot be read, only 1", excerpt(version));
}

void HeadedTable::find_header(const std::function<bool()>& is_complete, std::string_view needed,
                              const Warn& warn) {
    while (!reader_.has_separator()) {
        if (!reader_.next_line()) reject(file_, "no line names the columns {}", needed);
        check_version();
        reader_.split_by_trial(reader_.rest(), TableReader::Blanks::are_text,
                               [&](const Fields& fields) { return read_header(fields, is_complete); });
    }
    std::vector<std::size_t> number_places;
    std::vector<std::string_view> known;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        known.push_back(columns_[column].heading);
        if (columns_[column].is_number) number_places.push_back(places_[column].value_or(width_));
    }
    reader_.find_decimal_mark(number_places);
    // Before the rows, since a misspelt column may be why one of them is refused.
    for (const std::string& heading : unknown_headings_) {
        if (warn)
            warn(fmt::format("{}: the column {} is ignored, since it is none of {}", to_utf8(file_.string()),
                             excerpt(heading), fmt::join(known, ", ")));
    }
}

bool HeadedTable::read_header(const Fields& fields, const std::function<bool()>& is_complete) {
    places_.assign(columns_.size(), std::nullopt);
    unknown_headings_.clear();
    width_ = fields.size();
    for (std::size_t i = 0; i < fields.size(); ++i) place_column(fields[i], i);
    return is_complete();
}

void HeadedTable::place_column(const std::string& heading, std::size_t place) {
    const std::string word = squeezed(heading);
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const Column& known = columns_[column];
        if (!word.starts_with(known.heading)) continue;
        const std::string_view unit = std::string_view(word).substr(known.heading.size());
        if (unit.empty() || unit == known.unit) {
            places_[column] = place;
            return;
        }
        if (!known.unit.empty() && has(0))
            reader_.reject("the column {} must be in {}", excerpt(heading), known.unit_in_words);
    }
    if (!heading.empty()) unknown_headings_.push_back(heading);
}

// It has words where there would be a quantity, and no number but the unit 1 of a share.
bool HeadedTable::is_row_of_units() const {
    bool has_word = false;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const std::string cell = bare_unit(text(column));
        const bool has_unit = !columns_[column].unit.empty();
        if (columns_[column].is_number && TableReader::is_number(cell) && (has_unit || cell != "1"))
            return false;
        has_word |= has_unit && !cell.empty();
    }
    return has_word;
}

void HeadedTable::check_units() const {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const Column& known = columns_[column];
        const std::string unit = squeezed(text(column));
        if (known.is_number && unit == "%")
            reader_.reject("the {} must be from 0 to 1, not in per cent", known.heading);
        if (!known.unit.empty() && !unit.empty() && unit != known.unit)
            reader_.reject("the {} must be in {}, not {}", known.heading, known.unit_in_words,
                           excerpt(text(column)));
    }
}

bool HeadedTable::next_row(const std::function<bool(const std::string&)>& is_name) {
    while (reader_.next_line()) {
        fields_ = reader_.split();
        if (fields_.empty() || reader_.rest().starts_with("# ")) continue;
        const std::string name = text(0);
        if (std::exchange(is_first_row_, false) && is_row_of_units() && name != "*" && !is_name(name)) {
            check_units();
        } else if (!is_totals_row(name.empty() ? fields_ : Fields{name}) || is_name(name)) {
            if (fields_.size() > width_)
                reader_.reject("there are {} fields, where the header has {}", fields_.size(), width_);
            return true;
        }
    }
    return false;
}

std::string HeadedTable::text(std::size_t column) const {
    const std::size_t place = places_[column].value_or(fields_.size());
    return place < fields_.size() ? to_utf8(fields_[place]) : "";
}

std::optional<double> HeadedTable::number(std::size_t column) const {
    const std::size_t place = places_[column].value_or(fields_.size());
    if (place >= fields_.size() || fields_[place].empty()) return {};
    return reader_.number(fields_[place]);
}

RowSelector::Selection HeadedTable::select(std::size_t column, RowSelector& selector) const {
    std::string name = text(column);
    // As our own tables mark a name that looks like a formula.
    if (const std::string bare = without_guards(name); bare != name && !selector.knows(name)) name = bare;
    RowSelector::Selection selection = selector.select(name);
    if (selection.rows.empty()) reader_.reject("{}", selection.fault);
    return selection;
}

}  // namespace nusselt::io
