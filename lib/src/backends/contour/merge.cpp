#include "backends/contour/merge.hpp"

#include <tuple>

namespace nusselt::contour {

namespace {

struct Flat {
    std::tuple<std::uint32_t, std::array<std::int64_t, 4>> key;  // Its kind and its plane, rounded.
    TrianglePoints points;
    Vec2 place{};  // The middle of its bounds in that plane, which the halves of a rectangle share.
};

class Merger {
public:
    Merger(std::size_t max_corners, const TakePolygon& take) : max_corners_(max_corners), take_(take) {}

    void merge_plane(std::span<Flat> flats) {
        const TrianglePoints& first = flats[0].points;
        kind_ = std::get<0>(flats[0].key);
        normal_ = glm::normalize(area_vector(first));
        u_ = std::min({first[1] - first[0], first[2] - first[1], first[0] - first[2]},
                      [](const Vec& a, const Vec& b) { return glm::length(a) < glm::length(b); });
        u_ = glm::normalize(u_);
        for (Flat& flat : flats)
            flat.place =
                Box::around({projected(flat.points[0]), projected(flat.points[1]), projected(flat.points[2])})
                    .centre();
        merge(flats);
    }

private:
    [[nodiscard]] Vec projected(const Vec& point) const {
        return {glm::dot(point, u_), glm::dot(point, glm::cross(normal_, u_)), 0};
    }

    // They become one polygon if they fill their hull, and are else halved.
    void merge(std::span<Flat> flats) {
        if (flats.size() == 1)
            return take_(flats[0].points, glm::normalize(area_vector(flats[0].points)), kind_);
        double area = 0;
        Box places;
        for (const Flat& flat : flats) {
            area += glm::length(area_vector(flat.points));
            places.add(Vec(flat.place, 0));
        }
        const std::vector<Vec> hull = hull_of(flats);
        double hull_area = 0;
        for (std::size_t i = 2; i < hull.size(); ++i)
            hull_area += glm::dot(area_vector({hull[0], hull[i - 1], hull[i]}), normal_);
        if (std::abs(hull_area - area) <= 1e-10 * area) return take_fan(hull);

        const int axis = largest_axis(places.size());
        const auto is_low = [&](const Flat& flat) {
            return flat.place[axis] < places.centre()[axis] + 1e-6 * places.size()[axis];
        };
        std::size_t low = std::stable_partition(flats.begin(), flats.end(), is_low) - flats.begin();
        if (low == 0 || low == flats.size()) low = flats.size() / 2;
        merge(flats.first(low));
        merge(flats.subspan(low));
    }

    // Andrew's monotone chain, counter-clockwise, with no corner that is in line with its neighbours.
    [[nodiscard]] std::vector<Vec> hull_of(std::span<const Flat> flats) const {
        std::vector<Vec> points;
        for (const Flat& flat : flats) points.insert(points.end(), flat.points.begin(), flat.points.end());
        // Along a direction that no edge is likely to be square to.
        const Vec sweep = 0.8 * u_ + 0.5377 * glm::cross(normal_, u_);
        std::sort(points.begin(), points.end(),
                  [&](const Vec& a, const Vec& b) { return glm::dot(a, sweep) < glm::dot(b, sweep); });
        points.erase(std::unique(points.begin(), points.end()), points.end());
        std::vector<Vec> hull;
        for (int half = 0; half < 2; ++half) {
            const std::size_t start = hull.size();
            for (const Vec& point : points) {
                const auto turns_left = [&] {
                    const Vec& before = hull[hull.size() - 2];
                    return glm::dot(area_vector({before, hull.back(), point}), normal_) >
                           1e-12 * glm::dot(point - before, point - before);
                };
                while (hull.size() >= start + 2 && !turns_left()) hull.pop_back();
                hull.push_back(point);
            }
            hull.pop_back();
            std::reverse(points.begin(), points.end());
        }
        return hull;
    }

    // Cutting off caps, and then from what is left, makes no slivers.
    void take_fan(const std::vector<Vec>& hull) const {
        if (hull.size() <= max_corners_) return take_(hull, normal_, kind_);
        const std::size_t step = std::min(max_corners_ - 1, divide_up(hull.size(), 3));
        std::vector<Vec> core;
        for (std::size_t first = 0; first < hull.size(); first += step) {
            core.push_back(hull[first]);
            std::vector<Vec> cap;
            for (std::size_t i = first; i <= std::min(first + step, hull.size()); ++i)
                cap.push_back(hull[i % hull.size()]);
            if (cap.size() >= 3) take_(cap, normal_, kind_);
        }
        take_fan(core);
    }

    std::size_t max_corners_;
    const TakePolygon& take_;
    std::uint32_t kind_ = 0;
    Vec normal_{};
    Vec u_{};
};

}  // namespace

// Planes that rounding parts are only merged less.
void merge_coplanar(const TriangleMesh& mesh, const Tolerance& tolerance,
                    std::span<const LabelledTriangle> triangles, std::size_t max_corners,
                    const TakePolygon& take) {
    std::vector<Flat> flats;
    flats.reserve(triangles.size());
    for (const LabelledTriangle& labelled : triangles) {
        const TrianglePoints points = mesh.points(labelled.corners);
        const Vec normal = glm::normalize(area_vector(points));
        const auto rounded = [](double value) {
            return static_cast<std::int64_t>(std::floor(value + 0.3183));
        };
        const double offset = glm::dot(normal, points[0]) / tolerance.at(0.0) * 10;
        flats.push_back(
            {{labelled.kind,
              {rounded(1e9 * normal.x), rounded(1e9 * normal.y), rounded(1e9 * normal.z), rounded(offset)}},
             points});
    }
    std::stable_sort(flats.begin(), flats.end(), [](const Flat& a, const Flat& b) { return a.key < b.key; });
    Merger merger(max_corners, take);
    for (auto first = flats.begin(); first != flats.end();) {
        const auto end =
            std::find_if(first, flats.end(), [&](const Flat& flat) { return flat.key != first->key; });
        merger.merge_plane({first, end});
        first = end;
    }
}

}  // namespace nusselt::contour
