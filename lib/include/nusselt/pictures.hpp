#pragma once

#include <nusselt/export.h>
#include <nusselt/radiosity.hpp>

#include <filesystem>

namespace nusselt {

struct Image {
    int width = 0;
    int height = 0;
    std::vector<float> pixels{};  ///< Linear red, green and blue, row by row from the top.
    double exposure = 0;          ///< For display, values are multiplied by 2 to this power.

    struct Edge {
        std::size_t pixel;
        std::vector<std::array<float, 3>> samples;  ///< The pixel is their mean.
    };
    /// Pixels of high contrast. A PNG rolls off each sample, so that a lamp's edge is smooth. It passes over
    /// those whose pixel has been changed.
    std::vector<Edge> edges{};
};

/// Writes .png, exposed and with its highlights rolled off, or .exr with the values as they are. The file
/// appears whole or not at all.
NUSSELT_API void save(const Image& image, const std::filesystem::path& file);

/// In the scene's coordinates. It is held upright.
struct Camera {
    Vec3 position{};
    Vec3 target{};
    double field_of_view = 40;  ///< From top to bottom, in degrees.
};

/// The view that shows the most of the scene, in a picture of this width over height. It is from inside an
/// interior or a court, and else from outside.
[[nodiscard]] NUSSELT_API Camera frame(const Solution& solution, double aspect, double field_of_view = 40);

/// One that suits the scene as a whole.
[[nodiscard]] NUSSELT_API double exposure_for(const Solution& solution);

struct RenderOptions {
    int width = 1024;
    int height = 768;
    std::optional<Camera> camera{};  ///< Unset: frame().
    /// Multiplies the shadow rays, from 1 to 256. Unset: 1, or more if the solution had more rays than usual.
    std::optional<int> shadow_effort{};
};

/// Each pixel's radiosity, with an exposure that suits the picture. Direct light is found for each pixel, so
/// shadows are sharper than the patches. The camera sees through the backs of faces, and through blockers.
[[nodiscard]] NUSSELT_API Image render(const Solution& solution, const RenderOptions& options = {});

struct LightmapOptions {
    /// For each unit of length. Unset: the mesh's own layout if it has a sound one, or else as `size` allows.
    std::optional<double> texel_density{};
    int size =
        1024;  ///< Texels along a side: of the mesh's own layout, or roughly of ours if no density is given.
    bool indirect_only = false;  ///< Leaves out what comes straight from lamps, lights and the sun.
    /// Texels around each chart that repeat its edge, from 1 to 64. Unset: 2, or 1 with
    /// GlbOptions::keep_model.
    std::optional<int> padding{};
    std::optional<int> shadow_effort{};  ///< As in RenderOptions.
};

struct Lightmap {
    Image irradiance{};
    std::vector<std::string> warnings{};
};

/// The same solution and options always give the same layout, here and in save_glb().
[[nodiscard]] NUSSELT_API Lightmap bake_lightmap(const Solution& solution,
                                                 const LightmapOptions& options = {});

struct GlbOptions {
    std::optional<LightmapOptions> lightmap{};  ///< Unset: the light is in vertex colours.
    std::optional<double> exposure{};           ///< Unset: exposure_for().
    /// Writes the scene's own model instead, with a UV set for lightmaps. Those go beside it, in pages of
    /// `lightmap->size`, as NAME-lightmap-0.exr, NAME-lightmap-0.png and so on. A glTF file is read again for
    /// this.
    bool keep_model = false;
};

/// Writes a model that looks lit in any glTF viewer, whole or not at all. Returns any warnings.
NUSSELT_API std::vector<std::string> save_glb(const Solution& solution, const std::filesystem::path& file,
                                              const GlbOptions& options = {});

}  // namespace nusselt
