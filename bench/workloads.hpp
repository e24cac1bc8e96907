#pragma once

#include <nusselt/nusselt.hpp>

#include <benchmark/benchmark.h>

#include <atomic>
#include <thread>

namespace nusselt::bench {

/// Registers a benchmark that does its work once, and then calls report_time(). An Error skips it.
void add_benchmark(const std::string& name, const std::function<void(benchmark::State&)>& work);
void report_time(benchmark::State& state, double seconds);

/// The report's total as the time, its steps in seconds as counters, and its device as the label.
void report_run(benchmark::State& state, const Report& report);

/// Started once, and warmed by a small job.
Engine& warm_engine(EngineKind kind, std::optional<int> threads = {});

/// The benchmark room with 48 n² patches. The latest is kept.
const Scene& room(int n);

/// A file under the folder NUSSELT_DATA. Throws Error if that is not set.
std::filesystem::path data_file(const std::string& name);

/// The object that has this share of the others below it in its number of faces.
std::string object_by_size(const Mesh& mesh, double share);

/// A temporary folder, which goes with all in it.
class WorkFolder {
public:
    WorkFolder();
    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;
    ~WorkFolder() { std::filesystem::remove_all(folder_); }

    [[nodiscard]] std::string path(const char* name) const { return folder_ / name; }

private:
    std::filesystem::path folder_;
};

/// Watches how far the process's resident memory rises.
class MemoryWatch {
public:
    MemoryWatch();
    [[nodiscard]] double peak_mebibytes() const { return peak_; }
    [[nodiscard]] double rise_mebibytes() const { return peak_ - start_; }

private:
    double start_;
    std::atomic<double> peak_;
    std::jthread sampler_;
};

}  // namespace nusselt::bench
