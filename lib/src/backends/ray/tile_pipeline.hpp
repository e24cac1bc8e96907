#pragma once

#include "backends/ray/lane.hpp"

#include <deque>
#include <random>

namespace nusselt::ocl {

/// What products on one scene keep from one to the next; see Operand.
struct KeptRays {
    std::string rays_key{};
    std::vector<TileBatch> batches{};  ///< All of the task's, or none.
    std::string hits_key{};
    std::vector<cl::Buffer> hits{};  ///< For each batch. Null where there was no room.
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
