#include "summary.hpp"

#include "solar_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ostream>

namespace nusselt::cli {

namespace {

constexpr std::size_t max_rows_shown = 20;
constexpr std::size_t widest_name = 32;

// The layout of a table: a name and an area, then the caller's cells, for the largest rows and for all.
class Table {
public:
    explicit Table(const std::vector<Surface>& rows) : rows_(rows), shown_(rows.size()) {
        std::iota(shown_.begin(), shown_.end(), 0);
        std::stable_sort(shown_.begin(), shown_.end(),
                         [&](std::size_t a, std::size_t b) { return rows[a].area > rows[b].area; });
        shown_.resize(std::min(shown_.size(), max_rows_shown));
        std::sort(shown_.begin(), shown_.end());
        for (const std::size_t row : shown_) width_ = std::clamp(rows[row].name.size(), width_, widest_name);
        for (const Surface& row : rows) area_ += row.area;
    }

    // By area; sensors have none, and count alike.
    [[nodiscard]] double mean(const std::function<double(std::size_t)>& value) const {
        double sum = 0;
        for (std::size_t row = 0; row < rows_.size(); ++row)
            sum += (area_ > 0 ? rows_[row].area : 1) * value(row);
        return sum / (area_ > 0 ? area_ : std::max(static_cast<double>(rows_.size()), 1.0));
    }

    void print(std::ostream& out, const std::string& heading,
               const std::function<std::string(std::size_t)>& cells, const std::string& means) const {
        out << fmt::format("{:{}} {:>12}{}\n", "name", width_, "area", heading);
        for (const std::size_t row : shown_) {
            out << fmt::format("{:{}} {:12.6g}{}\n", rows_[row].name, width_, rows_[row].area, cells(row));
        }
        if (shown_.size() < rows_.size())
            out << fmt::format("... and {} more\n", rows_.size() - shown_.size());
        out << fmt::format("{:{}} {:12.6g}{}\n\n", "all rows", width_, area_, means);
    }

private:
    const std::vector<Surface>& rows_;
    std::vector<std::size_t> shown_;
    std::size_t width_ = 8;
    double area_ = 0;
};

}  // namespace

FactorSummary::FactorSummary(std::vector<Surface> rows, std::vector<std::string> columns)
    : rows_(std::move(rows)), columns_(std::move(columns)) {}

void FactorSummary::add(const Row& row) {
    Digest& digest = digests_.emplace_back();
    digest.shares = {std::accumulate(row.factors.begin(), row.factors.end(), 0.0), row.escaped, row.backface,
                     row.blocked};
    if (row.blocked > 0) share_count_ = 4;
    entries_ += row.factors.size();
    if (row.factors.empty()) return;
    const auto best = std::max_element(row.factors.begin(), row.factors.end());
    digest.best_column = row.columns[best - row.factors.begin()];
    digest.best_factor = *best;
}

void FactorSummary::add(const FormFactors& factors) {
    const SparseMatrix& matrix = factors.matrix;
    for (std::size_t i = 0; i < matrix.row_count(); ++i) {
        const std::size_t start = matrix.row_starts[i];
        const std::size_t count = matrix.row_starts[i + 1] - start;
        add({i, std::span(matrix.columns).subspan(start, count),
             std::span(matrix.values).subspan(start, count), factors.escaped[i], factors.backface[i],
             factors.blocked.empty() ? 0 : factors.blocked[i]});
    }
}

void FactorSummary::print(std::ostream& out) const {
    out << fmt::format("{} x {} form factors, {} of them not zero. Write them with -o FILE.\n\n",
                       rows_.size(), columns_.size(), entries_);
    const Table table(rows_);
    constexpr std::array names{"surfaces", "escaped", "backface", "blocked"};
    std::string heading;
    std::string means;
    for (std::size_t i = 0; i < share_count_; ++i) {
        heading += fmt::format(" {:>9}", names[i]);
        means +=
            fmt::format(" {:9.4f}", table.mean([&](std::size_t row) { return digests_[row].shares[i]; }));
    }
    const auto cells = [&](std::size_t row) {
        const Digest& digest = digests_[row];
        std::string text;
        for (std::size_t i = 0; i < share_count_; ++i) text += fmt::format(" {:9.4f}", digest.shares[i]);
        if (digest.best_factor == 0) return text;
        return fmt::format("{}   {:.4f} to {}", text, digest.best_factor, columns_[digest.best_column]);
    };
    table.print(out, heading + "   largest factor", cells, means);
}

void print_heat_summary(const HeatBalance& balance, std::ostream& out) {
    const auto cells = [&](std::size_t row) {
        const Condition& found = balance.conditions[row];
        std::string text = fmt::format(" {:11.3f} {:11.2f} {:13.6g}", found.emissivity,
                                       found.temperature.value_or(0), found.flow.value_or(0));
        for (const std::vector<double>* part : {&balance.conducted, &balance.absorbed_sunlight}) {
            if (!part->empty()) text += fmt::format(" {:13.6g}", (*part)[row]);
        }
        return text;
    };
    out << fmt::format(
        "Areas are in square metres, and a flow is what a surface gives off. The ambient takes {:.6g} W.\n\n",
        balance.flow_to_ambient);
    const std::string heading = fmt::format("  emissivity      kelvin         watts{}{}",
                                            balance.conducted.empty() ? "" : "     conducted",
                                            balance.absorbed_sunlight.empty() ? "" : "      sunlight");
    Table(balance.rows).print(out, heading, cells, "");
}

void print_sky_summary(const SolarExposure& exposure, SkyDome dome, std::ostream& out) {
    out << fmt::format("{} rows x ({} sky patches and the ground). Write them with -o FILE.\n\n",
                       exposure.rows.size(), 144 * dome.subdivisions * dome.subdivisions + 1);
    const Table table(exposure.rows);
    const auto cells = [&](const std::function<double(Quantity)>& value) {
        std::string text = fmt::format(" {:16.4f}", value(Quantity::sky_view_factor));
        for (const Quantity quantity : {Quantity::direct, Quantity::diffuse, Quantity::reflected,
                                        Quantity::total, Quantity::sun_hours}) {
            if (!exposure.sums.empty()) text += fmt::format(" {:10.2f}", value(quantity));
        }
        return text;
    };
    const bool is_dimmed = std::ranges::any_of(
        exposure.sums, [](const Irradiation& sum) { return sum.sun_hours_in_sight > sum.sun_hours + 0.005; });
    const auto in_sight = [&](std::size_t row) { return exposure.sums[row].sun_hours_in_sight; };
    const auto of_row = [&](std::size_t row) {
        return cells([&](Quantity quantity) { return value_of(exposure, row, quantity); }) +
               (is_dimmed ? fmt::format(" {:10.2f}", in_sight(row)) : "");
    };
    const auto mean = [&](Quantity quantity) {
        return table.mean([&](std::size_t row) { return value_of(exposure, row, quantity); });
    };
    if (!exposure.sums.empty()) out << "Irradiation is in kWh/m2.\n";
    const std::string more =
        exposure.sums.empty() ? "" : "     direct    diffuse  reflected      total  sun hours";
    table.print(out, "  sky view factor" + more + (is_dimmed ? "   in sight" : ""), of_row,
                cells(mean) + (is_dimmed ? fmt::format(" {:10.2f}", table.mean(in_sight)) : ""));
}

void print_path(const Report& report, std::ostream& out) {
    std::string effort;
    if (report.resolution > 0)
        effort = fmt::format("{} views at resolution {}, ", report.views, report.resolution);
    if (report.error_estimate)
        effort += fmt::format("{} {:.1e}, ", report.resolution > 0 ? "estimated error" : "error under",
                              *report.error_estimate);
    out << fmt::format("{} patches, {}{:.2f} s\n", report.patches, effort, report.seconds.at("total"));
    if (const auto& done = report.enforcement) {
        out << fmt::format(
            "reciprocity {:.1e} before and {:.1e} after, closure {:.1e} and {:.1e}; no entry moved by over "
            "{:.1e}\n",
            done->before.reciprocity, done->after.reciprocity, done->before.closure, done->after.closure,
            done->largest_change);
    }
    out << fmt::format("engine {} on {}, because {}\n", report.engine, report.device, report.choice);
    if (!report.matrix.empty())
        out << fmt::format("residual {:.1e} after {} steps; matrix: {}\n", report.residual, report.iterations,
                           report.matrix);
    if (report.resumed_rows > 0) out << report.resumed_rows << " rows came from the checkpoint\n";
    if (report.engine == "raster")
        out << fmt::format("transport {}, reduce {}, ids {}\n", report.transport, report.reduce, report.ids);
    for (const std::string& fallback : report.fallbacks) out << "  fallback: " << fallback << '\n';
}

}  // namespace nusselt::cli
