// Cohen and Greenberg's hemicube (1985), with each pixel's form factor integrated exactly.
#include "job/sampling/weights.hpp"

#include "base/fail.hpp"

#include <nusselt/texture_reducer.hpp>

#include <cmath>
#include <numbers>

namespace nusselt {

namespace {

// The form factor, times 2 pi, of the part of the top face between its middle and (x, y).
double top_integral(double x, double y) {
    const double p = std::sqrt(1 + x * x);
    const double q = std::sqrt(1 + y * y);
    return x / p * std::atan(y / p) + y / q * std::atan(x / q);
}

// The same for a side face, between the middle of its horizon and (x, z).
double side_integral(double x, double z) {
    const double q = std::sqrt(1 + z * z);
    return std::atan(x) - std::atan(x / q) / q;
}

std::vector<double> face_weights(int resolution, int rows, double bottom,
                                 double (*integral)(double, double)) {
    const double step = 2.0 / resolution;
    std::vector<double> weights;
    std::vector<double> below(resolution + 1);
    std::vector<double> above(resolution + 1);
    for (int row = 0; row <= rows; ++row) {
        for (int i = 0; i <= resolution; ++i) above[i] = integral(-1 + i * step, bottom + row * step);
        for (int i = 0; row > 0 && i < resolution; ++i) {
            weights.push_back((above[i + 1] - above[i] - below[i + 1] + below[i]) / (2 * std::numbers::pi));
        }
        std::swap(above, below);
    }
    return weights;
}

}  // namespace

void check_resolution(int resolution) {
    if (resolution < 2 || resolution > max_resolution || resolution % 2 != 0) {
        fail(ErrorCode::bad_input, "the resolution must be an even number from 2 to {}, not {}",
             max_resolution, resolution);
    }
}

std::vector<double> hemicube_weights(int resolution) {
    check_resolution(resolution);
    std::vector<double> weights = face_weights(resolution, resolution, -1, top_integral);
    const std::vector<double> side = face_weights(resolution, resolution / 2, 0, side_integral);
    for (int i = 0; i < 4; ++i) weights.insert(weights.end(), side.begin(), side.end());
    return weights;
}

}  // namespace nusselt
