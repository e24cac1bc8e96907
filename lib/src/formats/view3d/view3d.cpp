#include <nusselt/thermal.hpp>

#include "base/access.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "formats/meshes/vs3.hpp"
#include "physics/thermal/whole_matrix.hpp"
#include "scene/scene_data.hpp"

#include "app_support.hpp"

#include <fmt/format.h>

#include <map>
#include <ostream>

namespace nusselt {

using namespace thermal;

namespace {

// With encl=1, a row that loses less than this has cracks, which are closed. One that loses more is open.
constexpr double max_crack = 0.01;

// The scene's rows are the radiating surfaces. A mask gets a row too, and its base gets back the part under
// it, which sees only the mask.
FormFactors with_masks(const FormFactors& plain, const io::Vs3& model) {
    const std::vector<io::Vs3::Surface>& surfaces = model.surfaces;
    std::vector<std::size_t> row_of(surfaces.size());
    std::vector<std::uint32_t> new_columns;
    FormFactors all{.report = plain.report};
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
        row_of[i] = surfaces[i].combined_with ? row_of[*surfaces[i].combined_with] : all.rows.size();
        if (!surfaces[i].has_row()) continue;
        if (surfaces[i].kind == 'S') new_columns.push_back(to_index(all.rows.size()));
        all.rows.push_back(surfaces[i].kind == 'S' ? plain.rows[new_columns.size() - 1]
                                                   : Surface{surfaces[i].name, surfaces[i].area()});
    }
    std::vector<std::map<std::uint32_t, double>> exchanges(all.rows.size());
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
        if (surfaces[i].kind != 'M' || surfaces[*surfaces[i].base].kind != 'S') continue;
        const std::size_t base = row_of[*surfaces[i].base];
        exchanges[base][to_index(row_of[i])] = exchanges[row_of[i]][to_index(base)] = surfaces[i].area();
        all.rows[base].area += surfaces[i].area();
    }

    all.matrix.column_count = all.rows.size();
    for (std::size_t row = 0, old = 0; row < all.rows.size(); ++row) {
        const double area = all.rows[row].area;
        double loss = exchanges[row].empty() ? 1 : 0;
        if (old < new_columns.size() && new_columns[old] == row) {
            for_entries(plain.matrix, old, [&](std::uint32_t column, double factor) {
                exchanges[row][new_columns[column]] = plain.rows[old].area * factor;
            });
            loss = area > 0 ? loss_of(plain, old) * plain.rows[old].area / area : 0;
            ++old;
        }
        for (const auto& [column, exchange] : std::exchange(exchanges[row], {})) {
            all.matrix.columns.push_back(column);
            all.matrix.values.push_back(exchange / area);
        }
        all.matrix.row_starts.push_back(all.matrix.values.size());
        all.escaped.push_back(loss);
    }
    all.backface.resize(all.rows.size());
    return all;
}

void close_enclosure(FormFactors& factors) {
    std::vector<std::size_t> open;
    for (std::size_t row = 0; row < factors.rows.size(); ++row) {
        if (loss_of(factors, row) > max_crack) open.push_back(row);
    }
    for (std::size_t row = 0; row < factors.rows.size() && open.empty(); ++row) scale_loss(factors, row, 0);
    enforce(factors);
    if (open.empty()) return;
    factors.report.warnings.push_back(fmt::format(
        "encl=1, but the scene is not closed, and was left open; over {} is lost from {}", max_crack,
        list_some(open.size(), [&](std::size_t i) { return factors.rows[open[i]].name; })));
}

// What would reach a surface whose centroid is further away escapes instead.
void drop_distant_pairs(FormFactors& factors, double max_distance) {
    SparseMatrix near{factors.matrix.column_count};
    for (std::size_t row = 0; row < factors.rows.size(); ++row) {
        for_entries(factors.matrix, row, [&](std::uint32_t column, double factor) {
            if (glm::distance(to_vec(factors.rows[row].centroid), to_vec(factors.rows[column].centroid)) >
                max_distance) {
                factors.escaped[row] += factor;
                return;
            }
            near.columns.push_back(column);
            near.values.push_back(factor);
        });
        near.row_starts.push_back(near.values.size());
    }
    factors.matrix = std::move(near);
}

// As uDALES's View3D does: no header, and no entry that would print as zero.
void write_sparse(const SparseMatrix& matrix, std::ostream& out) {
    for (std::size_t row = 0; row < matrix.row_count() && out; ++row) {
        for_entries(matrix, row, [&](std::uint32_t column, double factor) {
            if (factor >= 5e-7) out << fmt::format("{} {} {:.6f}\n", row + 1, column + 1, factor);
        });
    }
}

void write_output(const FormFactors& factors, std::span<const double> emissivities, const io::Vs3& model,
                  std::ostream& out) {
    if (model.is_sparse) return write_sparse(factors.matrix, out);
    const std::size_t size = factors.rows.size();
    out << fmt::format("{:30}{}",
                       fmt::format("View3D 4.0.0 {:d} {:d} {:d} {}", model.is_binary, model.is_enclosure,
                                   model.wants_exchange, size),
                       model.is_binary ? "\r\n" : "\n");
    const auto write_line = [&](std::span<const double> values, fmt::string_view format) {
        if (!model.is_binary) {
            out << fmt::format(fmt::runtime(format), fmt::join(values, " "));
            return;
        }
        const std::vector<float> singles(values.begin(), values.end());
        out.write(reinterpret_cast<const char*>(singles.data()),
                  static_cast<std::streamsize>(sizeof(float) * size));
    };
    std::vector<double> line;
    line.reserve(size);
    for (const Surface& row : factors.rows) line.push_back(row.area);
    write_line(line, "{:g}\n");
    for (std::size_t row = 0; row < size && out; ++row) {
        std::fill(line.begin(), line.end(), 0);
        for_entries(factors.matrix, row, [&](std::uint32_t column, double factor) { line[column] = factor; });
        write_line(line, "{:.6f}\n");
    }
    write_line(emissivities, "{:.3f}\n");
}

}  // namespace

Report run_view3d(Engine& engine, const std::filesystem::path& input, const std::filesystem::path& output,
                  const std::function<void(double)>& progress) {
    const io::Vs3 model = io::parse_vs3(input);
    check_writable(output);
    io::MeshBuilder builder;
    builder.begin_file(input);
    io::add_surfaces(model, builder);
    const auto scene = detail::Access::make<Scene>(std::make_shared<SceneData>(build_scene(
        std::move(builder.mesh), {}, {model.warnings, {}, builder.blocker_faces, builder.inlaid_faces})));

    // View3D's eps is no bound, and its errors tend to lie below it.
    FormFactors factors = engine.form_factors(
        scene,
        {.by = GroupBy::object, .tolerance = std::clamp(model.eps / 2, 1e-7, 1e-3), .progress = progress});
    if (model.max_distance) drop_distant_pairs(factors, *model.max_distance);
    std::vector<double> emissivities;
    for (const io::Vs3::Surface& surface : model.surfaces) {
        if (surface.has_row()) emissivities.push_back(surface.emissivity);
    }
    if (emissivities.size() > factors.rows.size()) factors = with_masks(factors, model);
    if (model.is_enclosure) close_enclosure(factors);
    if (model.wants_exchange) factors = exchange_factors(factors, emissivities);
    io::write_file(output, [&](std::ostream& out) { write_output(factors, emissivities, model, out); });
    return factors.report;
}

}  // namespace nusselt
