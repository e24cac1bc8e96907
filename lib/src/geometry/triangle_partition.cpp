// A binary space partition by planes through the triangles' own edges, which pass between neighbours.
#include "geometry/triangle_partition.hpp"

#include "base/parallel.hpp"
#include "geometry/plane.hpp"

#include <optional>

namespace nusselt {

namespace {

constexpr std::size_t max_compared = 24;
constexpr std::size_t max_serial_members = 2048;
constexpr std::size_t sampled_members = 24;
constexpr std::size_t plane_sources = 3;
constexpr int max_partition_depth = 64;

class TrianglePartition {
public:
    TrianglePartition(std::span<const PlanarTriangle> triangles, std::span<const std::uint32_t> patches,
                      const Tolerance& tolerance, const VisitPair& visit)
        : triangles_(triangles), patches_(patches), slack_(tolerance.at(0) / 4), visit_(visit) {}

    void run() const {
        Group all;
        for (std::uint32_t i = 0; i < triangles_.size(); ++i) all.members.push_back({i, 0});
        std::vector<Group> groups;
        divide(std::move(all), max_serial_members, [&](Group group) { groups.push_back(std::move(group)); });
        const auto finish = [&](std::size_t i) {
            divide(std::move(groups[i]), max_compared, [&](const Group& group) { compare(group.members); });
        };
        parallel_for(groups.size(), finish, 1);
    }

private:
    struct Member {
        std::uint32_t triangle;
        // A bit for each depth at which this is the second copy. Two such have met in the first group.
        std::uint64_t copies;
    };

    struct Group {
        std::vector<Member> members;
        int depth = 0;
    };

    struct Sides {
        bool below;
        bool above;
    };

    // A triangle may touch a plane that cuts across it, but must stay clear of one that it nearly lies in.
    [[nodiscard]] Sides sides_of(const Member& member, const Plane& plane) const {
        const PlanarTriangle& triangle = triangles_[member.triangle];
        const TrianglePoints& p = triangle.points();
        const auto [low, high] =
            std::minmax({plane.height_of(p[0]), plane.height_of(p[1]), plane.height_of(p[2])});
        const double margin =
            std::abs(glm::dot(triangle.normal(), plane.normal())) < 0.99 ? slack_ : -triangle.reach();
        const Sides sides{low<-margin, high> margin};
        return sides.below || sides.above ? sides : Sides{true, true};
    }

    // The plane that leaves the fewest pairs in a sample.
    [[nodiscard]] Plane choose_plane(std::span<const Member> members) const {
        const std::size_t count = std::min(sampled_members, members.size());
        const auto sample = [&](std::size_t i) {
            return members[(2 * i + 1) * members.size() / (2 * count)];
        };
        std::optional<Plane> best;
        std::size_t least = 0;
        const auto consider = [&](const Plane& plane) {
            std::size_t below = 0;
            std::size_t above = 0;
            for (std::size_t i = 0; i < count; ++i) {
                const Sides sides = sides_of(sample(i), plane);
                below += sides.below ? 1 : 0;
                above += sides.above ? 1 : 0;
            }
            if (best && below * below + above * above >= least) return;
            best = plane;
            least = below * below + above * above;
        };
        const auto is_good = [&] { return best && 5 * least <= 3 * count * count; };
        // From the middle, since neighbours in a file are often neighbours in space.
        for (std::size_t i = 0; i < count && !is_good(); ++i) {
            if (i >= plane_sources && 5 * least <= 4 * count * count) break;
            const PlanarTriangle& source = triangles_[sample((count / 2 + 7 * i) % count).triangle];
            const TrianglePoints& p = source.points();
            for (std::size_t corner = 0; corner < 3; ++corner)
                consider({p[corner], glm::cross(source.normal(), p[(corner + 1) % 3] - p[corner])});
            // For a stack of sheets.
            consider({p[0] + 4 * source.reach() * source.normal(), source.normal()});
        }
        return *best;
    }

    template <typename Finish>
    void divide(Group group, std::size_t max_members, const Finish& finish) const {
        const std::vector<Member>& members = group.members;
        const auto is_of_first_patch = [&](const Member& m) {
            return patches_[m.triangle] == patches_[members[0].triangle];
        };
        if (std::all_of(members.begin(), members.end(), is_of_first_patch)) return;
        if (members.size() <= max_members || group.depth == max_partition_depth)
            return finish(std::move(group));
        const Plane plane = choose_plane(members);
        Group below{{}, group.depth + 1};
        Group above{{}, group.depth + 1};
        for (Member member : members) {
            const Sides sides = sides_of(member, plane);
            if (sides.below) below.members.push_back(member);
            if (sides.below) member.copies |= std::uint64_t{1} << group.depth;
            if (sides.above) above.members.push_back(member);
        }
        const auto pairs_in = [](const Group& g) { return g.members.size() * g.members.size(); };
        if (pairs_in(below) + pairs_in(above) >= pairs_in(group)) return finish(std::move(group));
        group = {};
        divide(std::move(below), max_members, finish);
        divide(std::move(above), max_members, finish);
    }

    void compare(std::span<const Member> members) const {
        for (std::size_t i = 0; i < members.size(); ++i) {
            const auto [a, copies] = members[i];
            for (const auto& [b, other_copies] : members.first(i)) {
                if ((copies & other_copies) == 0 && patches_[a] != patches_[b] &&
                    triangles_[a].coincides_with(triangles_[b]) && !visit_(a, b))
                    return;
            }
        }
    }

    std::span<const PlanarTriangle> triangles_;
    std::span<const std::uint32_t> patches_;
    double slack_;
    const VisitPair& visit_;
};

}  // namespace

void for_each_coincident_pair(std::span<const PlanarTriangle> triangles,
                              std::span<const std::uint32_t> patches, const Tolerance& tolerance,
                              const VisitPair& visit) {
    TrianglePartition(triangles, patches, tolerance, visit).run();
}

}  // namespace nusselt
