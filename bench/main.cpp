#include "benchmarks.hpp"

#include <benchmark/benchmark.h>

namespace {

// Shows results as the flags ask, and keeps them for the closing tables.
class KeepingReporter : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& context) override { return display_->ReportContext(context); }
    void Finalize() override { display_->Finalize(); }

    void ReportRuns(const std::vector<Run>& runs) override {
        display_->ReportRuns(runs);
        for (const Run& run : runs) {
            if (run.run_type == Run::RT_Aggregate && run.aggregate_name != "median") continue;
            for (const auto& [name, counter] : run.counters)
                results[run.run_name.function_name][name] = counter;
        }
    }

    [[nodiscard]] bool is_for_people() const {
        return dynamic_cast<benchmark::ConsoleReporter*>(display_) != nullptr;
    }

    nusselt::bench::Results results;

private:
    benchmark::BenchmarkReporter* display_ = benchmark::CreateDefaultDisplayReporter();
};

}  // namespace

int main(int count, char** words) {
    benchmark::Initialize(&count, words);
    if (benchmark::ReportUnrecognizedArguments(count, words)) return 2;
    nusselt::bench::register_raster_benchmarks();
    nusselt::bench::register_rasteriser_benchmarks();
    nusselt::bench::register_engine_benchmarks();
    nusselt::bench::register_prepared_benchmarks();
    nusselt::bench::register_error_benchmarks();
    nusselt::bench::register_tolerance_benchmarks();
    nusselt::bench::register_heat_benchmarks();
    nusselt::bench::register_radiosity_benchmarks();
    nusselt::bench::register_live_benchmarks();
    nusselt::bench::register_scene_benchmarks();
    nusselt::bench::register_solar_benchmarks();
    nusselt::bench::register_daylight_benchmarks();
    KeepingReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    if (reporter.is_for_people()) nusselt::bench::print_raster_table(reporter.results);
    benchmark::Shutdown();
    return 0;
}
