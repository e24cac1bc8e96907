// What the command sky and the viewer make of the flags for the sun.
#pragma once

#include "arguments.hpp"

namespace nusselt::cli {

struct QuantityName {
    const char* flag;
    const char* title;
};

/// In the order of Quantity.
constexpr std::array<QuantityName, 6> quantity_names{{{"total", "Total irradiation, kWh/m2"},
                                                      {"direct", "Direct irradiation, kWh/m2"},
                                                      {"diffuse", "Diffuse irradiation, kWh/m2"},
                                                      {"reflected", "Reflected irradiation, kWh/m2"},
                                                      {"sun-hours", "Sun hours"},
                                                      {"sky-view-factor", "Sky view factor"}}};

/// It has no steps without --epw.
Weather whole_weather_for(const Arguments& arguments);
/// The period of it that was asked for.
Weather weather_for(const Arguments& arguments);

/// Throws Error (bad_input) if names are to be kept and the file has none.
NamedSensors sensors_in(const std::filesystem::path& file, bool keeps_names);

/// With the sensors of a file or a grid.
SolarOptions solar_options(const Arguments& arguments, const Scene& scene);

double value_of(const SolarExposure& exposure, std::size_t row, Quantity quantity);
ValueMap map_of(const SolarExposure& exposure, Quantity quantity, const Scene& scene,
                const SolarOptions& options);

/// Unset if no flag says anything of it.
std::optional<Camera> camera_for(const ValueMap& map, const PictureArguments& picture);

}  // namespace nusselt::cli
