#pragma once

#include "base/non_copyable.hpp"
#include "device/cl/launches.hpp"
#include "job/rows/row_block.hpp"

namespace nusselt::ocl {

/// The first rows of a matrix with no more rows than columns, kept on a device. Everything throws Error.
class DeviceMatrix : NonCopyable {
public:
    DeviceMatrix(const cl::Device& device, std::size_t column_count);
    ~DeviceMatrix();

    /// Takes the rows that follow, unless half of the device's memory is full.
    bool add(const RowBlock& block);
    [[nodiscard]] std::size_t row_count() const { return known_.size(); }

    /// Sets the first rows of y = F x, in x, y and z. The fourth vector carries a check of the work.
    void multiply(std::span<const glm::vec4> x, std::span<glm::vec4> y);

private:
    struct Block {
        cl::Buffer starts;
        cl::Buffer entries;
        cl_uint first_row;
        cl_uint row_count;
    };

    void run(std::span<glm::vec4> y);
    void verify(std::span<const glm::vec4> y, int lane, float scale) const;

    Queue queue_;
    Kernel kernel_;
    std::size_t room_;
    cl::Buffer x_;
    cl::Buffer y_;
    std::vector<Block> blocks_;
    std::vector<float> known_;  // Each row times the probe, from the host.
    std::vector<glm::vec4> input_;
    std::uint32_t products_ = 0;
};

}  // namespace nusselt::ocl
