// What our own programs need beyond the public interface. It is neither installed nor exported, and may
// change.
#pragma once

#include <nusselt/nusselt.hpp>

namespace nusselt {

/// Throws Error (cannot_write) now if the file could not be made after the work.
void check_writable(const std::filesystem::path& file);

/// Throws now what saving a table of this size would throw after the work: for an unknown extension, a
/// place that cannot be written, or a CSV too large to be useful. The name "-" stands for write_csv().
void check_output(const std::filesystem::path& file, std::size_t rows, std::size_t columns);

/// Whether save_for_solver() knows this name.
[[nodiscard]] bool is_for_solver(const std::filesystem::path& file);
/// Throws now what that would throw of the scene after the work.
void check_solver_output(const Scene& scene, GroupBy by, const std::filesystem::path& file);

/// For a program that is about to end on a signal: removes what any of its threads has written so far towards
/// this file. The file itself is untouched.
void discard_unfinished(const std::filesystem::path& file);

/// solve_heat() for a range of rows, which `gather` makes into the whole matrix. Where it returns false
/// instead, the result is empty.
[[nodiscard]] HeatBalance solve_heat_gathered(Engine& engine, const Scene& scene,
                                              std::span<const Condition> conditions,
                                              FactorOptions factor_options, const HeatOptions& options,
                                              const std::function<bool(FormFactors&)>& gather);

/// Takes out of the warning about see-through materials, if it is among these, what the options let light
/// through.
void mend_warnings(std::vector<std::string>& warnings, const Scene& scene, const SolarOptions& options);

/// The scene's warnings, but for that about see-through materials, which radiosity lets light through.
[[nodiscard]] std::vector<std::string> warnings_for_light(const Scene& scene);

/// Hands over rows as for_each_solar_row() does, wherever they were computed.
using SolarRows = std::function<Report(const std::function<void(const SolarRow&)>&)>;
/// The arguments must outlive it.
[[nodiscard]] SolarRows solar_rows(Engine& engine, const Scene& scene, const Weather& weather,
                                   const SolarOptions& options);
/// Changes them to what the rows of such a file are computed with. The name "-" stands for CSV.
void adapt_to_output(const std::filesystem::path& file, Weather& weather, SolarOptions& options);

// Like the public functions, for rows that come from elsewhere. The writers need adapt_to_output() first.
[[nodiscard]] SolarExposure solar_exposure(const SolarRows& rows, const Scene& scene, const Weather& weather,
                                           const SolarOptions& options);
Report save_solar(const SolarRows& rows, const Scene& scene, const Weather& weather,
                  const std::filesystem::path& file, const SolarOptions& options);
Report write_solar_csv(const SolarRows& rows, const Scene& scene, const Weather& weather, std::ostream& out,
                       const SolarOptions& options);

struct DaylightColumn {
    const char* heading;
    const char* flag;
    const char* title;
    double DaylightMetrics::*field;
};
constexpr std::array<DaylightColumn, 7> daylight_columns{
    {{"daylight_factor_percent", "daylight-factor", "Daylight factor, %", &DaylightMetrics::daylight_factor},
     {"autonomy_percent", "autonomy", "Daylight autonomy, %", &DaylightMetrics::autonomy},
     {"udi_low_percent", "udi-low", "Time under 100 lux, %", &DaylightMetrics::udi_low},
     {"udi_percent", "udi", "Time from 100 to 3,000 lux, %", &DaylightMetrics::udi},
     {"udi_high_percent", "udi-high", "Time over 3,000 lux, %", &DaylightMetrics::udi_high},
     {"direct_sun_hours", "direct-sun-hours", "Hours of direct sun", &DaylightMetrics::direct_sun_hours},
     {"mean_illuminance_lux", "illuminance", "Mean illuminance, lux", &DaylightMetrics::mean_illuminance}}};
/// Those that it has.
[[nodiscard]] std::span<const DaylightColumn> columns_of(const DaylightStudy& study);
[[nodiscard]] std::vector<double> values_of(const DaylightStudy& study, const DaylightColumn& column);

/// As frame(), but never from inside. It looks at the middle of the scene.
[[nodiscard]] Camera frame_from_outside(const Solution& solution, double aspect, double field_of_view);

struct KeptModelReport {
    struct Page {
        std::filesystem::path file;
        double covered;    ///< The share of it that triangles cover.
        double png_scale;  ///< The irradiance that is white in its PNG.
    };
    std::vector<Page> pages{};
    std::vector<std::string> warnings{};
};

/// What save_glb() does with GlbOptions::keep_model.
KeptModelReport save_kept_model(const Solution& solution, const std::filesystem::path& file,
                                const GlbOptions& options);
/// Throws now what that would throw after the work.
void check_kept_model(const Scene& scene, const std::filesystem::path& file, const LightmapOptions& options);

/// One hemicube, laid out as hemicube_weights() says.
struct IdImage {
    static constexpr std::uint32_t escaped = 0xFFFFFFFF;

    int resolution = 0;
    /// IDs below this are columns. It is itself a back, and the next a blocker.
    std::uint32_t column_count = 0;
    std::vector<std::uint32_t> ids{};
};

/// What the first view of the first row sees. Only the raster engine has images.
[[nodiscard]] IdImage id_image(Engine& engine, const Scene& scene, const FactorOptions& options);

/// glfwInit(), as the library calls it. Returns whether it succeeded.
[[nodiscard]] bool start_glfw();

/// For display, with the colours as radiosity. A corner's patch is its row, or else the number of rows. A
/// plan lies in z = 0, 4 wide and 3 high around the origin.
[[nodiscard]] LitMesh mesh_of(const ValueMap& map);

/// The kernels of an engine that Engine::self_test() leaves out, by name, and the test of one of them. That
/// throws Error.
[[nodiscard]] std::vector<std::string> further_kernels(EngineKind engine);
void test_kernels(const EngineOptions& options, std::string_view name);

/// For each OpenCL driver that is installed but does not load: its file, and the cause.
[[nodiscard]] std::vector<std::string> broken_opencl_drivers();

/// The scale of all our pictures, in sRGB: from dark blue at 0 to yellow at 1.
[[nodiscard]] std::array<std::uint8_t, 3> false_colour(double share);

/// The TrueType font of all our pictures.
[[nodiscard]] std::span<const std::uint8_t> built_in_font();

}  // namespace nusselt
