#include "c_api/result.hpp"

#include "formats/tables/writers.hpp"

using namespace nusselt;

nusselt_result::nusselt_result(const std::vector<Surface>& rows, const Report& its_report)
    : row_count(rows.size()), report(io::report_json(its_report)) {
    factors.rows = rows;
    for (const Surface& row : rows) {
        values[NUSSELT_AREA].push_back(row.area);
        for (const double value : row.centroid) values[NUSSELT_CENTROID].push_back(value);
        for (const double value : row.normal) values[NUSSELT_NORMAL].push_back(value);
    }
}

nusselt_result::nusselt_result(FormFactors given) : nusselt_result(given.rows, given.report) {
    factors = std::move(given);
    values[NUSSELT_ESCAPED] = factors.escaped;
    values[NUSSELT_BACKFACE] = factors.backface;
    (values[NUSSELT_BLOCKED] = factors.blocked).resize(factors.rows.size());
    show_matrix();
}

nusselt_result::nusselt_result(SkyFactors sky) : nusselt_result(sky.rows, sky.report) {
    factors.matrix = std::move(sky.matrix);
    values[NUSSELT_SKY_VIEW_FACTOR] = std::move(sky.sky_view_factors);
    show_matrix();
}

nusselt_result::nusselt_result(const SolarExposure& exposure)
    : nusselt_result(exposure.rows, exposure.report) {
    values[NUSSELT_SKY_VIEW_FACTOR] = exposure.sky_view_factors;
    for (const Irradiation& sum : exposure.sums) {
        values[NUSSELT_DIRECT].push_back(sum.direct);
        values[NUSSELT_DIFFUSE].push_back(sum.diffuse);
        values[NUSSELT_REFLECTED].push_back(sum.reflected);
        values[NUSSELT_SUN_HOURS].push_back(sum.sun_hours);
    }
}

nusselt_result::nusselt_result(const Radiosities& radiosities)
    : nusselt_result(radiosities.rows, radiosities.report) {
    for (const Rgb& colour : radiosities.values) {
        for (const double value : colour) values[NUSSELT_RADIOSITY].push_back(value);
    }
}

nusselt_result::nusselt_result(const HeatBalance& balance) : nusselt_result(balance.rows, balance.report) {
    for (const Condition& condition : balance.conditions) {
        values[NUSSELT_TEMPERATURE].push_back(condition.temperature.value_or(0));
        values[NUSSELT_FLOW].push_back(condition.flow.value_or(0));
    }
}

nusselt_result::nusselt_result(Product product, std::size_t vector_count)
    : nusselt_result({}, product.report) {
    row_count = product.y.size() / vector_count;
    values[NUSSELT_PRODUCT] = std::move(product.y);
}

nusselt_result::nusselt_result(Mesh given) : nusselt_result({}, Report{}) {
    mesh.emplace(std::move(given));
}

nusselt_result::nusselt_result(const std::vector<Surface>& rows, Patches given)
    : nusselt_result(rows, Report{}) {
    mesh.emplace(std::move(given.pieces));
    for (const PatchInfo& patch : given.list)
        patches.push_back({patch.face, patch.object, patch.material, patch.is_back ? 1U : 0U,
                           patch.first_piece, patch.piece_count});
}

void nusselt_result::show_matrix() {
    const SparseMatrix& own = factors.matrix;
    matrix = {own.row_count(), own.column_count, own.row_starts.data(), own.columns.data(),
              own.values.data()};
}

void nusselt_result_destroy(nusselt_result* result) {
    delete result;
}

size_t nusselt_result_row_count(const nusselt_result* result) {
    return result == nullptr ? 0 : result->row_count;
}

const char* nusselt_result_row_name(const nusselt_result* result, size_t row) {
    return result == nullptr || row >= result->factors.rows.size() ? nullptr
                                                                   : result->factors.rows[row].name.c_str();
}

const char* nusselt_result_column_name(const nusselt_result* result, size_t column) {
    return result == nullptr || column >= result->factors.column_names.size()
               ? nullptr
               : result->factors.column_names[column].c_str();
}

const double* nusselt_result_values(const nusselt_result* result, int quantity) {
    return result == nullptr || !result->values.contains(quantity) ? nullptr
                                                                   : result->values.at(quantity).data();
}

const nusselt_matrix* nusselt_result_matrix(const nusselt_result* result) {
    return result == nullptr || !result->matrix ? nullptr : &*result->matrix;
}

const nusselt_patch* nusselt_result_patches(const nusselt_result* result) {
    return result == nullptr || result->patches.empty() ? nullptr : result->patches.data();
}

const nusselt_mesh* nusselt_result_mesh(const nusselt_result* result) {
    return result == nullptr || !result->mesh ? nullptr : &result->mesh->shown();
}

const char* nusselt_result_report(const nusselt_result* result) {
    return result == nullptr ? nullptr : result->report.c_str();
}
