#pragma once

#include <nusselt/export.h>
#include <nusselt/engine.hpp>
#include <nusselt/radiosity.hpp>
#include <nusselt/results.hpp>

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <vector>

namespace nusselt {

/// The polygons that Scene::load() would make a scene of, to look at or change first. Of the options, only
/// `lod`, `semantics` and `cavity` apply. A mesh has no up axis and no blockers, and each facet of a curved
/// face is a face. Throws Error (bad_input).
[[nodiscard]] NUSSELT_API Mesh read_mesh(const std::filesystem::path& file, const SceneOptions& options = {});

/// Reads a text file with `x y z nx ny nz` on each line. Throws Error (bad_input) with the line.
[[nodiscard]] NUSSELT_API std::vector<Sensor> read_sensors(const std::filesystem::path& file);

/// Writes .csv, .npz or .mtx, by the extension; form factors also as a heat map, in .png, and the sky's as
/// Radiance's coefficients, in .dmx. The file appears whole or not at all.
NUSSELT_API void save(const FormFactors& factors, const std::filesystem::path& file);
NUSSELT_API void save(const SkyFactors& factors, const std::filesystem::path& file);

/// Writes CSV, whole or not at all.
NUSSELT_API void save(const Radiosities& radiosities, const std::filesystem::path& file);

/// Writes JSON, whole or not at all.
NUSSELT_API void save(const Report& report, const std::filesystem::path& file);

NUSSELT_API void write_csv(const FormFactors& factors, std::ostream& out);
NUSSELT_API void write_csv(const SkyFactors& factors, std::ostream& out);
NUSSELT_API void write_csv(const Radiosities& radiosities, std::ostream& out);

}  // namespace nusselt
