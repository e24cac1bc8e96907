#include "physics/radiosity/still_light.hpp"

#include "base/stopwatch.hpp"
#include "physics/radiosity/caustics.hpp"
#include "physics/transport/solver.hpp"

namespace nusselt::radiosity {

namespace {

using detail::SolutionData;

constexpr int max_steps = 300;
constexpr int rays_per_site = 4;

std::vector<Vec> direct_irradiance(const Model& model, const DirectLight& light) {
    std::vector<Vec> direct = vector_in_parallel<Vec>(model.size());
    if (light.is_dark()) return direct;
#pragma omp parallel for schedule(dynamic, 64)
    for (std::uint32_t patch = 0; patch < to_index(direct.size()); ++patch) {
        std::uint32_t number = 64 * patch;
        for (const Site& site : model.sites_of(patch)) {
            const Vec point = site.eye + model.shading->caster.clearance(site.eye) * site.normal;
            direct[patch] += site.area / model.geometry().patches[patch].area *
                             light.irradiance(point, site.normal, rays_per_site, number++);
        }
        direct[patch] *= model.gain_of(patch);
    }
    return direct;
}

Vec colour_at(std::span<const double> values, std::size_t patch) {
    return {values[3 * patch], values[3 * patch + 1], values[3 * patch + 2]};
}

// Light as the transport solver's equation. The unknown is what a ray that stops on a patch brings back, of
// the light that goes through the form factors: all but the lamps'.
class LightBalance {
public:
    LightBalance(SolutionData& data, Exchange& exchange)
        : data_(data), model_(*data.model), exchange_(exchange) {}

    [[nodiscard]] transport::Equation equation() const {
        transport::Equation equation{3, [this](auto x, auto y) { exchange_.multiply(x, y); }};
        resize_in_parallel(equation.source, 3 * model_.size());
        resize_in_parallel(equation.gain, 3 * model_.size());
        resize_in_parallel(equation.weights, model_.size());
        parallel_for(model_.size(), [&](std::size_t patch) {
            const std::uint32_t parent = model_.patch_mesh.parents[patch];
            const Vec stopped = exchange_.diffuse_shares(patch);
            const Vec reflectance =
                glm::min(data_.reflectance(parent, model_.tints[patch]), max_reflectance * stopped);
            const Vec own =
                reflectance * (model_.gain_of(patch) * from_elsewhere(patch) + data_.direct[patch]) +
                (data_.light->is_lamp(parent) ? Vec(0) : data_.emission(parent, model_.tints[patch]));
            for (int colour = 0; colour < 3; ++colour) {
                if (stopped[colour] == 0) continue;
                equation.source[3 * patch + colour] = own[colour] / stopped[colour];
                equation.gain[3 * patch + colour] =
                    model_.gain_of(patch) * reflectance[colour] / stopped[colour];
            }
            equation.weights[patch] = model_.geometry().patches[patch].area;
        });
        return equation;
    }

    // Puts what the solver has so far in the solution.
    void take(const transport::Solver& solver) {
        data_.report.iterations = solver.steps();
        data_.report.residual = solver.residual();
        resize_in_parallel(data_.gathered, model_.size());
        resize_in_parallel(data_.patches, model_.size());
        parallel_for(model_.size(), [&](std::size_t patch) {
            const std::uint32_t parent = model_.patch_mesh.parents[patch];
            const Shares& shares = model_.shares[patch];
            data_.gathered[patch] = glm::max(
                model_.gain_of(patch) * (colour_at(solver.taken(), patch) + from_elsewhere(patch)), 0.0);
            data_.patches[patch] = {to_array(data_.emission(parent, model_.tints[patch]) +
                                             data_.reflectance(parent, model_.tints[patch]) *
                                                 (data_.gathered[patch] + data_.direct[patch])),
                                    luminance(shares.sky + shares.ground), shares.backface};
        });
    }

    // Of each patch's light, as a share of that plus a tenth of the mean; then the root mean square by area.
    // It takes one more product, for the variance of what the rays bring.
    [[nodiscard]] double estimate_noise(const transport::Solver& solver) const {
        std::vector<double> squares = copy_in_parallel(solver.sent());
        parallel_for(squares.size(), [&](std::size_t i) { squares[i] *= squares[i]; });
        std::vector<double> mean_squares = vector_in_parallel<double>(squares.size());
        exchange_.multiply(squares, mean_squares);
        const auto light_of = [&](std::size_t patch) {
            return luminance(to_vec(data_.patches[patch].radiosity));
        };
        const auto mean_by_area = [&](const auto& value_of) {
            const Vec2 all = sum_in_parallel<Vec2>(model_.size(), [&](std::size_t patch) {
                return model_.geometry().patches[patch].area * Vec2(value_of(patch), 1);
            });
            return all.x / all.y;
        };
        const double least_light = 0.1 * mean_by_area(light_of);
        if (!(least_light > 0)) return 0;
        const Vec sky = to_vec(data_.lighting.sky);
        const Vec ground = to_vec(data_.lighting.ground);
        const double variance = mean_by_area([&](std::size_t patch) {
            const Shares& shares = model_.shares[patch];
            const Vec mean = colour_at(solver.taken(), patch) + shares.sky * sky + shares.ground * ground;
            const Vec spread = glm::sqrt(glm::max(colour_at(mean_squares, patch) + shares.sky * sky * sky +
                                                      shares.ground * ground * ground - mean * mean,
                                                  0.0));
            const Vec reflectance = data_.reflectance(model_.patch_mesh.parents[patch], model_.tints[patch]);
            return std::pow(
                model_.gain_of(patch) * luminance(reflectance * spread) / (light_of(patch) + least_light), 2);
        });
        // Even points beat random ones, by a power that was fitted to the benchmarks.
        return std::sqrt(variance) * std::pow(data_.rays, -0.58);
    }

private:
    // Neither straight from a light, nor from a patch.
    [[nodiscard]] Vec from_elsewhere(std::size_t patch) const {
        const Shares& shares = model_.shares[patch];
        return shares.sky * to_vec(data_.lighting.sky) + shares.ground * to_vec(data_.lighting.ground) +
               (data_.mirrored.empty() ? Vec(0) : data_.mirrored[patch]);
    }

    SolutionData& data_;
    const Model& model_;
    Exchange& exchange_;
};

}  // namespace

void solve_still(SolutionData& data, Exchange& exchange, double residual, const StillWatch& before_each) {
    Stopwatch clock;
    const Model& model = *data.model;
    data.light = std::make_shared<DirectLight>(*model.shading, data.lighting);
    data.direct = direct_irradiance(model, *data.light);
    data.mirrored = mirrored_irradiance(model, *data.light);
    const Report factors = exchange.report();
    data.rays = 3.0 * factors.resolution * factors.resolution * static_cast<double>(factors.views) /
                static_cast<double>(model.size());
    LightBalance balance(data, exchange);
    data.report.seconds["direct"] = clock.lap();

    transport::Solver solver(balance.equation());
    solver.solve(residual, max_steps, [&] { before_each([&] { balance.take(solver); }); });
    balance.take(solver);
    data.report.error_estimate = balance.estimate_noise(solver);
    data.report.seconds["bounces"] = clock.lap();
}

}  // namespace nusselt::radiosity
