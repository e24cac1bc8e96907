// The legacy format of VTK, as text.
#include <nusselt/thermal.hpp>

#include "base/access.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "formats/tables/writers.hpp"
#include "physics/thermal/whole_matrix.hpp"
#include "scene/grouping.hpp"

#include <fmt/format.h>

#include <ostream>

namespace nusselt {

namespace {

constexpr std::size_t max_rows_as_fields = 64;
constexpr std::size_t max_vtk_name_bytes = 255;

struct Field {
    std::string name;
    std::function<double(std::size_t)> value_of_row;
};

// A name is one word, with its other bytes escaped.
std::string vtk_word(std::string_view name) {
    std::string word;
    for (const unsigned char byte : name)
        word += byte > ' ' && byte < 127 && byte != '%' && byte != '"'
                    ? std::string(1, static_cast<char>(byte))
                    : fmt::format("%{:02X}", byte);
    return word;
}

// A name that is too long for VTK loses whole characters, and ends in its number to stay distinct.
std::string vtk_name(std::string_view name, std::size_t number) {
    if (std::string word = vtk_word(name); word.size() <= max_vtk_name_bytes) return word;
    const std::string end = fmt::format("~{}", number);
    std::string word;
    for (const char32_t point : code_points(name)) {
        const std::string next = vtk_word(to_utf8(std::u32string(1, point)));
        if (word.size() + next.size() + end.size() > max_vtk_name_bytes) break;
        word += next;
    }
    return word + end;
}

void write_cells(const Scene& scene, GroupBy by, std::span<const Surface> rows, std::vector<Field> fields,
                 const std::filesystem::path& file) {
    const SceneData& data = *detail::Access::data_of(scene);
    const Geometry& geometry = data.geometry;
    const Grouping grouping(data, by);
    if (grouping.size() != rows.size())
        fail(ErrorCode::bad_input, "the result has {} rows, and the scene {}", rows.size(), grouping.size());
    fields.insert(fields.begin(), {{"row", [](std::size_t row) { return static_cast<double>(row); }},
                                   {"area", [&](std::size_t row) { return rows[row].area; }}});
    std::vector<std::pair<std::size_t, Quad>> cells;
    std::size_t numbers = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (const std::uint32_t patch : grouping.patches_of(row)) {
            for (const Quad& quad : geometry.cells_of(patch)) {
                cells.emplace_back(row, quad);
                numbers += quad[0] == quad[3] ? 4 : 5;
            }
        }
    }
    io::write_file(file, [&](std::ostream& out) {
        out << fmt::format("# vtk DataFile Version 3.0\nNusselt\nASCII\nDATASET POLYDATA\nPOINTS {} double\n",
                           geometry.mesh.vertices.size());
        for (const Vec& vertex : geometry.mesh.vertices)
            out << fmt::format("{}\n", fmt::join(to_array(geometry.origin + vertex), " "));
        out << fmt::format("POLYGONS {} {}\n", cells.size(), numbers);
        for (const auto& [row, quad] : cells) {
            const auto corners = std::span(quad).first(quad[0] == quad[3] ? 3 : 4);
            out << fmt::format("{} {}\n", corners.size(), fmt::join(corners, " "));
        }
        out << fmt::format("CELL_DATA {}\nFIELD results {}\n", cells.size(), fields.size());
        std::size_t number = 0;
        for (const Field& field : fields) {
            out << fmt::format("{} 1 {} double\n", vtk_name(field.name, number++), cells.size());
            for (const auto& cell : cells) out << fmt::format("{}\n", field.value_of_row(cell.first));
        }
    });
}

}  // namespace

void save_vtk(const FormFactors& factors, const Scene& scene, GroupBy by, const std::filesystem::path& file) {
    thermal::require_whole(factors, "VTK");
    std::vector<Field> fields{{"escaped", [&](std::size_t row) { return factors.escaped[row]; }},
                              {"backface", [&](std::size_t row) { return factors.backface[row]; }}};
    if (!factors.blocked.empty())
        fields.push_back({"blocked", [&](std::size_t row) { return factors.blocked[row]; }});
    // With many rows, the factors to each object are of more use than those to each row.
    const SceneData& data = *detail::Access::data_of(scene);
    const Grouping own(data, by);
    const GroupBy target_by = own.size() <= max_rows_as_fields ? by : GroupBy::object;
    const Grouping targets(data, target_by);
    std::vector<double> sums;
    if (own.size() == factors.rows.size() && targets.size() <= std::min(max_rows_as_fields, own.size()) &&
        (by == target_by || by != GroupBy::material)) {
        sums.resize(own.size() * targets.size());
        for (std::size_t row = 0; row < own.size(); ++row) {
            thermal::for_entries(factors.matrix, row, [&](std::uint32_t column, double factor) {
                sums[row * targets.size() + targets.group_of(own.patches_of(column)[0])] += factor;
            });
        }
        std::size_t target = 0;
        for (const Surface& surface : scene.surfaces(target_by))
            fields.push_back({"to_" + surface.name, [&, column = target++](std::size_t row) {
                                  return sums[row * targets.size() + column];
                              }});
    }
    write_cells(scene, by, factors.rows, std::move(fields), file);
}

void save_vtk(const HeatBalance& balance, const Scene& scene, GroupBy by, const std::filesystem::path& file) {
    const auto flow = [&](std::size_t row) { return balance.conditions.at(row).flow.value_or(0); };
    std::vector<Field> fields{
        {"emissivity", [&](std::size_t row) { return balance.conditions.at(row).emissivity; }},
        {"temperature_k",
         [&](std::size_t row) { return balance.conditions.at(row).temperature.value_or(0); }},
        {"flow_w", flow},
        {"flux_w_m2", [&](std::size_t row) { return flow(row) / balance.rows[row].area; }}};
    for (const io::HeatColumn& column : io::optional_columns_of(balance))
        fields.push_back(
            {std::string(column.heading), [column](std::size_t row) { return column.values[row]; }});
    write_cells(scene, by, balance.rows, std::move(fields), file);
}

}  // namespace nusselt
