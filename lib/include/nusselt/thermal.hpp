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
    std::optional<double> flow{};         ///< In watts: what it sends out, less what it takes in.
    /// The shares of what arrives that are mirrored, and that pass straight through. What these and the
    /// emissivity leave is reflected diffusely.
    double specular = 0;
    double transmittance = 0;
};

struct HeatOptions {
    std::optional<double> ambient{};  ///< In kelvin, of what escapes or meets a back or a blocker. Unset: 0.
    double metres_per_unit = 1;
};

struct HeatBalance {
    std::vector<Surface> rows{};          ///< With areas in square metres.
    std::vector<Condition> conditions{};  ///< Each with both temperature and flow.
    double flow_to_ambient = 0;
    Report report{};
};

/// Takes a condition for each row. Energy is conserved however noisy the factors are, with no need for
/// enforce(). Geometric factors cannot serve for mirrors or transmittance; solve_heat() takes those.
[[nodiscard]] NUSSELT_API HeatBalance balance_heat(const FormFactors& factors,
                                                   std::span<const Condition> conditions,
                                                   const HeatOptions& options = {});

/// Computes the factors too, through mirrors and translucent surfaces. For many rows, it lowers the default
/// effort so that the matrix fits in about 2 GiB.
[[nodiscard]] NUSSELT_API HeatBalance solve_heat(Engine& engine, const Scene& scene,
                                                 std::span<const Condition> conditions,
                                                 const FactorOptions& factor_options = {},
                                                 const HeatOptions& options = {});

/// Reads a CSV of name, emissivity, temperature, flow, specular and transmittance, and gives a condition for
/// each of these rows.
[[nodiscard]] NUSSELT_API std::vector<Condition> read_conditions(const std::filesystem::path& file,
                                                                 std::span<const Surface> rows);

NUSSELT_API void write_csv(const HeatBalance& balance, std::ostream& out);
/// Writes CSV, whole or not at all.
NUSSELT_API void save(const HeatBalance& balance, const std::filesystem::path& file);

/// For ParaView: the scene's triangles with the values of their rows, whole or not at all. `by` must be that
/// of the result.
NUSSELT_API void save_vtk(const FormFactors& factors, const Scene& scene, GroupBy by,
                          const std::filesystem::path& file);
NUSSELT_API void save_vtk(const HeatBalance& balance, const Scene& scene, GroupBy by,
                          const std::filesystem::path& file);

/// Does what View3D would: reads a .vs3 file, follows its control line, and writes its text or binary output.
NUSSELT_API Report run_view3d(Engine& engine, const std::filesystem::path& input,
                              const std::filesystem::path& output,
                              const std::function<void(double)>& progress = {});

}  // namespace nusselt
