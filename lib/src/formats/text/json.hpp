// JSON, with every fault in our own words.
#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <functional>
#include <stdexcept>

namespace nusselt::io {

using Json = nlohmann::json;

/// Throws Error (bad_input) with the line. The document sorts its keys, so `see_key` gets them in the order
/// of the file, each with its depth from 1.
Json parse_json(const std::filesystem::path& file, std::string_view text,
                const std::function<void(int, const std::string&)>& see_key = {}, std::size_t first_line = 1);

/// What the functions below throw: the cause alone. The caller knows the file and the place.
class JsonFault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

const Json& member(const Json& object, const std::string& key);
/// Null if it is absent, or if the object itself is null.
const Json& member_or_null(const Json& object, const std::string& key);

/// Null counts as an empty list.
const Json::array_t& as_list(const Json& value);
const std::string& as_text(const Json& value);
double as_number(const Json& value);
/// A whole number from 0, which may be written as 4.0.
std::size_t as_count(const Json& value);
/// The same, below `count`. `kind` names what is counted.
std::size_t as_index(const Json& value, std::size_t count, std::string_view kind);
const Json& item_at(const Json& list, const Json& index, std::string_view kind);

}  // namespace nusselt::io
