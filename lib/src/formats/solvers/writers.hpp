// Form factors as other solvers read them. Each matrix is square, and in the solver's own order.
#pragma once

#include "scene/solver_listing.hpp"

#include <nusselt/results.hpp>

#include <filesystem>
#include <iosfwd>

namespace nusselt::io {

/// Throws Error (bad_input) if the file could not hold so many faces.
void check_vwf_size(const std::filesystem::path& file, const SolverListing& listing);
void write_vwf(const SparseMatrix& matrix, const SolverListing& listing, std::string_view version,
               std::ostream& out);

/// The file F, and the three that go beside it.
void save_foam_factors(const SparseMatrix& matrix, const SolverListing& listing,
                       const std::filesystem::path& file);

void write_elmer_factors(const SparseMatrix& matrix, std::ostream& out);

/// Throws Error (bad_input) for names or a size that the file could not hold. Its stem names the zone.
void check_idf(const std::filesystem::path& file, std::span<const Surface> rows);
void write_idf(const SparseMatrix& matrix, std::span<const Surface> rows, std::string_view zone,
               std::ostream& out);

}  // namespace nusselt::io
