#include "workloads.hpp"

#include "scenes/generated.hpp"

#include <malloc.h>
#include <unistd.h>

#include <fstream>

namespace nusselt::bench {

namespace {

double resident_mebibytes() {
    double size = 0;
    double resident = 0;
    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

double trimmed_mebibytes() {
    malloc_trim(0);
    return resident_mebibytes();
}

}  // namespace

void add_benchmark(const std::string& name, const std::function<void(benchmark::State&)>& work) {
    const auto guarded = [work](benchmark::State& state) {
        try {
            work(state);
        } catch (const Error& error) {
            state.SkipWithError(error.what());
        }
    };
    benchmark::RegisterBenchmark(name.c_str(), guarded)
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
}

void report_time(benchmark::State& state, double seconds) {
    for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(seconds);
}

void report_run(benchmark::State& state, const Report& report) {
    const double total = report.seconds.at("total");
    for (const auto& [step, seconds] : report.seconds) {
        if (step != "total" && seconds > 0.02 * total) state.counters[step] = seconds;
    }
    state.counters["directions/s"] =
        3.0 * report.resolution * report.resolution * static_cast<double>(report.views) / total;
    state.SetLabel(report.engine + " on " + report.device);
    report_time(state, total);
}

Engine& warm_engine(EngineKind kind, std::optional<int> threads) {
    // Never destroyed: at exit, a driver may have gone before them.
    static auto& engines = *new std::map<std::pair<EngineKind, std::optional<int>>, Engine>;
    const auto [entry, is_new] =
        engines.try_emplace({kind, threads}, EngineOptions{.engine = kind, .threads = threads});
    if (is_new)
        std::ignore =
            entry->second.form_factors(Scene(scenes::benchmark_room(1)), {.resolution = 32, .samples = 1});
    return entry->second;
}

const Scene& room(int n) {
    static std::map<int, Scene> latest;
    if (!latest.contains(n)) {
        latest.clear();
        latest.emplace(n, Scene(scenes::benchmark_room(n)));
    }
    return latest.at(n);
}

std::filesystem::path data_file(const std::string& name) {
    const char* folder = secure_getenv("NUSSELT_DATA");
    if (folder == nullptr)
        throw Error(ErrorCode::bad_input, "set NUSSELT_DATA to a folder that holds " + name);
    return std::filesystem::path(folder) / name;
}

std::string object_by_size(const Mesh& mesh, double share) {
    std::vector<std::pair<std::size_t, std::string>> sizes;
    for (const std::string& name : mesh.objects) sizes.emplace_back(0, name);
    for (const std::uint32_t object : mesh.face_objects) ++sizes[object].first;
    std::sort(sizes.begin(), sizes.end());
    return sizes[static_cast<std::size_t>(share * static_cast<double>(sizes.size() - 1))].second;
}

WorkFolder::WorkFolder()
    : folder_(std::filesystem::temp_directory_path() / ("nusselt-bench-" + std::to_string(getpid()))) {
    std::filesystem::create_directories(folder_);
}

MemoryWatch::MemoryWatch()
    : start_(trimmed_mebibytes()), peak_(start_), sampler_([this](const std::stop_token& stop) {
          while (!stop.stop_requested()) {
              peak_ = std::max<double>(peak_, resident_mebibytes());
              std::this_thread::sleep_for(std::chrono::milliseconds(2));
          }
      }) {}

}  // namespace nusselt::bench
