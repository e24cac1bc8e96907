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
    nusselt_result(nusselt::Image given, const nusselt::Report& its_report);

    void show_weather(const nusselt::Weather& given);
    void show_steps(std::span<const nusselt::LocalTime> times);

    std::size_t row_count;

    nusselt::FormFactors factors;  ///< Of other results, only the rows, and perhaps the matrix.
    std::optional<nusselt_matrix> matrix;
    std::map<int, std::vector<double>> values;
    std::string report;
    std::optional<nusselt::c::ShownMesh> mesh;
    std::vector<nusselt_patch> patches;
    std::optional<nusselt_image> image;
    std::optional<nusselt_weather> weather;
    std::vector<std::string> row_grids;
    std::unique_ptr<nusselt_result> grids;
    // Empty where there is no such file.
    std::function<void(const std::filesystem::path&)> save;
    std::function<void(const nusselt::Scene&, nusselt::GroupBy, const std::filesystem::path&)> save_vtk;

private:
    void show_matrix();

    std::vector<float> pixels_;
    std::vector<double> times_;
    std::array<std::vector<double>, 4> weather_values_;
};
