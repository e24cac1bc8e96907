#include "pictures/lit/exposure.hpp"

#include "base/access.hpp"
#include "physics/radiosity/model.hpp"

#include <nusselt/pictures.hpp>

namespace nusselt {

double pictures::choose_exposure(std::vector<Brightness> samples) {
    std::sort(samples.begin(), samples.end());
    const auto quantile = [&](double share) {
        double due = 0;
        for (const Brightness& sample : samples) due += share * sample.second;
        const auto found = std::find_if(samples.begin(), samples.end() - 1, [&](const Brightness& sample) {
            return (due -= sample.second) <= 0;
        });
        return found->first;
    };
    const auto drop_below = [&](double threshold) {
        std::erase_if(samples, [&](const Brightness& sample) { return !(sample.first > threshold); });
    };
    drop_below(0);
    if (samples.empty()) return 0;
    // What is sealed off from the light does not count.
    drop_below(1e-3 * quantile(0.9));
    return std::log2(std::min(0.2 / quantile(0.5), 1.5 / quantile(0.93)));
}

double exposure_for(const Solution& solution) {
    const detail::SolutionData& data = *detail::Access::data_of(solution);
    std::vector<pictures::Brightness> samples;
    for (std::size_t patch = 0; patch < data.patches.size(); ++patch) {
        samples.emplace_back(luminance(to_vec(data.patches[patch].radiosity)),
                             data.model->geometry().patches[patch].area * data.model->open_shares[patch]);
    }
    return pictures::choose_exposure(std::move(samples));
}

}  // namespace nusselt
