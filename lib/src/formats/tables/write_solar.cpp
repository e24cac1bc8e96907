// Each of these writes rows as they come. Only a few numbers for each stay in memory.
#include "base/input_file.hpp"
#include "formats/tables/npz_writer.hpp"
#include "formats/tables/writers.hpp"
#include "physics/solar/calendar.hpp"
#include "physics/solar/rows.hpp"
#include "scene/sky.hpp"

#include <fmt/format.h>

#include <deque>

namespace nusselt {

namespace {

constexpr std::array solar_columns{"direct_kwh_m2", "diffuse_kwh_m2", "reflected_kwh_m2", "total_kwh_m2",
                                   "sun_hours"};

std::array<double, solar_columns.size()> columns_of(const Irradiation& light) {
    return {light.direct, light.diffuse, light.reflected, light.total(), light.sun_hours};
}

class SolarWriter {
public:
    SolarWriter(Engine& engine, const Scene& scene, const Weather& weather, const SolarOptions& options)
        : engine_(engine),
          scene_(scene),
          weather_(weather),
          options_(options),
          hourly_(options.detail == SolarDetail::steps),
          rows_(describe_rows(scene, solar::row_options_of(options))),
          column_count_(Sky(options.dome, scene.up(), 0).patch_count()) {
        if (hourly_ && weather.steps.empty())
            fail(ErrorCode::bad_input, "there are no steps without weather");
        for (const WeatherStep& step : weather.steps) times_.push_back(solar::text_of(step.middle));
    }

    Report write_csv(std::ostream& out) {
        std::string header = hourly_ ? "name,time" : std::string(io::sky_csv_header);
        if (!times_.empty()) header += fmt::format(",{}", fmt::join(solar_columns, ","));
        header += '\n';
        Report report = run(hourly_ ? SolarDetail::steps : SolarDetail::none, out,
                            [&](const Surface& surface, const SolarRow& row) {
                                std::string lines = std::exchange(header, {});
                                const std::string name = io::csv_text(surface.name);
                                for (std::size_t step = 0; step < row.steps.size(); ++step)
                                    fmt::format_to(std::back_inserter(lines), "{},{},{}\n", name,
                                                   times_[step], fmt::join(columns_of(row.steps[step]), ","));
                                if (!hourly_) {
                                    lines += io::sky_csv_cells(surface, row.sky_view_factor);
                                    lines += times_.empty()
                                                 ? "\n"
                                                 : fmt::format(",{}\n", fmt::join(columns_of(row.sum), ","));
                                }
                                out << lines;
                            });
        out << header;
        return report;
    }

    Report write_radiance(std::ostream& out) {
        io::write_radiance_header(rows_.size(), column_count_, out);
        return run(SolarDetail::sky_factors, out, [&](const Surface& /*surface*/, const SolarRow& row) {
            io::write_radiance_row(row.sky_factors, out);
        });
    }

    Report write_matrix_market(const std::filesystem::path& file, std::ostream& out) {
        io::Spool entries(file);
        std::size_t number = 0;
        std::size_t count = 0;
        Report report =
            run(SolarDetail::sky_factors, out, [&](const Surface& /*surface*/, const SolarRow& row) {
                compact(row.sky_factors);
                entries.add(io::matrix_market_lines(number++, columns_, values_));
                count += values_.size();
            });
        out << io::matrix_market_header(rows_.size(), column_count_, count);
        entries.replay([&](std::span<const std::byte> bytes) {
            out << std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        });
        return report;
    }

    Report write_npz(const std::filesystem::path& file) {
        io::NpzWriter npz(file);
        io::Spool indices(file);
        io::Spool data(file);
        std::deque<io::Spool> steps;
        while (hourly_ && steps.size() < solar_columns.size()) steps.emplace_back(file);
        std::vector<std::size_t> starts{0};
        std::vector<double> sky_view_factors;
        std::array<std::vector<double>, solar_columns.size()> sums;
        const auto take = [&](const SolarRow& row) {
            compact(row.sky_factors);
            indices.add(columns_);
            data.add(values_);
            starts.push_back(starts.back() + values_.size());
            sky_view_factors.push_back(row.sky_view_factor);
            for (std::size_t i = 0; i < sums.size(); ++i) sums[i].push_back(columns_of(row.sum)[i]);
            std::vector<float> series(row.steps.size());
            for (std::size_t i = 0; i < steps.size(); ++i) {
                for (std::size_t step = 0; step < series.size(); ++step)
                    series[step] = static_cast<float>(columns_of(row.steps[step])[i]);
                steps[i].add(series);
            }
        };
        if (!hourly_) options_.detail = SolarDetail::sky_factors;
        Report report = for_each_solar_row(engine_, scene_, weather_, take, options_);

        io::add_table_frame(npz, column_count_, starts, rows_);
        npz.add("indices", "<i4", {starts.back()}, indices);
        npz.add("data", "<f8", {starts.back()}, data);
        npz.add("sky_view_factor", "<f8", sky_view_factors);
        for (std::size_t i = 0; i < sums.size() && !times_.empty(); ++i)
            npz.add(solar_columns[i], "<f8", sums[i]);
        if (!times_.empty()) npz.add("sky_radiance", "<f8", sky_radiance(weather_, options_));
        for (std::size_t i = 0; i < steps.size(); ++i)
            npz.add(fmt::format("step_{}", solar_columns[i]), "<f4", {rows_.size(), times_.size()}, steps[i]);
        if (hourly_) npz.add_texts("times", times_);
        npz.commit();
        return report;
    }

private:
    Report run(SolarDetail detail, std::ostream& out,
               const std::function<void(const Surface&, const SolarRow&)>& write) {
        auto surface = rows_.begin();
        const auto take = [&](const SolarRow& row) {
            write(*surface++, row);
            if (!out)
                fail(ErrorCode::cannot_write, "cannot write the rows: {}",
                     std::generic_category().message(errno));
        };
        options_.detail = detail;
        return for_each_solar_row(engine_, scene_, weather_, take, options_);
    }

    void compact(std::span<const double> factors) {
        columns_.clear();
        values_.clear();
        for (std::uint32_t column = 0; column < factors.size(); ++column) {
            if (factors[column] == 0) continue;
            columns_.push_back(column);
            values_.push_back(factors[column]);
        }
    }

    Engine& engine_;
    const Scene& scene_;
    const Weather& weather_;
    SolarOptions options_;
    bool hourly_;
    std::vector<Surface> rows_;
    std::size_t column_count_;
    std::vector<std::string> times_;
    std::vector<std::uint32_t> columns_;  // Of the last row.
    std::vector<double> values_;
};

}  // namespace

Report write_solar_csv(Engine& engine, const Scene& scene, const Weather& weather, std::ostream& out,
                       const SolarOptions& options) {
    return SolarWriter(engine, scene, weather, options).write_csv(out);
}

Report save_solar(Engine& engine, const Scene& scene, const Weather& weather,
                  const std::filesystem::path& file, const SolarOptions& options) {
    const std::string kind = io::extension_of(file);
    const bool hourly = options.detail == SolarDetail::steps;
    if (kind != ".csv" && kind != ".npz" && (hourly || (kind != ".mtx" && kind != ".dmx")))
        io::reject(file, "its name must end in {}",
                   hourly ? ".csv or .npz, to hold each step" : ".csv, .npz, .mtx or .dmx");
    // A bare matrix owes nothing to the weather.
    const Weather none;
    SolarWriter writer(engine, scene, kind == ".csv" || kind == ".npz" ? weather : none, options);
    if (kind == ".npz") return writer.write_npz(file);
    Report report;
    io::write_file(file, [&](std::ostream& out) {
        if (kind == ".mtx") {
            report = writer.write_matrix_market(file, out);
        } else {
            report = kind == ".csv" ? writer.write_csv(out) : writer.write_radiance(out);
        }
    });
    return report;
}

}  // namespace nusselt
