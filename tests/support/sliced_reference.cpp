#include "support/sliced_reference.hpp"

#include <numbers>
#include <numeric>
#include <optional>
#include <random>
#include <utility>

namespace nusselt::test {

namespace {

double cross_of(const Vec2& a, const Vec2& b) {
    return a.x * b.y - a.y * b.x;
}

// A plane through a line on the emitter. In it, x runs along that line, where all the eyes are, and y away
// from it.
class Slice {
public:
    explicit Slice(std::uint32_t escaped) : escaped_(escaped) {}

    void clear() {
        cuts_.clear();
        corners_.clear();
    }

    // Its front is to the left of the way from `start` to `end`.
    void add_cut(Vec2 start, Vec2 end, SideIds ids) {
        if (start.y < end.y) {
            std::swap(start, end);
            std::swap(ids.front, ids.back);
        }
        if (start.y <= horizon) return;
        if (end.y < horizon)
            end = {std::lerp(start.x, end.x, (start.y - horizon) / (start.y - end.y)), horizon};
        add_corner(start);
        add_corner(end);
        const Vec2 step = end - start;
        for (const Cut& other : cuts_) {
            const Vec2 other_step = other.end - other.start;
            const double before = cross_of(start - other.start, other_step);
            const double after = cross_of(end - other.start, other_step);
            if (before * after < 0 &&
                cross_of(other.start - start, step) * cross_of(other.end - start, step) < 0)
                add_corner(start + before / (before - after) * step);
        }
        cuts_.push_back({start, end, ids});
    }

    // What an eye sees changes only in the direction of a corner. Each corner moves the share of all
    // directions before it from one slot to another, and that share has an integral along the line.
    void integrate(double low, double high, double weight, std::vector<double>& slots) {
        slots[escaped_] += weight * (high - low);
        for (const Vec2& corner : corners_) {
            stops_ = {low, high};
            for (const Vec2& other : corners_) {
                if (other.y == corner.y) continue;
                const double x = corner.x + (other.x - corner.x) * corner.y / (corner.y - other.y);
                if (x > low && x < high) stops_.push_back(x);
            }
            std::sort(stops_.begin(), stops_.end());
            const auto integral = [&](double x) {
                const double offset = corner.x - x;
                return x / 2 - offset * std::atan(offset / corner.y) / std::numbers::pi;
            };
            for (std::size_t i = 1; i < stops_.size(); ++i) {
                if (stops_[i] - stops_[i - 1] < 1e-9) continue;
                const double eye = (stops_[i - 1] + stops_[i]) / 2;
                const auto [before, after] = seen_beside(corner, eye);
                if (before == after) continue;
                const double share = weight * (integral(stops_[i]) - integral(stops_[i - 1]));
                slots[before] += share;
                slots[after] -= share;
            }
        }
    }

private:
    static constexpr double horizon = 1e-10;
    static constexpr double same_corner = 1e-11;

    struct Cut {
        Vec2 start;
        Vec2 end;
        SideIds ids;
    };

    void add_corner(const Vec2& corner) {
        const auto is_same = [&](const Vec2& other) {
            return std::abs(other.x - corner.x) + std::abs(other.y - corner.y) < same_corner;
        };
        if (std::ranges::none_of(corners_, is_same)) corners_.push_back(corner);
    }

    [[nodiscard]] std::array<std::uint32_t, 2> seen_beside(const Vec2& corner, double x) const {
        const Vec2 eye(x, 0);
        const std::array rays{corner - eye - Vec2(same_corner, 0), corner - eye + Vec2(same_corner, 0)};
        std::array nearest{1e300, 1e300};
        std::array seen{escaped_, escaped_};
        for (const Cut& cut : cuts_) {
            const Vec2 start = cut.start - eye;
            const Vec2 end = cut.end - eye;
            for (std::size_t i = 0; i < 2; ++i) {
                if (cross_of(rays[i], start) * cross_of(rays[i], end) >= 0) continue;
                const double turn = cross_of(start, cut.end - cut.start);
                const double depth = turn / cross_of(rays[i], cut.end - cut.start);
                if (depth >= nearest[i]) continue;
                nearest[i] = depth;
                seen[i] = turn > 0 ? cut.ids.front : cut.ids.back;
            }
        }
        return seen;
    }

    std::uint32_t escaped_;
    std::vector<Cut> cuts_;
    std::vector<Vec2> corners_;
    std::vector<double> stops_;
};

// Where the edges of a triangle pass down and up through height zero. Shared edges give the same bits.
template <typename Height>
std::optional<std::array<Vec, 2>> cut_through(const TrianglePoints& points, const Height& height_of) {
    const std::array heights{height_of(points[0]), height_of(points[1]), height_of(points[2])};
    if ((heights[0] > 0) == (heights[1] > 0) && (heights[0] > 0) == (heights[2] > 0)) return {};
    std::array<Vec, 2> ends{};
    for (std::size_t i = 0; i < 3; ++i) {
        const std::size_t next = (i + 1) % 3;
        if ((heights[i] > 0) == (heights[next] > 0)) continue;
        const auto [above, below] = heights[i] > 0 ? std::pair(i, next) : std::pair(next, i);
        ends[above == i ? 0 : 1] =
            glm::mix(points[above], points[below], heights[above] / (heights[above] - heights[below]));
    }
    return ends;
}

// Any axis is right, but along a long edge the slices would change by a jump.
Vec choose_axis(const TriangleMesh& mesh, const Vec& normal, double first_angle) {
    std::pair best(1e300, first_angle);
    for (int i = 0; i < 8; ++i) {
        const double angle = first_angle + i * 0.37;
        double steepness = 0;
        for (const Triangle& triangle : mesh.triangles) {
            const TrianglePoints points = mesh.points(triangle);
            for (std::size_t j = 0; j < 3; ++j) {
                const Vec edge = points[(j + 1) % 3] - points[j];
                steepness +=
                    glm::dot(edge, edge) / (glm::length(glm::cross(edge, tangent_of(normal, angle))) + 1e-9);
            }
        }
        best = std::min(best, {steepness, angle});
    }
    return tangent_of(normal, best.second);
}

// On each triangle of the row, the place and the lean of the planes form a lattice with a random shift.
std::vector<double> slice_once(const Job& job, std::span<const TrianglePoints> emitters, double planes,
                               std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const auto uniform = [&] { return static_cast<double>(random() >> 11U) * 0x1p-53; };
    const TriangleMesh& mesh = job.geometry().mesh;
    const std::vector<SideIds> ids = job.side_ids();
    const auto effort_for = [](const TrianglePoints& points) {
        return std::sqrt(glm::length(area_vector(points)));
    };
    double all_efforts = 0;
    for (const TrianglePoints& points : emitters) all_efforts += effort_for(points);

    std::vector<double> slots(job.columns().count + 3);
    Slice slice(job.columns().count + 2);
    for (const TrianglePoints& emitter : emitters) {
        const Vec normal = glm::normalize(area_vector(emitter));
        const Vec axis = choose_axis(mesh, normal, 7 * uniform());
        const auto in_frame = [&](TrianglePoints points) {
            for (Vec& point : points) {
                point -= emitter[0];
                point = {glm::dot(point, axis), glm::dot(point, normal),
                         glm::dot(point, glm::cross(axis, normal))};
            }
            return points;
        };
        std::vector<std::pair<TrianglePoints, SideIds>> in_front;
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const TrianglePoints points = in_frame(mesh.points(mesh.triangles[i]));
            if (std::max({points[0].y, points[1].y, points[2].y}) > 1e-11)
                in_front.emplace_back(points, ids[i]);
        }
        const TrianglePoints own = in_frame(emitter);
        const auto [near, far] = std::minmax({own[0].z, own[1].z, own[2].z});
        const double count = std::ceil(planes * effort_for(emitter) / all_efforts);
        const Vec2 shift{uniform(), uniform()};
        for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
            const double z = std::lerp(near, far, (static_cast<double>(i) + shift.x) / count);
            const double lean =
                (glm::fract(static_cast<double>(i) * std::numbers::phi + shift.y) - 0.5) * std::numbers::pi;
            const Vec2 up(std::cos(lean), std::sin(lean));
            const auto line = cut_through(own, [&](const Vec& point) { return point.z - z; });
            if (!line) continue;
            const auto height_of = [&](const Vec& point) { return cross_of(up, {point.y, point.z - z}); };
            const auto in_plane = [&](const Vec& point) {
                return Vec2(point.x, glm::dot(up, Vec2(point.y, point.z - z)));
            };
            slice.clear();
            for (const auto& [points, sides] : in_front) {
                if (const auto ends = cut_through(points, height_of))
                    slice.add_cut(in_plane((*ends)[1]), in_plane((*ends)[0]), sides);
            }
            const auto [low, high] = std::minmax((*line)[0].x, (*line)[1].x);
            slice.integrate(low, high, up.x * (far - near) / count, slots);
        }
    }
    const double sum = std::accumulate(slots.begin(), slots.end(), 0.0);
    for (double& slot : slots) slot /= sum;
    return slots;
}

ReferenceRow mean_of(const std::vector<std::vector<double>>& runs) {
    const auto count = static_cast<double>(runs.size());
    ReferenceRow mean{std::vector<double>(runs[0].size()), 0};
    for (std::size_t slot = 0; slot < mean.slots.size(); ++slot) {
        double squares = 0;
        for (const auto& run : runs) mean.slots[slot] += run[slot] / count;
        for (const auto& run : runs) squares += std::pow(run[slot] - mean.slots[slot], 2);
        mean.error = std::max(mean.error, 3 * std::sqrt(squares / (count - 1) / count));
    }
    return mean;
}

}  // namespace

ReferenceRow sliced_row(const Job& job, std::size_t row, double accuracy) {
    std::vector<TrianglePoints> triangles;
    for (const std::uint32_t patch : job.receivers().patches_of(row)) {
        for (const Quad& quad : job.geometry().cells_of(patch)) {
            const Cell cell(job.geometry().mesh, quad);
            triangles.push_back(cell.first_half());
            if (!cell.is_triangle()) triangles.push_back(cell.second_half());
        }
    }
    if (triangles.empty()) return {std::vector<double>(job.columns().count + 3), 0};
    constexpr std::size_t min_runs = 8;
    std::vector<std::vector<double>> runs;
    double planes = 2048;
    for (std::uint64_t seed = 0;; ++seed) {
        runs.push_back(slice_once(job, triangles, planes, seed));
        if (runs.size() < min_runs) continue;
        ReferenceRow result = mean_of(runs);
        const double excess = result.error / accuracy;
        if (excess <= 1) return result;
        if (excess < 1.6) continue;
        planes *= std::min(std::pow(excess, 0.85), 10.0);
        runs.clear();
    }
}

}  // namespace nusselt::test
