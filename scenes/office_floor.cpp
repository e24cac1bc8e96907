#include "scenes/generated.hpp"

namespace nusselt::scenes {

namespace {

// One office, in its own coordinates: x along the facade, and y from the corridor's wall to the window.
class Office {
public:
    Office(Mesh& mesh, double x, double side) : mesh_(mesh), x_(x), side_(side) {}

    void add(int number) {
        box("wall", {-0.2, 0, 0}, {0, 7, 3});
        box("wall", {-0.2, -0.1, 0}, {3.8, 0, 3});
        box("wall", {4.8, -0.1, 0}, {5, 0, 3});
        box("wall", {3.8, -0.1, 2.2}, {4.8, 0, 3});
        pane(3.8, 4.8, -0.05, 0, 2.2);
        const double pier = 0.3 + 0.1 * (number % 7);
        box("facade", {-0.2, 7, 0}, {5, 7.3, 0.9});
        box("facade", {-0.2, 7, 2.7}, {5, 7.3, 3});
        box("facade", {-0.2, 7, 0.9}, {pier, 7.3, 2.7});
        box("facade", {5 - pier, 7, 0.9}, {5, 7.3, 2.7});
        box("mullion", {2.45, 7.05, 0.9}, {2.55, 7.15, 2.7});
        pane(pier, 5 - pier, 7.2, 0.9, 2.7);
        if (number % 3 == 0) box("overhang", {0.2, 7.3, 2.75}, {4.8, 8.1, 2.8});
        for (const double y : {2.4, 4.9}) {
            for (const double x : {0.4, 2.9}) add_desk(x, y + 0.05 * (number % 4));
        }
        box("shelf", {0.01, 0.5, 0.01}, {0.1, 1.9, 2});
    }

private:
    void add_desk(double x, double y) {
        box("desk", {x, y, 0.7}, {x + 1.6, y + 0.8, 0.74});
        for (const double leg : {x + 0.02, x + 1.54})
            box("desk", {leg, y + 0.05, 0}, {leg + 0.04, y + 0.75, 0.7});
        box("screen", {x + 0.5, y + 0.6, 0.85}, {x + 1.1, y + 0.63, 1.2});
        box("chair", {x + 0.55, y - 0.5, 0.42}, {x + 1.05, y - 0.05, 0.48});
        box("chair", {x + 0.55, y - 0.55, 0.85}, {x + 1.05, y - 0.5, 1.1});
    }

    [[nodiscard]] Vec3 place(const Vec3& own) const { return {x_ + own[0], side_ * (1.1 + own[1]), own[2]}; }

    void box(const std::string& name, const Vec3& low, const Vec3& high) {
        const Vec3 corner = place({low[0], side_ > 0 ? low[1] : high[1], low[2]});
        add_box(mesh_, name, corner, {high[0] - low[0], high[1] - low[1], high[2] - low[2]}, Facing::outward);
    }

    void pane(double left, double right, double y, double low, double high) {
        add_face(
            mesh_, "glass",
            {place({left, y, low}), place({right, y, low}), place({right, y, high}), place({left, y, high})});
    }

    Mesh& mesh_;
    double x_;
    double side_;
};

}  // namespace

Mesh office_floor(int n) {
    Mesh mesh;
    const double length = 5.2 * n;
    add_face(mesh, "ground", {{-60, -60, -4}, {length + 60, -60, -4}, {length + 60, 60, -4}, {-60, 60, -4}});
    add_box(mesh, "floor", {-0.2, -8.4, -4}, {length + 0.2, 16.8, 4}, Facing::outward);
    add_box(mesh, "ceiling", {-0.2, -8.4, 3}, {length + 0.2, 16.8, 0.3}, Facing::outward);
    add_box(mesh, "wall", {length - 0.2, -8.4, 0}, {0.2, 16.8, 3}, Facing::outward);
    add_box(mesh, "wall", {-0.2, -1, 0}, {0.2, 2, 3}, Facing::outward);
    add_box(mesh, "neighbour", {length / 2, -40, -4}, {length / 2, 12, 18}, Facing::outward);
    for (int along = 0; along < n; ++along) {
        for (const int side : {0, 1}) Office(mesh, 5.2 * along, side == 0 ? -1 : 1).add(2 * along + side);
    }
    return mesh;
}

}  // namespace nusselt::scenes
