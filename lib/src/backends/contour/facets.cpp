#include "backends/contour/facets.hpp"

#include "backends/contour/merge.hpp"
#include "geometry/enclosures.hpp"

#include <fmt/core.h>
#include <numeric>

namespace nusselt::contour {

namespace {

Vec vec_of(const double* three) {
    return {three[0], three[1], three[2]};
}

Corners reversed(const Corners& corners) {
    return {corners[0], corners[2], corners[1]};
}

const Enclosures& enclosures_of(const Job& job) {
    return *job.prepared()->derived("enclosures",
                                    [&] { return std::make_shared<Enclosures>(job.geometry()); });
}

class FacetMaker {
public:
    FacetMaker(const Job& job, Facets& facets) : job_(job), geometry_(job.geometry()), facets_(facets) {}

    void add_sources(std::size_t row) {
        const std::size_t first = facets_.sources.size();
        make_sources(row);
        const auto own = std::span(facets_.sources).subspan(first);
        double area = 0;
        for (const Facet& source : own) area += source.area;
        RowRandom random(0, row);
        for (Facet& source : own) {
            source.share = static_cast<float>(source.area / area);
            source.is_enclosed = is_enclosed(source) ? 1 : 0;
            source.stream = to_index(random.bits());
        }
    }

    // The backs of a room's walls are left out, since nothing is there to see them.
    void add_targets(const std::vector<bool>& in_view) {
        const std::vector<SideIds> ids = job_.side_ids();
        std::vector<LabelledTriangle> triangles;
        std::vector<LabelledTriangle> backfaces;
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const Triangle& triangle = geometry_.mesh.triangles[i];
            if (in_view[2 * i]) triangles.push_back({triangle.corners, ids[i].front});
            if (!in_view[2 * i + 1]) continue;
            (triangle.back == no_patch ? backfaces : triangles)
                .push_back({reversed(triangle.corners), ids[i].back});
        }
        merge_into(facets_.targets, triangles, false);
        merge_into(facets_.targets, backfaces, true);
        std::vector<std::uint32_t> counts(job_.columns().slots().count());
        for (const Facet& target : facets_.targets) ++counts[target.slot];
        std::uint32_t number = 0;
        for (Facet& target : facets_.targets) {
            target.share = 1 / static_cast<float>(counts[target.slot]);
            target.stream = number++;
        }
    }

    void add_blockers(const std::vector<bool>& in_view) {
        std::vector<LabelledTriangle> triangles;
        for (std::size_t i = 0; i < geometry_.mesh.triangles.size(); ++i) {
            const std::uint32_t sides = (in_view[2 * i + 1] ? 1 : 0) + (in_view[2 * i] ? 2 : 0);
            if (sides != 0) triangles.push_back({reversed(geometry_.mesh.triangles[i].corners), sides});
        }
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
    void make_sources(std::size_t row) {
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

    // It may pass through an enclosure, and so is tried at each corner.
    [[nodiscard]] bool is_enclosed(const Facet& source) const {
        const Enclosures& enclosures = enclosures_of(job_);
        const Vec centre = vec_of(source.centre);
        if (source.count == 1) return enclosures.hold(centre);
        const Vec lift = source.slack * vec_of(source.normal);
        if (!enclosures.hold(centre + lift)) return false;
        const auto corner = [&](std::size_t i) {
            return to_vec(facets_.points[source.first + i % source.count]);
        };
        for (std::size_t i = source.count; i < 2 * std::size_t{source.count}; ++i) {
            // Far enough from both edges to stay within a sharp wedge, and no further, or a tip that sticks
            // out would be missed.
            const Vec before = glm::normalize(corner(i - 1) - corner(i));
            const Vec after = glm::normalize(corner(i + 1) - corner(i));
            const Vec inward = glm::cross(vec_of(source.normal), after - before);
            const Vec inset = 50 * source.slack * 2 * inward / glm::dot(inward, inward);
            const bool fits = glm::length(inset) < glm::distance(corner(i), centre) / 2;
            if (!enclosures.hold((fits ? corner(i) + inset : glm::mix(corner(i), centre, 0.5)) + lift))
                return false;
        }
        return true;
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

// Everything but the sources.
Facets make_scenery(const Job& job) {
    std::vector<Vec> sensors;
    for (std::size_t i = 0; job.receivers().are_sensors() && i < job.receivers().size(); ++i)
        sensors.push_back(job.receivers().sensor(i).eye);
    const std::vector<bool> in_view = enclosures_of(job).find_sides_in_view(sensors);
    Facets scenery;
    FacetMaker maker(job, scenery);
    maker.add_targets(in_view);
    maker.add_blockers(in_view);
    return scenery;
}

}  // namespace

Facets::Facets(const Task& task) {
    const Job& job = task.job;
    // Sensors differ from job to job, and may be anywhere.
    *this = job.receivers().are_sensors()
                ? make_scenery(job)
                : job.prepared()->derived(fmt::format("facets {}", static_cast<int>(job.options().by)),
                                          [&] { return make_scenery(job); });
    FacetMaker maker(job, *this);
    for (std::size_t row = 0; row < task.row_count(); ++row) {
        maker.add_sources(task.whole_index(row));
        source_starts.push_back(sources.size());
    }
}

}  // namespace nusselt::contour
