#pragma once

#include <nusselt/nusselt.hpp>

#include <iosfwd>

namespace nusselt::cli {

/// What a person wants to know of a matrix, gathered from its rows without keeping them.
class FactorSummary {
public:
    FactorSummary(std::vector<Surface> rows, std::vector<std::string> columns);

    /// Rows come in order.
    void add(const Row& row);
    void add(const FormFactors& factors);
    void print(std::ostream& out) const;

private:
    struct Digest {
        std::array<double, 4> shares{};  // To the columns, escaped, backface, blocked.
        std::uint32_t best_column = 0;
        double best_factor = 0;
    };

    std::vector<Surface> rows_;
    std::vector<std::string> columns_;
    std::size_t share_count_ = 3;  // The fourth shows once something is blocked.
    std::vector<Digest> digests_;
    std::size_t entries_ = 0;
};

void print_heat_summary(const HeatBalance& balance, std::ostream& out);
void print_sky_summary(const SolarExposure& exposure, SkyDome dome, std::ostream& out);

/// Which path ran, why no better one did, and how long it took.
void print_path(const Report& report, std::ostream& out);

}  // namespace nusselt::cli
