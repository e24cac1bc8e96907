#include "app_support.hpp"
#include "base/input_file.hpp"
#include "formats/tables/npz_writer.hpp"
#include "formats/tables/writers.hpp"
#include "physics/solar/calendar.hpp"

#include <fmt/format.h>

#include <numbers>

namespace nusselt {

namespace {

std::string headings_of(const DaylightStudy& study, std::string_view prefix) {
    std::string line;
    for (const DaylightColumn& column : columns_of(study))
        line += fmt::format(",{}{}", std::string_view(column.heading).starts_with(prefix) ? "" : prefix,
                            column.heading);
    return line;
}

std::string cells_of(const DaylightStudy& study, const DaylightMetrics& metrics) {
    std::string line;
    for (const DaylightColumn& column : columns_of(study)) line += fmt::format(",{}", metrics.*column.field);
    return line;
}

std::vector<std::string> times_of(const DaylightStudy& study) {
    std::vector<std::string> times(study.times.size());
    std::ranges::transform(study.times, times.begin(), solar::text_of);
    return times;
}

void write_steps(const DaylightStudy& study, std::ostream& out) {
    const std::vector<std::string> times = times_of(study);
    out << "name,time,illuminance_lux,direct_sun_lux\n";
    for (std::size_t row = 0; row < study.rows.size() && out; ++row) {
        const std::string name = io::csv_text(study.rows[row].name);
        std::string lines;
        for (std::size_t step = 0, i = row * times.size(); step < times.size(); ++step, ++i)
            fmt::format_to(std::back_inserter(lines), "{},{},{},{}\n", name, times[step],
                           study.illuminance.at(i), study.direct_sun.at(i));
        out << lines;
    }
}

void write_dmx(const DaylightStudy& study, std::ostream& out) {
    const std::size_t width = study.coefficients.size() / study.rows.size();
    io::write_radiance_header(study.rows.size(), width, out);
    std::vector<double> factors(width);
    for (std::size_t row = 0; row < study.rows.size() && out; ++row) {
        for (std::size_t i = 0; i < width; ++i)
            factors[i] = study.coefficients[row * width + i] / std::numbers::pi;
        io::write_radiance_row(factors, out);
    }
}

void write_daylight_npz(const DaylightStudy& study, const std::filesystem::path& file) {
    const std::size_t width = study.coefficients.size() / study.rows.size();
    std::vector<std::size_t> starts{0};
    std::vector<std::uint32_t> indices;
    std::vector<float> data;
    for (std::size_t i = 0; i < study.coefficients.size(); ++i) {
        if (study.coefficients[i] != 0) {
            indices.push_back(static_cast<std::uint32_t>(i % width));
            data.push_back(study.coefficients[i]);
        }
        if ((i + 1) % width == 0) starts.push_back(data.size());
    }
    io::NpzWriter npz(file);
    io::add_table_frame(npz, width, starts, study.rows);
    npz.add("indices", "<i4", indices);
    npz.add("data", "<f4", data);
    for (const DaylightColumn& column : columns_of(study))
        npz.add(column.heading, "<f8", values_of(study, column));
    std::vector<std::string> grids;
    for (const std::size_t grid : study.row_grids) grids.push_back(study.grids.at(grid).name);
    npz.add_texts("grids", grids);
    if (!study.times.empty()) npz.add("sky_luminance", "<f8", study.sky_luminance);
    if (!study.illuminance.empty()) {
        const io::NpzWriter::Shape shape{study.rows.size(), study.times.size()};
        npz.add("illuminance_lux", "<f4", shape, std::as_bytes(std::span(study.illuminance)));
        npz.add("direct_sun_lux", "<f4", shape, std::as_bytes(std::span(study.direct_sun)));
        npz.add_texts("times", times_of(study));
    }
    npz.commit();
}

}  // namespace

std::span<const DaylightColumn> columns_of(const DaylightStudy& study) {
    return std::span(daylight_columns).first(study.times.empty() ? 1 : daylight_columns.size());
}

std::vector<double> values_of(const DaylightStudy& study, const DaylightColumn& column) {
    std::vector<double> values(study.metrics.size());
    std::ranges::transform(study.metrics, values.begin(), column.field);
    return values;
}

void write_csv(const DaylightStudy& study, std::ostream& out) {
    if (!study.illuminance.empty()) return write_steps(study, out);
    out << "name,area" << headings_of(study, "") << ",grid_number,x,y,z,nx,ny,nz\n";
    for (std::size_t row = 0; row < study.rows.size() && out; ++row) {
        const Surface& own = study.rows[row];
        out << fmt::format("{},0{},{},{},{}\n", io::csv_text(own.name),
                           cells_of(study, study.metrics.at(row)), study.row_grids.at(row) + 1,
                           fmt::join(own.centroid, ","), fmt::join(own.normal, ","));
    }
}

void save(const DaylightStudy& study, const std::filesystem::path& file) {
    const std::string kind = io::extension_of(file);
    if (kind == ".csv") return io::write_file(file, [&](std::ostream& out) { write_csv(study, out); });
    if (kind != ".npz" && kind != ".dmx") io::reject(file, "its name must end in .csv, .npz or .dmx");
    if (study.coefficients.empty() || study.rows.empty()) io::reject(file, "the coefficients were not kept");
    if (kind == ".npz") return write_daylight_npz(study, file);
    io::write_file(file, [&](std::ostream& out) { write_dmx(study, out); });
}

void save_grids(const DaylightStudy& study, const std::filesystem::path& file) {
    const bool is_annual = !study.times.empty();
    io::write_file(file, [&](std::ostream& out) {
        out << "grid,sensors" << (is_annual ? ",sda_percent,ase_percent" : "") << headings_of(study, "mean_")
            << '\n';
        for (const DaylightGrid& grid : study.grids)
            out << fmt::format("{},{}{}{}\n", io::csv_text(grid.name), grid.sensor_count,
                               is_annual ? fmt::format(",{},{}", grid.sda, grid.ase) : "",
                               cells_of(study, grid.mean));
    });
}

}  // namespace nusselt
