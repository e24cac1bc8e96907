#include "support/support.hpp"

#include <cmath>
#include <numbers>

namespace nusselt::test {

void add_level(Mesh& mesh, const std::string& object, Range x, Range y, double z, Looks looks) {
    std::vector<Vec3> corners{{x.low, y.low, z}, {x.high, y.low, z}, {x.high, y.high, z}, {x.low, y.high, z}};
    if (looks == Looks::down) std::swap(corners[1], corners[3]);
    add_face(mesh, object, corners);
}

void add_upright(Mesh& mesh, const std::string& object, Range x, Range z) {
    add_face(mesh, object, {{x.low, 0, z.low}, {x.low, 0, z.high}, {x.high, 0, z.high}, {x.high, 0, z.low}});
}

Mesh unit_cube() {
    Mesh mesh;
    add_box(mesh, "cube", {0, 0, 0}, {1, 1, 1}, Facing::inward);
    return mesh;
}

Mesh floor_under_slats() {
    Mesh mesh;
    add_level(mesh, "floor", unit, unit, 0, Looks::up);
    for (int i = 0; i < 12; ++i) {
        add_level(mesh, "slat" + std::to_string(i), {i / 12.0, (i + 0.5) / 12}, unit, 0.5, Looks::down);
        add_level(mesh, "board" + std::to_string(i), unit, {i / 12.0, (i + 1) / 12.0}, 1, Looks::down);
    }
    return mesh;
}

double cube_error(const FormFactors& factors, std::size_t first_row) {
    double worst = 0;
    for (std::size_t i = 0; i < 6; ++i) {
        for (std::size_t j = 0; j < 6; ++j) {
            const double exact = i == j ? 0 : (i / 2 == j / 2 ? opposite : adjacent);
            worst = worse(worst, std::abs(factors.matrix.at(first_row + i, first_row + j) - exact));
        }
    }
    return worst;
}

void add_sphere(Mesh& mesh, const std::string& object, Vec3 centre, double radius, int bands, Facing facing) {
    const auto point = [&](int band, int step) {
        const double polar = std::numbers::pi * band / bands;
        const double around = std::numbers::pi * step / bands;
        return Vec3{centre[0] + radius * std::sin(polar) * std::cos(around),
                    centre[1] + radius * std::sin(polar) * std::sin(around),
                    centre[2] + radius * std::cos(polar)};
    };
    const auto add = [&](Vec3 a, Vec3 b, Vec3 c) {
        add_face(mesh, object, facing == Facing::outward ? std::vector{a, b, c} : std::vector{a, c, b});
    };
    for (int band = 0; band < bands; ++band) {
        for (int step = 0; step < 2 * bands; ++step) {
            if (band + 1 < bands) add(point(band, step), point(band + 1, step), point(band + 1, step + 1));
            if (band > 0) add(point(band, step), point(band + 1, step + 1), point(band, step + 1));
        }
    }
}

Mesh transformed(Mesh mesh, const std::function<Vec3(const Vec3&)>& transform) {
    for (Vec3& position : mesh.positions) position = transform(position);
    return mesh;
}

Vec3 rotated(const Vec3& point) {
    const auto [x, y, z] = point;
    return {(2 * x + 3 * y + 6 * z) / 7, (3 * x - 6 * y + 2 * z) / 7, (6 * x + 2 * y - 3 * z) / 7};
}

void expect_error(ErrorCode code, const std::vector<std::string>& pieces,
                  const std::function<void()>& action) {
    try {
        action();
        ADD_FAILURE() << "nothing was thrown; expected " << testing::PrintToString(pieces);
    } catch (const Error& error) {
        const std::string message = error.what();
        EXPECT_EQ(error.code(), code) << message;
        for (const std::string& piece : pieces)
            EXPECT_NE(message.find(piece), std::string::npos) << piece << " in " << message;
    }
}

void expect_same_bits(const FormFactors& a, const FormFactors& b) {
    EXPECT_FALSE(a.matrix.values.empty());
    EXPECT_EQ(a.matrix.row_starts, b.matrix.row_starts);
    EXPECT_EQ(a.matrix.columns, b.matrix.columns);
    EXPECT_EQ(a.matrix.values, b.matrix.values);
    EXPECT_EQ(a.escaped, b.escaped);
    EXPECT_EQ(a.backface, b.backface);
}

std::filesystem::path tests_folder() {
    return "tests";
}

ScratchFolder::ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "nusselt-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace nusselt::test
