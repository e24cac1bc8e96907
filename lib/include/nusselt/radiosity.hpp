#pragma once

#include <nusselt/export.h>
#include <nusselt/engine.hpp>
#include <nusselt/weather.hpp>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace nusselt {

/// All that can change from one solution to the next.
struct Lighting {
    /// One for each of the mesh's. Their maps and sides are fixed once a Radiosity is made.
    std::vector<Material> materials{};
    std::vector<Light> lights{};
    Rgb sky{};     ///< Its radiosity, which is the irradiance of open level ground.
    Rgb ground{};  ///< The same for all that lies below the horizon.
};

/// The scene's own materials and lights, under a black sky.
[[nodiscard]] NUSSELT_API Lighting lighting_of(const Scene& scene);

/// Adds a sun, and sets a clear sky and a grey ground to go with it.
NUSSELT_API void add_daylight(Lighting& lighting, const Scene& scene, SunPosition sun = {});

struct RadiosityOptions {
    /// Patches are refined for this light. Unset: the scene's own or, if it has none, daylight.
    std::optional<Lighting> lighting{};
    bool matte_mirrors = false;  ///< Lets each Material::mirror reflect diffusely, where it would be black.
    /// Patches begin as the scene's own if its faces are cut, and else at a size that suits it. Where
    /// direct light changes fast, they are halved up to so many times, from 0 to 8.
    int refinement = 3;
    /// The work ends once another bounce would change the light by less than this share, as a root mean
    /// square.
    double residual = 1e-5;
    std::optional<int> resolution{};  ///< As in FactorOptions.
    std::optional<int> samples{};
    std::uint64_t seed = 0;
    /// Bytes for the matrix. Rows beyond them are computed anew for each bounce. Unset: half of what is free.
    std::optional<std::size_t> matrix_budget{};
    std::function<void(double)> progress{};  ///< Of the form factors, from 0 to 1, on the calling thread.
    std::stop_token stop{};                  ///< For the constructor and for every solve().
};

struct LitPatch {
    Rgb radiosity{};      ///< Of the part that is not buried.
    double escaped = 0;   ///< As in Row.
    double backface = 0;  ///< As in Row.
};

struct Radiosities {
    std::vector<Surface> rows{};
    std::vector<Rgb> values{};  ///< The mean over each row, in the units of Material::emission.
    Report report{};
};

/// Triangles for display, with light that is smooth but for creases and walls.
struct LitMesh {
    struct Corner {
        std::array<float, 3> position;  ///< From `origin`.
        std::array<float, 3> radiosity;
        std::uint32_t patch;
    };

    Vec3 origin{};
    std::vector<Corner> corners{};  ///< Three for each triangle, counter-clockwise.
};

namespace detail {
struct SolutionData;
}

/// The light in a scene. It never changes, is cheap to copy, and threads may share it.
class Solution {
public:
    [[nodiscard]] NUSSELT_API const Report& report() const;
    [[nodiscard]] NUSSELT_API const Lighting& lighting() const;

    /// For the rows of the scene that was given, and for the backs of its two-sided materials.
    [[nodiscard]] NUSSELT_API Radiosities radiosities(GroupBy by = GroupBy::face) const;

    /// The scene as the solver has cut it: its rows by GroupBy::patch are the patches below.
    [[nodiscard]] NUSSELT_API Scene refined_scene() const;
    [[nodiscard]] NUSSELT_API std::span<const LitPatch> patches() const;
    [[nodiscard]] NUSSELT_API LitMesh mesh() const;

private:
    friend struct detail::Access;
    explicit Solution(std::shared_ptr<const detail::SolutionData> data) : data_(std::move(data)) {}

    std::shared_ptr<const detail::SolutionData> data_;
};

/// Solves B = emission + reflectance x F B for red, green and blue. The constructor cuts the scene into
/// patches and computes their form factors. Use it from one thread at a time. Every call may throw Error.
class Radiosity {
public:
    NUSSELT_API explicit Radiosity(const Scene& scene, const RadiosityOptions& options = {},
                                   const EngineOptions& engine = {});
    NUSSELT_API Radiosity(Radiosity&& other) noexcept;
    NUSSELT_API Radiosity& operator=(Radiosity&& other) noexcept;
    Radiosity(const Radiosity&) = delete;
    Radiosity& operator=(const Radiosity&) = delete;
    NUSSELT_API ~Radiosity();

    /// It may be changed between solutions, at no cost in form factors where the matrix is stored.
    [[nodiscard]] NUSSELT_API Lighting& lighting();

    /// `watch` gets the solution so far after each step, on the calling thread.
    [[nodiscard]] NUSSELT_API Solution solve(const std::function<void(const Solution&)>& watch = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace nusselt
