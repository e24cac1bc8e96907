#pragma once

#include "backends/ray/lane.hpp"

#include <deque>
#include <random>

namespace nusselt::ocl {

/// What products on one scene keep from one to the next; see Operand.
struct KeptRays {
    struct Hits {
        cl::Buffer buffer;  ///< Null if there was no room.
        bool is_whole = false;
    };

    std::string rays_key{};
    BeamPlans plans{};
    std::string hits_key{};
    std::vector<Hits> hits{};  ///< For each plan.
    std::size_t bytes = 0;
};

/// What a backend's tasks share, whatever their scene. After an error it cannot be trusted.
struct Workspace {
    Workspace(const Queue& queue, std::size_t lane_count) {
        while (lanes.size() < lane_count) lanes.emplace_back(queue);
    }

    std::deque<Lane> lanes;
    std::vector<double> factors;
    // The driver may hand out memory that still holds an earlier batch.
    std::uint32_t stamp = std::random_device()();
};

/// All that a task is traced with.
struct TraceSetup {
    const Task& task;
    const Queue& queue;
    Workspace& workspace;
    TraceKernels& kernels;
    const DeviceScene& scene;
    const DeviceScene::ColumnTables& tables;
    std::size_t lane_bytes;
};

void trace_to_rows(const TraceSetup& setup, const RowSink& sink, StepTimes& times);

/// For a task with an operand. Hits are kept in up to `hit_room` bytes.
void trace_to_product(const TraceSetup& setup, Kernel& gather, KeptRays& kept, std::size_t hit_room,
                      const RowSink& sink, Report& report);

}  // namespace nusselt::ocl
