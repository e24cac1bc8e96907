// Kinds of flags, each with a message for a value that is not of its kind.
#pragma once

#include "option_names.hpp"

#include <CLI/CLI.hpp>

#include <charconv>
#include <filesystem>
#include <optional>

namespace nusselt::cli {

template <typename Value>
using Choices = std::vector<std::pair<std::string, Value>>;

/// `take` gets the place of the given name.
inline void add_names_to_choose_from(CLI::App& group, const std::string& flag,
                                     const std::vector<std::string>& names, const std::string& help,
                                     const std::function<void(std::size_t)>& take) {
    const auto find = [names, take](const std::string& given) {
        take(std::find(names.begin(), names.end(), given) - names.begin());
    };
    group.add_option_function<std::string>(flag, find, help)
        ->check(CLI::IsMember(names).description(""))
        ->type_name(CLI::detail::join(names, "|"));
}

template <typename Value, typename Target>
void add_choice(CLI::App& group, const std::string& flag, Target& target, const Choices<Value>& choices,
                const std::string& help) {
    std::vector<std::string> names;
    for (const auto& choice : choices) names.push_back(choice.first);
    add_names_to_choose_from(group, flag, names, help,
                             [&target, choices](std::size_t place) { target = choices[place].second; });
}

/// For the first `count` values of one of the library's enumerations.
template <typename Option, typename Target>
void add_option(CLI::App& group, const std::string& flag, Target& target, const std::string& help,
                std::size_t count = option_names<Option>.size()) {
    add_names_to_choose_from(group, flag,
                             {option_names<Option>.begin(), option_names<Option>.begin() + count}, help,
                             [&target](std::size_t place) { target = static_cast<Option>(place); });
}

/// CLI11 would read 010 as eight, and -1 as a large seed.
template <typename Number>
Number to_number(const std::string& flag, std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc() && end == text.data() + text.size()) return number;
    throw CLI::ValidationError(flag,
                               "'" + std::string(text) + "' is not " +
                                   (std::is_integral_v<Number> ? "a whole number in range" : "a number"));
}

template <typename Number, typename Target>
void add_number(CLI::App& group, const std::string& flag, Target& target, const std::string& name,
                const std::string& help) {
    const auto take = [flag, &target](const std::string& given) { target = to_number<Number>(flag, given); };
    group.add_option_function<std::string>(flag, take, help)->type_name(name);
}

inline void add_file(CLI::App& command, const std::string& flag, std::optional<std::filesystem::path>& target,
                     const std::string& help) {
    command
        .add_option_function<std::string>(
            flag, [&target](const std::string& given) { target = given; }, help)
        ->type_name("FILE");
}

inline void add_names(CLI::App& group, const std::string& flag, std::vector<std::string>& target,
                      const std::string& help) {
    const auto take = [flag, &target](const std::vector<std::string>& lists) {
        for (const std::string& list : lists) {
            for (const std::string& pattern : CLI::detail::split(list, ',')) target.push_back(pattern);
        }
    };
    group.add_option_function<std::vector<std::string>>(flag, take, help)
        ->allow_extra_args(false)
        ->type_name("NAMES");
}

/// A flag whose value `take` gets as text.
inline void add_text(CLI::App& group, const std::string& flag, const std::string& name,
                     const std::string& help, const std::function<void(const std::string&)>& take) {
    group.add_option_function<std::string>(flag, take, help)->type_name(name);
}

/// Such as "1,2.5,-3", with as many numbers as `form` has parts.
template <typename Number>
std::vector<Number> to_numbers(const std::string& flag, const std::string& text, const std::string& form,
                               char separator = ',') {
    const std::vector<std::string> parts = CLI::detail::split(text, separator);
    if (parts.size() != CLI::detail::split(form, separator).size())
        throw CLI::ValidationError(flag, "'" + text + "' is not " + form);
    std::vector<Number> numbers;
    numbers.reserve(parts.size());
    for (const std::string& part : parts) numbers.push_back(to_number<Number>(flag, part));
    return numbers;
}

/// For a point or a colour. One number is a grey.
inline void add_triple(CLI::App& group, const std::string& flag, std::optional<std::array<double, 3>>& target,
                       const std::string& form, const std::string& help) {
    add_text(group, flag, form, help, [flag, form, &target](const std::string& text) {
        const bool is_grey = form == "R,G,B" && text.find(',') == std::string::npos;
        const auto numbers = to_numbers<double>(flag, is_grey ? text + ',' + text + ',' + text : text, form);
        target = {numbers[0], numbers[1], numbers[2]};
    });
}

}  // namespace nusselt::cli
