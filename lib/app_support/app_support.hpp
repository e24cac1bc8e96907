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

/// For a program that is about to end on a signal: removes what any of its threads has written so far towards
/// this file. The file itself is untouched.
void discard_unfinished(const std::filesystem::path& file);

// The two halves of solve_heat(), for factors that are gathered in between.
[[nodiscard]] FormFactors factors_for_heat(Engine& engine, const Scene& scene,
                                           std::span<const Condition> conditions, FactorOptions options);
[[nodiscard]] HeatBalance balance_with_mirrors(const FormFactors& factors,
                                               std::span<const Condition> conditions,
                                               const HeatOptions& options);

/// Takes out of the warning about see-through materials, if it is among these, what the options let light
/// through.
void mend_warnings(std::vector<std::string>& warnings, const Scene& scene, const SolarOptions& options);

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

/// For display, with the colours as radiosity. A corner's patch is its row, or else the number of rows.
[[nodiscard]] LitMesh mesh_of(const ValueMap& map);

/// The scale of all our pictures, in sRGB: from dark blue at 0 to yellow at 1.
[[nodiscard]] std::array<std::uint8_t, 3> false_colour(double share);

}  // namespace nusselt
