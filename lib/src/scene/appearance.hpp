#pragma once

#include "scene/scene_data.hpp"

namespace nusselt {

/// More than this would gather light without end in a closed room.
constexpr double max_reflectance = 0.99;

inline double luminance(const Vec& colour) {
    return glm::dot(colour, Vec(0.2126, 0.7152, 0.0722));
}

/// What a material's maps, and the mesh's colours, multiply its colours by.
struct Tint {
    Vec reflectance{1};
    Vec emission{1};
    double opacity = 1;
};

/// Looks up a scene's materials, maps and texture coordinates by patch and place.
class Appearance {
public:
    /// Decodes the maps that are in use, and throws Error if one is damaged. The arguments must outlive this.
    Appearance(const SceneData& scene, std::span<const Material> materials);

    [[nodiscard]] std::uint32_t material_of(std::uint32_t patch) const {
        return scene_.source.face_materials[scene_.geometry.patches[patch].face];
    }

    /// As it was written, relative to the geometry's origin.
    [[nodiscard]] std::vector<Vec> outline_of(std::uint32_t face) const;

    /// A point of a face, as shares of three of the mesh's corners.
    struct Blend {
        std::array<std::size_t, 3> corners;
        Vec shares;

        /// `values` has one for each of the mesh's corners.
        template <std::size_t Width>
        [[nodiscard]] std::array<double, Width> of(
            const std::vector<std::array<double, Width>>& values) const {
            std::array<double, Width> sum{};
            for (std::size_t i = 0; i < Width; ++i)
                sum[i] = glm::dot(shares,
                                  Vec(values[corners[0]][i], values[corners[1]][i], values[corners[2]][i]));
            return sum;
        }
    };
    [[nodiscard]] Blend blend_at(std::uint32_t face, const Vec& point) const;

    /// `set` is one of the mesh's two, and not empty.
    [[nodiscard]] Uv uv_at(const std::vector<Uv>& set, std::uint32_t patch, const Vec& point) const {
        return blend_at(scene_.geometry.patches[patch].face, point).of(set);
    }
    [[nodiscard]] Tint tint_at(std::uint32_t patch, const Vec& point) const;
    [[nodiscard]] double opacity_at(std::uint32_t face, const Vec& point) const;
    /// The mesh's own, if it has one there, on the same side of the face as `flat`.
    [[nodiscard]] std::optional<Vec> normal_at(std::uint32_t face, const Vec& point, const Vec& flat) const;
    /// Over cells of any geometry that lie on this patch. Holes have no say in the colours.
    [[nodiscard]] Tint mean_tint(std::uint32_t patch, const TriangleMesh& mesh,
                                 std::span<const Quad> cells) const;

private:
    [[nodiscard]] Uv map_place(std::uint32_t face, const Vec& point) const;
    [[nodiscard]] Vec position(std::size_t corner) const {
        return to_vec(scene_.source.positions[scene_.source.corners[corner]]) - scene_.geometry.origin;
    }

    const SceneData& scene_;
    std::span<const Material> materials_;
    std::vector<std::size_t> first_corners_;
};

/// The shares of the corners in a point of a triangle's plane.
Vec barycentric(const TrianglePoints& corners, const Vec& point);

}  // namespace nusselt
