#pragma once

#include "physics/radiosity/model.hpp"

namespace nusselt::radiosity {

/// The irradiance of each patch from lights and lamps by way of mirrors and glass. Shadow rays cannot find
/// that light, so it is followed from where it starts. Empty if there is none.
std::vector<Vec> mirrored_irradiance(const Model& model, const DirectLight& light);

}  // namespace nusselt::radiosity
