#include "base/text.hpp"

#include <fmt/core.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <set>

namespace nusselt {

std::string list_some(std::size_t count, const std::function<std::string(std::size_t)>& item) {
    const std::size_t shown = std::min<std::size_t>(count, 4);
    std::string list;
    for (std::size_t i = 0; i < shown; ++i) list += (i > 0 ? ", " : "") + item(i);
    return count > shown ? fmt::format("{} and {} more", list, count - shown) : list;
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

const std::string* repeated_among(std::span<const std::string> names) {
    std::set<std::string_view> seen;
    const auto found =
        std::ranges::find_if(names, [&](const std::string& name) { return !seen.insert(name).second; });
    return found == names.end() ? nullptr : &*found;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 40;
    std::u32string points = code_points(text.substr(0, longest));
    std::replace_if(
        points.begin(), points.end(), [](char32_t c) { return c < 0x20 || (c >= 0x7F && c <= 0xA0); }, U'?');
    return fmt::format("'{}{}'", to_utf8(points), text.size() > longest ? "..." : "");
}

std::u32string code_points(std::string_view text) {
    std::u32string points;
    for (std::size_t first = 0, end = 0; first < text.size(); first = end) {
        UChar32 point = 0;
        U8_NEXT(reinterpret_cast<const std::uint8_t*>(text.data()), end, text.size(), point);
        if (point < 0) end = first + 1;
        points.push_back(point < 0 ? static_cast<unsigned char>(text[first]) : point);
    }
    return points;
}

std::string to_utf8(std::string_view text) {
    return to_utf8(code_points(text));
}

std::string to_utf8(std::u32string_view points) {
    std::string text;
    return icu::UnicodeString::fromUTF32(reinterpret_cast<const UChar32*>(points.data()),
                                         static_cast<std::int32_t>(points.size()))
        .toUTF8String(text);
}

}  // namespace nusselt
