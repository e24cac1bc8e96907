#pragma once

#include <nusselt/export.h>
#include <nusselt/engine.hpp>
#include <nusselt/prepared_scene.hpp>
#include <nusselt/weather.hpp>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace nusselt {

/// All that can change from one solution to the next.
struct Lighting {
    /// One for each of the mesh's. Once a Radiosity is made, only their reflectance and emission count.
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
    bool matte_mirrors = false;  ///< Mirrors reflect diffusely what they would mirror.
    /// Patches begin as the scene's own if its faces are cut, and else at a size that suits it. Where
    /// the light changes fast, they are halved up to so many times, from 0 to 8.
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
    bool black_mirrors = false;  ///< Unless they are matte, mirrors absorb what they would mirror.
};

struct LitPatch {
    Rgb radiosity{};      ///< Diffuse, of the part that is neither buried nor cut out.
    double escaped = 0;   ///< As in Row.
    double backface = 0;  ///< As in Row.
};

struct Radiosities {
    std::vector<Surface> rows{};
    std::vector<Rgb> values{};  ///< The mean over each row, in the units of Material::emission.
    Report report{};
};

/// Triangles for display, with light that is smooth but for creases and walls. Patches that pass most light
/// are left out.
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

/// What Radiosity::step() has done.
struct LiveStep {
    double rays = 0;               ///< From each patch, since the last change. The noise falls as they rise.
    bool has_new_patches = false;  ///< A move has made it cut them anew, so they have other numbers.
    Report report{};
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

    /// `watch` gets the solution so far after each step, on the calling thread. If objects have moved, it
    /// first makes new patches and form factors.
    [[nodiscard]] NUSSELT_API Solution solve(const std::function<void(const Solution&)>& watch = {});

    /// As PreparedScene's. Lights stay where they are.
    NUSSELT_API void set_transform(const std::string& pattern, const Transform& transform);
    NUSSELT_API void set_visible(const std::string& pattern, bool is_visible);

    /// Takes in every change, and traces fresh rays until about so many seconds have passed. The light goes
    /// on from the last step or solve(), or from darkness, and tends to that of solve().
    NUSSELT_API LiveStep step(double seconds);
    /// What solution().patches() would be. It is quick enough for every frame.
    [[nodiscard]] NUSSELT_API std::vector<LitPatch> patches();
    /// The light as it stands, on the scene as it stands. After a move, that scene has to be settled.
    [[nodiscard]] NUSSELT_API Solution solution();

private:
    friend struct detail::Access;
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace nusselt
