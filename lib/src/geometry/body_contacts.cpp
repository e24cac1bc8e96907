#include "geometry/body_contacts.hpp"

#include "base/parallel.hpp"
#include "geometry/plane.hpp"
#include "geometry/repair.hpp"

namespace nusselt {

namespace {

// In sizes of the scene: several times the rounding of a float.
constexpr double sinking_depth = 0.75e-6;
constexpr double max_sinking = 16 * sinking_depth;

void merge_contact(std::vector<BodyContact>& contacts, const BodyContact& contact) {
    for (BodyContact& known : contacts) {
        if (known.other != contact.other || glm::dot(known.normal, contact.normal) < 0.999) continue;
        known.gap = std::max(known.gap, contact.gap);
        known.is_tie |= contact.is_tie;
        return;
    }
    contacts.push_back(contact);
}

// The larger has the surer plane.
double gap_between(const TrianglePoints& a, const TrianglePoints& b) {
    if (glm::length(area_vector(a)) < glm::length(area_vector(b))) return gap_between(b, a);
    const Plane plane(a);
    return std::max({plane.height_of(b[0]), plane.height_of(b[1]), plane.height_of(b[2])});
}

BodyContact contact_of(const Triangle& own, const Triangle& theirs,
                       const std::array<TrianglePoints, 2>& posed, BodyContact contact) {
    contact.is_tie = own.back != no_patch || theirs.back != no_patch ||
                     glm::dot(contact.normal, area_vector(posed[1])) > 0;
    contact.gap = contact.is_tie ? 0 : gap_between(posed[0], posed[1]);
    return contact;
}

std::vector<std::size_t> parts_near(const Geometry& geometry, std::size_t part, double reach) {
    const Box around_body = geometry.bodies[part - 1].tree.bounds().grown(reach);
    std::vector<std::size_t> neighbours{0};
    for (std::size_t other = 1; other <= geometry.bodies.size(); ++other) {
        const Body& candidate = geometry.bodies[other - 1];
        if (other != part && candidate.is_visible && candidate.tree.bounds().overlaps(around_body))
            neighbours.push_back(other);
    }
    return neighbours;
}

}  // namespace

std::vector<BodyContact> find_body_contacts(const Geometry& geometry, std::size_t part,
                                            std::span<const Vec> sinkings) {
    const TriangleMesh& mesh = geometry.mesh;
    const Body& body = geometry.bodies[part - 1];
    const double reach = 2 * max_sinking * geometry.size;

    const std::vector<std::size_t> neighbours = parts_near(geometry, part, reach);
    const auto posed = [&](const Triangle& triangle, std::size_t owner) {
        TrianglePoints points = mesh.points(triangle);
        for (Vec& point : points) point -= sinkings[owner];
        return points;
    };

    const auto search = [&](const Chunk& chunk, std::vector<BodyContact>& found) {
        for (const Triangle& own :
             std::span(mesh.triangles).subspan(body.first_triangle + chunk.first, chunk.end - chunk.first)) {
            const TrianglePoints points = posed(own, part);
            const Box box = Box::around(points).grown(reach);
            const Vec normal = glm::normalize(area_vector(points));
            for (const std::size_t other : neighbours) {
                const std::size_t first = other == 0 ? 0 : geometry.bodies[other - 1].first_triangle;
                (other == 0 ? geometry.tree : geometry.bodies[other - 1].tree)
                    .search_box(box, [&](std::uint32_t index) {
                        const Triangle& theirs = mesh.triangles[first + index];
                        const TrianglePoints against = posed(theirs, other);
                        if (!box.overlaps(Box::around(against)) ||
                            !coincide(points, against, geometry.tolerance))
                            return;
                        merge_contact(found,
                                      contact_of(own, theirs, {points, against}, {part, other, normal}));
                    });
            }
        }
    };
    std::vector<BodyContact> contacts;
    for (const BodyContact& contact : collect_chunks<BodyContact>(body.triangle_count, 128, search))
        merge_contact(contacts, contact);
    return contacts;
}

// Each contact in turn is made good, until all are.
std::optional<std::vector<Vec>> sink_bodies(const Geometry& geometry, std::span<const BodyContact> contacts) {
    const double depth = sinking_depth * geometry.size;
    std::vector<Vec> sinkings(geometry.bodies.size() + 1, Vec(0));
    for (int round = 0; round < 1000; ++round) {
        bool is_done = true;
        for (const BodyContact& contact : contacts) {
            Vec& own = sinkings[contact.part];
            const double lacking =
                depth + contact.gap - glm::dot(own - sinkings[contact.other], contact.normal);
            if (lacking < 0.1 * depth) continue;
            is_done = false;
            const double share = contact.other == 0 ? 1 : 0.5;
            own += share * lacking * contact.normal;
            sinkings[contact.other] -= (1 - share) * lacking * contact.normal;
            if (std::max(glm::length(own), glm::length(sinkings[contact.other])) >
                max_sinking * geometry.size)
                return {};
        }
        if (is_done) return sinkings;
    }
    return {};
}

}  // namespace nusselt
