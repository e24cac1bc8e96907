#pragma once

#include <nusselt/export.h>
#include <nusselt/results.hpp>
#include <nusselt/scene.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace nusselt {

/// How visibility is found.
enum class EngineKind {
    automatic,  ///< For each job, the fastest that is sound, counting the time to start it.
    raster,     ///< Hemicubes drawn in OpenGL.
    ray,        ///< Rays in OpenCL.
    embree,     ///< Rays on the CPU.
};

/// How ID images leave OpenGL.
enum class Transport { automatic, gl_sharing, external_memory, host };

/// What sums their pixels. OpenMP needs the host transport.
enum class Reduce { automatic, opencl, openmp };

/// How an ID is held in a pixel.
enum class IdEncoding { automatic, r32ui, rgba8 };

/// Where the OpenGL 4.5 context comes from.
enum class GlContext {
    automatic,
    egl,   ///< Our own, with no display.
    glfw,  ///< Our own, in a hidden window. Make and destroy the engine on the main thread.
    /// The caller's, current on this thread. It must outlive the engine, and its state is left as found.
    current,
};

/// What is named here runs, or the constructor throws. What is left automatic falls back, and the report
/// says why. Naming a transport, a reduction, an encoding or a context implies the raster engine.
struct EngineOptions {
    EngineKind engine = EngineKind::automatic;
    Transport transport = Transport::automatic;
    Reduce reduce = Reduce::automatic;
    IdEncoding ids = IdEncoding::automatic;
    GlContext context = GlContext::automatic;
    /// The OpenCL device: its number, from 0 with GPUs first, or a part of its name. Empty: the best.
    std::string device{};
    std::optional<int> threads{};  ///< For work on the CPU. Unset: OpenMP's default.
    /// Bytes for the batches in flight, besides the scene and the result. A batch is never less than one
    /// view.
    std::optional<std::size_t> memory_budget{};
};

/// A free point that receives. It may lie exactly on a surface.
struct Sensor {
    Vec3 position{};
    Vec3 normal{};  ///< Of any length but zero.
};

/// Rows first, first + step and so on, before `end`. Each comes out just as it does in the whole matrix.
struct RowRange {
    std::size_t first = 0;
    std::size_t end = std::numeric_limits<std::size_t>::max();
    std::size_t step = 1;

    /// How many rows this takes from so many.
    [[nodiscard]] std::size_t count(std::size_t row_count) const {
        const std::size_t stop = end < row_count ? end : row_count;
        return first < stop && step > 0 ? (stop - first - 1) / step + 1 : 0;
    }
};

/// Reinhart's dome, with 144 M² + 1 patches in Radiance's order. M = 1 is Tregenza's.
struct SkyDome {
    int subdivisions = 1;  ///< M, from 1 to 32.
};

struct FactorOptions {
    GroupBy by = GroupBy::face;
    std::optional<std::vector<Sensor>> sensors{};  ///< If set, these are the rows.
    RowRange rows{};
    /// If set, nothing escapes: the ground and the patches of this dome are columns too, after the surfaces.
    std::optional<SkyDome> dome{};
    /// If set, from 1e-12 to 1: the library works until no entry, `escaped` and `backface` included, is off
    /// by more than this,
    /// with a confidence of 99% for the whole matrix. It goes with no resolution or samples.
    std::optional<double> tolerance{};
    /// R: a view is 3R² pixels or rays. Even, 2 to 4096. Unset: the library chooses.
    std::optional<int> resolution{};
    std::optional<int> samples{};  ///< Views for each patch or sensor. Unset: the library chooses.
    std::uint64_t seed = 0;        ///< On one path, device and driver, a seed always gives the same bytes.
    std::function<void(double)> progress{};  ///< From 0 to 1, on the calling thread.
    std::stop_token stop{};                  ///< A request ends the call with Error (cancelled).
    /// Finished rows are added to this file about once a second, and those that it holds are not computed
    /// again. One made for another scene or other options is refused. It is never deleted.
    std::filesystem::path checkpoint{};
    /// If set, the numbers of the rows to compute, in any order. `rows` then picks among these.
    std::optional<std::vector<std::size_t>> row_list{};
    /// Hears a warning as soon as it is known, on the calling thread. The report has them all at the end.
    std::function<void(const std::string&)> warn{};
    std::vector<std::string> sensor_names{};  ///< If not empty, the name of each sensor's row.
};

/// What stands behind each row that these options select.
[[nodiscard]] NUSSELT_API std::vector<Surface> describe_rows(const Scene& scene,
                                                             const FactorOptions& options);

class PreparedScene;

/// Computes factors. It owns its devices; use it from one thread at a time, and not from its own callbacks.
/// Every call may throw Error, and the engine stays usable. If a driver fails, the rows so far are
/// kept and the rest are done again, on the next path that the options allow if need be.
class Engine {
public:
    NUSSELT_API explicit Engine(const EngineOptions& options = {});
    NUSSELT_API Engine(Engine&& other) noexcept;
    NUSSELT_API Engine& operator=(Engine&& other) noexcept;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    NUSSELT_API ~Engine();

    /// A matrix that would not fit in memory is refused before the work starts.
    [[nodiscard]] NUSSELT_API FormFactors form_factors(const Scene& scene, const FactorOptions& options = {});

    /// The same rows, handed over as they finish and never stored.
    NUSSELT_API Report for_each_row(const Scene& scene, const RowSink& sink,
                                    const FactorOptions& options = {});

    /// y = F x for several vectors at once, without storing F. `x` holds `vector_count` values for each
    /// column in turn, such as red, green and blue.
    [[nodiscard]] NUSSELT_API Product apply(const Scene& scene, std::span<const double> x,
                                            std::size_t vector_count, const FactorOptions& options = {});

    /// The columns are the dome's alone. Unset, it is Tregenza's.
    [[nodiscard]] NUSSELT_API SkyFactors sky_factors(const Scene& scene, const FactorOptions& options = {});

    /// Puts the scene on the path that jobs with these options would take, and keeps it there; see
    /// prepared_scene.hpp. The calls above do the same for the last scene that they were given.
    [[nodiscard]] NUSSELT_API PreparedScene prepare(const Scene& scene, const FactorOptions& options = {});

    /// Runs now the jobs of known answer that otherwise come before a path's first work.
    NUSSELT_API Report self_test();

private:
    friend struct detail::Access;
    std::unique_ptr<detail::EngineState> state_;
};

}  // namespace nusselt
