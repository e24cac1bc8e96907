#include "shared_work.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace nusselt::cli {

namespace {

// On the first rank, every rank's values; on the others, none.
template <typename T>
std::vector<std::vector<T>> collect(std::vector<T> own, const Ranks& ranks) {
    std::array<std::size_t, 1> size{own.size()};
    if (ranks.own() > 0) {
        Ranks::send_to_first(std::as_bytes(std::span(size)));
        Ranks::send_to_first(std::as_bytes(std::span(own)));
        return {};
    }
    std::vector<std::vector<T>> parts;
    parts.push_back(std::move(own));
    for (std::size_t rank = 1; rank < ranks.count(); ++rank) {
        Ranks::receive(rank, std::as_writable_bytes(std::span(size)));
        Ranks::receive(rank, std::as_writable_bytes(std::span(parts.emplace_back(size[0]))));
    }
    return parts;
}

// One value for each row.
template <typename T>
void interleave(std::vector<T>& values, const Ranks& ranks) {
    const auto parts = collect(std::exchange(values, {}), ranks);
    for (std::size_t i = 0; !parts.empty() && i / parts.size() < parts[i % parts.size()].size(); ++i) {
        values.push_back(parts[i % parts.size()][i / parts.size()]);
    }
}

// Several values for each row. `lengths` have been interleaved already.
template <typename T>
void interleave(std::vector<T>& values, const std::vector<std::size_t>& lengths, const Ranks& ranks) {
    const auto parts = collect(std::exchange(values, {}), ranks);
    values.reserve(std::accumulate(lengths.begin(), lengths.end(), std::size_t{0}));
    std::vector<std::size_t> taken(parts.size());
    for (std::size_t row = 0; row < lengths.size(); ++row) {
        const std::size_t rank = row % parts.size();
        std::copy_n(parts[rank].data() + taken[rank], lengths[row], std::back_inserter(values));
        taken[rank] += lengths[row];
    }
}

void interleave(SparseMatrix& matrix, const Ranks& ranks) {
    std::vector<std::size_t> lengths;
    std::adjacent_difference(matrix.row_starts.begin() + 1, matrix.row_starts.end(),
                             std::back_inserter(lengths));
    interleave(lengths, ranks);
    interleave(matrix.columns, lengths, ranks);
    interleave(matrix.values, lengths, ranks);
    matrix.row_starts = {0};
    std::partial_sum(lengths.begin(), lengths.end(), std::back_inserter(matrix.row_starts));
}

void interleave(std::vector<Surface>& rows, const Ranks& ranks) {
    struct Measures {
        double area;
        Vec3 centroid;
        Vec3 normal;
    };
    std::vector<Measures> measures;
    std::vector<std::size_t> lengths;
    std::vector<char> letters;
    for (const Surface& row : std::exchange(rows, {})) {
        measures.push_back({row.area, row.centroid, row.normal});
        lengths.push_back(row.name.size());
        letters.insert(letters.end(), row.name.begin(), row.name.end());
    }
    interleave(measures, ranks);
    interleave(lengths, ranks);
    interleave(letters, lengths, ranks);
    const char* name = letters.data();
    for (std::size_t i = 0; i < measures.size(); name += lengths[i++]) {
        rows.push_back({{name, lengths[i]}, measures[i].area, measures[i].centroid, measures[i].normal});
    }
}

// The first rank's report stands for all, with a note of each that took another path.
void gather(Report& report, const Ranks& ranks) {
    const std::string path = report.engine + " on " + report.device;
    const auto paths = collect(std::vector<char>(path.begin(), path.end()), ranks);
    const auto views = collect(std::vector{report.views}, ranks);
    const auto errors = collect(std::vector{report.error_estimate.value_or(0)}, ranks);
    for (std::size_t rank = 1; rank < paths.size(); ++rank) {
        report.views += views[rank][0];
        if (report.error_estimate) report.error_estimate = std::max(*report.error_estimate, errors[rank][0]);
        const std::string other(paths[rank].begin(), paths[rank].end());
        if (other != path)
            report.warnings.push_back("rank " + std::to_string(rank) + " ran " + other +
                                      ", so the last digits depend on the ranks");
    }
}

}  // namespace

RowRange own_rows(const RowRange& all, const Ranks& ranks) {
    return {std::min(all.first + ranks.own() * all.step, all.end), all.end, all.step * ranks.count()};
}

void gather(FormFactors& factors, const Ranks& ranks) {
    if (ranks.count() == 1) return;
    interleave(factors.matrix, ranks);
    interleave(factors.rows, ranks);
    for (auto* shares : {&factors.escaped, &factors.backface, &factors.blocked}) interleave(*shares, ranks);
    gather(factors.report, ranks);
}

void gather(SkyFactors& factors, const Ranks& ranks) {
    if (ranks.count() == 1) return;
    interleave(factors.matrix, ranks);
    interleave(factors.rows, ranks);
    interleave(factors.sky_view_factors, ranks);
    gather(factors.report, ranks);
}

}  // namespace nusselt::cli
