#pragma once

#include "base/input_file.hpp"
#include "base/text.hpp"

#include <nusselt/mesh.hpp>

#include <optional>
#include <string_view>

namespace nusselt::io {

/// Drops a byte-order mark and a closing Ctrl-Z, and turns UTF-16 into UTF-8.
std::string decode_text(const std::filesystem::path& file, std::string bytes);
inline std::string read_text(const std::filesystem::path& file) {
    return decode_text(file, read_bytes(file));
}

std::string_view trim(std::string_view text);

/// The whole of `word` as a number, which may be NaN or infinite.
std::optional<double> to_number(std::string_view word);

/// Reads text by lines and by words, and knows where it is. Lines may end in LF, CRLF or CR.
class TextReader {
public:
    /// `text` must outlive this.
    TextReader(std::filesystem::path file, std::string_view text) : file_(std::move(file)), unread_(text) {}

    bool next_line();
    /// Joins the following lines for as long as this one ends in a backslash.
    void join_continued_lines();

    /// What is left of this line, without blanks around it.
    [[nodiscard]] std::string_view rest() const { return trim(line_); }
    /// The same, as a name. A # is part of it, as in "Material #25", unless it stands alone.
    [[nodiscard]] std::string_view name() const {
        return trim(rest().substr(0, std::min(rest().find(" # "), rest().find("\t# "))));
    }
    /// All that follows this line.
    [[nodiscard]] std::string_view unread() const { return unread_; }

    /// The next word of this line; empty at its end.
    std::string_view word();
    /// The next word, on whichever line; empty at the end of the text.
    std::string_view word_on_any_line();

    /// These throw Error (bad_input) with the place.
    [[nodiscard]] double coordinate(std::string_view word) const;
    [[nodiscard]] std::int64_t integer(std::string_view word) const;
    Vec3 point();

    template <typename... Args>
    [[noreturn]] void reject(fmt::format_string<Args...> cause, Args&&... args) const {
        reject_at(line_number_, fmt::format(cause, std::forward<Args>(args)...));
    }
    [[noreturn]] void reject_at(std::size_t line, std::string_view cause) const;

    [[nodiscard]] std::size_t line_number() const { return line_number_; }

private:
    std::filesystem::path file_;
    std::string_view unread_;
    std::string_view line_;
    std::string joined_;
    std::size_t line_number_ = 0;
};

}  // namespace nusselt::io
