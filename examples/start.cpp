// The form factor from one face of a regular tetrahedron to another, which is a third.
#include <nusselt/nusselt.hpp>

#include <iostream>

int main() {
    const std::vector<double> positions{1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1};
    const std::vector<std::uint32_t> indices{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

    const auto scene = nusselt::Scene::from_triangles(positions, indices);
    nusselt::Engine engine;
    const auto factors = engine.form_factors(scene);
    std::cout << factors.matrix.at(0, 1) << " by " << factors.report.engine << '\n';
}
