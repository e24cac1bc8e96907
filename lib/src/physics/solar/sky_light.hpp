#pragma once

#include "physics/solar/perez.hpp"
#include "scene/sky.hpp"

#include <nusselt/solar.hpp>

namespace nusselt::solar {

/// The light of each step of the weather. Directions are east, north and up, and energies in kWh/m².
class Daylight {
public:
    /// In lumens, energies are in klx h, and suns that give no light are left out.
    enum class Unit { watt, lumen };

    /// The weather must outlive this. Throws Error (bad_input).
    Daylight(const Weather& weather, const SolarOptions& options, Unit unit = Unit::watt);

    struct Sun {
        std::size_t step;
        Vec direction;
        double energy;  ///< On a surface that faces it.
        double hours;
    };

    [[nodiscard]] std::size_t step_count() const { return positions_.size(); }
    [[nodiscard]] SkyDome dome() const { return subdivision_; }
    /// The ground comes first.
    [[nodiscard]] const std::vector<SkyPatch>& patches() const { return patches_; }
    [[nodiscard]] std::uint32_t patch_at(const Vec& direction) const { return dome_.patch_at(direction); }
    /// Those above the horizon, with neighbours in the sky close together.
    [[nodiscard]] const std::vector<Sun>& suns() const { return suns_; }

    /// What each patch gives for each unit of form factor, which is π times its radiance. Empty in the dark.
    [[nodiscard]] std::vector<double> exitance_at(std::size_t step) const;
    /// The same, summed over all steps.
    [[nodiscard]] const std::vector<double>& exitance() const { return exitance_; }

private:
    void place_suns(Unit unit);
    void sum_exitance();

    const Weather& weather_;
    SkyModel model_;
    double albedo_;
    SkyDome subdivision_;
    Sky dome_;
    std::vector<SkyPatch> patches_;
    std::vector<Vec> middles_;
    std::vector<double> level_factors_;
    std::vector<SunPosition> positions_;
    std::vector<Efficacy> efficacies_;
    std::vector<Sun> suns_;
    std::vector<double> exitance_;
};

}  // namespace nusselt::solar
