// A matrix as a picture, with its rows from the top, on a logarithmic scale.
#include "base/numbers.hpp"
#include "formats/images/sheet.hpp"
#include "formats/tables/writers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace nusselt::io {

namespace {

constexpr std::size_t map_side = 720;
constexpr std::size_t map_margin = 150;
constexpr std::size_t max_labels = 60;
constexpr double decades = 4;

// The mean over each block of entries that shares a pixel.
std::vector<double> block_means(const SparseMatrix& matrix, std::size_t rows, std::size_t columns) {
    std::vector<double> row_counts(rows);
    std::vector<double> column_counts(columns);
    for (std::size_t row = 0; row < matrix.row_count(); ++row) ++row_counts[row * rows / matrix.row_count()];
    for (std::size_t column = 0; column < matrix.column_count; ++column)
        ++column_counts[column * columns / matrix.column_count];
    std::vector<double> means(rows * columns);
    for (std::size_t row = 0; row < matrix.row_count(); ++row) {
        const std::size_t y = row * rows / matrix.row_count();
        for (std::size_t i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i) {
            const std::size_t x = matrix.columns[i] * columns / matrix.column_count;
            means[y * columns + x] += matrix.values[i] / (row_counts[y] * column_counts[x]);
        }
    }
    return means;
}

}  // namespace

void write_heat_map(const FormFactors& factors, const std::filesystem::path& file) {
    const SparseMatrix& matrix = factors.matrix;
    const std::size_t rows = std::clamp<std::size_t>(matrix.row_count(), 1, map_side);
    const std::size_t columns = std::clamp<std::size_t>(matrix.column_count, 1, map_side);
    const std::vector<double> means = block_means(matrix, rows, columns);
    const double top = std::max(*std::max_element(means.begin(), means.end()), 1e-30);
    Sheet sheet(map_side + map_margin + 110, map_side + map_margin + 20);
    const auto label = [&](std::size_t x, std::size_t y, const std::string& text, bool upward = false) {
        sheet.write({x, y}, text, {.upward = upward, .room = map_margin - 14});
    };
    for (std::size_t y = 0; y < map_side; ++y) {
        for (std::size_t x = 0; x < map_side; ++x) {
            const double mean = means[y * rows / map_side * columns + x * columns / map_side];
            sheet.paint({map_margin + x, map_margin + y},
                        mean > 0 ? paint_for(1 + std::log10(mean / top) / decades) : Paint(225));
        }
        sheet.fill({map_margin + map_side + 20, map_margin + y}, {20, 1},
                   paint_for(1 - static_cast<double>(y) / map_side));
    }
    for (std::size_t decade = 0; decade <= 4; ++decade)
        label(map_margin + map_side + 46, map_margin + decade * map_side / 4 - 4,
              fmt::format("{:.2g}", top * std::pow(0.1, decade)));
    label(10, map_margin - 30, "From row to column;");
    label(10, map_margin - 18, "grey is zero");

    const auto place_of = [](std::size_t i, std::size_t count) {
        return map_margin + (2 * i + 1) * map_side / (2 * count) - 4;
    };
    for (std::size_t i = 0; i < factors.rows.size(); i += divide_up(factors.rows.size(), max_labels))
        label(10, place_of(i, factors.rows.size()), factors.rows[i].name);
    const std::vector<std::string>& names = factors.column_names;
    for (std::size_t i = 0; i < names.size(); i += divide_up(names.size(), max_labels))
        label(place_of(i, names.size()), map_margin - 6, names[i], true);
    sheet.save(file);
}

}  // namespace nusselt::io
