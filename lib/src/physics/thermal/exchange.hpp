// Hottel's total exchange factors, from the whole matrix of form factors.
#pragma once

#include <nusselt/thermal.hpp>

namespace nusselt::thermal {

struct Emissivities {
    std::vector<double> emitted;
    std::vector<double> absorbed;  ///< As a share of what stops on the row.
};

struct Exchange {
    FormFactors factors;
    double error_gain;  ///< The bound on an entry's error, for each unit of that on the form factors.
};

/// Exact, but dense. Throws Error (bad_input) if that does not fit in memory.
Exchange solve_exchange(const FormFactors& factors, const Emissivities& emissivities);
void require_room_for_exchange(std::size_t rows);

/// By random walks on the matrix, as many from each row as it has rays. So the result is as sparse.
FormFactors walk_exchange(FormFactors factors, const Emissivities& emissivities,
                          const FactorOptions& options);

}  // namespace nusselt::thermal
