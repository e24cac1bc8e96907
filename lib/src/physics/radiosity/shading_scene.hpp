#pragma once

#include "base/non_copyable.hpp"
#include "device/embree/ray_caster.hpp"
#include "scene/appearance.hpp"

namespace nusselt::radiosity {

/// The scene as it was given, with the backs of its two-sided materials, ready for shadows and colours.
struct ShadingScene : NonCopyable {
    /// The shares of the materials must be settled.
    ShadingScene(const std::shared_ptr<const SceneData>& given, std::vector<Material> its_materials);

    [[nodiscard]] const Geometry& geometry() const { return scene->geometry; }
    [[nodiscard]] Vec up() const { return scene->up_vector(); }
    [[nodiscard]] const Material& material_of(std::uint32_t face) const {
        return materials[scene->source.face_materials[face]];
    }

    /// Whether any light gets through a triangle.
    [[nodiscard]] bool passes_light(std::uint32_t triangle) const {
        return !deciding_faces.empty() && transmittances[deciding_faces[triangle]] > 0;
    }

    /// Whether a side of it mirrors any.
    [[nodiscard]] bool mirrors(std::uint32_t triangle, bool on_front) const;

    /// What becomes of light at a point of a surface.
    struct Scatter {
        Vec passed{0};
        Vec mirrored{0};
        double opacity = 1;  ///< The share that meets the material, and not a hole in its mask.
    };
    [[nodiscard]] Scatter scatter_at(const Hit& hit, const Vec& point, const Vec& direction) const;

    /// What gets from the origin to the origin + `reach` times the direction, in a straight line.
    [[nodiscard]] Vec passed(const Vec& origin, const Vec& direction, double reach) const;

    struct Ray {
        Vec origin;
        Vec direction;
    };
    /// The ray that leaves a hit at this point, if it is mirrored there.
    [[nodiscard]] Ray mirrored_at(const Hit& hit, const Vec& point, const Vec& direction) const;

    /// For their maps and sides, and what they pass and mirror. Colours come from each solution's lighting.
    std::vector<Material> materials;
    std::shared_ptr<const SceneData> scene;
    Appearance appearance;
    embree::RayCaster caster;
    std::vector<Vec> emission_tints;  ///< The mean over each patch.
    // These three are as in physics/transport/sheets.hpp. A mask counts as passing half.
    std::vector<float> transmittances;
    std::vector<bool> is_sheet;
    std::vector<std::uint32_t> deciding_faces;
    bool has_mirrors = false;  ///< Glass is one too.
};

}  // namespace nusselt::radiosity
