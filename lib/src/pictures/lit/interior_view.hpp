#pragma once

#include "physics/radiosity/model.hpp"

#include <nusselt/pictures.hpp>

namespace nusselt::pictures {

/// A good view from within, if much of what is lit is enclosed, and the view from outside shows little of
/// that.
std::optional<Camera> interior_view(const detail::SolutionData& solution, const Camera& outside,
                                    double aspect);

}  // namespace nusselt::pictures
