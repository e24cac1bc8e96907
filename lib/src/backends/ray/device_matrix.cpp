#include "backends/ray/device_matrix.hpp"

#include "base/numbers.hpp"
#include "kernels/cl/multiply.cl.hpp"

#include <cmath>

namespace nusselt::ocl {

namespace {

// A vector whose product the host knows.
float probe(std::uint32_t column) {
    return 1 + static_cast<float>((column * 0x9E3779B1U) >> 24U) / 64;
}

// Local memory holds four words for each work item.
std::size_t lanes_for(const cl::Device& device) {
    return std::clamp<std::size_t>(group_size_for(device) / 4, 1, 32);
}

}  // namespace

DeviceMatrix::DeviceMatrix(const cl::Device& device, std::size_t column_count)
    : queue_(device),
      kernel_(
          queue_,
          queue_.build(kernels::multiply_cl, fmt::format("-cl-std=CL1.2 -DGROUP_SIZE={}", lanes_for(device))),
          "multiply", lanes_for(device)),
      room_(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / 2),
      x_(queue_.context, CL_MEM_READ_WRITE, column_count * sizeof(glm::vec4)),
      y_(queue_.context, CL_MEM_READ_WRITE, column_count * sizeof(glm::vec4)),
      input_(column_count) {}

DeviceMatrix::~DeviceMatrix() {
    clFinish(queue_.commands());
}

bool DeviceMatrix::add(const RowBlock& block) {
    if (block.bytes() > room_) return false;
    room_ -= block.bytes();
    guarded([&] {
        const cl::Buffer entries = block.entries.empty() ? x_ : queue_.upload(block.entries);
        blocks_.push_back(
            {queue_.upload(block.starts), entries, to_index(block.first_row), to_index(block.row_count())});
    });
    known_.resize(block.first_row + block.row_count());
#pragma omp parallel for schedule(static, 64)
    for (std::size_t row = 0; row < block.row_count(); ++row) {
        double sum = 0;
        for (std::size_t i = block.starts[row]; i < block.starts[row + 1]; ++i)
            sum += block.entries[i].factor * probe(block.entries[i].column);
        known_[block.first_row + row] = static_cast<float>(sum);
    }
    return true;
}

void DeviceMatrix::multiply(std::span<const glm::vec4> x, std::span<glm::vec4> y) {
    if (products_ == 0) {
        const glm::vec4 scales(2, 3, 5, 7);
        for (std::uint32_t i = 0; i < input_.size(); ++i) input_[i] = scales * probe(i);
        run(y);
        for (int lane = 0; lane < 4; ++lane) verify(y, lane, scales[lane]);
    }
    // It changes each time, so that a stale result shows.
    const auto stamp = static_cast<float>(8 + ++products_ % 8);
    for (std::uint32_t i = 0; i < input_.size(); ++i) input_[i] = {x[i].x, x[i].y, x[i].z, stamp * probe(i)};
    run(y);
    verify(y, 3, stamp);
}

void DeviceMatrix::run(std::span<glm::vec4> y) {
    guarded([&] {
        queue_.commands.enqueueWriteBuffer(x_, CL_FALSE, 0, input_.size() * sizeof(glm::vec4), input_.data());
        Launches launches(queue_);
        launches.begin(row_count(), input_.size());
        for (const Block& block : blocks_) {
            set_arguments(kernel_.handle, block.starts, block.entries, block.first_row,
                          to_index(input_.size()), x_, y_);
            launches.launch(kernel_, {kernel_.group, block.row_count},
                            {bytes_of(block.entries), bytes_of(x_), bytes_of(y_)});
        }
        launches.wait();
        queue_.commands.enqueueReadBuffer(y_, CL_TRUE, 0, row_count() * sizeof(glm::vec4), y.data());
    });
}

void DeviceMatrix::verify(std::span<const glm::vec4> y, int lane, float scale) const {
    for (std::size_t row = 0; row < row_count(); ++row) {
        const float known = scale * known_[row];
        if (!(std::abs(y[row][lane] - known) <= 1e-4F * known))
            fail(FaultKind::lost_work, "the check of row {} of a product came to {}, not {}", row,
                 y[row][lane], known);
    }
}

}  // namespace nusselt::ocl
