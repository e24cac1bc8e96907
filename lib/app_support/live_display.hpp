// What the viewer needs to draw light that changes. As app_support.hpp, it is neither installed nor exported.
#pragma once

#include <nusselt/radiosity.hpp>

namespace nusselt {

/// The patches of a solution, with all but their light.
struct DisplayMesh {
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    struct Corner {
        std::array<float, 3> position;  ///< From `origin`.
        std::array<float, 3> normal;    ///< The file's own, or zero.
        std::array<float, 3> colour;    ///< It multiplies the reflectance.
        std::array<float, 4> uvs;       ///< For the reflectance and the mask, then for the emission.
        std::uint32_t patch;
        std::uint32_t fan;  ///< With `none`, the irradiance is one.
        std::uint32_t object;
        std::uint32_t faces_outline;  ///< Whether the edge across from it is one of the patch's own.
    };

    /// A map of a material as an image, whose corners are `low` and `low + size`.
    struct Map {
        int side = 0;  ///< Zero if there is none.
        std::vector<std::array<float, 4>> texels{};
        Uv low{0, 0};
        Uv size{1, 1};
        bool repeats = true;
    };

    /// The corners of one material.
    struct Batch {
        std::uint32_t material;
        std::size_t first;
        std::size_t count;
        Map reflectance{};  ///< Its alpha is the mask, which multiplies the colours too.
        Map emission{};
    };

    Vec3 origin{};
    std::vector<Corner> corners{};  ///< Three for each triangle, counter-clockwise.
    std::vector<Batch> batches{};
    /// Where the patches of each fan begin and end in this same list, and then those patches. The light at a
    /// corner is their mean.
    std::vector<std::uint32_t> fans{0};
    std::vector<std::string> objects{};
};

/// Faces that pass most light, other than through a mask, are left out.
[[nodiscard]] DisplayMesh display_mesh(const Solution& solution);

/// Takes light to an OpenGL buffer: from OpenCL by a sharing transport, or else through the host. For each
/// patch the buffer has four vec4, as PatchLight in kernels/live/tables.cl.
///
/// It is made, asked for the buffer and destroyed on the thread whose context is current. The rest may be
/// called on another.
class LightDisplay {
public:
    explicit LightDisplay(const EngineOptions& options);
    LightDisplay(const LightDisplay&) = delete;
    LightDisplay& operator=(const LightDisplay&) = delete;
    ~LightDisplay();

    /// Before its first step: it then works in the OpenCL context that shares.
    void attach(Radiosity& radiosity);
    /// After a step.
    void show(Radiosity& radiosity);
    void show(const Solution& solution);

    /// With the light that was last shown. Zero before any.
    unsigned buffer();
    /// How that arrived, and why no better way was taken.
    [[nodiscard]] std::string transport() const;
    [[nodiscard]] std::vector<std::string> fallbacks() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace nusselt
