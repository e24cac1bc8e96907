#include "physics/thermal/exchange.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"

#include <cmath>
#include <numeric>

namespace nusselt::thermal {

namespace {

class Walker {
public:
    // The factors become running sums, to draw from.
    Walker(FormFactors& factors, const Emissivities& emissivities, std::uint64_t seed)
        : factors_(factors), emissivities_(emissivities), seed_(seed), size_(to_index(factors.rows.size())) {
        SparseMatrix& matrix = factors.matrix;
        const auto accumulate = [&](std::size_t row) {
            const std::span own(matrix.values.data() + matrix.row_starts[row],
                                matrix.values.data() + matrix.row_starts[row + 1]);
            std::partial_sum(own.begin(), own.end(), own.begin());
        };
        parallel_for(size_, accumulate, 256);
    }

    // Where each walk ends, in ascending order. The three shares follow the rows.
    [[nodiscard]] std::vector<std::uint32_t> ends_from(std::uint32_t row, std::size_t count) const {
        // Only an enclosure that absorbs next to nothing keeps a walk going for so long.
        constexpr int max_bounces = 1'000'000;
        std::vector<std::uint32_t> ends;
        if (emissivities_.emitted[row] * factors_.rows[row].area == 0) return ends;
        RowRandom random(~seed_, row);
        for (std::size_t walk = 0; walk < count; ++walk) {
            std::uint32_t at =
                step(row, (static_cast<double>(walk) + random.uniform()) / static_cast<double>(count));
            for (int bounce = 0; at < size_ && random.uniform() >= emissivities_.absorbed[at]; ++bounce) {
                if (bounce == max_bounces)
                    fail(ErrorCode::bad_input, "what {} emits is not absorbed in {} reflections",
                         factors_.rows[row].name, max_bounces);
                at = step(at, random.uniform());
            }
            ends.push_back(at);
        }
        std::ranges::sort(ends);
        return ends;
    }

private:
    [[nodiscard]] std::uint32_t step(std::uint32_t row, double lot) const {
        const SparseMatrix& matrix = factors_.matrix;
        const double* first = matrix.values.data() + matrix.row_starts[row];
        const double* end = matrix.values.data() + matrix.row_starts[row + 1];
        if (const double* found = std::upper_bound(first, end, lot); found != end)
            return matrix.columns[found - matrix.values.data()];
        const double beyond = lot - (first == end ? 0 : end[-1]);
        if (beyond < factors_.backface[row]) return size_ + 1;
        return !factors_.blocked.empty() && beyond < factors_.backface[row] + factors_.blocked[row]
                   ? size_ + 2
                   : size_;
    }

    const FormFactors& factors_;
    const Emissivities& emissivities_;
    std::uint64_t seed_;
    std::uint32_t size_;
};

// It returns the largest standard deviation in the row.
double append_walks(std::span<const std::uint32_t> ends, double emissivity, FormFactors& total) {
    const std::size_t size = total.rows.size();
    std::array<double, 3> shares{};
    double deviation = 0;
    for (auto first = ends.begin(); first != ends.end();) {
        const auto end = std::upper_bound(first, ends.end(), *first);
        const double share = static_cast<double>(end - first) / static_cast<double>(ends.size());
        deviation = std::max(deviation,
                             emissivity * std::sqrt(share * (1 - share) / static_cast<double>(ends.size())));
        if (*first < size) {
            total.matrix.columns.push_back(*first);
            total.matrix.values.push_back(emissivity * share);
        } else {
            shares[*first - size] = emissivity * share;
        }
        first = end;
    }
    total.matrix.row_starts.push_back(total.matrix.values.size());
    total.escaped.push_back(shares[0]);
    total.backface.push_back(shares[1]);
    total.blocked.push_back(shares[2]);
    return deviation;
}

}  // namespace

FormFactors walk_exchange(FormFactors factors, const Emissivities& emissivities,
                          const FactorOptions& options) {
    constexpr std::size_t walks_at_once = 1 << 22;
    // The worst of millions of entries lies about so many standard deviations out.
    constexpr double deviations = 5;
    const std::size_t size = factors.rows.size();
    const std::size_t count = std::max<std::size_t>(
        factors.report.views * 3 * factors.report.resolution * factors.report.resolution / size, 1);
    const Walker walker(factors, emissivities, options.seed);
    FormFactors total{{size}, factors.rows, factors.column_names, {}, {}, {}, factors.report};
    double deviation = 0;
    for (std::size_t first = 0; first < size;) {
        if (options.stop.stop_requested()) fail(ErrorCode::cancelled, "stopped on request");
        std::vector<std::vector<std::uint32_t>> ends(
            std::min(std::max<std::size_t>(walks_at_once / count, 64), size - first));
        parallel_for(
            ends.size(), [&](std::size_t i) { ends[i] = walker.ends_from(to_index(first + i), count); }, 4);
        for (const std::vector<std::uint32_t>& own : ends)
            deviation = std::max(deviation, append_walks(own, emissivities.emitted[first++], total));
        if (options.progress) options.progress(static_cast<double>(first) / static_cast<double>(size));
    }
    if (factors.blocked.empty()) total.blocked.clear();
    total.report.error_estimate =
        std::hypot(factors.report.error_estimate.value_or(0), deviations * deviation);
    return total;
}

}  // namespace nusselt::thermal
