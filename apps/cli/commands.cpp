#include "commands.hpp"

#include "light_output.hpp"
#include "progress_bar.hpp"
#include "shared_work.hpp"
#include "sky_command.hpp"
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
        if (ranks.count() > 1 && (is_about_light() || arguments_.command == Command::view3d))
            throw Error(ErrorCode::bad_input, "this command runs in one process, without mpirun");
        // Preparing the scene uses threads too.
        if (arguments_.engine.threads > 0)
            omp_set_num_threads(std::min(*arguments_.engine.threads, omp_get_num_procs()));
    }

    void run() {
        if (is_first()) check_outputs();
        Report report = compute();
        if (!is_first()) return;
        warn(report.warnings);
        for (const auto& [step, seconds] : steps_) report.seconds[step] += seconds;
        report.seconds["total"] = std::chrono::duration<double>(Clock::now() - start_).count();
        print_path(report, arguments_.output ? std::cerr : std::cout);
        if (arguments_.report) save(report, *arguments_.report);
        if (!std::cout.flush()) throw Error(ErrorCode::cannot_write, "cannot write to standard output");
    }

private:
    using Clock = std::chrono::steady_clock;

    // Of several ranks, only the first speaks and writes.
    [[nodiscard]] bool is_first() const { return ranks_.own() == 0; }

    [[nodiscard]] bool is_about_light() const {
        return arguments_.command == Command::render || arguments_.command == Command::bake;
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
        std::vector<std::filesystem::path> taken = arguments_.scenes;
        for (const auto& input : {arguments_.sensors, arguments_.surfaces, arguments_.solar.epw}) {
            if (input) taken.push_back(*input);
        }
        for (const auto& output :
             {arguments_.output, arguments_.report, std::optional(arguments_.factors.checkpoint)}) {
            if (!output || output->empty()) continue;
            for (const std::filesystem::path& other : taken) {
                std::error_code absent;
                if (output->lexically_normal() != other.lexically_normal() &&
                    !std::filesystem::equivalent(*output, other, absent))
                    continue;
                throw Error(ErrorCode::bad_input,
                            output->string() + " is named twice, and would be overwritten");
            }
            taken.push_back(*output);
        }
        if (arguments_.report) check_writable(*arguments_.report);
        if (is_about_light()) return check_light_output(arguments_);
        if (arguments_.command == Command::sky) return check_sky_output(arguments_, ranks_);
        const bool is_part = arguments_.sensors || arguments_.has_row_range;
        const std::string kind = arguments_.output ? kind_of(*arguments_.output) : ".csv";
        if (is_part && (arguments_.enforce || kind == ".vtk"))
            throw Error(ErrorCode::bad_input,
                        "--enforce and VTK need the whole matrix, with no --sensors or --rows");
        if (arguments_.command == Command::heat && kind != ".csv" && kind != ".vtk")
            throw Error(ErrorCode::bad_input,
                        arguments_.output->string() + ": the name must end in .csv or .vtk");
        if (arguments_.output) check_size(0, 0);
    }

    void check_size(std::size_t rows, std::size_t columns) const {
        const std::string kind = kind_of(*arguments_.output);
        const bool is_table = arguments_.command != Command::view3d && kind != ".vtk" && kind != ".png";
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
            *arguments_.output == "-" ? write_csv(factors, std::cout) : save(factors, *arguments_.output);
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
        if (!arguments_.output && !arguments_.enforce && ranks_.count() == 1) return summarise_factors(scene);
        if (arguments_.output && is_first()) {
            const std::size_t columns = scene.surface_count(options.by);
            check_size(all_rows_.count(options.sensors ? options.sensors->size() : columns), columns);
        }
        FormFactors factors = start_engine().form_factors(scene, options);
        gather(factors, ranks_);
        if (!is_first()) return {};
        if (arguments_.enforce) enforce_timed(factors);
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
        if (arguments_.sensors && arguments_.command == Command::factors)
            arguments_.factors.sensors = read_sensors(*arguments_.sensors);
        const Scene scene = Scene::load(arguments_.scenes, arguments_.scene);
        std::vector<std::string> warnings = scene.warnings();
        if (arguments_.command == Command::sky) mend_warnings(warnings, scene, arguments_.solar.options);
        warn(warnings);
        if (arguments_.command == Command::heat) return compute_heat(scene);
        if (is_about_light()) return compute_light(scene);
        return arguments_.command == Command::sky ? compute_sky(scene) : compute_factors(scene);
    }

    Report compute_heat(const Scene& scene) {
        const GroupBy by = arguments_.factors.by;
        const std::vector<Condition> conditions = read_conditions(*arguments_.surfaces, scene.surfaces(by));
        Engine engine = start_engine();
        FormFactors factors = factors_for_heat(engine, scene, conditions, arguments_.factors);
        gather(factors, ranks_);
        if (!is_first()) return {};
        lap();
        const HeatBalance balance = balance_with_mirrors(factors, conditions, arguments_.heat);
        steps_["balance"] = lap();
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
        Report report = run_sky(arguments_, scene, all_rows_, engine, ranks_);
        steps_["write"] = std::max(lap() - report.seconds["total"], 0.0);
        if (is_first()) print_compass(scene);
        return report;
    }

    Arguments arguments_;
    const Ranks& ranks_;
    RowRange all_rows_;
    ProgressBar bar_;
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
