#include "commands.hpp"

#include "light_output.hpp"
#include "progress_bar.hpp"
#include "shared_work.hpp"
#include "summary.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <iostream>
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
        const std::vector<std::string>& devices = arguments_.devices;
        if (!devices.empty()) arguments_.engine.device = devices[ranks.own_on_machine() % devices.size()];
        if (devices.size() > ranks.count()) {
            throw Error(ErrorCode::bad_input,
                        "each device needs a process of its own; start them with mpirun");
        }
        if (is_about_light() && ranks.count() > 1)
            throw Error(ErrorCode::bad_input, "render and bake run in one process, without mpirun");
        // Preparing the scene uses threads too.
        if (arguments_.engine.threads > 0)
            omp_set_num_threads(std::min(*arguments_.engine.threads, omp_get_num_procs()));
    }

    void run() {
        if (is_first()) check_outputs();
        if (arguments_.sensors) arguments_.factors.sensors = read_sensors(*arguments_.sensors);
        const Scene scene = Scene::load(arguments_.scenes, arguments_.scene);
        warn(scene.warnings());

        Report report = compute(scene);
        if (!is_first()) return;
        warn(std::span(report.warnings).subspan(scene.warnings().size()));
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

    void warn(std::span<const std::string> warnings) const {
        for (const std::string& warning : warnings) {
            if (is_first()) std::cerr << "warning: " << warning << '\n';
        }
    }

    // Returns the seconds since the last call.
    double lap() {
        const Clock::time_point before = std::exchange(lap_start_, Clock::now());
        return std::chrono::duration<double>(lap_start_ - before).count();
    }

    void check_outputs() const {
        std::vector<std::filesystem::path> taken = arguments_.scenes;
        if (arguments_.sensors) taken.push_back(*arguments_.sensors);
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
        if (arguments_.output) check_output(*arguments_.output, 0, 0);
    }

    Engine start_engine() {
        steps_["load"] = lap();
        Engine engine(arguments_.engine);
        steps_["start"] = lap();
        return engine;
    }

    template <typename Factors>
    Report write(const Factors& factors) {
        lap();
        *arguments_.output == "-" ? write_csv(factors, std::cout) : save(factors, *arguments_.output);
        steps_["write"] = lap();
        return factors.report;
    }

    // A summary needs no matrix, unless ranks have to put it together.
    Report summarise_factors(const Scene& scene) {
        const FactorOptions& options = arguments_.factors;
        std::vector<std::string> columns;
        for (Surface& column : scene.surfaces(options.by)) columns.push_back(std::move(column.name));
        FactorSummary summary(describe_rows(scene, options), std::move(columns),
                              !arguments_.scene.blockers.empty());
        Report report = start_engine().for_each_row(
            scene, [&](const Row& row) { summary.add(row); }, options);
        summary.print(std::cout);
        return report;
    }

    Report compute_factors(const Scene& scene) {
        const FactorOptions& options = arguments_.factors;
        if (!arguments_.output && ranks_.count() == 1) return summarise_factors(scene);
        if (arguments_.output && is_first()) {
            const std::size_t columns = scene.surface_count(options.by);
            check_output(*arguments_.output,
                         all_rows_.count(options.sensors ? options.sensors->size() : columns), columns);
        }
        FormFactors factors = start_engine().form_factors(scene, options);
        gather(factors, ranks_);
        if (!is_first()) return {};
        if (arguments_.output) return write(factors);
        FactorSummary summary(factors.rows, factors.column_names, !factors.blocked.empty());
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

    Report compute(const Scene& scene) {
        if (is_about_light()) return compute_light(scene);
        return arguments_.command == Command::sky ? compute_sky(scene) : compute_factors(scene);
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
        SkyFactors sky = start_engine().sky_factors(scene, arguments_.factors, arguments_.dome);
        gather(sky, ranks_);
        if (!is_first()) return {};
        print_compass(scene);

        if (arguments_.output) return write(sky);
        print_sky_summary(sky, std::cout);
        return sky.report;
    }

    Arguments arguments_;
    const Ranks& ranks_;
    RowRange all_rows_;
    ProgressBar bar_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point lap_start_ = start_;
    std::map<std::string, double> steps_;
};

}  // namespace

void run_command(Arguments arguments, const Ranks& ranks) {
    Run(std::move(arguments), ranks).run();
}

}  // namespace nusselt::cli
