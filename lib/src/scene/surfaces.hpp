#pragma once

#include "scene/grouping.hpp"

namespace nusselt {

/// A face is called by its object, with `:n` (from 1) if that has several faces.
class FaceNames {
public:
    explicit FaceNames(const SceneData& scene);
    [[nodiscard]] std::string operator()(std::uint32_t face) const;

private:
    const Labels& objects_;
    std::vector<std::uint32_t> face_counts_;
    std::vector<std::uint32_t> numbers_;
};

inline std::string sensor_name(std::size_t index) {
    return "sensor:" + std::to_string(index + 1);
}

/// Each is unique.
std::vector<std::string> surface_names(const SceneData& scene, const Grouping& grouping, GroupBy by);

Surface measure_surface(const Geometry& geometry, std::span<const std::uint32_t> patches, std::string name);

/// Names and measures each row.
std::vector<Surface> describe_surfaces(const SceneData& scene, GroupBy by);

}  // namespace nusselt
