#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

namespace nusselt {

namespace {

constexpr std::array<char32_t, 5> smallest_of_length{0, 0, 0x80, 0x800, 0x10000};

std::optional<char32_t> decode(std::string_view text, std::size_t length) {
    if (length < 2 || length > 4 || length > text.size()) return {};
    char32_t point = static_cast<unsigned char>(text[0]) & (0x7FU >> length);
    for (const char next : text.substr(1, length - 1)) {
        const auto byte = static_cast<unsigned char>(next);
        if ((byte & 0xC0U) != 0x80U) return {};
        point = point << 6U | (byte & 0x3FU);
    }
    const bool surrogate = point >= 0xD800 && point < 0xE000;
    if (point < smallest_of_length[length] || point > 0x10FFFF || surrogate) return {};
    return point;
}

}  // namespace

std::string list_some(std::size_t count, const std::function<std::string(std::size_t)>& item) {
    const std::size_t shown = std::min<std::size_t>(count, 4);
    std::string list;
    for (std::size_t i = 0; i < shown; ++i) list += (i > 0 ? ", " : "") + item(i);
    return count > shown ? fmt::format("{} and {} more", list, count - shown) : list;
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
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
    while (!text.empty()) {
        const auto first = static_cast<unsigned char>(text[0]);
        const auto length = static_cast<std::size_t>(std::countl_one(first));
        const std::optional<char32_t> point = decode(text, length);
        points.push_back(point.value_or(first));
        text.remove_prefix(point ? length : 1);
    }
    return points;
}

std::string to_utf8(std::string_view text) {
    return to_utf8(code_points(text));
}

std::string to_utf8(std::u32string_view points) {
    std::string text;
    for (const char32_t point : points) {
        unsigned length = 1;
        while (length < 4 && point >= smallest_of_length[length + 1]) ++length;
        const unsigned lead = length == 1 ? 0 : 0xFF00U >> length;
        text.push_back(static_cast<char>(lead | point >> (6 * (length - 1))));
        while (--length > 0)
            text.push_back(static_cast<char>(0x80U | ((point >> (6 * (length - 1))) & 0x3FU)));
    }
    return text;
}

}  // namespace nusselt
