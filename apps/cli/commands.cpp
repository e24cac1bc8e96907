#include "commands.hpp"

#include "daylight_command.hpp"
#include "job_checks.hpp"
#include "light_output.hpp"
#include "overwriting.hpp"
#include "progress_bar.hpp"
#include "ranges.hpp"
#include "results_stream.hpp"
#include "shared_work.hpp"
#include "sky_command.hpp"
#include "solar_arguments.hpp"
#include "summary.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <iostream>
#include <set>
#include <utility>

namespace nusselt::cli {

namespace {

class Run {
public:
    Run(Arguments arguments, const Ranks& ranks)
        : arguments_(std::move(arguments)), ranks_(ranks), all_rows_(arguments_.factors.rows) {
        arguments_.factors.rows = own_rows(all_rows_, ranks);
        if (ranks.own() > 0 && !arguments_.factors.checkpoint.empty())
            arguments_.factors.checkpoint += fmt::format(".{}", ranks.own());
        if (is_first()) arguments_.factors.progress = [this](double progress) { bar_.show(progress); };
        arguments_.factors.warn = [this](const std::string& warning) {
            bar_.erase();
            warn({&warning, 1});
        };
        const std::vector<std::string>& devices = arguments_.devices;
        if (!devices.empty()) arguments_.engine.device = devices[ranks.own_on_machine() % devices.size()];
        if (devices.size() > ranks.count()) {
            throw Error(ErrorCode::bad_input,
                        "each device needs a process of its own; start them with mpirun");
        }
        if (ranks.count() > 1 &&
            (uses_materials() || arguments_.command == Command::view3d || arguments_.exchange))
            throw Error(ErrorCode::bad_input, "this command runs in one process, without mpirun");
        // Preparing the scene uses threads too.
        if (arguments_.engine.threads > 0)
            omp_set_num_threads(std::min(*arguments_.engine.threads, omp_get_num_procs()));
    }

    void run() {
        if (is_first()) check_outputs();
        Report report = compute();
        if (!is_first()) return;
        report.warnings.insert(report.warnings.end(), input_warnings_.begin(), input_warnings_.end());
        warn(report.warnings);
        for (const auto& [step, seconds] : steps_) report.seconds[step] += seconds;
        report.seconds["total"] = std::chrono::duration<double>(Clock::now() - start_).count();
        print_path(report, arguments_.output ? std::cerr : std::cout);
        if (arguments_.report) save(report, *arguments_.report);
        if (!std::cout.flush() || !results().flush())
            throw Error(ErrorCode::cannot_write, "cannot write to standard output");
    }

private:
    using Clock = std::chrono::steady_clock;

    // Of several ranks, only the first speaks and writes.
    [[nodiscard]] bool is_first() const { return ranks_.own() == 0; }

    [[nodiscard]] bool is_about_light() const {
        return arguments_.command == Command::render || arguments_.command == Command::bake;
    }

    [[nodiscard]] bool uses_materials() const {
        return is_about_light() || arguments_.command == Command::daylight;
    }

    [[nodiscard]] bool is_for_a_solver() const {
        return arguments_.command == Command::factors && arguments_.output &&
               is_for_solver(*arguments_.output);
    }

    Report write_for_solver(const FormFactors& factors, const Scene& scene) {
        lap();
        const std::filesystem::path file = arguments_.output.value_or("");
        const GroupBy by = arguments_.factors.by;
        arguments_.calculix_version
            ? save_for_solver(factors.matrix, scene, by, file, *arguments_.calculix_version)
            : save_for_solver(factors.matrix, scene, by, file);
        steps_["write"] = lap();
        return factors.report;
    }

    // The report repeats the warnings of the scene, which are shown before the work.
    void warn(std::span<const std::string> warnings) {
        for (const std::string& warning : warnings) {
            if (is_first() && shown_warnings_.insert(warning).second)
                std::cerr << "warning: " << warning << '\n';
        }
    }

    // Returns the seconds since the last call.
    double lap() {
        const Clock::time_point before = std::exchange(lap_start_, Clock::now());
        return std::chrono::duration<double>(lap_start_ - before).count();
    }

    void check_outputs() const {
        check_distinct_files(arguments_);
        if (arguments_.report) check_writable(*arguments_.report);
        if (is_about_light()) return check_light_output(arguments_);
        if (arguments_.command == Command::daylight) return check_daylight_output(arguments_);
        if (arguments_.command == Command::sky) return check_sky_output(arguments_, ranks_);
        const bool is_part = arguments_.sensors || arguments_.has_row_range;
        const std::string kind = arguments_.output ? kind_of(*arguments_.output) : ".csv";
        if (is_part && (arguments_.enforce || arguments_.exchange || kind == ".vtk"))
            throw Error(ErrorCode::bad_input,
                        "--enforce, --exchange and VTK need the whole matrix, with no --sensors or --rows");
        if (is_for_a_solver() && (is_part || arguments_.exchange))
            throw Error(
                ErrorCode::bad_input,
                "a solver needs the whole matrix of form factors, with no --sensors, --rows or --exchange");
        if (arguments_.command == Command::heat && kind != ".csv" && kind != ".vtk")
            throw Error(ErrorCode::bad_input,
                        arguments_.output->string() + ": the name must end in .csv or .vtk");
        if (arguments_.output) check_size(0, 0);
    }

    void check_size(std::size_t rows, std::size_t columns) const {
        const std::string kind = kind_of(*arguments_.output);
        const bool is_table =
            arguments_.command != Command::view3d && kind != ".vtk" && kind != ".png" && !is_for_a_solver();
        is_table ? check_output(*arguments_.output, rows, columns) : check_writable(*arguments_.output);
    }

    Engine start_engine() {
        steps_["load"] = lap();
        Engine engine(arguments_.engine);
        steps_["start"] = lap();
        return engine;
    }

    template <typename Factors>
    Report write(const Factors& factors, const Scene& scene) {
        lap();
        if (kind_of(*arguments_.output) != ".vtk") {
            *arguments_.output == "-" ? write_csv(factors, results()) : save(factors, *arguments_.output);
        } else {
            save_vtk(factors, scene, arguments_.factors.by, *arguments_.output);
        }
        steps_["write"] = lap();
        return factors.report;
    }

    // A summary needs no matrix, unless ranks have to put it together.
    Report summarise_factors(const Scene& scene) {
        const FactorOptions& options = arguments_.factors;
        std::vector<std::string> columns;
        for (Surface& column : scene.surfaces(options.by)) columns.push_back(std::move(column.name));
        FactorSummary summary(describe_rows(scene, options), std::move(columns));
        Report report = start_engine().for_each_row(
            scene, [&](const Row& row) { summary.add(row); }, options);
        summary.print(std::cout);
        return report;
    }

    Report compute_factors(const Scene& scene) {
        const FactorOptions& options = arguments_.factors;
        if (!arguments_.output && !arguments_.enforce && !arguments_.exchange && ranks_.count() == 1)
            return summarise_factors(scene);
        if (arguments_.output && is_first()) {
            const std::size_t columns = scene.surface_count(options.by);
            check_size(all_rows_.count(options.sensors ? options.sensors->size() : columns), columns);
        }
        if (is_for_a_solver()) check_solver_output(scene, options.by, *arguments_.output);
        const ThermalModel model = arguments_.exchange ? read_model(scene) : ThermalModel{};
        Engine engine = start_engine();
        FormFactors factors = arguments_.exchange ? exchange_factors(engine, scene, model.conditions, options,
                                                                     arguments_.enforce)
                                                  : engine.form_factors(scene, options);
        gather(factors, ranks_);
        if (!is_first()) return {};
        if (arguments_.enforce && !arguments_.exchange) enforce_timed(factors);
        if (is_for_a_solver()) return write_for_solver(factors, scene);
        if (arguments_.output) return write(factors, scene);
        FactorSummary summary(factors.rows, factors.column_names);
        summary.add(factors);
        summary.print(std::cout);
        return factors.report;
    }

    void print_compass(const Scene& scene) const {
        const bool y_up = scene.up() == UpAxis::y;
        const double north = arguments_.scene.north;
        (arguments_.output ? std::cerr : std::cout) << fmt::format(
            "Up is {}, and north is {}{}.\n", y_up ? "+Y" : "+Z",
            north == 0 ? "" : fmt::format("{} degrees counter-clockwise from ", north), y_up ? "-Z" : "+Y");
    }

    Report compute() {
        if (arguments_.command == Command::view3d) {
            Engine engine = start_engine();
            return run_view3d(engine, arguments_.scenes[0], *arguments_.output, arguments_.factors.progress);
        }
        if (arguments_.sensors && arguments_.command == Command::factors) {
            NamedSensors found = sensors_in(*arguments_.sensors, arguments_.keeps_sensor_names);
            arguments_.factors.sensors = std::move(found.sensors);
            arguments_.factors.sensor_names = std::move(found.names);
        }
        std::vector<std::filesystem::path> named_files;
        const Scene scene = load_scene(arguments_.scenes, arguments_.scene, named_files);
        check_outputs_spare(arguments_, named_files);
        check_ranges(arguments_, scene);
        std::vector<std::string> warnings = uses_materials() ? warnings_for_light(scene) : scene.warnings();
        if (arguments_.command == Command::sky) mend_warnings(warnings, scene, arguments_.solar.options);
        warn(warnings);
        if (arguments_.command == Command::heat) return compute_heat(scene);
        if (is_about_light()) return compute_light(scene);
        return arguments_.command == Command::factors ? compute_factors(scene) : compute_sky(scene);
    }

    ThermalModel read_model(const Scene& scene) {
        const auto note = [this](const std::string& warning) {
            input_warnings_.push_back(warning);
            warn(input_warnings_);
        };
        return read_thermal_model({*arguments_.surfaces, arguments_.links.value_or(""),
                                   arguments_.heat.metres_per_unit, arguments_.exchange, note},
                                  scene, arguments_.factors.by);
    }

    Report compute_heat(const Scene& scene) {
        ThermalModel model = read_model(scene);
        arguments_.heat.links = std::move(model.links);
        Engine engine = start_engine();
        const auto gather_at_first = [this](FormFactors& factors) {
            gather(factors, ranks_);
            return is_first();
        };
        const HeatBalance balance =
            ranks_.count() == 1
                ? solve_heat(engine, scene, model.conditions, arguments_.factors, arguments_.heat)
                : solve_heat_gathered(engine, scene, model.conditions, arguments_.factors, arguments_.heat,
                                      gather_at_first);
        if (!is_first()) return {};
        if (arguments_.output) return write(balance, scene);
        print_heat_summary(balance, std::cout);
        return balance.report;
    }

    void enforce_timed(FormFactors& factors) {
        lap();
        enforce(factors);
        steps_["enforce"] = lap();
    }

    Report compute_light(const Scene& scene) {
        print_compass(scene);
        steps_["load"] = lap();
        const Solution solution =
            Radiosity(scene, radiosity_options(arguments_, scene), arguments_.engine).solve();
        lap();
        Report report = solution.report();
        write_light(solution, arguments_, report.warnings);
        steps_["write"] = lap();
        return report;
    }

    Report compute_sky(const Scene& scene) {
        Engine engine = start_engine();
        Report report = arguments_.command == Command::daylight
                            ? run_daylight(arguments_, scene, engine)
                            : run_sky(arguments_, scene, all_rows_, engine, ranks_);
        steps_["write"] = std::max(lap() - report.seconds["total"], 0.0);
        if (is_first()) print_compass(scene);
        return report;
    }

    Arguments arguments_;
    const Ranks& ranks_;
    RowRange all_rows_;
    ProgressBar bar_;
    std::vector<std::string> input_warnings_;  // Of files that the library's report does not know of.
    std::set<std::string> shown_warnings_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point lap_start_ = start_;
    std::map<std::string, double> steps_;
};

}  // namespace

void run_command(Arguments arguments, const Ranks& ranks) {
    Run(std::move(arguments), ranks).run();
}

}  // namespace nusselt::cli
