#pragma once

#include <map>
#include <string>

namespace nusselt::bench {

/// Each benchmark's counters, by its name.
using Results = std::map<std::string, std::map<std::string, double>>;

void register_daylight_benchmarks();
void register_engine_benchmarks();
void register_error_benchmarks();
void register_heat_benchmarks();
void register_live_benchmarks();
void register_prepared_benchmarks();
void register_radiosity_benchmarks();
void register_scene_benchmarks();
void register_solar_benchmarks();
void register_tolerance_benchmarks();
void register_raster_benchmarks();
void register_rasteriser_benchmarks();
/// The paths side by side, in Markdown.
void print_raster_table(const Results& results);

}  // namespace nusselt::bench
