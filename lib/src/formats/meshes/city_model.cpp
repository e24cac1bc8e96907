#include "formats/meshes/city_model.hpp"

#include "base/input_file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/text/text_reader.hpp"

#include <cmath>
#include <map>
#include <set>

namespace nusselt::io {

namespace {

// The parsed document sorts its keys, so a pass of its own finds the order of the objects.
struct OrderFinder {
    static bool null() { return true; }
    static bool boolean(bool /*value*/) { return true; }
    static bool number_integer(std::int64_t /*value*/) { return true; }
    static bool number_unsigned(std::uint64_t /*value*/) { return true; }
    static bool number_float(double /*value*/, const std::string& /*text*/) { return true; }
    static bool string(std::string& /*value*/) { return true; }
    static bool binary(CityJson::binary_t& /*value*/) { return true; }
    bool start_array(std::size_t /*size*/) {
        if (++depth > max_json_depth) reject(file, "its JSON is nested more than {} deep", max_json_depth);
        return true;
    }
    bool end_array() { return --depth >= 0; }
    bool start_object(std::size_t size) { return start_array(size); }
    bool end_object() { return end_array(); }
    bool key(std::string& name) {
        if (depth == 1) in_objects = name == "CityObjects";
        if (depth == 2 && in_objects) ids.push_back(name);
        return true;
    }
    [[nodiscard]] bool parse_error(std::size_t /*place*/, const std::string& /*token*/,
                                   const CityJson::exception& error) const {
        reject(file, "{}", cause_of(error));
    }

    const std::filesystem::path& file;
    std::vector<std::string>& ids;
    int depth = 0;
    bool in_objects = false;
};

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

}  // namespace

std::string cause_of(const CityJson::exception& error) {
    const std::string_view text = error.what();
    return to_utf8(text.substr(text.find("] ") + 2, 200));
}

CityModel::CityModel(std::filesystem::path file) : file_(std::move(file)) {
    const std::string text = read_text(file_);
    OrderFinder finder{file_, ids_};
    CityJson::sax_parse(text, &finder);
    root_ = CityJson::parse(text);
    if (!root_.contains("type") || root_["type"] != "CityJSON" || !root_.contains("CityObjects"))
        reject(file_, "it is not CityJSON, which has that type and CityObjects");
    std::set<std::string_view> seen;
    for (const std::string& id : ids_) {
        if (!seen.insert(id).second) reject(file_, "two objects are called {}", excerpt(id));
    }
}

const CityJson& CityModel::object(const std::string& id) const {
    return root_["CityObjects"].at(id);
}

std::string CityModel::owner_of(std::string id) const {
    for (int generation = 0; generation < max_json_depth; ++generation) {
        const CityJson parents = object(id).value("parents", CityJson::array());
        // A cut-out of a larger model may lack the parent.
        const auto parent = std::find_if(parents.begin(), parents.end(), [&](const CityJson& name) {
            return root_["CityObjects"].contains(name.get<std::string>()) &&
                   object(name).at("type") != "CityObjectGroup";
        });
        if (parent == parents.end()) return id;
        id = *parent;
    }
    reject(file_, "object {} is its own ancestor", excerpt(id));
}

std::vector<CityModel::Shape> CityModel::shapes_of(const std::string& id, std::optional<double> level) const {
    std::vector<Shape> shapes;
    if (!object(id).contains("geometry")) return shapes;
    const std::string owner = owner_of(id);
    for (const CityJson& given : object(id)["geometry"]) {
        const bool is_instance = given.at("type") == "GeometryInstance";
        const CityJson& geometry = is_instance ? root_.at("geometry-templates")
                                                     .at("templates")
                                                     .at(given.at("template").get_ref<const std::uint64_t&>())
                                               : given;
        const std::optional<int> depth = depth_of(geometry.at("type"));
        const CityJson& lod = geometry.at("lod");
        const std::optional<double> number = to_number(lod.is_string() ? lod.get<std::string>() : lod.dump());
        if (!depth || !number || !std::isfinite(*number))
            reject(file_, "object {}: there is no geometry {} at level {}", excerpt(id),
                   excerpt(geometry["type"].dump()), excerpt(lod.dump()));
        if (*depth > 0)
            shapes.push_back({id, owner, object(owner).at("type"), &geometry, is_instance ? &given : nullptr,
                              *depth, *number});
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
            const std::string type = object(id).at("type");
            const std::vector<Shape> own = shapes_of(id, level);
            if (own.empty()) continue;
            if (is_interior_or_group(type)) {
                left_out.push_back(id);
                continue;
            }
            all.insert(all.end(), own.begin(), own.end());
            if (type.ends_with("Part"))
                level_of_parts[own[0].owner] = std::max(level_of_parts[own[0].owner], own[0].level);
        } catch (const CityJson::exception& error) {
            reject(file_, "object {}: {}", excerpt(id), cause_of(error));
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
