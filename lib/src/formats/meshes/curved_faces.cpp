#include "formats/meshes/curved_faces.hpp"

#include "formats/meshes/node_sets.hpp"
#include "geometry/vector.hpp"

namespace nusselt::io {

namespace {

// Less than this is the rounding of a file with six digits.
constexpr double least_bend = 1e-4;

// A quadratic face is a linear one, plus a bulge for each edge.
class QuadraticFace {
public:
    QuadraticFace(const ElementFace& face, const MeshBuilder& builder) : size_(face.size) {
        for (std::size_t i = 0; i < size_; ++i) corners_[i] = to_vec(builder.vertex(face.corners[i]));
        for (std::size_t i = 0; i < size_; ++i) {
            const Vec edge = corners_[(i + 1) % size_] - corners_[i];
            if (face.middles[i] == no_node || glm::length(edge) == 0) continue;
            bulges_[i] = to_vec(builder.vertex(face.middles[i])) - corners_[i] - edge / 2.0;
            bend_ = std::max(bend_, glm::length(glm::cross(bulges_[i], edge)) / glm::dot(edge, edge));
        }
    }

    // The largest height of a middle node over its edge, as a share of that.
    [[nodiscard]] double bend() const { return bend_; }

    [[nodiscard]] Vec at(double u, double v) const {
        if (size_ == 3) {
            const double w = 1 - u - v;
            return w * corners_[0] + u * corners_[1] + v * corners_[2] +
                   4.0 * (w * u * bulges_[0] + u * v * bulges_[1] + v * w * bulges_[2]);
        }
        return glm::mix(glm::mix(corners_[0], corners_[1], u), glm::mix(corners_[3], corners_[2], u), v) +
               4 * u * (1 - u) * glm::mix(bulges_[0], bulges_[2], v) +
               4 * v * (1 - v) * glm::mix(bulges_[3], bulges_[1], u);
    }

private:
    std::size_t size_;
    std::array<Vec, 4> corners_{};
    std::array<Vec, 4> bulges_{};
    double bend_ = 0;
};

}  // namespace

// On a sphere, flat triangles lose about 8 bend² of the area, and each step divides the bend.
std::vector<int> steps_for_curved(std::span<const ElementFace> faces, const MeshBuilder& builder) {
    NodeSets shells(builder.vertex_count());
    std::vector<std::pair<std::size_t, double>> bends;
    for (std::size_t i = 0; i < faces.size(); ++i) {
        const double bend = QuadraticFace(faces[i], builder).bend();
        if (!(bend > least_bend)) continue;
        bends.emplace_back(i, bend);
        shells.join(std::span(faces[i].corners).first(faces[i].size));
    }
    struct Sum {
        double squares = 0;
        double count = 0;
    };
    std::map<std::uint32_t, Sum> sums;
    const auto sum_at = [&](std::size_t face) -> Sum& {
        return sums[shells.leader_of(faces[face].corners[0])];
    };
    for (const auto& [face, bend] : bends) {
        sum_at(face).squares += bend * bend;
        ++sum_at(face).count;
    }
    std::vector<int> all(faces.size(), 1);
    for (const auto& [face, bend] : bends) {
        const double steps = std::sqrt(8 * sum_at(face).squares / sum_at(face).count / 0.0015);
        all[face] = steps < 6 ? 2 * std::max(static_cast<int>(std::ceil(steps / 2)), 1) : 8;
    }
    return all;
}

void add_element_face(const ElementFace& face, int steps, MeshBuilder& builder) {
    if (steps == 1) return builder.add_face(std::span(face.corners).first(face.size));
    const QuadraticFace surface(face, builder);
    const auto end_of_row = [&](int j) { return face.size == 3 ? steps - j : steps; };
    std::vector<std::vector<std::uint32_t>> grid(steps + 1);
    for (int j = 0; j <= steps; ++j) {
        for (int i = 0; i <= end_of_row(j); ++i)
            grid[j].push_back(builder.add_vertex(to_array(surface.at(1.0 * i / steps, 1.0 * j / steps))));
    }
    for (int j = 0; j < steps; ++j) {
        for (int i = 0; i < end_of_row(j); ++i) {
            const std::array lower{grid[j][i], grid[j][i + 1], grid[j + 1][i]};
            i + j == 0 ? builder.add_face(lower) : builder.add_facet(lower);
            if (i < end_of_row(j + 1))
                builder.add_facet(std::array{grid[j][i + 1], grid[j + 1][i + 1], grid[j + 1][i]});
        }
    }
}

}  // namespace nusselt::io
