#pragma once

#include <nusselt/engine.hpp>
#include <nusselt/radiosity.hpp>
#include <nusselt/results.hpp>

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <vector>

namespace nusselt {

/// Reads a text file with `x y z nx ny nz` on each line. Throws Error (bad_input) with the line.
[[nodiscard]] std::vector<Sensor> read_sensors(const std::filesystem::path& file);

/// Writes .csv, .npz or .mtx, by the extension; form factors also as a heat map, in .png, and the sky's as
/// Radiance's coefficients, in .dmx. The file appears whole or not at all.
void save(const FormFactors& factors, const std::filesystem::path& file);
void save(const SkyFactors& factors, const std::filesystem::path& file);

/// Writes CSV, whole or not at all.
void save(const Radiosities& radiosities, const std::filesystem::path& file);

/// Writes JSON, whole or not at all.
void save(const Report& report, const std::filesystem::path& file);

void write_csv(const FormFactors& factors, std::ostream& out);
void write_csv(const SkyFactors& factors, std::ostream& out);
void write_csv(const Radiosities& radiosities, std::ostream& out);

/// Throws Error (cannot_write) now if the file could not be made after the work.
void check_writable(const std::filesystem::path& file);

/// Throws now what saving a table of this size would throw after the work: for an unknown extension, a
/// place that cannot be written, or a CSV too large to be useful. The name "-" stands for write_csv().
void check_output(const std::filesystem::path& file, std::size_t rows, std::size_t columns);

/// For a program that is about to end on a signal: removes what any of its threads has written so far towards
/// this file. The file itself is untouched.
void discard_unfinished(const std::filesystem::path& file);

}  // namespace nusselt
