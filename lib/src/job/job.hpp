#pragma once

#include "matrix/row_assembler.hpp"
#include "projection/sky.hpp"
#include "sampling/receivers.hpp"

namespace nusselt {

/// The IDs that a triangle's front and back show.
struct SideIds {
    std::uint32_t front;
    std::uint32_t back;
};

/// One computation, in terms that every engine understands: who looks, and what each thing seen counts as.
class Job {
public:
    /// With a dome, the columns are its patches and the whole scene is `blocked`. The scene and the options
    /// must outlive this. Throws Error (bad_input).
    Job(const SceneData& scene, const FactorOptions& options, std::optional<SkyDome> dome = {});
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job() = default;

    [[nodiscard]] const Geometry& geometry() const { return scene_.geometry; }
    [[nodiscard]] const FactorOptions& options() const { return options_; }
    [[nodiscard]] const Receivers& receivers() const { return receivers_; }
    [[nodiscard]] const Sky* sky() const { return sky_ ? &*sky_ : nullptr; }
    [[nodiscard]] Columns columns() const { return columns_; }

    /// For each triangle.
    [[nodiscard]] std::vector<SideIds> side_ids() const;

    /// Tells the caller how far the work is. Throws Error (cancelled) if the caller has asked to stop.
    void announce(double progress) const;

private:
    const SceneData& scene_;
    const FactorOptions& options_;
    Grouping grouping_;
    Receivers receivers_;
    std::optional<Sky> sky_;
    Columns columns_;
};

}  // namespace nusselt
