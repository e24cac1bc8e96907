#pragma once

#include "app_support.hpp"

#include <optional>

namespace nusselt::cli {

enum class Command { factors, sky, render, bake, heat, view3d, doctor, daylight };

enum class Mirrors { specular, matte, black };

/// What is asked of the light, on top of the scene's own.
struct LightArguments {
    std::optional<SunPosition> sun;
    std::optional<Rgb> sun_colour;
    std::optional<Rgb> sky;
    std::optional<Rgb> ground;
    std::optional<Mirrors> mirrors;
};

struct PictureArguments {
    RenderOptions render;
    std::optional<Vec3> camera;
    std::optional<Vec3> look_at;
    std::optional<double> field_of_view;
    std::optional<double> exposure;
    bool wants_lightmap = false;
    bool keeps_model = false;
    LightmapOptions lightmap;
};

enum class Quantity { total, direct, diffuse, reflected, sun_hours, sky_view_factor };

struct SolarArguments {
    std::optional<std::filesystem::path> epw;
    WeatherOptions weather;
    std::optional<Period> period;
    bool has_hours = false;
    SolarOptions options;  ///< Without what FactorOptions has too.
    bool wants_grid = false;
    GridOptions grid;

    std::optional<Quantity> shown;
    std::optional<std::array<double, 2>> range;
    std::optional<Vec3> fisheye;
};

struct DaylightArguments {
    DaylightOptions options;  ///< Without what SolarArguments has.
    std::optional<std::filesystem::path> grids;
    std::optional<std::size_t> shown;  ///< In daylight_columns.
};

struct Arguments {
    Command command = Command::factors;
    std::vector<std::filesystem::path> scenes;
    std::optional<std::filesystem::path> output;
    std::optional<std::filesystem::path> sensors;
    std::optional<std::filesystem::path> report;
    std::vector<std::string> devices;  ///< The ranks of each machine take these in turn.
    SceneOptions scene;
    EngineOptions engine;
    FactorOptions factors;
    bool has_row_range = false;
    bool has_camera_flags = false;  ///< Only for sky.
    SolarArguments solar;
    DaylightArguments daylight;
    bool keeps_sensor_names = false;
    std::optional<GroupBy> by;  ///< If it was named.
    bool enforce = false;
    bool exchange = false;
    std::optional<std::string> calculix_version;
    std::optional<std::filesystem::path> surfaces;
    std::optional<std::filesystem::path> links;
    HeatOptions heat;
    RadiosityOptions radiosity;
    LightArguments light;
    PictureArguments picture;
    bool json = false;
    double timeout = 60;  ///< Seconds for each of the doctor's trials.
};

/// The extension in lower case. Standard output, "-", is a CSV.
std::string kind_of(const std::filesystem::path& file);

/// Whether the output is values in false colour.
bool is_map(const Arguments& arguments);

/// Gives nothing if help or the version was asked for, and has been printed. Throws Error for bad usage.
std::optional<Arguments> parse_arguments(std::vector<std::string> words);

/// The same for the viewer, which has no commands.
std::optional<Arguments> parse_viewer_arguments(std::vector<std::string> words);

/// All that the arguments say of radiosity in this scene.
RadiosityOptions radiosity_options(const Arguments& arguments, const Scene& scene);

/// What is not given is chosen to frame the scene.
Camera camera_for(const Solution& solution, const PictureArguments& picture);
/// The same, with a function from the aspect and the field of view to a camera that frames.
Camera complete_camera(const PictureArguments& picture, const std::function<Camera(double, double)>& framing);

}  // namespace nusselt::cli
