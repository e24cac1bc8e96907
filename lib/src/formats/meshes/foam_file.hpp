// One of OpenFOAM's files, as text or binary, and perhaps compressed.
#pragma once

#include "base/input_file.hpp"

#include <nusselt/mesh.hpp>

#include <bit>
#include <map>

namespace nusselt::io {

class FoamFile {
public:
    /// Entries by their keywords, each as its words. Dictionaries within are passed over.
    using Dictionary = std::map<std::string, std::vector<std::string>>;

    /// It reads the header.
    explicit FoamFile(std::filesystem::path file);

    [[nodiscard]] bool is_of_class(std::string_view name) const;

    /// Calls `read_item()` for each item of a list.
    void list(const std::function<void()>& read_item);
    [[nodiscard]] std::vector<std::uint32_t> labels();
    /// These two are for an item of a list.
    [[nodiscard]] Vec3 point();
    [[nodiscard]] std::string_view word();
    [[nodiscard]] Dictionary dictionary();
    [[nodiscard]] std::uint32_t label_in(std::string_view text) const;

    template <typename... Args>
    [[noreturn]] void reject(fmt::format_string<Args...> cause, Args&&... args) const {
        io::reject(file_, "{}: {}", place(), fmt::format(cause, std::forward<Args>(args)...));
    }

private:
    [[nodiscard]] std::string place() const;
    void pass_blanks_and_comments();
    void expect(std::string_view mark);
    template <typename Number>
    Number take();

    std::filesystem::path file_;
    std::string bytes_;
    std::size_t at_ = 0;
    Dictionary header_;
    bool is_binary_ = false;
    bool has_long_labels_ = false;
    bool has_short_scalars_ = false;
    std::endian order_ = std::endian::little;
};

}  // namespace nusselt::io
