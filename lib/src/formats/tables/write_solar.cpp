// Each of these writes rows as they come. Only a few numbers for each stay in memory.
#include "app_support.hpp"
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

constexpr std::array solar_columns{"direct_kwh_m2", "diffuse_kwh_m2", "reflected_kwh_m2",
                                   "total_kwh_m2",  "sun_hours",      "sun_hours_in_sight"};

std::array<double, solar_columns.size()> solar_values_of(const Irradiation& light) {
    return {light.direct,  light.diffuse,   light.reflected,
            light.total(), light.sun_hours, light.sun_hours_in_sight};
}

class SolarWriter {
public:
    SolarWriter(const SolarRows& source, const Scene& scene, const Weather& weather,
                const SolarOptions& options)
        : source_(source),
          weather_(weather),
          options_(options),
          hourly_(options.detail == SolarDetail::steps),
          shown_(solar_columns.size() - (options.transmittance.empty() && options.glass.empty() ? 1 : 0)),
          rows_(describe_rows(scene, solar::row_options_of(options))),
          column_count_(Sky(options.dome, scene.up(), 0).patch_count()) {
        if (hourly_ && weather.steps.empty())
            fail(ErrorCode::bad_input, "there are no steps without weather");
        for (const WeatherStep& step : weather.steps) times_.push_back(solar::text_of(step.middle));
    }

    Report write_csv(std::ostream& out) {
        std::string header = hourly_ ? "name,time" : std::string(io::sky_csv_header);
        if (!times_.empty())
            header += fmt::format(",{}", fmt::join(std::span(solar_columns).first(shown_), ","));
        header += '\n';
        Report report = run(out, [&](const Surface& surface, const SolarRow& row) {
            std::string lines = std::exchange(header, {});
            const std::string name = io::csv_text(surface.name);
            for (std::size_t step = 0; step < row.steps.size(); ++step)
                fmt::format_to(std::back_inserter(lines), "{},{},{}\n", name, times_[step],
                               cells_of(row.steps[step]));
            if (!hourly_) {
                lines += io::sky_csv_cells(surface, row.sky_view_factor);
                lines += times_.empty() ? "\n" : fmt::format(",{}\n", cells_of(row.sum));
            }
            out << lines;
        });
        out << header;
        return report;
    }

    Report write_radiance(std::ostream& out) {
        io::write_radiance_header(rows_.size(), column_count_, out);
        return run(out, [&](const Surface& /*surface*/, const SolarRow& row) {
            io::write_radiance_row(row.sky_factors, out);
        });
    }

    Report write_matrix_market(const std::filesystem::path& file, std::ostream& out) {
        io::Spool entries(file);
        std::size_t number = 0;
        std::size_t count = 0;
        Report report = run(out, [&](const Surface& /*surface*/, const SolarRow& row) {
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
        while (hourly_ && steps.size() < shown_) steps.emplace_back(file);
        std::vector<std::size_t> starts{0};
        std::vector<double> sky_view_factors;
        std::vector<std::vector<double>> sums(shown_);
        const auto take = [&](const SolarRow& row) {
            compact(row.sky_factors);
            indices.add(columns_);
            data.add(values_);
            starts.push_back(starts.back() + values_.size());
            sky_view_factors.push_back(row.sky_view_factor);
            for (std::size_t i = 0; i < sums.size(); ++i) sums[i].push_back(solar_values_of(row.sum)[i]);
            std::vector<float> series(row.steps.size());
            for (std::size_t i = 0; i < steps.size(); ++i) {
                for (std::size_t step = 0; step < series.size(); ++step)
                    series[step] = static_cast<float>(solar_values_of(row.steps[step])[i]);
                steps[i].add(series);
            }
        };
        Report report = source_(take);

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
    [[nodiscard]] std::string cells_of(const Irradiation& light) const {
        const auto values = solar_values_of(light);
        return fmt::format("{}", fmt::join(std::span(values).first(shown_), ","));
    }

    Report run(std::ostream& out, const std::function<void(const Surface&, const SolarRow&)>& write) {
        auto surface = rows_.begin();
        const auto take = [&](const SolarRow& row) {
            write(*surface++, row);
            if (!out)
                fail(ErrorCode::cannot_write, "cannot write the rows: {}",
                     std::generic_category().message(errno));
        };
        return source_(take);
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

    const SolarRows& source_;
    const Weather& weather_;
    const SolarOptions& options_;
    bool hourly_;
    std::size_t shown_;  // Of the solar columns. In an opaque scene, the last would repeat the one before.
    std::vector<Surface> rows_;
    std::size_t column_count_;
    std::vector<std::string> times_;
    std::vector<std::uint32_t> columns_;  // Of the last row.
    std::vector<double> values_;
};

}  // namespace

void adapt_to_output(const std::filesystem::path& file, Weather& weather, SolarOptions& options) {
    const std::string kind = file == "-" ? ".csv" : io::extension_of(file);
    const bool hourly = options.detail == SolarDetail::steps;
    const bool is_bare_matrix = kind != ".csv" && kind != ".npz";
    if (is_bare_matrix && (hourly || (kind != ".mtx" && kind != ".dmx")))
        io::reject(file, "its name must end in {}",
                   hourly ? ".csv or .npz, to hold each step" : ".csv, .npz, .mtx or .dmx");
    if (is_bare_matrix && !weather.steps.empty()) {
        weather.steps.clear();
        weather.warnings = {
            fmt::format("{} holds plain factors, so the weather, the albedo and any reflectance have no "
                        "effect on it; nusselt daylight writes coefficients with all bounces",
                        file.string())};
    }
    if (!hourly) options.detail = kind == ".csv" ? SolarDetail::none : SolarDetail::sky_factors;
}

Report write_solar_csv(const SolarRows& rows, const Scene& scene, const Weather& weather, std::ostream& out,
                       const SolarOptions& options) {
    return SolarWriter(rows, scene, weather, options).write_csv(out);
}

Report save_solar(const SolarRows& rows, const Scene& scene, const Weather& weather,
                  const std::filesystem::path& file, const SolarOptions& options) {
    const std::string kind = io::extension_of(file);
    SolarWriter writer(rows, scene, weather, options);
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

Report write_solar_csv(Engine& engine, const Scene& scene, const Weather& weather, std::ostream& out,
                       const SolarOptions& options) {
    auto [own_weather, own_options] = std::pair(weather, options);
    adapt_to_output("-", own_weather, own_options);
    return write_solar_csv(solar_rows(engine, scene, own_weather, own_options), scene, own_weather, out,
                           own_options);
}

Report save_solar(Engine& engine, const Scene& scene, const Weather& weather,
                  const std::filesystem::path& file, const SolarOptions& options) {
    auto [own_weather, own_options] = std::pair(weather, options);
    // The folder keeps a file called "-" from meaning standard output.
    adapt_to_output(file == "-" ? "./-" : file, own_weather, own_options);
    return save_solar(solar_rows(engine, scene, own_weather, own_options), scene, own_weather, file,
                      own_options);
}

}  // namespace nusselt
