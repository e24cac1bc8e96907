#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace nusselt {

using Vec3 = std::array<double, 3>;
using Rgb = std::array<double, 3>;  ///< Linear.
using Uv = std::array<double, 2>;

/// A colour for each texture coordinate. Several threads may call it at once.
using Texture = std::function<Rgb(const Uv&)>;

/// Form factors use only its name; the rest is for radiosity.
struct Material {
    std::string name{};
    Rgb reflectance{0.7, 0.7, 0.7};
    Rgb emission{};             ///< As radiosity: B = emission + reflectance x irradiance.
    Texture reflectance_map{};  ///< If set, it multiplies `reflectance`.
    Texture emission_map{};     ///< If set, it multiplies `emission`.
    bool two_sided = false;     ///< The backs of its faces are lit too.
    Rgb mirror{};               ///< Stands in for `specular` if that and `reflectance` are zero.
    /// The shares that are mirrored, and that pass straight through. With `reflectance` they may not exceed
    /// one.
    Rgb specular{};
    Rgb transmittance{};
    /// A thin pane of index 1.52. `transmittance` is what it passes at right angles, at most 0.918. It passes
    /// and mirrors by Fresnel's laws, and neither reflects diffusely nor emits.
    bool is_glass = false;
    /// If set, how much of the material is there: 1 for all, and 0 in a hole. Threads may call it at once.
    std::function<double(const Uv&)> opacity_map{};
};

/// A light without extent.
struct Light {
    enum class Kind { point, spot, sun };

    Kind kind = Kind::point;
    /// The irradiance of a surface that faces it: at distance one, or for a sun anywhere.
    Rgb intensity{1, 1, 1};
    Vec3 position{};           ///< Not used for a sun.
    Vec3 direction{0, 0, -1};  ///< The way that it shines. Not used for a point.
    double inner_angle = 0;    ///< A spot fades between these, in degrees from its axis.
    double outer_angle = 45;
    std::optional<double> range{};  ///< A point or a spot fades out towards this distance, as in glTF.
};

/// An opening in a face. Its corners may run either way.
struct Hole {
    std::uint32_t face = 0;
    std::vector<std::uint32_t> corners{};
};

/// Polygons in memory, in any unit of length. A face radiates on its counter-clockwise side, and may be
/// concave or warped.
struct Mesh {
    std::vector<Vec3> positions{};
    std::vector<std::uint32_t> corners{};     ///< Indices into `positions`, face after face.
    std::vector<std::uint32_t> face_sizes{};  ///< Corners in each face. Empty: three in each.
    std::vector<Hole> holes{};

    std::vector<std::string> objects{};         ///< Names. Objects of one name are one object.
    std::vector<std::uint32_t> face_objects{};  ///< Each face's index into `objects`. Empty: one object.

    std::vector<Material> materials{};            ///< Those of one name are one row.
    std::vector<std::uint32_t> face_materials{};  ///< Each face's index into `materials`. Empty: one.

    std::vector<Uv>
        uvs{};  ///< For each entry of `corners`, what the materials' maps are given. May be empty.
    /// For each entry of `corners`, its place in a lightmap, from (0, 0) at the top left to (1, 1). May be
    /// empty.
    std::vector<Uv> lightmap_uvs{};
    std::vector<Light> lights{};

    // Each of these has a value for each entry of `corners`, or is empty.
    std::vector<Vec3> normals{};     ///< For the direct light in pictures and lightmaps. Zero: left to us.
    std::vector<Rgb> colours{};      ///< They multiply the material's reflectance.
    std::vector<Uv> emission_uvs{};  ///< For the emission maps, in place of `uvs`.
};

}  // namespace nusselt
