#pragma once

#include <nusselt/export.h>
#include <nusselt/scene.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace nusselt {

/// The worst errors in a matrix that need no reference to be seen.
struct Defects {
    double reciprocity = 0;  ///< |Ai Fij - Aj Fji| over the larger area.
    double closure = 0;      ///< |1 - the sum of a row and its three shares|.
};

struct Enforcement {
    Defects before{};
    Defects after{};
    double largest_change = 0;  ///< Of any entry.
};

/// Which path ran, why, and at what cost. Names are spelt as on the command line; what does not apply to
/// the engine is "none".
struct Report {
    std::string engine{};
    std::string choice{};  ///< Why this engine.
    std::string transport{};
    std::string reduce{};
    std::string ids{};
    std::string context{};                 ///< "egl", "glfw" or "current".
    std::string channel_order{};           ///< As found with a test pattern, such as "RGBA" or "BGRA".
    std::string reported_channel_order{};  ///< What the driver says of a shared texture. It is not relied on.
    std::string device{};                  ///< The OpenCL device; without one, the renderer or the CPU.
    std::string renderer{};                ///< The OpenGL renderer.
    std::size_t patches = 0;
    std::uint64_t views = 0;
    int resolution = 0;
    int threads = 0;
    std::size_t resumed_rows = 0;      ///< Taken from the checkpoint.
    std::uint64_t invalid_pixels = 0;  ///< Pixels whose ID was out of range.
    /// Of the worst form factor. With a tolerance, a bound that holds 99 times in 100; otherwise a rough
    /// estimate. For the sun, of a sky view factor, or of sun hours as a share of those that the sun is up.
    /// For radiosity, the typical noise in a patch's light, as a share of it.
    std::optional<double> error_estimate{};
    std::optional<Enforcement> enforcement{};
    std::string matrix{};  ///< Where a radiosity solver keeps its form factors; else empty.
    int iterations = 0;    ///< Of that solver.
    double residual = 0;   ///< What it has reached.
    std::map<std::string, double> seconds{};  ///< "total", and each step.
    std::vector<std::string> warnings{};
    /// Each better path that could not run, and each fault of a driver with what was done about it.
    std::vector<std::string> fallbacks{};
    std::string rasteriser =
        "none";  ///< What drew the images: "compute" shaders, or OpenGL's own "pipeline".
};

/// One finished row. The spans last until the sink returns. The factors and the three shares sum to one,
/// except that a row of area 0 is all zeros.
struct Row {
    std::size_t index = 0;                     ///< In the whole matrix.
    std::span<const std::uint32_t> columns{};  ///< Ascending.
    std::span<const double> factors{};
    double escaped = 0;   ///< Hit nothing.
    double backface = 0;  ///< Hit the back of a face.
    double blocked = 0;   ///< Hit a blocker, on either side.
    double error = 0;     ///< With a tolerance: the bound for its worst entry, the three shares included.
};

/// Takes rows in order, on the calling thread.
using RowSink = std::function<void(const Row&)>;

/// Compressed sparse rows: row i is entries row_starts[i] up to row_starts[i + 1].
struct SparseMatrix {
    std::size_t column_count = 0;
    std::vector<std::size_t> row_starts{0};
    std::vector<std::uint32_t> columns{};  ///< Ascending within a row.
    std::vector<double> values{};

    [[nodiscard]] std::size_t row_count() const { return row_starts.size() - 1; }
    /// Zero where nothing is stored. Throws Error (bad_input) outside the matrix.
    [[nodiscard]] NUSSELT_API double at(std::size_t row, std::size_t column) const;
};

struct FormFactors {
    /// Entry (i, j) is the share of the diffuse radiation leaving i that reaches j directly.
    SparseMatrix matrix{};
    std::vector<Surface> rows{};
    std::vector<std::string> column_names{};
    std::vector<double> escaped{};
    std::vector<double> backface{};
    std::vector<double> blocked{};  ///< Empty unless the scene has blockers.
    Report report{};
};

struct Product {
    std::vector<double> y{};  ///< For each row in turn, one value for each vector.
    Report report{};
};

struct SkyFactors {
    /// Each row's form factor to each patch of the dome. Column 0 is the ground: all that escapes downward.
    SparseMatrix matrix{};
    std::vector<Surface> rows{};
    std::vector<double> sky_view_factors{};  ///< Cosine-weighted: 1 for open level ground, 0.5 for a wall.
    Report report{};
};

}  // namespace nusselt
