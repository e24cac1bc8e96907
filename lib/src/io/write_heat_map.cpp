// A matrix as a picture, with its rows from the top, on a logarithmic scale.
#include "io/output_file.hpp"
#include "io/write_image.hpp"
#include "io/writers.hpp"
#include "util/numbers.hpp"

#include <fmt/core.h>
#include <stb_easy_font.h>
#include <glm/common.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace nusselt::io {

namespace {

constexpr std::size_t map_side = 720;
constexpr std::size_t map_margin = 150;
constexpr std::size_t most_labels = 60;
constexpr double decades = 4;

using Paint = glm::dvec3;

Paint shade_of(double share) {
    const std::array<Paint, 4> stops{{{38, 26, 128}, {26, 128, 166}, {77, 204, 89}, {255, 235, 38}}};
    const double place = 3 * std::clamp(share, 0.0, 1.0);
    const std::size_t stop = std::min<std::size_t>(static_cast<std::size_t>(place), 2);
    return glm::mix(stops[stop], stops[stop + 1], place - static_cast<double>(stop));
}

class Sheet {
public:
    static constexpr std::size_t width = map_side + map_margin + 110;
    static constexpr std::size_t height = map_side + map_margin + 20;

    void paint(std::size_t x, std::size_t y, const Paint& colour) {
        for (int i = 0; i < 3 && x < width && y < height; ++i)
            codes[3 * (y * width + x) + i] = static_cast<std::uint8_t>(colour[i]);
    }

    // To the right from (x, y), or upward. The font has only ASCII.
    void write(std::size_t x, std::size_t y, std::string text, bool upward = false) {
        text.resize(std::min<std::size_t>(text.size(), 22));
        std::replace_if(
            text.begin(), text.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
        std::vector<std::array<float, 16>> quads(1024);
        quads.resize(stb_easy_font_print(0, 0, text.data(), nullptr, quads.data(),
                                         static_cast<int>(quads.size() * sizeof quads[0])));
        for (const std::array<float, 16>& quad : quads) {
            for (auto down = static_cast<std::size_t>(quad[1]); down < static_cast<std::size_t>(quad[9]);
                 ++down) {
                for (auto along = static_cast<std::size_t>(quad[0]);
                     along < static_cast<std::size_t>(quad[8]); ++along)
                    upward ? paint(x + down, y - along, Paint(0)) : paint(x + along, y + down, Paint(0));
            }
        }
    }

    std::vector<std::uint8_t> codes = std::vector<std::uint8_t>(3 * width * height, 255);
};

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
    Sheet sheet;
    for (std::size_t y = 0; y < map_side; ++y) {
        for (std::size_t x = 0; x < map_side; ++x) {
            const double mean = means[y * rows / map_side * columns + x * columns / map_side];
            sheet.paint(map_margin + x, map_margin + y,
                        mean > 0 ? shade_of(1 + std::log10(mean / top) / decades) : Paint(225));
        }
        for (std::size_t x = 20; x < 40; ++x)
            sheet.paint(map_margin + map_side + x, map_margin + y,
                        shade_of(1 - static_cast<double>(y) / map_side));
    }
    for (std::size_t decade = 0; decade <= 4; ++decade)
        sheet.write(map_margin + map_side + 46, map_margin + decade * map_side / 4 - 4,
                    fmt::format("{:.2g}", top * std::pow(0.1, decade)));
    sheet.write(10, map_margin - 30, "From row to column;");
    sheet.write(10, map_margin - 18, "grey is zero");

    const auto place_of = [](std::size_t i, std::size_t count) {
        return map_margin + (2 * i + 1) * map_side / (2 * count) - 4;
    };
    for (std::size_t i = 0; i < factors.rows.size(); i += divide_up(factors.rows.size(), most_labels))
        sheet.write(10, place_of(i, factors.rows.size()), factors.rows[i].name);
    const std::vector<std::string>& names = factors.column_names;
    for (std::size_t i = 0; i < names.size(); i += divide_up(names.size(), most_labels))
        sheet.write(place_of(i, names.size()), map_margin - 6, names[i], true);
    const std::string png = encode_png(sheet.codes, Sheet::width, Sheet::height);
    write_file(file, [&](std::ostream& out) { out << png; });
}

}  // namespace nusselt::io
