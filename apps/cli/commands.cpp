#include "commands.hpp"

#include "progress_bar.hpp"
#include "summary.hpp"

#include <fmt/core.h>

#include <iostream>
#include <utility>

namespace nusselt::cli {

namespace {

class Run {
public:
    explicit Run(Arguments arguments) : arguments_(std::move(arguments)) {
        arguments_.factors.progress = [this](double progress) { bar_.show(progress); };
    }

    void run() {
        refuse_to_overwrite_inputs();
        if (arguments_.report) check_writable(*arguments_.report);
        if (arguments_.output) check_output(*arguments_.output, 0, 0);
        if (arguments_.sensors) arguments_.factors.sensors = read_sensors(*arguments_.sensors);
        const Scene scene = Scene::load(arguments_.scenes, arguments_.scene);
        for (const std::string& warning : scene.warnings()) std::cerr << "warning: " << warning << '\n';

        Report report = arguments_.command == Command::sky ? compute_sky(scene) : compute_factors(scene);
        for (std::size_t i = scene.warnings().size(); i < report.warnings.size(); ++i) {
            std::cerr << "warning: " << report.warnings[i] << '\n';
        }
        report.seconds.merge(steps_);
        report.seconds["total"] = std::chrono::duration<double>(Clock::now() - start_).count();
        print_path(report, arguments_.output ? std::cerr : std::cout);
        if (arguments_.report) save(report, *arguments_.report);
        if (!std::cout.flush()) throw Error(ErrorCode::cannot_write, "cannot write to standard output");
    }

private:
    using Clock = std::chrono::steady_clock;

    // Returns the seconds since the last call.
    double lap() {
        const Clock::time_point before = std::exchange(lap_start_, Clock::now());
        return std::chrono::duration<double>(lap_start_ - before).count();
    }

    void refuse_to_overwrite_inputs() const {
        std::vector<std::filesystem::path> taken = arguments_.scenes;
        if (arguments_.sensors) taken.push_back(*arguments_.sensors);
        for (const auto& output : {arguments_.output, arguments_.report}) {
            if (!output) continue;
            for (const std::filesystem::path& other : taken) {
                std::error_code absent;
                if (*output != other && !std::filesystem::equivalent(*output, other, absent)) continue;
                throw Error(ErrorCode::bad_input,
                            output->string() + " is named twice, and would be overwritten");
            }
            taken.push_back(*output);
        }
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

    Report compute_factors(const Scene& scene) {
        const FactorOptions& options = arguments_.factors;
        std::vector<Surface> columns = scene.surfaces(options.by);
        std::vector<Surface> rows = options.sensors ? std::vector<Surface>(options.sensors->size()) : columns;
        if (arguments_.output) {
            check_output(*arguments_.output, rows.size(), columns.size());
            return write(start_engine().form_factors(scene, options));
        }
        for (std::size_t i = 0; options.sensors && i < rows.size(); ++i)
            rows[i].name = fmt::format("sensor:{}", i + 1);
        FactorSummary summary(std::move(rows), std::move(columns), !arguments_.scene.blockers.empty());
        Report report = start_engine().for_each_row(
            scene, [&](const Row& row) { summary.add(row); }, options);
        summary.print(std::cout);
        return report;
    }

    Report compute_sky(const Scene& scene) {
        const SkyFactors sky = start_engine().sky_factors(scene, arguments_.factors, arguments_.dome);
        const bool y_up = scene.up() == UpAxis::y;
        const double north = arguments_.scene.north;
        (arguments_.output ? std::cerr : std::cout) << fmt::format(
            "Up is {}, and north is {}{}.\n", y_up ? "+Y" : "+Z",
            north == 0 ? "" : fmt::format("{} degrees counter-clockwise from ", north), y_up ? "-Z" : "+Y");

        if (arguments_.output) return write(sky);
        print_sky_summary(sky, std::cout);
        return sky.report;
    }

    Arguments arguments_;
    ProgressBar bar_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point lap_start_ = start_;
    std::map<std::string, double> steps_;
};

}  // namespace

void run_command(Arguments arguments) {
    Run(std::move(arguments)).run();
}

}  // namespace nusselt::cli
