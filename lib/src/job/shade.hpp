// What a job for shade has besides its rows: the sun and sky, and what lets them through.
#pragma once

#include "geometry/vector.hpp"

#include <nusselt/results.hpp>

#include <span>
#include <string>
#include <vector>

namespace nusselt {

/// What a surface receives of some light, or what it would receive face on.
struct Insolation {
    static constexpr std::size_t column_count = 3;

    /// This and the energy fall off with the cosine of incidence. A sun has no factor; rays put its hours in
    /// sight here, which count in full if more than `least_seen` of it passes.
    double factor = 0;
    double energy = 0;
    double hours = 0;

    void add(const Insolation& more, double share) {
        factor += share * more.factor;
        energy += share * more.energy;
        hours += share * more.hours;
    }
};

/// Less than this share of a sun is out of sight. A pane that passes nothing has a share just above zero.
constexpr float least_seen = 1e-6F;

/// Light from infinitely far away, such as patches of the sky and suns. What arrives is summed in bins.
struct Sources {
    struct Source {
        std::size_t first;  ///< Its directions, which count alike.
        std::size_t count;
        std::uint32_t bin;
        Insolation weight;

        [[nodiscard]] bool is_sun() const { return weight.factor == 0; }
    };

    /// Bins must come in ascending order.
    void add(std::span<const Vec> towards, std::uint32_t bin, const Insolation& weight) {
        list.push_back({directions.size(), towards.size(), bin, weight});
        directions.insert(directions.end(), towards.begin(), towards.end());
    }
    [[nodiscard]] std::size_t bin_count() const { return list.back().bin + std::size_t{1}; }

    std::vector<Vec> directions;
    std::vector<Source> list;
    bool has_ground = false;  ///< Then that is the first bin, which does not reach under a terrain.
};

struct Shade {
    /// From what a row has received of suns. Only rays count these hours, and only a transmittance needs
    /// rays.
    [[nodiscard]] double hours_in_sight(const Insolation& suns) const {
        return transmittance.empty() ? suns.hours : suns.factor;
    }

    Sources sources;
    /// Of each triangle, as Specular::passed; empty if all are opaque.
    std::vector<float> transmittance;
    /// For a checkpoint, the names and values of all that those two were made from.
    std::vector<std::pair<std::string, std::string>> settings{};
};

/// A cell of a row, or a sensor.
struct Target {
    std::size_t row;          ///< Among those that the job selects.
    std::size_t place;        ///< Among the geometry's cells, or the sensors.
    double share;             ///< Of its row.
    std::size_t points;       ///< That rays start from, for each direction.
    double ground_share = 1;  ///< Of its first bin, what counts; see shares_above_terrain().
};

/// Sums targets into rows. Such a row is dense, with the three values of each bin in turn as its columns.
class ShadeRowAssembler {
public:
    /// The targets of rows before `first_row` are passed over, and the rest are numbered from zero.
    ShadeRowAssembler(std::size_t bin_count, std::size_t first_row, RowSink sink);

    /// Targets come in the order of their rows.
    void add(const Target& target, std::span<const Insolation> bins);
    void finish_rows_before(std::size_t end);

private:
    RowSink sink_;
    std::size_t first_row_;
    std::size_t open_row_;
    std::vector<std::uint32_t> columns_;
    std::vector<double> sums_;
};

/// Of a row from that.
inline Insolation bin_of(const Row& row, std::size_t bin) {
    const auto values = row.factors.subspan(Insolation::column_count * bin);
    return {values[0], values[1], values[2]};
}

}  // namespace nusselt
