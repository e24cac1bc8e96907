#include "scenes/generated.hpp"

#include <cmath>
#include <numbers>
#include <random>

namespace nusselt::scenes {

namespace {

void add_corners(Mesh& mesh, const std::string& object, const std::vector<std::uint32_t>& corners) {
    if (mesh.objects.empty() || mesh.objects.back() != object) mesh.objects.push_back(object);
    mesh.corners.insert(mesh.corners.end(), corners.begin(), corners.end());
    mesh.face_sizes.push_back(static_cast<std::uint32_t>(corners.size()));
    mesh.face_objects.push_back(static_cast<std::uint32_t>(mesh.objects.size() - 1));
}

// The grid at `axis` = `low`[axis], facing along that axis or against it.
void add_grid(Mesh& mesh, const std::string& object, Vec3 low, const Vec3& size, int axis, bool along,
              std::uint32_t cells) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (std::uint32_t j = 0; j <= cells; ++j) {
        for (std::uint32_t i = 0; i <= cells; ++i) {
            Vec3& position = mesh.positions.emplace_back(low);
            position[u] += size[u] * (static_cast<double>(i) / cells);
            position[v] += size[v] * (static_cast<double>(j) / cells);
        }
    }
    for (std::uint32_t j = 0; j < cells; ++j) {
        for (std::uint32_t i = 0; i < cells; ++i) {
            const std::uint32_t corner = first + j * (cells + 1) + i;
            const std::uint32_t beside = corner + 1;
            const std::uint32_t above = corner + cells + 1;
            add_corners(mesh, object, {corner, along ? beside : above, above + 1, along ? above : beside});
        }
    }
}

Vec3 on_circle(int corner, int corners) {
    const double angle = 2 * std::numbers::pi * (corner % corners) / corners;
    return {std::cos(angle), std::sin(angle), 0};
}

int side_of_array(int count) {
    return static_cast<int>(std::ceil(std::sqrt(count)));
}

}  // namespace

void add_face(Mesh& mesh, const std::string& object, const std::vector<Vec3>& corners) {
    std::vector<std::uint32_t> indices;
    for (const Vec3& corner : corners) {
        indices.push_back(static_cast<std::uint32_t>(mesh.positions.size()));
        mesh.positions.push_back(corner);
    }
    add_corners(mesh, object, indices);
}

void add_box(Mesh& mesh, const std::string& name, const Vec3& low, const Vec3& size, Facing facing,
             int cells) {
    for (int axis = 0; axis < 3; ++axis) {
        for (int side = 0; side < 2; ++side) {
            Vec3 start = low;
            start[axis] += side * size[axis];
            add_grid(mesh, name + '_' + "xyz"[axis] + "01"[side], start, size, axis,
                     (side == 0) == (facing == Facing::inward), cells);
        }
    }
}

Mesh benchmark_room(int n) {
    Mesh mesh;
    add_box(mesh, "wall", {0, 0, 0}, {4, 3, 2.5}, Facing::inward, 2 * n);
    for (int i = 0; i < 4; ++i) {
        const Vec3 low{i % 2 == 0 ? 0.5 : 2.3, i < 2 ? 0.4 : 1.7, 0.2 + 0.3 * i};
        add_box(mesh, "box" + std::to_string(i), low, {0.8, 0.7, 0.9}, Facing::outward, n);
    }
    return mesh;
}

Mesh district(int n) {
    constexpr double plot = 40;
    std::minstd_rand random;
    const auto between = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(random() % 1000) / 1000;
    };
    Mesh mesh;
    for (int number = 0; number < n * n; ++number) {
        const std::div_t place = std::div(number, n);
        const Vec3 corner{plot * place.rem, plot * place.quot, 0};
        const Vec3 size{between(16, 30), between(16, 30), 8 + between(0, 1) * between(0, 52)};
        const Vec3 low{corner[0] + between(3, 37 - size[0]), corner[1] + between(3, 37 - size[1]), 0};
        const std::string name = "building" + std::to_string(number);
        for (int axis = 0; axis < 3; ++axis) {
            Vec3 far = low;
            far[axis] += size[axis];
            add_grid(mesh, name, far, size, axis, true, 12);
            if (axis < 2) add_grid(mesh, name, low, size, axis, false, 12);
        }
        // Four strips, each as long as the building and the street beside it.
        const std::array x{corner[0], low[0], low[0] + size[0], corner[0] + plot};
        const std::array y{corner[1], low[1], low[1] + size[1], corner[1] + plot};
        for (const auto& [x0, x1, y0, y1] :
             {std::array{0, 2, 0, 1}, {2, 3, 0, 2}, {1, 3, 2, 3}, {0, 1, 1, 3}})
            add_grid(mesh, "ground", {x[x0], y[y0], 0}, {x[x1] - x[x0], y[y1] - y[y0], 0}, 2, true, 4);
    }
    return mesh;
}

Mesh disc(int n) {
    std::vector<Vec3> rim(n);
    for (int i = 0; i < n; ++i) rim[i] = on_circle(i, n);
    Mesh mesh;
    add_face(mesh, "disc", rim);
    return mesh;
}

Mesh fan(int n) {
    Mesh mesh;
    for (int i = 0; i < n; ++i) add_face(mesh, "fan", {{0, 0, 0}, on_circle(i, n), on_circle(i + 1, n)});
    return mesh;
}

Mesh strips(int n) {
    const auto at = [n](double along, int line) {
        const double across = static_cast<double>(line) / n;
        return Vec3{(along - across) / std::numbers::sqrt2, (along + across) / std::numbers::sqrt2, 0};
    };
    Mesh mesh;
    for (int i = 0; i < n; ++i) add_face(mesh, "strips", {at(0, i), at(1, i), at(1, i + 1), at(0, i + 1)});
    return mesh;
}

Mesh rugs(int n) {
    const int side = side_of_array(n);
    Mesh mesh;
    add_grid(mesh, "floor", {0, 0, 0}, {2.0 * side, 2.0 * side, 0}, 2, true, 1);
    for (int i = 0; i < n; ++i) {
        const std::div_t place = std::div(i, side);
        add_grid(mesh, "rugs", {0.3 + 2 * place.rem, 0.3 + 2 * place.quot, 0}, {1, 1, 0}, 2, true, 1);
    }
    return mesh;
}

Mesh comb(int n) {
    const int half_teeth = 2 * (n / 4 - 1);
    std::vector<Vec3> outline{{0, -0.1, 0}, {1, -0.1, 0}};
    for (int i = half_teeth; i > 0; --i) {
        const double height = i % 2 == 0 ? 1 : 0;
        for (const double end : {i + 0.0, i - 1.0}) outline.push_back({end / half_teeth, height, 0});
    }
    Mesh mesh;
    add_face(mesh, "comb", outline);
    return mesh;
}

Mesh shelves(int n) {
    Mesh mesh;
    for (int i = 0; i < n; ++i) {
        const std::div_t place = std::div(i, side_of_array(n));
        add_grid(mesh, "shelves", {5.0 * place.rem, 5.0 * place.quot, 0}, {4, 4, 0}, 2, true, 1);
        add_grid(mesh, "shelves", {5.0 * place.rem + 1, 5.0 * place.quot + 1, 0.01}, {2, 2, 0}, 2, false, 1);
    }
    return mesh;
}

}  // namespace nusselt::scenes
