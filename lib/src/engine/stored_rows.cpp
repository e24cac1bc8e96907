#include "engine/stored_rows.hpp"

#include "backends/ray/device_matrix.hpp"
#include "base/fail.hpp"
#include "base/machine.hpp"
#include "base/numbers.hpp"
#include "base/parallel.hpp"

#include <fmt/format.h>

namespace nusselt {

namespace {

constexpr std::size_t entries_per_block = 8'000'000;
// NVIDIA allows no more groups than this along the second axis.
constexpr std::size_t rows_per_block = 65535;
// With fewer entries, the host is done before a GPU has started.
constexpr double min_gpu_entries = 4e6;

bool is_large(const RowBlock& block) {
    return block.entries.size() >= entries_per_block || block.row_count() == rows_per_block;
}

}  // namespace

void add_fallbacks(Report& report, std::span<const std::string> lines) {
    for (const std::string& line : lines) {
        if (std::ranges::find(report.fallbacks, line) == report.fallbacks.end())
            report.fallbacks.push_back(line);
    }
}

StoredRows::StoredRows(const detail::EngineState& engine, FactorOptions options, std::size_t row_count,
                       std::size_t column_count, std::size_t budget, const RowSink& watch)
    : engine_(engine),
      options_(std::move(options)),
      row_count_(row_count),
      column_count_(column_count),
      budget_(budget) {
    if (!watch) start_device();
    compute(watch);
    options_.progress = {};
}

StoredRows::~StoredRows() = default;

void StoredRows::start_device() {
    const EngineOptions& engine = engine_.options;
    const bool is_named =
        engine.engine == EngineKind::ray || engine.reduce == Reduce::opencl || !engine.device.empty();
    const auto size = static_cast<double>(row_count_);
    const double entries =
        size * std::min(size, 3.0 * *options_.resolution * *options_.resolution * *options_.samples);
    if (budget_ == 0 || engine.engine == EngineKind::embree || engine.reduce == Reduce::openmp ||
        (!is_named && entries < min_gpu_entries))
        return;
    const auto attempt = [&](const auto& work) {
        try {
            ocl::guarded(work);
        } catch (const Error& error) {
            leave_device(error.what());
        }
    };
    std::vector<cl::Device> devices;
    attempt([&] { devices = ocl::list_devices(engine.device); });
    for (std::size_t i = 0; i < devices.size() && !device_; ++i) {
        attempt([&] {
            device_name_ = ocl::name_of(devices[i]);
            if ((is_named && i == 0) || ocl::is_gpu(devices[i]))
                device_ = std::make_unique<ocl::DeviceMatrix>(devices[i], column_count_);
        });
    }
}

void StoredRows::leave_device(std::string_view cause) {
    own_fallbacks_.push_back(fmt::format("the matrix on a device: {}", cause));
    device_.reset();
}

void StoredRows::compute(const RowSink& watch) {
    for (;;) {
        host_blocks_.clear();
        open_block_ = {};
        kept_bytes_ = kept_rows_ = 0;
        host_room_ = available_memory() / 2;
        is_full_ = budget_ == 0;
        const auto see = [&](const Row& row) {
            if (watch) watch(row);
            take(row);
        };
        report_ = engine_.run(options_, {see});
        if (!is_full_ && open_block_.row_count() > 0) keep_block();
        open_block_ = {};
        if (!device_fault_) break;
        leave_device(*std::exchange(device_fault_, {}));
    }
    if (device_ && device_->row_count() == 0) device_.reset();
    report_.fallbacks.insert(report_.fallbacks.end(), own_fallbacks_.begin(), own_fallbacks_.end());
    describe_keeping();
}

void StoredRows::append(const Row& row, RowBlock& block) const {
    std::vector<RowBlock::Entry>& entries = block.entries;
    const std::size_t start = entries.size();
    if (start == 0) entries.reserve(std::min(entries_per_block + column_count_, row_count_ * column_count_));
    entries.resize(start + row.columns.size());
    for (std::size_t i = 0; i < row.columns.size(); ++i)
        entries[start + i] = {row.columns[i], static_cast<float>(row.factors[i])};
    if (row.backface > 0) entries.push_back({to_index(column_count_ - 1), static_cast<float>(row.backface)});
    block.starts.push_back(to_index(entries.size()));
}

void StoredRows::take(const Row& row) {
    if (is_full_) return;
    append(row, open_block_);
    is_full_ = kept_bytes_ + open_block_.bytes() > budget_;
    if (is_full_ || is_large(open_block_)) keep_block();
}

void StoredRows::keep_block() {
    bool is_on_device = false;
    try {
        is_on_device = device_ && host_blocks_.empty() && device_->add(open_block_);
    } catch (const Fault& fault) {
        // Without room, the rows that are there still count.
        if (fault.kind() != FaultKind::out_of_memory) device_fault_ = fault.what();
    }
    if (device_fault_ || (!is_on_device && open_block_.bytes() > host_room_)) {
        is_full_ = true;
        return;
    }
    kept_rows_ += open_block_.row_count();
    kept_bytes_ += open_block_.bytes();
    if (!is_on_device) {
        host_room_ -= open_block_.bytes();
        host_blocks_.push_back(std::move(open_block_));
    }
    open_block_.first_row = kept_rows_;
    open_block_.starts.assign(1, 0);
    open_block_.entries.clear();
}

void StoredRows::describe_keeping() {
    const std::size_t on_device = device_ ? device_->row_count() : 0;
    std::vector<std::string> parts;
    if (on_device > 0) parts.push_back(fmt::format("{} rows on {}", on_device, device_name_));
    if (kept_rows_ > on_device) parts.push_back(fmt::format("{} rows on the host", kept_rows_ - on_device));
    if (kept_rows_ < row_count_)
        parts.push_back(fmt::format("{} rows not stored, for lack of memory", row_count_ - kept_rows_));
    report_.matrix = fmt::format("{}", fmt::join(parts, ", "));
}

void StoredRows::multiply(std::span<const double> x, std::size_t channels, std::span<double> y) {
    std::vector<glm::vec4> sent(column_count_, glm::vec4(0));
    std::vector<glm::vec4> taken(row_count_);
    for (std::size_t first = 0; first < channels && kept_rows_ > 0; first += 3) {
        const auto count = static_cast<int>(std::min<std::size_t>(channels - first, 3));
        parallel_for(column_count_, [&](std::size_t column) {
            for (int i = 0; i < count; ++i)
                sent[column][i] = static_cast<float>(x[column * channels + first + i]);
        });
        multiply_kept(sent, taken);
        parallel_for(kept_rows_, [&](std::size_t row) {
            for (int i = 0; i < count; ++i) y[row * channels + first + i] = taken[row][i];
        });
    }
    if (kept_rows_ < row_count_) multiply_rest({.x = x, .vector_count = channels, .includes_backs = true}, y);
}

void StoredRows::multiply_kept(std::span<const glm::vec4> x, std::span<glm::vec4> y) {
    try {
        if (device_) device_->multiply(x, y);
    } catch (const Error& error) {
        leave_device(error.what());
        compute();
    }
    for (const RowBlock& block : host_blocks_) {
#pragma omp parallel for schedule(dynamic, 64)
        for (std::size_t row = 0; row < block.row_count(); ++row) {
            glm::vec4 sum{0};
            for (std::size_t i = block.starts[row]; i < block.starts[row + 1]; ++i)
                sum += block.entries[i].factor * x[block.entries[i].column];
            y[block.first_row + row] = sum;
        }
    }
}

void StoredRows::for_each_block(const std::function<void(const RowBlock&)>& visit) {
    for (const RowBlock& block : host_blocks_) {
        if (options_.stop.stop_requested()) fail(ErrorCode::cancelled, "stopped on request");
        visit(block);
    }
    if (kept_rows_ == row_count_) return;
    FactorOptions rest = options_;
    rest.rows.first = kept_rows_;
    RowBlock block{kept_rows_};
    const auto gather = [&](const Row& row) {
        append(row, block);
        if (!is_large(block) && row.index + 1 < row_count_) return;
        visit(block);
        block = {row.index + 1};
    };
    add_fallbacks(report_, engine_.run(rest, {gather}).fallbacks);
}

void StoredRows::multiply_rest(const Operand& operand, std::span<double> y) {
    FactorOptions rest = options_;
    rest.rows.first = kept_rows_;
    const auto keep = [&](const Row& row) {
        std::ranges::copy(row.factors, &y[row.index * operand.vector_count]);
    };
    add_fallbacks(report_, engine_.run(rest, {keep, nullptr, &operand}).fallbacks);
}

}  // namespace nusselt
