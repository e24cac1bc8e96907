#pragma once

#include "base/non_copyable.hpp"
#include "c_api/boundary.hpp"

/// Any kind of result, as arrays that C can read.
struct nusselt_result : nusselt::NonCopyable {  // NOLINT(readability-identifier-naming)
    explicit nusselt_result(nusselt::FormFactors given);
    explicit nusselt_result(nusselt::SkyFactors sky);
    explicit nusselt_result(const nusselt::SolarExposure& exposure);
    explicit nusselt_result(const nusselt::Radiosities& radiosities);
    explicit nusselt_result(const nusselt::HeatBalance& balance);
    nusselt_result(const std::vector<nusselt::Surface>& rows, const nusselt::Report& its_report);

    nusselt::FormFactors factors;  ///< Of other results, only the rows, and perhaps the matrix.
    std::optional<nusselt_matrix> matrix;
    std::map<int, std::vector<double>> values;
    std::string report;

private:
    void show_matrix();
};
