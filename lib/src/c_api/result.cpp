#include "c_api/result.hpp"

#include "base/input_file.hpp"
#include "c_api/options.hpp"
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
    save = [this](const auto& file) { nusselt::save(factors, file); };
    save_vtk = [this](const Scene& scene, GroupBy by, const auto& file) {
        nusselt::save_vtk(factors, scene, by, file);
    };
    show_matrix();
}

nusselt_result::nusselt_result(SkyFactors sky) : nusselt_result(sky.rows, sky.report) {
    factors.matrix = std::move(sky.matrix);
    values[NUSSELT_SKY_VIEW_FACTOR] = std::move(sky.sky_view_factors);
    save = [this](const auto& file) {
        SkyFactors whole;
        std::tie(whole.rows, whole.matrix, whole.sky_view_factors) =
            std::tie(factors.rows, factors.matrix, values[NUSSELT_SKY_VIEW_FACTOR]);
        nusselt::save(whole, file);
    };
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
        values[NUSSELT_SUN_HOURS_IN_SIGHT].push_back(sum.sun_hours_in_sight);
    }
}

nusselt_result::nusselt_result(const Radiosities& radiosities)
    : nusselt_result(radiosities.rows, radiosities.report) {
    save = [radiosities](const auto& file) { nusselt::save(radiosities, file); };
    for (const Rgb& colour : radiosities.values) {
        for (const double value : colour) values[NUSSELT_RADIOSITY].push_back(value);
    }
}

nusselt_result::nusselt_result(const HeatBalance& balance) : nusselt_result(balance.rows, balance.report) {
    const auto kept = std::make_shared<const HeatBalance>(balance);
    save = [kept](const auto& file) { nusselt::save(*kept, file); };
    save_vtk = [kept](const Scene& scene, GroupBy by, const auto& file) {
        nusselt::save_vtk(*kept, scene, by, file);
    };
    for (const Condition& condition : balance.conditions) {
        values[NUSSELT_TEMPERATURE].push_back(condition.temperature.value_or(0));
        values[NUSSELT_FLOW].push_back(condition.flow.value_or(0));
    }
    (values[NUSSELT_CONDUCTED] = balance.conducted).resize(row_count);
    (values[NUSSELT_ABSORBED_SUNLIGHT] = balance.absorbed_sunlight).resize(row_count);
}

nusselt_result::nusselt_result(Product product, std::size_t vector_count)
    : nusselt_result(std::vector<Surface>(), product.report) {
    row_count = product.y.size() / vector_count;
    values[NUSSELT_PRODUCT] = std::move(product.y);
}

nusselt_result::nusselt_result(Mesh given) : nusselt_result(std::vector<Surface>(), Report{}) {
    mesh.emplace(std::move(given));
}

nusselt_result::nusselt_result(const std::vector<Surface>& rows, Patches given)
    : nusselt_result(rows, Report{}) {
    mesh.emplace(std::move(given.pieces));
    for (const PatchInfo& patch : given.list)
        patches.push_back({patch.face, patch.object, patch.material, patch.is_back ? 1U : 0U,
                           patch.first_piece, patch.piece_count});
}

nusselt_result::nusselt_result(Image given, const Report& its_report)
    : nusselt_result(std::vector<Surface>(), its_report) {
    pixels_ = std::move(given.pixels);
    image = {given.width, given.height, pixels_.data(), given.exposure};
}

void nusselt_result::show_matrix() {
    const SparseMatrix& own = factors.matrix;
    matrix = {own.row_count(), own.column_count, own.row_starts.data(), own.columns.data(),
              own.values.data()};
}

void nusselt_result::show_steps(std::span<const LocalTime> times) {
    for (const LocalTime& time : times)
        times_.insert(times_.end(), {1.0 * time.year, 1.0 * time.month, 1.0 * time.day, time.hour});
    weather = {sizeof(nusselt_weather), 0,       0,       0,       times.size(),
               times_.data(),           nullptr, nullptr, nullptr, nullptr};
}

void nusselt_result::show_weather(const Weather& given) {
    auto& [hours, direct, diffuse, dew_points] = weather_values_;
    std::vector<LocalTime> times;
    for (const WeatherStep& step : given.steps) {
        times.push_back(step.middle);
        hours.push_back(step.hours);
        direct.push_back(step.direct_normal);
        diffuse.push_back(step.diffuse_horizontal);
        dew_points.push_back(step.dew_point.value_or(std::numeric_limits<double>::quiet_NaN()));
    }
    show_steps(times);
    const Location& place = given.location;
    weather = {sizeof(nusselt_weather), place.latitude, place.longitude, place.time_zone, times.size(),
               times_.data(),           hours.data(),   direct.data(),   diffuse.data(),  dew_points.data()};
}

nusselt_status nusselt_result_save(const nusselt_result* result, const char* file, const nusselt_scene* scene,
                                   int by) {
    return c::guarded([&] {
        const std::filesystem::path name = c::required(file, "the file");
        if (c::required(result, "the result")->save_vtk && io::extension_of(name) == ".vtk")
            return result->save_vtk(c::required(scene, "the scene, which a .vtk needs,")->scene,
                                    c::group_by(by), name);
        if (!result->save) io::reject(name, "this kind of result has no file");
        result->save(name);
    });
}

const char* nusselt_result_row_grid(const nusselt_result* result, size_t row) {
    return result == nullptr || row >= result->row_grids.size() ? nullptr : result->row_grids[row].c_str();
}

const nusselt_result* nusselt_result_grids(const nusselt_result* result) {
    return result == nullptr ? nullptr : result->grids.get();
}

const nusselt_weather* nusselt_result_weather(const nusselt_result* result) {
    return result == nullptr || !result->weather ? nullptr : &*result->weather;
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

const nusselt_image* nusselt_result_image(const nusselt_result* result) {
    return result == nullptr || !result->image ? nullptr : &*result->image;
}

const char* nusselt_result_report(const nusselt_result* result) {
    return result == nullptr ? nullptr : result->report.c_str();
}
