#include "formats/meshes/city_model.hpp"

#include "base/input_file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/text/text_reader.hpp"

#include <cmath>
#include <map>

namespace nusselt::io {

namespace {

// Of lists around a surface. Zero for points and lines.
std::optional<int> depth_of(const std::string& type) {
    if (type == "MultiPoint" || type == "MultiLineString") return 0;
    if (type == "MultiSurface" || type == "CompositeSurface") return 1;
    if (type == "Solid") return 2;
    if (type == "MultiSolid" || type == "CompositeSolid") return 3;
    return {};
}

// These would repeat or fill what the outer shell encloses.
bool is_interior_or_group(std::string_view type) {
    return type.ends_with("Room") || type.ends_with("Storey") || type == "BuildingUnit" ||
           type == "BuildingFurniture" || type == "CityObjectGroup";
}

// A whole number stands for all of its refinements: 2 takes 2.2.
double reach_of(std::optional<double> level) {
    if (!level) return std::numeric_limits<double>::infinity();
    return *level + (*level == std::floor(*level) ? 0.95 : 0.05);
}

void renumber_vertices(Json& boundaries, std::size_t count, std::size_t first) {
    if (!boundaries.is_array()) boundaries = first + as_index(boundaries, count, "vertex");
    for (std::size_t i = 0; boundaries.is_array() && i < boundaries.size(); ++i)
        renumber_vertices(boundaries[i], count, first);
}

}  // namespace

Json CityModel::parse(std::string_view text, std::size_t first_line) {
    bool in_objects = false;
    const auto see_key = [&](int depth, const std::string& key) {
        if (depth == 1) in_objects = key == "CityObjects";
        if (depth == 2 && in_objects) ids_.push_back(key);
    };
    return parse_json(file_, text, see_key, first_line);
}

// In CityJSONSeq, each line after the first is a feature with vertices of its own.
void CityModel::add_feature(Json feature) {
    if (member(feature, "type") != "CityJSONFeature") throw JsonFault("its type is not CityJSONFeature");
    if (!member(feature, "CityObjects").is_object() || !root_["CityObjects"].is_object())
        throw JsonFault("CityObjects is not an object");
    const Json::array_t& vertices = as_list(member(feature, "vertices"));
    const std::size_t first = as_list(member(root_, "vertices")).size();
    for (const auto& [id, object] : feature["CityObjects"].items()) {
        for (std::size_t i = 0; i < as_list(member_or_null(object, "geometry")).size(); ++i) {
            std::ignore = member(object["geometry"][i], "boundaries");
            renumber_vertices(object["geometry"][i]["boundaries"], vertices.size(), first);
        }
        root_["CityObjects"][id] = std::move(object);
    }
    for (const Json& vertex : vertices) root_["vertices"].push_back(vertex);
}

CityModel::CityModel(std::filesystem::path file) : file_(std::move(file)) {
    const std::string text = read_text(file_);
    const bool is_sequence = extension_of(file_).ends_with("jsonl");
    TextReader lines(file_, text);
    const auto next_line = [&] {
        while (lines.next_line()) {
            if (!lines.rest().empty()) return true;
        }
        return false;
    };
    root_ = is_sequence && next_line() ? parse(lines.rest(), lines.line_number()) : parse(text, 1);
    if (!root_.contains("type") || root_["type"] != "CityJSON" || !root_.contains("CityObjects"))
        reject(file_, "it is not CityJSON, which has that type and CityObjects");
    try {
        while (is_sequence && next_line()) add_feature(parse(lines.rest(), lines.line_number()));
    } catch (const JsonFault& fault) {
        lines.reject("{}", fault.what());
    }
    if (const std::string* id = repeated_among(ids_))
        reject(file_, "two objects are called {}", excerpt(*id));
}

const Json& CityModel::object(const std::string& id) const {
    return member(root_["CityObjects"], id);
}

std::string CityModel::owner_of(std::string id) const {
    for (int generation = 0; generation < max_json_depth; ++generation) {
        const Json::array_t& parents = as_list(member_or_null(object(id), "parents"));
        // A cut-out of a larger model may lack the parent.
        const auto parent = std::find_if(parents.begin(), parents.end(), [&](const Json& name) {
            return root_["CityObjects"].contains(as_text(name)) &&
                   member(object(as_text(name)), "type") != "CityObjectGroup";
        });
        if (parent == parents.end()) return id;
        id = as_text(*parent);
    }
    reject(file_, "object {} is its own ancestor", excerpt(id));
}

std::vector<CityModel::Shape> CityModel::shapes_of(const std::string& id, std::optional<double> level) const {
    std::vector<Shape> shapes;
    if (!object(id).contains("geometry")) return shapes;
    const std::string owner = owner_of(id);
    for (const Json& given : as_list(object(id)["geometry"])) {
        const bool is_instance = member(given, "type") == "GeometryInstance";
        const Json& geometry = is_instance ? item_at(member(member(root_, "geometry-templates"), "templates"),
                                                     member(given, "template"), "template")
                                           : given;
        const std::optional<int> depth = depth_of(as_text(member(geometry, "type")));
        const Json& lod = member(geometry, "lod");
        const std::optional<double> number = to_number(lod.is_string() ? lod.get<std::string>() : lod.dump());
        if (!depth || !number || !std::isfinite(*number))
            reject(file_, "object {}: there is no geometry {} at level {}", excerpt(id),
                   excerpt(geometry["type"].dump()), excerpt(lod.dump()));
        if (*depth > 0)
            shapes.push_back({id, owner, as_text(member(object(owner), "type")), &geometry,
                              is_instance ? &given : nullptr, *depth, *number});
    }
    // The highest within reach, or else the lowest.
    const auto rank = [&](const Shape& shape) {
        return shape.level < reach_of(level) ? shape.level : -shape.level;
    };
    double best = -std::numeric_limits<double>::infinity();
    for (const Shape& shape : shapes) best = std::max(best, rank(shape));
    std::erase_if(shapes, [&](const Shape& shape) { return rank(shape) < best; });
    return shapes;
}

std::vector<CityModel::Shape> CityModel::shapes(std::optional<double> level,
                                                std::vector<std::string>& warnings) const {
    std::vector<Shape> all;
    std::map<std::string, double> level_of_parts;
    std::vector<std::string> left_out;
    for (const std::string& id : ids_) {
        try {
            const std::string& type = as_text(member(object(id), "type"));
            const std::vector<Shape> own = shapes_of(id, level);
            if (own.empty()) continue;
            if (is_interior_or_group(type)) {
                left_out.push_back(id);
                continue;
            }
            all.insert(all.end(), own.begin(), own.end());
            if (type.ends_with("Part"))
                level_of_parts[own[0].owner] = std::max(level_of_parts[own[0].owner], own[0].level);
        } catch (const JsonFault& fault) {
            reject(file_, "object {}: {}", excerpt(id), fault.what());
        }
    }
    // A building may hold a footprint or a block of what its parts show in full.
    std::vector<std::string> replaced;
    std::erase_if(all, [&](const Shape& shape) {
        const double of_parts = level_of_parts[shape.id];
        const bool is_coarser = shape.id == shape.owner && std::floor(shape.level) < std::floor(of_parts) &&
                                of_parts < reach_of(level);
        if (is_coarser && shape.level >= 1) replaced.push_back(shape.id);
        return is_coarser;
    });

    std::vector<std::string> at_other_levels;
    for (const Shape& shape : all) {
        if (level && (shape.level < *level || shape.level > reach_of(level)))
            at_other_levels.push_back(shape.id);
    }
    const auto warn = [&](const std::vector<std::string>& ids, std::string_view fate) {
        if (ids.empty()) return;
        warnings.push_back(fmt::format("{}: {} {}: {}", file_.string(), counted(ids.size(), "object"), fate,
                                       list_some(ids.size(), [&](std::size_t i) { return ids[i]; })));
    };
    warn(left_out, "left out as interiors or groups");
    warn(replaced, "left out for parts that have more detail");
    warn(at_other_levels, "taken at another level of detail, for lack of that one");
    return all;
}

}  // namespace nusselt::io
