#include "base/access.hpp"
#include "job_checks.hpp"
#include "pictures/lit/atlas.hpp"
#include "scene/scene_data.hpp"

namespace nusselt {

void check_texel_density(const Scene& scene, double density, std::optional<int> padding) {
    std::ignore = pictures::lay_out_charts(detail::Access::data_of(scene)->geometry, density,
                                           padding.value_or(pictures::default_padding));
}

}  // namespace nusselt
