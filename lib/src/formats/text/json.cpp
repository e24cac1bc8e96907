#include "formats/text/json.hpp"

#include "base/input_file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <cmath>

namespace nusselt::io {

namespace {

// A pass of its own, because the parser's callback takes the square of a list's length.
struct SyntaxChecker {
    static bool null() { return true; }
    static bool boolean(bool /*value*/) { return true; }
    static bool number_integer(std::int64_t /*value*/) { return true; }
    static bool number_unsigned(std::uint64_t /*value*/) { return true; }
    static bool number_float(double /*value*/, const std::string& /*text*/) { return true; }
    static bool string(std::string& /*value*/) { return true; }
    static bool binary(Json::binary_t& /*value*/) { return true; }
    bool start_array(std::size_t /*size*/) {
        if (++depth > max_json_depth) reject(file, "its JSON is nested more than {} deep", max_json_depth);
        return true;
    }
    bool end_array() { return --depth >= 0; }
    bool start_object(std::size_t size) { return start_array(size); }
    bool end_object() { return end_array(); }
    [[nodiscard]] bool key(const std::string& name) const {
        if (see_key) see_key(depth, name);
        return true;
    }
    [[nodiscard]] bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                                   const Json::exception& /*error*/) const {
        const std::string_view read = text.substr(0, bytes_read);
        const auto line = first_line + std::count(read.begin(), read.end() - (read.empty() ? 0 : 1), '\n');
        if (bytes_read > text.size()) reject(file, "line {}: the JSON ends too soon; is it cut short?", line);
        const std::string_view last = read.substr(read.size() - std::min<std::size_t>(read.size(), 24));
        const bool is_encoding = to_utf8(text) != text;
        reject(file, "line {}, byte {}: the JSON is not valid at the end of {}{}", line, bytes_read,
               excerpt(last), is_encoding ? "; save it as UTF-8" : "");
    }

    const std::filesystem::path& file;
    std::string_view text;
    const std::function<void(int, const std::string&)>& see_key;
    std::size_t first_line;
    int depth = 0;
};

[[noreturn]] void refuse_value(std::string_view needed, const Json& value) {
    throw JsonFault(fmt::format("{} is needed where it has {}", needed, excerpt(value.dump())));
}

bool is_count(const Json& value) {
    const double number = value.is_number() ? value.get<double>() : -1;
    return number >= 0 && number < 0x1p53 && number == std::floor(number);
}

}  // namespace

Json parse_json(const std::filesystem::path& file, std::string_view text,
                const std::function<void(int, const std::string&)>& see_key, std::size_t first_line) {
    SyntaxChecker checker{file, text, see_key, first_line};
    Json::sax_parse(text, &checker);
    return Json::parse(text);
}

const Json& member(const Json& object, const std::string& key) {
    const Json& found = member_or_null(object, key);
    if (found.is_null()) throw JsonFault(fmt::format("{} is missing", excerpt(key)));
    return found;
}

const Json& member_or_null(const Json& object, const std::string& key) {
    static const Json none;
    if (!object.is_object() && !object.is_null()) refuse_value("an object with " + excerpt(key), object);
    const auto found = object.find(key);
    return found == object.end() ? none : *found;
}

const Json::array_t& as_list(const Json& value) {
    static const Json::array_t none;
    if (value.is_null()) return none;
    if (!value.is_array()) refuse_value("a list", value);
    return value.get_ref<const Json::array_t&>();
}

const std::string& as_text(const Json& value) {
    if (!value.is_string()) refuse_value("text in quotes", value);
    return value.get_ref<const std::string&>();
}

double as_number(const Json& value) {
    if (!value.is_number()) refuse_value("a number", value);
    return value.get<double>();
}

std::size_t as_count(const Json& value) {
    if (!is_count(value)) refuse_value("a whole number from 0", value);
    return value.get<std::size_t>();
}

std::size_t as_index(const Json& value, std::size_t count, std::string_view kind) {
    if (!is_count(value) || value.get<std::size_t>() >= count)
        throw JsonFault(fmt::format("there is no {} {} among {}", kind, excerpt(value.dump()), count));
    return value.get<std::size_t>();
}

const Json& item_at(const Json& list, const Json& index, std::string_view kind) {
    return as_list(list)[as_index(index, as_list(list).size(), kind)];
}

}  // namespace nusselt::io
