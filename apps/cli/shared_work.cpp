#include "shared_work.hpp"

#include <algorithm>
#include <cstdio>
#include <memory>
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

// Hourly rows would not fit in memory, and sending each as it comes would make the ranks wait for each other.
class SolarSpool {
public:
    struct Lead {
        std::size_t index;
        double sky_view_factor;
        Irradiation sum;
        std::size_t factor_count;
        std::size_t step_count;
    };

    SolarSpool() { require(file_ != nullptr); }

    void add(const SolarRow& row) {
        const Lead lead{row.index, row.sky_view_factor, row.sum, row.sky_factors.size(), row.steps.size()};
        for (const auto bytes :
             {std::as_bytes(std::span(&lead, 1)), std::as_bytes(row.sky_factors), std::as_bytes(row.steps)})
            require(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1);
    }

    void rewind() { require(std::fseek(file_.get(), 0, SEEK_SET) == 0); }
    void read(std::span<std::byte> bytes) {
        require(bytes.empty() || std::fread(bytes.data(), bytes.size(), 1, file_.get()) == 1);
    }

private:
    static void require(bool succeeded) {
        if (!succeeded)
            throw Error(ErrorCode::cannot_write, "cannot keep this rank's rows in a temporary file: " +
                                                     std::generic_category().message(errno));
    }

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
};

// Takes the parts of one row from `read`.
template <typename Read>
void pass_solar_row(const Read& read, const std::function<void(const SolarRow&)>& sink) {
    SolarSpool::Lead lead{};
    read(std::as_writable_bytes(std::span(&lead, 1)));
    std::vector<double> factors(lead.factor_count);
    std::vector<Irradiation> steps(lead.step_count);
    read(std::as_writable_bytes(std::span(factors)));
    read(std::as_writable_bytes(std::span(steps)));
    if (sink) sink({lead.index, lead.sky_view_factor, lead.sum, factors, steps});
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

Report gather(const SolarRows& own, const std::function<void(const SolarRow&)>& sink, const Ranks& ranks) {
    if (ranks.count() == 1) return own(sink);
    SolarSpool spool;
    std::size_t count = 0;
    Report report = own([&](const SolarRow& row) {
        spool.add(row);
        ++count;
    });
    spool.rewind();
    const auto counts = collect(std::vector{count}, ranks);
    for (std::size_t rank = 1; rank < counts.size(); ++rank) count += counts[rank][0];
    for (std::size_t row = 0; row < count; ++row) {
        const std::size_t owner = ranks.own() > 0 ? ranks.own() : row % ranks.count();
        pass_solar_row(
            [&](std::span<std::byte> bytes) {
                owner == ranks.own() ? spool.read(bytes) : Ranks::receive(owner, bytes);
                if (ranks.own() > 0) Ranks::send_to_first(bytes);
            },
            sink);
    }
    // Here the views are directions, which all ranks share.
    const std::uint64_t views = report.views;
    gather(report, ranks);
    report.views = views;
    return report;
}

}  // namespace nusselt::cli
