#include "formats/text/honeybee.hpp"

#include "base/limits.hpp"
#include "formats/text/text_reader.hpp"

namespace nusselt::io {

Json read_honeybee_model(const std::filesystem::path& file) {
    Json root = parse_json(file, read_text(file));
    if (!root.contains("type") || root["type"] != "Model")
        reject(file, "it is not HBJSON, whose type is Model");
    return root;
}

Vec3 as_point(const Json& value) {
    const auto fits = [](const Json& number) { return std::abs(as_number(number)) <= max_coordinate; };
    if (as_list(value).size() != 3 || !std::ranges::all_of(as_list(value), fits))
        throw JsonFault(fmt::format("{} is not three coordinates", excerpt(value.dump())));
    return {as_number(value[0]), as_number(value[1]), as_number(value[2])};
}

const Json& radiance_property(const Json& thing, const std::string& key) {
    return member_or_null(member_or_null(member_or_null(thing, "properties"), "radiance"), key);
}

}  // namespace nusselt::io
