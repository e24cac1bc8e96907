#include "formats/meshes/deck.hpp"

#include "base/limits.hpp"

#include <charconv>
#include <cmath>

namespace nusselt::io {

double DeckLine::real(std::string_view word) const {
    std::optional<double> value = to_number(word);
    if (const std::size_t mark = word.find_first_of("dD+-", 1); !value && mark != std::string_view::npos) {
        const bool is_letter = word[mark] == 'd' || word[mark] == 'D';
        value =
            to_number(fmt::format("{}e{}", word.substr(0, mark), word.substr(mark + (is_letter ? 1 : 0))));
    }
    if (!value) reject("{} is not a number", excerpt(word));
    if (!(std::abs(*value) <= max_coordinate)) reject("{} is out of range", excerpt(word));
    return *value;
}

std::int64_t DeckLine::integer(std::string_view word) const {
    std::int32_t value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || end != word.data() + word.size())
        reject("{} is not a whole number within 2^31", excerpt(word));
    return value;
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
    std::vector<std::string_view> fields;
    bool is_quoted = false;
    for (std::size_t start = 0, end = 0; end <= text.size(); ++end) {
        if (end < text.size() && text[end] == '"') is_quoted = !is_quoted;
        if (end < text.size() && (text[end] != ',' || is_quoted)) continue;
        fields.push_back(trim(text.substr(start, end - start)));
        start = end + 1;
    }
    return fields;
}

Deck::Deck(const std::filesystem::path& file, std::string_view comment_mark, IncludedName included_name,
           MeshBuilder& builder)
    : comment_mark_(comment_mark), included_name_(std::move(included_name)) {
    read(file, builder, 0);
}

void Deck::read(const std::filesystem::path& file, MeshBuilder& builder, std::size_t depth) {
    const auto& [name, content] = files_.emplace_back(file, read_text(file));
    TextReader text(name, content);
    for (std::string_view before = text.unread(); text.next_line(); before = text.unread()) {
        if (text.rest().empty() || text.rest().starts_with(comment_mark_)) continue;
        // Blanks in front count where fields have fixed widths.
        const DeckLine line{
            {before.data(), text.rest().data() + text.rest().size()}, &name, text.line_number()};
        const std::optional<std::string> included = included_name_(line);
        if (!included) {
            lines_.push_back(line);
            continue;
        }
        if (depth == max_include_depth || files_.size() > max_included_files)
            line.reject("includes may nest {} deep, and number {}", max_include_depth, max_included_files);
        const std::filesystem::path& top = files_.front().first;
        // Solvers start from the folder of the job, and some also from that of the including file.
        const std::filesystem::path& naming = locate_companion(top, *included).empty() ? name : top;
        builder.note_named_file(naming, *included);
        std::filesystem::path found;
        try {
            found = find_companion(top, naming, *included);
        } catch (const Error& error) {
            line.reject("{}", error.what());
        }
        read(found, builder, depth + 1);
    }
}

}  // namespace nusselt::io
