#pragma once

#include <nusselt/export.h>
#include <nusselt/engine.hpp>

#include <array>
#include <memory>
#include <span>
#include <string>

namespace nusselt {

/// A 4 x 4 matrix, row after row, that multiplies columns (x, y, z, 1). Its last row is 0, 0, 0, 1.
using Transform = std::array<double, 16>;

/// Which rays a product uses.
enum class Rays {
    fresh,   ///< Others in each call, so that the noise of many products averages out.
    stored,  ///< The same in each call. What they hit is kept until the options or the scene change.
};

namespace detail {
struct PreparedState;
}

/// A scene that stays on an engine's devices, and whose objects may move. It shares those devices with the
/// engine, and may outlive it; use all that share them from one thread at a time. Every call may throw Error.
class PreparedScene {
public:
    NUSSELT_API PreparedScene(PreparedScene&& other) noexcept;
    NUSSELT_API PreparedScene& operator=(PreparedScene&& other) noexcept;
    PreparedScene(const PreparedScene&) = delete;
    PreparedScene& operator=(const PreparedScene&) = delete;
    NUSSELT_API ~PreparedScene();

    /// As Engine's. With a `row_list` the columns are not named, which would take longer than the rows.
    [[nodiscard]] NUSSELT_API FormFactors form_factors(const FactorOptions& options = {});
    NUSSELT_API Report for_each_row(const RowSink& sink, const FactorOptions& options = {});
    [[nodiscard]] NUSSELT_API Product apply(std::span<const double> x, std::size_t vector_count,
                                            const FactorOptions& options = {}, Rays rays = Rays::fresh);

    /// Places what the pattern names, as in SceneOptions. The transform applies to the scene as it was given,
    /// and replaces any earlier one. Patches keep their numbers.
    NUSSELT_API void set_transform(const std::string& pattern, const Transform& transform);
    /// What is hidden blocks nothing, and its rows are zeros, with an area of zero.
    NUSSELT_API void set_visible(const std::string& pattern, bool is_visible);

    /// The scene as it stands now, for anything that takes a Scene.
    [[nodiscard]] NUSSELT_API Scene scene();

private:
    friend class Engine;
    explicit PreparedScene(std::unique_ptr<detail::PreparedState> state);

    std::unique_ptr<detail::PreparedState> state_;
};

}  // namespace nusselt
