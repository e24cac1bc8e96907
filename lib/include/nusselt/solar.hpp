#pragma once

#include <nusselt/export.h>
#include <nusselt/engine.hpp>
#include <nusselt/weather.hpp>

#include <filesystem>
#include <iosfwd>

namespace nusselt {

/// How diffuse light is spread over the sky.
enum class SkyModel { perez, uniform, overcast };

/// From 0 to 1, for what matches a pattern as in SceneOptions.
struct NamedShare {
    std::string pattern{};
    double share = 0;
};

/// What a row holds besides its sums.
enum class SolarDetail { none, sky_factors, steps };

/// What FactorOptions has too means the same here.
struct SolarOptions {
    GroupBy by = GroupBy::face;
    std::optional<std::vector<Sensor>> sensors{};
    RowRange rows{};
    SkyDome dome{};
    SkyModel sky_model = SkyModel::perez;
    double albedo = 0.2;      ///< Of the ground, which is all that escapes downward. Nothing shades it.
    bool reflections = true;  ///< Between surfaces. The ground reflects in any case.
    /// Later entries win. Faces that are not named reflect 0.2, whatever their colour, and blockers nothing.
    std::vector<NamedShare> reflectance{};
    /// What passes straight through a sheet, or through both sides of a closed body.
    std::vector<NamedShare> transmittance{};
    SolarDetail detail = SolarDetail::none;  ///< For rows that are handed over or written.
    std::optional<int> resolution{};         ///< R: the sky is seen in 3R² directions.
    std::optional<int> samples{};  ///< Points or pixels on each flat piece of a face, for each direction.
    std::uint64_t seed = 0;
    std::function<void(double)> progress{};
    std::stop_token stop{};
    /// It keeps the direct light of finished rows. Reflections are computed again by a run that resumes.
    std::filesystem::path checkpoint{};
    /// Thin panes of index 1.52, with what each passes at right angles, at most 0.918. They pass and mirror
    /// by Fresnel's laws, whatever reflectance or transmittance is given too.
    std::vector<NamedShare> glass{};
    std::vector<std::string> sensor_names{};
};

/// Means over a row's area. Energies are in kWh/m².
struct Irradiation {
    double direct = 0;
    double diffuse = 0;    ///< Straight from the sky.
    double reflected = 0;  ///< From the ground and from surfaces.
    /// In which the sun is in sight at the middle of a step, whatever the weather. Each counts by the share
    /// that passes glass or a transmittance.
    double sun_hours = 0;
    double sun_hours_in_sight = 0;  ///< The same, but each counts in full.

    [[nodiscard]] double total() const { return direct + diffuse + reflected; }
};

struct SolarExposure {
    std::vector<Surface> rows{};
    std::vector<double> sky_view_factors{};
    std::vector<Irradiation> sums{};  ///< Over all steps. Empty if the weather has none.
    Report report{};
};

/// The spans last until the sink returns.
struct SolarRow {
    std::size_t index = 0;
    double sky_view_factor = 0;
    Irradiation sum{};
    std::span<const double> sky_factors{};  ///< With either detail: to the ground, then to each patch.
    std::span<const Irradiation> steps{};   ///< With that detail: for each step of the weather.
};

// All of these may throw Error.

[[nodiscard]] NUSSELT_API SolarExposure solar_exposure(Engine& engine, const Scene& scene,
                                                       const Weather& weather,
                                                       const SolarOptions& options = {});

/// Hands over the rows in order, on the calling thread, and stores none.
NUSSELT_API Report for_each_solar_row(Engine& engine, const Scene& scene, const Weather& weather,
                                      const std::function<void(const SolarRow&)>& sink,
                                      const SolarOptions& options = {});

/// Computes and writes as it goes, whole or not at all: .csv, .npz, .mtx, or .dmx for Radiance. Only the
/// first two can hold steps, and all but the first hold sky factors whatever the detail.
NUSSELT_API Report save_solar(Engine& engine, const Scene& scene, const Weather& weather,
                              const std::filesystem::path& file, const SolarOptions& options = {});
NUSSELT_API Report write_solar_csv(Engine& engine, const Scene& scene, const Weather& weather,
                                   std::ostream& out, const SolarOptions& options = {});

/// The radiance of the ground and of each patch, without the sun, summed over the steps in kWh/(m² sr).
[[nodiscard]] NUSSELT_API std::vector<double> sky_radiance(const Weather& weather,
                                                           const SolarOptions& options = {});

struct GridOptions {
    double spacing = 1;
    double offset = 0;              ///< How far in front of their faces the sensors lie.
    std::vector<std::string> on{};  ///< Patterns, as in SceneOptions. Empty: all but the blockers.
};

/// Sensors in a square grid over faces, looking the way that those do. An object that the grid misses gets
/// one at the end.
[[nodiscard]] NUSSELT_API std::vector<Sensor> sensor_grid(const Scene& scene, const GridOptions& options);

}  // namespace nusselt
