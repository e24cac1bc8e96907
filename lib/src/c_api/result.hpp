#pragma once

#include "base/non_copyable.hpp"
#include "c_api/mesh.hpp"

/// Any kind of result, as arrays that C can read.
struct nusselt_result : nusselt::NonCopyable {  // NOLINT(readability-identifier-naming)
    explicit nusselt_result(nusselt::FormFactors given);
    explicit nusselt_result(nusselt::SkyFactors sky);
    explicit nusselt_result(const nusselt::SolarExposure& exposure);
    explicit nusselt_result(const nusselt::Radiosities& radiosities);
    explicit nusselt_result(const nusselt::HeatBalance& balance);
    nusselt_result(const std::vector<nusselt::Surface>& rows, const nusselt::Report& its_report);
    nusselt_result(nusselt::Product product, std::size_t vector_count);
    explicit nusselt_result(nusselt::Mesh given);
    nusselt_result(const std::vector<nusselt::Surface>& rows, nusselt::Patches given);

    std::size_t row_count;

    nusselt::FormFactors factors;  ///< Of other results, only the rows, and perhaps the matrix.
    std::optional<nusselt_matrix> matrix;
    std::map<int, std::vector<double>> values;
    std::string report;
    std::optional<nusselt::c::ShownMesh> mesh;
    std::vector<nusselt_patch> patches;

private:
    void show_matrix();
};
