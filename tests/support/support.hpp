#pragma once

#include "scenes/generated.hpp"

#include <nusselt/nusselt.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace nusselt::test {

using scenes::add_box;
using scenes::add_face;
using scenes::Facing;

// Closed forms for unit squares: facing each other at distance one, and at right angles along an edge.
constexpr double opposite = 0.1998248957;
constexpr double adjacent = 0.2000437761;

/// Unlike std::max, it keeps a NaN.
inline double worse(double a, double b) {
    return std::isnan(b) || b > a ? b : a;
}

struct Range {
    double low;
    double high;
};

constexpr Range unit{0, 1};

enum class Looks { up, down };

void add_level(Mesh& mesh, const std::string& object, Range x, Range y, double z, Looks looks);

/// At y = 0, facing +y.
void add_upright(Mesh& mesh, const std::string& object, Range x, Range z);

/// The inside of the unit cube: x0, x1, y0, y1, z0, z1.
Mesh unit_cube();
/// The worst error in the matrix of a cube whose faces are these rows, in that order.
double cube_error(const FormFactors& factors, std::size_t first_row = 0);

/// A unit floor, 12 slats above it, and above those a ceiling of 12 boards that run the other way.
Mesh floor_under_slats();

/// Of triangles, with its corners on the sphere.
void add_sphere(Mesh& mesh, const std::string& object, Vec3 centre, double radius, int bands, Facing facing);

Mesh transformed(Mesh mesh, const std::function<Vec3(const Vec3&)>& transform);
/// About an axis that nothing is aligned with.
Vec3 rotated(const Vec3& point);

/// Expects an Error with this code, whose message holds all the pieces.
void expect_error(ErrorCode code, const std::vector<std::string>& pieces,
                  const std::function<void()>& action);

void expect_same_bits(const FormFactors& a, const FormFactors& b);

/// Holds inputs/ and fixtures/. Tests run from the top of the source tree.
std::filesystem::path tests_folder();

/// A new folder, which goes with all in it.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace nusselt::test
