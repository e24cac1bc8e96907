#pragma once

#include "formats/text/json.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace nusselt::io {

/// The objects of a CityJSON file, and which of their geometries count. Everything throws Error (bad_input).
class CityModel {
public:
    explicit CityModel(std::filesystem::path file);

    struct Shape {
        std::string id;
        std::string owner;  ///< The object that this one is a part of, or itself.
        std::string type;   ///< The owner's.
        const Json* geometry;
        const Json* instance;  ///< Where that geometry is a template, what places it; else null.
        int depth;             ///< Of lists around each surface.
        double level;
    };

    [[nodiscard]] const Json& root() const { return root_; }
    /// In the order of the file, with one level of detail for each object: the highest up to `level`.
    [[nodiscard]] std::vector<Shape> shapes(std::optional<double> level,
                                            std::vector<std::string>& warnings) const;

private:
    Json parse(std::string_view text, std::size_t first_line);
    void add_feature(Json feature);
    [[nodiscard]] const Json& object(const std::string& id) const;
    [[nodiscard]] std::string owner_of(std::string id) const;
    [[nodiscard]] std::vector<Shape> shapes_of(const std::string& id, std::optional<double> level) const;

    std::filesystem::path file_;
    Json root_;
    std::vector<std::string> ids_;
};

}  // namespace nusselt::io
