#include "support/sliced_reference.hpp"

#include <numbers>
#include <numeric>
#include <random>
#include <utility>

namespace nusselt::test {

namespace {

double cross_of(const Vec2& a, const Vec2& b) {
    return a.x * b.y - a.y * b.x;
}

class Slicer {
public:
    explicit Slicer(const Job& job)
        : mesh_(job.geometry().mesh),
          ids_(job.side_ids()),
          escaped_(job.columns().count + 2),
          heights_(mesh_.vertices.size()) {
        for (const Triangle& triangle : mesh_.triangles)
            normals_.push_back(area_vector(mesh_.points(triangle)));
    }

    // The plane holds `axis`, which lies in the surface, and `up`. Within it, x is along the axis.
    void add(const Vec& eye, const Vec& axis, const Vec& up, double weight, std::vector<double>& slots) {
        cut(eye, axis, up);
        sines_ = {-1, 1};
        for (std::size_t i = 0; i < cuts_.size(); ++i) {
            const Cut& cut = cuts_[i];
            for (const Vec2& end : {cut.start, cut.start + cut.step})
                sines_.push_back(end.x / glm::length(end));
            for (const Cut& other : std::span(cuts_).first(i)) {
                const Vec2 apart = other.start - cut.start;
                const double before = cross_of(apart, other.step);
                const double after = before - cross_of(cut.step, other.step);
                if (before * after >= -1e-24 ||
                    cross_of(apart, cut.step) * cross_of(apart + other.step, cut.step) >= -1e-24)
                    continue;
                sines_.push_back(glm::normalize(cut.start + before / (before - after) * cut.step).x);
            }
        }
        std::sort(sines_.begin(), sines_.end());
        const auto share_before = [](double sine) {
            return (std::asin(sine) + sine * std::sqrt(1 - sine * sine)) / std::numbers::pi;
        };
        double before = -0.5;
        std::uint32_t slot = escaped_;
        for (std::size_t i = 1; i < sines_.size(); ++i) {
            if (sines_[i] - sines_[i - 1] < 1e-12) continue;
            const std::uint32_t next = seen_towards((sines_[i] + sines_[i - 1]) / 2);
            if (next == slot) continue;
            const double here = share_before(std::clamp(sines_[i - 1], -1.0, 1.0));
            slots[std::exchange(slot, next)] += weight * (here - before);
            before = here;
        }
        slots[slot] += weight * (0.5 - before);
    }

private:
    struct Cut {
        Vec2 start;
        Vec2 step;
        std::uint32_t slot;
    };

    void cut(const Vec& eye, const Vec& axis, const Vec& up) {
        const Vec across = glm::cross(axis, up);
        for (std::size_t i = 0; i < heights_.size(); ++i)
            heights_[i] = glm::dot(mesh_.vertices[i] - eye, across);
        cuts_.clear();
        for (std::size_t number = 0; number < ids_.size(); ++number) {
            const Corners& corners = mesh_.triangles[number].corners;
            const auto [low, high] =
                std::minmax({heights_[corners[0]], heights_[corners[1]], heights_[corners[2]]});
            if (low > 0 || high <= 0) continue;
            std::array<Vec2, 3> ends;
            std::size_t count = 0;
            for (std::size_t i = 0; i < 3; ++i) {
                const auto [a, b] = std::minmax(corners[i], corners[(i + 1) % 3]);
                if ((heights_[a] > 0) == (heights_[b] > 0)) continue;
                const Vec point = glm::mix(mesh_.vertices[a], mesh_.vertices[b],
                                           heights_[a] / (heights_[a] - heights_[b])) -
                                  eye;
                ends[count++] = {glm::dot(point, axis), glm::dot(point, up)};
            }
            if (count != 2 || std::max(ends[0].y, ends[1].y) <= 0) continue;
            if (ends[0].y < ends[1].y) std::swap(ends[0], ends[1]);
            if (ends[1].y < 0) ends[1] = glm::mix(ends[0], ends[1], ends[0].y / (ends[0].y - ends[1].y));

            cuts_.push_back({ends[0], ends[1] - ends[0],
                             glm::dot(normals_[number], eye - mesh_.vertices[corners[0]]) > 0
                                 ? ids_[number].front
                                 : ids_[number].back});
        }
    }

    [[nodiscard]] std::uint32_t seen_towards(double sine) const {
        const Vec2 direction(sine, std::sqrt(1 - sine * sine));
        std::pair nearest(1e300, escaped_);
        for (const Cut& cut : cuts_) {
            if (cross_of(direction, cut.start) * cross_of(direction, cut.start + cut.step) >= 0) continue;
            nearest =
                std::min(nearest, {cross_of(cut.start, cut.step) / cross_of(direction, cut.step), cut.slot});
        }
        return nearest.second;
    }

    const TriangleMesh& mesh_;
    std::vector<SideIds> ids_;
    std::uint32_t escaped_;
    std::vector<Vec> normals_;
    std::vector<double> heights_;
    std::vector<Cut> cuts_;
    std::vector<double> sines_;
};

// A lattice in three dimensions with a random shift, on each triangle of the row.
std::vector<double> slice_once(const Job& job, std::span<const TrianglePoints> triangles, double planes,
                               std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const auto uniform = [&] { return static_cast<double>(random() >> 11U) * 0x1p-53; };

    double area = 0;
    for (const TrianglePoints& points : triangles) area += glm::length(area_vector(points));
    Slicer slicer(job);
    std::vector<double> slots(job.columns().count + 3);
    for (const TrianglePoints& points : triangles) {
        const double share = glm::length(area_vector(points)) / area;
        const auto count = static_cast<std::size_t>(planes * share) + 1;
        const Vec normal = glm::normalize(area_vector(points));
        const Vec axis = tangent_of(normal, 7 * uniform());
        Vec place(0, uniform(), uniform());
        const double first = uniform();
        for (std::size_t i = 0; i < count; ++i) {
            place = glm::fract(place + Vec(0, std::numbers::phi, std::numbers::sqrt2));
            const double outward = std::sqrt((static_cast<double>(i) + first) / static_cast<double>(count));
            const Vec eye =
                glm::mix(points[0], glm::mix(points[1], points[2], std::abs(2 * place.y - 1)), outward);
            const double lean = (place.z - 0.5) * std::numbers::pi;
            const double weight = share / static_cast<double>(count) * std::numbers::pi / 2 * std::cos(lean);
            slicer.add(eye + 1e-11 * normal, axis,
                       std::cos(lean) * normal + std::sin(lean) * glm::cross(normal, axis), weight, slots);
        }
    }
    const double sum = std::accumulate(slots.begin(), slots.end(), 0.0);
    for (double& slot : slots) slot /= sum;
    return slots;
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
    constexpr std::size_t runs = 8;
    constexpr double max_planes = 2e6;
    for (double planes = 4096;;) {
        ReferenceRow result{std::vector<double>(job.columns().count + 3), 0};
        if (triangles.empty()) return result;
        std::array<std::vector<double>, runs> found;

        for (std::size_t run = 0; run < runs; ++run)
            found[run] = slice_once(job, triangles, planes, run + static_cast<std::uint64_t>(planes));
        for (std::size_t slot = 0; slot < result.slots.size(); ++slot) {
            double squares = 0;
            for (const auto& one : found) result.slots[slot] += one[slot] / runs;
            for (const auto& one : found) squares += std::pow(one[slot] - result.slots[slot], 2);
            result.error = std::max(result.error, 3 * std::sqrt(squares / (runs - 1) / runs));
        }
        if (result.error <= accuracy || planes == max_planes) return result;
        planes = std::min(planes * std::clamp(result.error / accuracy, 2.0, 16.0), max_planes);
    }
}

}  // namespace nusselt::test
