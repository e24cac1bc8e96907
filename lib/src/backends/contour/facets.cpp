#include "backends/contour/facets.hpp"

#include "backends/contour/merge.hpp"

#include <numeric>

namespace nusselt::contour {

namespace {

Vec vec_of(const double* three) {
    return {three[0], three[1], three[2]};
}

Corners reversed(const Corners& corners) {
    return {corners[0], corners[2], corners[1]};
}

class FacetMaker {
public:
    FacetMaker(const Job& job, Facets& facets) : job_(job), geometry_(job.geometry()), facets_(facets) {}

    void add_sources(std::size_t row) {
        if (job_.receivers().are_sensors()) {
            const Site& site = job_.receivers().sensor(row);
            facets_.sources.push_back(make_facet({&site.eye, 1}, site.normal, 0));
            return;
        }
        std::vector<LabelledTriangle> triangles;
        for (const std::uint32_t patch : job_.receivers().patches_of(row)) {
            for (const Quad& quad : geometry_.cells_of(patch)) {
                triangles.push_back({{quad[0], quad[1], quad[2]}, 0});
                if (quad[3] != quad[0]) triangles.push_back({{quad[0], quad[2], quad[3]}, 0});
            }
        }
        merge_into(facets_.sources, triangles, false);
    }

    // The backs of a room's walls are left out, since nothing is there to see them.
    void add_targets() {
        const std::vector<SideIds> ids = job_.side_ids();
        std::vector<LabelledTriangle> triangles;
        std::vector<LabelledTriangle> backfaces;
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const Triangle& triangle = geometry_.mesh.triangles[i];
            triangles.push_back({triangle.corners, ids[i].front});
            (triangle.back == no_patch ? backfaces : triangles)
                .push_back({reversed(triangle.corners), ids[i].back});
        }
        merge_into(facets_.targets, triangles, false);
        merge_into(facets_.targets, backfaces, true);
    }

    void add_blockers() {
        std::vector<LabelledTriangle> triangles;
        triangles.reserve(geometry_.mesh.triangles.size());
        for (const Triangle& triangle : geometry_.mesh.triangles)
            triangles.push_back({reversed(triangle.corners), 0});
        merge_into(facets_.blockers, triangles, true);
        std::vector<Box> boxes;
        std::vector<Vec> centres;
        for (const Facet& facet : facets_.blockers) {
            boxes.emplace_back();
            for (const Vec3& point : std::span(facets_.points).subspan(facet.first, facet.count))
                boxes.back().add(to_vec(point));
            centres.push_back(vec_of(facet.centre));
        }
        BoxTree(boxes, centres).for_each_node([&](const Box& box, std::span<const std::uint32_t> items) {
            const auto [low, high] = box.grown(1e-12 * geometry_.size);
            facets_.nodes.push_back({{high.x, high.y, high.z, -low.x, -low.y, -low.z},
                                     to_index(facets_.nodes.size() + 2 * items.size() - 1),
                                     items.size() == 1 ? items[0] : Node::no_blocker});
        });
    }

private:
    void merge_into(std::vector<Facet>& facets, std::span<const LabelledTriangle> triangles,
                    bool only_if_faced) {
        merge_coplanar(geometry_.mesh, geometry_.tolerance, triangles, Facet::max_corners,
                       [&](std::span<const Vec> corners, const Vec& normal, std::uint32_t slot) {
                           const Facet facet = make_facet(corners, normal, slot);
                           if (!only_if_faced || is_faced(facet)) facets.push_back(facet);
                       });
    }

    Facet make_facet(std::span<const Vec> corners, const Vec& normal, std::uint32_t slot) {
        const Vec centre =
            std::accumulate(corners.begin(), corners.end(), Vec(0)) / static_cast<double>(corners.size());
        double radius = 0;
        double area = corners.size() == 1 ? 1 : 0;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            radius = std::max(radius, glm::distance(corners[i], centre));
            if (i >= 2) area += glm::length(area_vector({corners[0], corners[i - 1], corners[i]}));
            facets_.points.push_back(to_array(corners[i]));
        }
        const bool is_parallelogram =
            corners.size() == 4 &&
            glm::distance(corners[0] + corners[2], corners[1] + corners[3]) < 1e-6 * radius;
        return {{normal.x, normal.y, normal.z},
                glm::dot(normal, centre),
                {centre.x, centre.y, centre.z},
                radius,
                area,
                geometry_.tolerance.at(radius) / 2,
                to_index(facets_.points.size() - corners.size()),
                to_index(corners.size()),
                slot,
                is_parallelogram ? 1U : 0U};
    }

    // Whether any vertex lies in front of it. Sensors may be anywhere.
    [[nodiscard]] bool is_faced(const Facet& facet) const {
        const Vec normal = vec_of(facet.normal);
        const double level = facet.offset + facet.slack;
        bool found = job_.receivers().are_sensors();
        geometry_.tree.search(
            [&](const Box& box) {
                return !found &&
                       glm::dot(normal, box.centre()) + glm::dot(glm::abs(normal), box.size()) / 2 > level;
            },
            [&](std::uint32_t triangle) {
                for (const Vec& point : geometry_.mesh.points(geometry_.mesh.triangles[triangle]))
                    found |= glm::dot(normal, point) > level;
            });
        return found;
    }

    const Job& job_;
    const Geometry& geometry_;
    Facets& facets_;
};

}  // namespace

Facets::Facets(const Task& task) {
    FacetMaker maker(task.job, *this);
    maker.add_targets();
    maker.add_blockers();
    for (std::size_t row = 0; row < task.row_count(); ++row) {
        maker.add_sources(task.whole_index(row));
        source_starts.push_back(sources.size());
    }
}

}  // namespace nusselt::contour
