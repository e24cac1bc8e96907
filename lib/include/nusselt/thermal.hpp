#pragma once

#include <nusselt/export.h>
#include <nusselt/engine.hpp>

#include <filesystem>
#include <iosfwd>

namespace nusselt {

// Each of these takes the whole matrix of a scene's surfaces, and throws Error (bad_input) for any other.

/// Makes reciprocity and closure hold, by the least change, weighted by how uncertain each entry is. No entry
/// turns negative. Pairs that are zero both ways stay so, and so do shares of zero; what escapes goes on
/// escaping. The report gets the defects before and after.
NUSSELT_API void enforce(FormFactors& factors);

/// Hottel's total exchange factors, with which the net flow from i to j is Ai Fij σ (Ti⁴ - Tj⁴). The three
/// shares become those to a black ambient. It is dense, and its time grows with the cube of the rows.
[[nodiscard]] NUSSELT_API FormFactors exchange_factors(const FormFactors& factors,
                                                       std::span<const double> emissivities);

/// A grey surface. Of the temperature and the flow, just one is given, and the other found.
struct Condition {
    double emissivity = 1;
    std::optional<double> temperature{};  ///< In kelvin.
    std::optional<double>
        flow{};  ///< In watts: what it gives off in all, which is the heat that it is supplied.
    /// The shares of what arrives that are mirrored, and that pass straight through. What these and the
    /// emissivity leave is reflected diffusely.
    double specular = 0;
    double transmittance = 0;
    std::optional<double> absorptance{};  ///< Of sunlight. Unset: the emissivity.
    /// Rows with the same number above zero have one temperature, and only the sum of their flows is given.
    std::uint32_t node = 0;
};

/// A linear conductance from a row to another, or to a fixed temperature.
struct Link {
    std::size_t row = 0;
    std::optional<std::size_t> other_row{};
    double conductance = 0;  ///< In W/K.
    double temperature = 0;  ///< In kelvin, if there is no other row.
};

struct HeatOptions {
    std::optional<double> ambient{};  ///< In kelvin, of what escapes or meets a back or a blocker. Unset: 0.
    double metres_per_unit = 1;
    std::vector<Link> links{};
    std::optional<Vec3>
        sun_direction{};     ///< Towards the sun, in the scene's coordinates. Unset: there is none.
    double sun_flux = 1361;  ///< In W/m², on a surface that faces it.
};

struct HeatBalance {
    std::vector<Surface> rows{};          ///< With areas in square metres.
    std::vector<Condition> conditions{};  ///< Each with both temperature and flow.
    double flow_to_ambient = 0;
    Report report{};
    /// Watts for each row, or empty with no links, or no sun. A flow is net radiation + conducted - sunlight.
    std::vector<double> conducted{};
    std::vector<double> absorbed_sunlight{};
};

/// Takes a condition for each row. Energy is conserved however noisy the factors are, with no need for
/// enforce(). Geometric factors cannot serve for mirrors, transmittance or the sun; solve_heat() takes those.
[[nodiscard]] NUSSELT_API HeatBalance balance_heat(const FormFactors& factors,
                                                   std::span<const Condition> conditions,
                                                   const HeatOptions& options = {});

/// Computes the factors too, through mirrors and translucent surfaces. For many rows, it lowers the default
/// effort so that the matrix fits in about 1.5 GiB, and traces again what does not fit in memory.
[[nodiscard]] NUSSELT_API HeatBalance solve_heat(Engine& engine, const Scene& scene,
                                                 std::span<const Condition> conditions,
                                                 const FactorOptions& factor_options = {},
                                                 const HeatOptions& options = {});

/// Total exchange factors from a scene, through mirrors and translucent surfaces, for any number of rows. Of
/// the conditions, only the emissivity, `specular` and `transmittance` count. A tolerance and the report's
/// error are those of the result. `is_enforced` applies enforce() to the form factors first.
[[nodiscard]] NUSSELT_API FormFactors exchange_factors(Engine& engine, const Scene& scene,
                                                       std::span<const Condition> conditions,
                                                       const FactorOptions& options = {},
                                                       bool is_enforced = false);

struct ThermalFiles {
    std::filesystem::path surfaces{};
    std::filesystem::path links{};                   ///< May be empty.
    double metres_per_unit = 1;                      ///< For links that are given for each square metre.
    bool is_for_exchange = false;                    ///< Then temperatures and flows may be left out.
    std::function<void(const std::string&)> warn{};  ///< Hears of each column that is ignored.
};

struct ThermalModel {
    std::vector<Condition> conditions{};
    std::vector<Link> links{};
};

/// Reads the CSV files of the command `heat`, for these rows of a scene.
[[nodiscard]] NUSSELT_API ThermalModel read_thermal_model(const ThermalFiles& files, const Scene& scene,
                                                          GroupBy by = GroupBy::face);

/// The surfaces file alone, for rows with no scene. A name cannot be that of a material unless a row's is.
[[nodiscard]] NUSSELT_API std::vector<Condition> read_conditions(
    const std::filesystem::path& file, std::span<const Surface> rows,
    const std::function<void(const std::string&)>& warn = {});

NUSSELT_API void write_csv(const HeatBalance& balance, std::ostream& out);
/// Writes CSV, whole or not at all.
NUSSELT_API void save(const HeatBalance& balance, const std::filesystem::path& file);

/// For ParaView: the scene's triangles with the values of their rows, whole or not at all. `by` must be that
/// of the result.
NUSSELT_API void save_vtk(const FormFactors& factors, const Scene& scene, GroupBy by,
                          const std::filesystem::path& file);
NUSSELT_API void save_vtk(const HeatBalance& balance, const Scene& scene, GroupBy by,
                          const std::filesystem::path& file);

/// Writes a whole matrix as another solver reads it, by the file's name: .vwf for CalculiX, F for OpenFOAM,
/// .dat for Elmer or .idf for EnergyPlus. But for the last, the scene must have been loaded from that
/// solver's own input. CalculiX reads only a file of its own version.
NUSSELT_API void save_for_solver(const SparseMatrix& matrix, const Scene& scene, GroupBy by,
                                 const std::filesystem::path& file,
                                 const std::string& calculix_version = "2.20");

/// Does what View3D would: reads a .vs3 file, follows its control line, and writes its text or binary output.
NUSSELT_API Report run_view3d(Engine& engine, const std::filesystem::path& input,
                              const std::filesystem::path& output,
                              const std::function<void(double)>& progress = {});

}  // namespace nusselt
