#pragma once

#include "job/job.hpp"

namespace nusselt {

/// What a surface catches of some light, or what it would catch face on.
struct Insolation {
    double factor = 0;  ///< This and the energy fall off with the cosine of incidence.
    double energy = 0;
    double hours = 0;

    void add(const Insolation& more, double share) {
        factor += share * more.factor;
        energy += share * more.energy;
        hours += share * more.hours;
    }
};

/// Light from infinitely far away, such as patches of the sky and suns. What is received is summed in bins.
struct Sources {
    struct Source {
        std::size_t first;  ///< Its directions, which count alike.
        std::size_t count;
        std::uint32_t bin;
        Insolation weight;
    };

    /// Bins must come in ascending order.
    void add(std::span<const Vec> towards, std::uint32_t bin, const Insolation& weight) {
        list.push_back({directions.size(), towards.size(), bin, weight});
        directions.insert(directions.end(), towards.begin(), towards.end());
    }
    [[nodiscard]] std::size_t bin_count() const { return list.back().bin + std::size_t{1}; }

    std::vector<Vec> directions;
    std::vector<Source> list;
};

/// A cell of a row, or a sensor.
struct Target {
    std::size_t row;     ///< Of those selected.
    std::size_t place;   ///< Among the geometry's cells, or the sensors.
    double share;        ///< Of its row.
    std::size_t points;  ///< That rays start from, for each direction.
};

/// How much of each source reaches each row of a job.
class ShadeJob {
public:
    /// `transmittance` is what passes through each triangle, and may be empty. The scene has no mirror
    /// images. The job must outlive this.
    ShadeJob(const Job& job, Sources sources, std::vector<float> transmittance);

    [[nodiscard]] const Job& job() const { return job_; }
    [[nodiscard]] const Geometry& geometry() const { return job_.geometry(); }
    [[nodiscard]] const Sources& sources() const { return sources_; }
    /// In the order of their rows.
    [[nodiscard]] const std::vector<Target>& targets() const { return targets_; }
    [[nodiscard]] Cell cell_of(const Target& target) const {
        return {geometry().mesh, geometry().cells[target.place]};
    }
    /// For each triangle; empty if all are opaque.
    [[nodiscard]] std::span<const float> transmittance() const { return transmittance_; }

    /// About half of the directions lie behind each target.
    [[nodiscard]] double ray_count() const;

private:
    void add_targets(std::size_t row, const std::vector<bool>& buried);

    const Job& job_;
    Sources sources_;
    std::vector<Target> targets_;
    std::vector<float> transmittance_;
};

/// An engine at work on one ShadeJob.
class ShadeFinder {
public:
    ShadeFinder() = default;
    ShadeFinder(const ShadeFinder&) = delete;
    ShadeFinder& operator=(const ShadeFinder&) = delete;
    virtual ~ShadeFinder() = default;

    /// How many targets it likes to get at once.
    [[nodiscard]] virtual std::size_t block_size() const = 0;

    /// Returns the bins of each target in turn. `progress` hears what share of them is done.
    virtual std::vector<Insolation> find(std::span<const Target> targets,
                                         const std::function<void(double)>& progress, Report& report) = 0;
};

}  // namespace nusselt
