// Error against time, for the full matrix of the room of 4,800 patches. Errors are worst entries, against a
// far longer run with another seed.
#include "benchmarks.hpp"
#include "workloads.hpp"

#include "option_names.hpp"

#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <sstream>

namespace nusselt::bench {

namespace {

using Dense = std::vector<std::vector<double>>;

Dense dense(const SparseMatrix& matrix) {
    Dense rows(matrix.row_count(), std::vector<double>(matrix.column_count));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t k = matrix.row_starts[i]; k < matrix.row_starts[i + 1]; ++k)
            rows[i][matrix.columns[k]] = matrix.values[k];
    }
    return rows;
}

// Six walls of 400 equal patches, then 24 faces of 100.
Dense by_object(const Dense& patches) {
    const auto object_of = [](std::size_t patch) {
        return patch < 2400 ? patch / 400 : 6 + (patch - 2400) / 100;
    };
    Dense objects(30, std::vector<double>(30));
    for (std::size_t i = 0; i < patches.size(); ++i) {
        for (std::size_t j = 0; j < patches.size(); ++j)
            objects[object_of(i)][object_of(j)] += patches[i][j] / (i < 2400 ? 400 : 100);
    }
    return objects;
}

double worst_difference(const Dense& a, const Dense& b) {
    double worst = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        for (std::size_t j = 0; j < a[i].size(); ++j)
            worst = std::max(worst, std::abs(a[i][j] - b.at(i).at(j)));
    }
    return worst;
}

Dense read_view3d_result() {
    const std::filesystem::path file = data_file("view3d/room_by_object.csv");
    std::ifstream in(file);
    std::string line;
    if (!std::getline(in, line)) throw Error(ErrorCode::bad_input, "cannot read " + file.string());
    Dense rows;
    while (std::getline(in, line)) {
        std::replace(line.begin(), line.end(), ',', ' ');
        std::istringstream fields(line);
        std::string name;
        double area = 0;
        fields >> name >> area;
        rows.emplace_back(std::istream_iterator<double>(fields), std::istream_iterator<double>());
    }
    return rows;
}

struct Reference {
    Report report;
    Dense matrix;
};

const Reference& reference() {
    static const Reference made = [] {
        // A GPU can afford more.
        const FactorOptions trial{.rows = {.end = 1}, .resolution = 1024};
        const bool on_gpu =
            warm_engine(EngineKind::automatic).form_factors(room(10), trial).report.engine == "ray";
        const FormFactors result =
            warm_engine(EngineKind::automatic)
                .form_factors(room(10), {.resolution = on_gpu ? 512 : 128, .seed = 4711});
        return Reference{result.report, dense(result.matrix)};
    }();
    return made;
}

void measure_error(benchmark::State& state, Engine& engine, const FactorOptions& options) {
    const Dense& exact = reference().matrix;
    const FormFactors result = engine.form_factors(room(10), options);
    const Dense found = dense(result.matrix);
    state.counters["error"] = worst_difference(found, exact);
    state.counters["error_by_object"] = worst_difference(by_object(found), by_object(exact));
    report_run(state, result.report);
}

}  // namespace

void register_error_benchmarks() {
    add_benchmark("error/reference", [](benchmark::State& state) {
        const Dense view3d = read_view3d_result();
        state.counters["error_by_object"] = worst_difference(by_object(reference().matrix), view3d);
        report_run(state, reference().report);
    });
    const auto add = [](std::string_view name, EngineKind kind, std::optional<int> threads,
                        std::initializer_list<int> resolutions) {
        for (const int resolution : resolutions) {
            add_benchmark(fmt::format("error/{}/{}", name, resolution), [=](benchmark::State& state) {
                measure_error(state, warm_engine(kind, threads), {.resolution = resolution});
            });
        }
    };
    add("raster", EngineKind::raster, {}, {16, 32, 64, 128});
    add("ray", EngineKind::ray, {}, {8, 16, 28, 32, 64, 128});
    add("embree", EngineKind::embree, {}, {8, 16, 28, 32, 64});
    add("one_core", EngineKind::embree, 1, {4, 6, 8, 16, 28, 30});
}

}  // namespace nusselt::bench
