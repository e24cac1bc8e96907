#include "backends/ray/triangle_splits.hpp"

#include "base/parallel.hpp"

#include <bit>
#include <numeric>

namespace nusselt::embree {

namespace {

constexpr double splits_per_triangle = 0.5;
constexpr double max_splits_of_one = 255;
constexpr std::size_t min_parallel_triangles = 8192;

// A plane of the grid that halves the frame again and again. Builders are likely to divide the scene there.
struct GridPlane {
    int axis = 0;
    double position = 0;
    double step = 0;  // Between the planes of its level. Zero if there is none.
};

GridPlane coarsest_plane_through(const Box& box) {
    constexpr double finest = 0x1p-28;
    GridPlane plane;
    for (int axis = 0; axis < 3; ++axis) {
        // One that only touches the box does not count.
        const auto low = static_cast<std::uint32_t>((box.low[axis] + 2) / finest + 64);
        const auto high = static_cast<std::uint32_t>((box.high[axis] + 2) / finest - 64);
        if (low >= high) continue;
        const std::uint32_t step = std::bit_floor(low ^ high);
        if (step * finest > plane.step) plane = {axis, (high & ~(step - 1)) * finest - 2, step * finest};
    }
    return plane;
}

double sides_of(const Box& box) {
    const Vec size = box.size();
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

float priority_of(const TrianglePoints& points, double usual_sides) {
    const Box box = Box::around(points);
    const Vec area = glm::abs(area_vector(points));
    const double sides = sides_of(box);
    // Half a rectangle along the axes shares its box with the other half. That wastes nothing in an even
    // mesh, but a large one still spoils the boxes of all that lies near it.
    const double waste = sides - (sides > 8 * usual_sides ? 1 : 2) * (area.x + area.y + area.z);
    return waste > 0.01 * sides ? static_cast<float>(std::cbrt(coarsest_plane_through(box).step * waste)) : 0;
}

std::uint32_t splits_for(float priority, double scale) {
    return static_cast<std::uint32_t>(std::min(priority * scale, max_splits_of_one));
}

// What turns priorities into numbers of splits that fit the budget.
double scale_for(std::span<const float> priorities) {
    const double budget = splits_per_triangle * static_cast<double>(priorities.size());
    const double sum = std::accumulate(priorities.begin(), priorities.end(), 0.0);
    if (sum == 0) return 0;
    double low = budget / sum;
    double high = 4 * low;
    for (int round = 0; round < 5; ++round) {
        const double middle = (low + high) / 2;
        std::size_t splits = 0;
#pragma omp parallel for reduction(+ : splits) if (priorities.size() > min_parallel_triangles)
        for (const float priority : priorities) splits += splits_for(priority, middle);
        (static_cast<double>(splits) <= budget ? low : high) = middle;
    }
    return low;
}

// The parts of the triangle within the box, on each side of the plane.
std::array<Box, 2> halves_of(const TrianglePoints& points, const Box& box, const GridPlane& plane) {
    std::array<Box, 2> halves;
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec& from = points[i];
        const Vec& to = points[(i + 1) % 3];
        const double a = from[plane.axis] - plane.position;
        const double b = to[plane.axis] - plane.position;
        halves[a < 0 ? 0 : 1].add(from);
        if ((a < 0) == (b < 0)) continue;
        for (Box& half : halves) half.add(glm::mix(from, to, a / (a - b)));
    }
    for (Box& half : halves)
        half = {glm::clamp(half.low, box.low, box.high), glm::clamp(half.high, box.low, box.high)};
    return halves;
}

template <typename Take>
void split(const TrianglePoints& points, const Box& box, std::uint32_t splits, const Take& take) {
    const GridPlane plane = splits > 0 ? coarsest_plane_through(box) : GridPlane{};
    if (plane.step == 0) return take(box);
    const auto [below, above] = halves_of(points, box, plane);
    const auto length_of = [](const Box& half) { return half.size()[largest_axis(half.size())]; };
    const auto low_splits = static_cast<std::uint32_t>(
        std::lround((splits - 1) * length_of(below) / (length_of(below) + length_of(above))));
    split(points, below, low_splits, take);
    split(points, above, splits - 1 - low_splits, take);
}

}  // namespace

std::vector<RTCBuildPrimitive> boxes_around(const TriangleMesh& mesh, std::size_t first, std::size_t count,
                                            const FloatFrame& frame, bool may_split) {
    const auto placed = [&](std::size_t t) {
        TrianglePoints points = mesh.points(mesh.triangles[first + t]);
        for (Vec& point : points) point = frame.place(point);
        return points;
    };
    std::vector<double> sample{0};
    for (std::size_t t = 0; t < count; t += count / 1000 + 1)
        sample.push_back(sides_of(Box::around(placed(t))));
    std::sort(sample.begin(), sample.end());
    const double usual_sides = sample[sample.size() / 2];
    std::vector<float> priorities(count);
#pragma omp parallel for if (count > min_parallel_triangles)
    for (std::size_t t = 0; t < count; ++t)
        priorities[t] = may_split ? priority_of(placed(t), usual_sides) : 0;
    const double scale = scale_for(priorities);
    std::vector<std::size_t> starts = vector_in_parallel<std::size_t>(count + 1);
    for (std::size_t t = 0; t < count; ++t) starts[t + 1] = starts[t] + 1 + splits_for(priorities[t], scale);

    // A box that is too small to split leaves places unused, which keep the geometry ID zero.
    std::vector<RTCBuildPrimitive> boxes = vector_in_parallel<RTCBuildPrimitive>(starts.back());
#pragma omp parallel for schedule(dynamic, 1024) if (count > min_parallel_triangles)
    for (std::size_t t = 0; t < count; ++t) {
        const TrianglePoints points = placed(t);
        std::size_t place = starts[t];
        split(points, Box::around(points), to_index(starts[t + 1] - place - 1), [&](const Box& box) {
            const glm::vec3 low = box.low - frame.padding();
            const glm::vec3 high = box.high + frame.padding();
            boxes[place++] = {low.x, low.y, low.z, 1, high.x, high.y, high.z, to_index(first + t)};
        });
    }
    std::erase_if(boxes, [](const RTCBuildPrimitive& box) { return box.geomID == 0; });
    return boxes;
}

}  // namespace nusselt::embree
