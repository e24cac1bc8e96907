#include "engine/factor_operator.hpp"

#include "backends/ray/device_matrix.hpp"
#include "base/access.hpp"
#include "base/machine.hpp"
#include "base/numbers.hpp"
#include "engine/engine_state.hpp"

#include <fmt/format.h>

#include <numeric>

namespace nusselt {

namespace {

constexpr std::size_t entries_per_block = 8'000'000;
// NVIDIA allows no more groups than this along the second axis.
constexpr std::size_t rows_per_block = 65535;
// With fewer entries, the host is done before a GPU has started.
constexpr double min_gpu_entries = 4e6;

int default_resolution(std::size_t patches) {
    if (patches <= 100'000) return 32;
    return patches <= 1'000'000 ? 16 : 8;
}

}  // namespace

FactorOperator::FactorOperator(Scene scene, std::size_t size, const RadiosityOptions& options, Engine& engine,
                               SkyDome dome, RowSink watch)
    : scene_(std::move(scene)),
      options_{.by = GroupBy::patch,
               .dome = dome,
               .resolution = options.resolution.value_or(default_resolution(size)),
               .samples = options.samples.value_or(1),
               .seed = options.seed,
               .progress = options.progress,
               .stop = options.stop},
      engine_(engine),
      watch_(std::move(watch)),
      budget_(options.matrix_budget.value_or(std::numeric_limits<std::size_t>::max())),
      shares_(size) {
    start_device(detail::Access::state_of(engine).options);
    compute();
    options_.progress = {};
}

FactorOperator::~FactorOperator() = default;

void FactorOperator::start_device(const EngineOptions& engine) {
    const bool is_named =
        engine.engine == EngineKind::ray || engine.reduce == Reduce::opencl || !engine.device.empty();
    const auto size = static_cast<double>(shares_.size());
    const double entries =
        size * std::min(size, 3.0 * *options_.resolution * *options_.resolution * *options_.samples);
    if (budget_ == 0 || engine.engine == EngineKind::embree || engine.reduce == Reduce::openmp ||
        (!is_named && entries < min_gpu_entries))
        return;
    try {
        ocl::guarded([&] {
            const cl::Device device = ocl::list_devices(engine.device).front();
            device_name_ = ocl::name_of(device);
            if (is_named || ocl::is_gpu(device))
                device_ = std::make_unique<ocl::DeviceMatrix>(device, shares_.size());
        });
    } catch (const Error& error) {
        leave_device(error.what());
    }
}

void FactorOperator::leave_device(std::string_view cause) {
    own_fallbacks_.push_back(fmt::format("the matrix on a device: {}", cause));
    device_.reset();
}

void FactorOperator::compute() {
    for (;;) {
        host_blocks_.clear();
        open_block_ = {};
        kept_bytes_ = kept_rows_ = 0;
        host_room_ = available_memory() / 2;
        is_full_ = budget_ == 0;
        report_ = engine_.for_each_row(
            scene_, [this](const Row& row) { take(row); }, options_);
        if (!is_full_ && open_block_.row_count() > 0) keep_block();
        open_block_ = {};
        if (!device_fault_) break;
        leave_device(*std::exchange(device_fault_, {}));
    }
    if (device_ && device_->row_count() == 0) device_.reset();
    report_.fallbacks.insert(report_.fallbacks.end(), own_fallbacks_.begin(), own_fallbacks_.end());
    describe_keeping();
}

void FactorOperator::take(const Row& row) {
    if (watch_ && row.index == watched_rows_) {
        watch_(row);
        ++watched_rows_;
    }
    // After the patches come the ground and the sky.
    const std::size_t count =
        std::lower_bound(row.columns.begin(), row.columns.end(), shares_.size()) - row.columns.begin();
    const auto outside = row.factors.subspan(count);
    const double ground = !outside.empty() && row.columns[count] == shares_.size() ? outside[0] : 0;
    shares_[row.index] = {std::accumulate(outside.begin(), outside.end(), -ground), ground, row.backface};
    if (is_full_) return;

    std::vector<RowBlock::Entry>& entries = open_block_.entries;
    const std::size_t start = entries.size();
    if (start == 0)
        entries.reserve(std::min(entries_per_block + shares_.size(), shares_.size() * shares_.size()));
    entries.resize(start + count);
    for (std::size_t i = 0; i < count; ++i)
        entries[start + i] = {row.columns[i], static_cast<float>(row.factors[i])};
    open_block_.starts.push_back(to_index(entries.size()));
    is_full_ = kept_bytes_ + open_block_.bytes() > budget_;
    if (is_full_ || entries.size() >= entries_per_block || open_block_.row_count() == rows_per_block)
        keep_block();
}

void FactorOperator::keep_block() {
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

void FactorOperator::describe_keeping() {
    const std::size_t on_device = device_ ? device_->row_count() : 0;
    std::vector<std::string> parts;
    if (on_device > 0) parts.push_back(fmt::format("{} rows on {}", on_device, device_name_));
    if (kept_rows_ > on_device) parts.push_back(fmt::format("{} rows on the host", kept_rows_ - on_device));
    if (kept_rows_ < shares_.size())
        parts.push_back(fmt::format("{} rows not stored, for lack of memory", shares_.size() - kept_rows_));
    report_.matrix = fmt::format("{}", fmt::join(parts, ", "));
}

void FactorOperator::multiply(std::span<const glm::vec4> x, std::span<glm::vec4> y) {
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
    if (kept_rows_ == shares_.size()) return;
    FactorOptions rest = options_;
    rest.rows.first = kept_rows_;
    const auto gather = [&](const Row& row) {
        glm::vec4 sum{0};
        for (std::size_t i = 0; i < row.columns.size() && row.columns[i] < x.size(); ++i)
            sum += static_cast<float>(row.factors[i]) * x[row.columns[i]];
        y[row.index] = sum;
    };
    for (const std::string& line : engine_.for_each_row(scene_, gather, rest).fallbacks) {
        if (std::find(report_.fallbacks.begin(), report_.fallbacks.end(), line) == report_.fallbacks.end())
            report_.fallbacks.push_back(line);
    }
}

}  // namespace nusselt
