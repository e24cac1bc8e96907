/// Nusselt: form factors (view factors) on the GPU. This header includes the whole interface.
///
///     const auto scene = nusselt::Scene::from_triangles(positions, indices);
///     nusselt::Engine engine;
///     const auto factors = engine.form_factors(scene);
///     std::cout << factors.matrix.at(0, 1) << '\n';
#pragma once

#include <nusselt/daylight.hpp>
#include <nusselt/devices.hpp>
#include <nusselt/engine.hpp>
#include <nusselt/error.hpp>
#include <nusselt/files.hpp>
#include <nusselt/maps.hpp>
#include <nusselt/mesh.hpp>
#include <nusselt/pictures.hpp>
#include <nusselt/prepared_scene.hpp>
#include <nusselt/probes.hpp>
#include <nusselt/radiosity.hpp>
#include <nusselt/results.hpp>
#include <nusselt/scene.hpp>
#include <nusselt/solar.hpp>
#include <nusselt/texture_reducer.hpp>
#include <nusselt/thermal.hpp>
#include <nusselt/version.hpp>
#include <nusselt/weather.hpp>
