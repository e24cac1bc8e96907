// The input decks of finite-element solvers: lines of text, which may include other files.
#pragma once

#include "formats/meshes/mesh_builder.hpp"
#include "formats/text/text_reader.hpp"

#include <deque>

namespace nusselt::io {

struct DeckLine {
    std::string_view text;
    const std::filesystem::path* file;
    std::size_t number;

    template <typename... Args>
    [[noreturn]] void reject(fmt::format_string<Args...> cause, Args&&... args) const {
        TextReader(*file, "").reject_at(number, fmt::format(cause, std::forward<Args>(args)...));
    }

    /// These throw Error (bad_input) with the place. Numbers may be Fortran's, as in 1.D3 or 1.+3.
    [[nodiscard]] double real(std::string_view word) const;
    [[nodiscard]] std::int64_t integer(std::string_view word) const;
};

/// At commas, and without the blanks around each.
std::vector<std::string_view> split_at_commas(std::string_view text);

class Deck {
public:
    /// Gives the name in a line that includes a file, and else nothing.
    using IncludedName = std::function<std::optional<std::string>(const DeckLine&)>;

    /// Lines that are empty or begin with the mark of a comment are left out.
    Deck(const std::filesystem::path& file, std::string_view comment_mark, IncludedName included_name,
         MeshBuilder& builder);

    [[nodiscard]] std::span<const DeckLine> lines() const { return lines_; }

private:
    void read(const std::filesystem::path& file, MeshBuilder& builder, std::size_t depth);

    std::string_view comment_mark_;
    IncludedName included_name_;
    std::deque<std::pair<std::filesystem::path, std::string>> files_;
    std::vector<DeckLine> lines_;
};

}  // namespace nusselt::io
