#pragma once

#include <nusselt/export.h>
#include <nusselt/solar.hpp>

namespace nusselt {

/// Sensors, each with a name and the name of its grid. Either list of names may be empty.
struct NamedSensors {
    std::vector<Sensor> sensors{};
    std::vector<std::string> names{};
    std::vector<std::string> grids{};
};

/// As read_sensors(), with the columns `name` and `grid` if it has them; or the grids of an .hbjson file.
/// Throws Error (bad_input), also if two sensors of a grid have one name.
[[nodiscard]] NUSSELT_API NamedSensors read_named_sensors(const std::filesystem::path& file);

/// As sensor_grid(), with a grid for each object. Unless the options name objects, it covers the upper side
/// of those called floor, in any case and anywhere in their own or their material's name, if there are any.
[[nodiscard]] NUSSELT_API NamedSensors daylight_grid(const Scene& scene, const GridOptions& options);

struct DaylightOptions {
    /// Its shares win over the scene's materials. It takes no sensors, rows, detail or checkpoint.
    SolarOptions solar{};
    Period schedule{.first_hour = 8, .end_hour = 18};  ///< When the rooms are in use.
    double threshold = 300;                            ///< For autonomy, in lux.
    bool keeps_coefficients = false;
    bool keeps_steps = false;
};

/// All but the first need weather, and are over the schedule. Shares of its time are in percent.
struct DaylightMetrics {
    double daylight_factor = 0;  ///< In percent, under the CIE overcast sky.
    double mean_illuminance = 0;
    double autonomy = 0;          ///< At the threshold or above.
    double udi_low = 0;           ///< Under 100 lux.
    double udi = 0;               ///< From 100 to 3,000 lux.
    double udi_high = 0;          ///< Over that.
    double direct_sun_hours = 0;  ///< With 1,000 lux or more straight from the sun.
};

struct DaylightGrid {
    std::string name{};
    std::size_t sensor_count = 0;
    DaylightMetrics mean{};
    double sda = 0;  ///< The percentage of its sensors with an autonomy of 50% or more.
    double ase = 0;  ///< And of those with over 250 hours of direct sun.
};

struct DaylightStudy {
    std::vector<Surface> rows{};
    std::vector<DaylightMetrics> metrics{};
    std::vector<std::size_t> row_grids{};
    std::vector<DaylightGrid> grids{};
    std::vector<LocalTime> times{};  ///< The middle of each step of the weather.

    /// If kept: each row's illuminance for each unit of luminance of the ground, and of each patch of the
    /// dome.
    std::vector<float> coefficients{};
    /// That luminance without the sun, summed over all steps, in kcd h/m². Empty without weather.
    std::vector<double> sky_luminance{};
    /// If kept: for each row, the lux in each step, and the part of that which comes straight from the sun.
    std::vector<float> illuminance{};
    std::vector<float> direct_sun{};
    Report report{};
};

// All of these may throw Error.

/// Every face reflects on both sides, as in Radiance. Weather without steps gives only daylight factors.
[[nodiscard]] NUSSELT_API DaylightStudy study_daylight(Engine& engine, const Scene& scene,
                                                       const NamedSensors& sensors,
                                                       const Weather& weather = {},
                                                       const DaylightOptions& options = {});

/// Writes .csv, .npz, or .dmx for Radiance, whole or not at all. The last two need the coefficients.
NUSSELT_API void save(const DaylightStudy& study, const std::filesystem::path& file);
/// A line for each row or, if the steps were kept, for each step of each row.
NUSSELT_API void write_csv(const DaylightStudy& study, std::ostream& out);
/// A CSV with a line for each grid.
NUSSELT_API void save_grids(const DaylightStudy& study, const std::filesystem::path& file);

}  // namespace nusselt
