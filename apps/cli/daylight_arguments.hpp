// What the command daylight and the viewer make of its flags.
#pragma once

#include "arguments.hpp"

namespace nusselt::cli {

/// Of a file, of a grid, or else those of an HBJSON scene.
NamedSensors daylight_sensors(const Arguments& arguments, const Scene& scene);
DaylightOptions daylight_options(const Arguments& arguments);

/// In daylight_columns: the one that was asked for, or else the autonomy if there is weather.
std::size_t shown_column(const Arguments& arguments);
ValueMap plan_of(const DaylightStudy& study, std::size_t column, const Scene& scene,
                 const NamedSensors& sensors);

}  // namespace nusselt::cli
