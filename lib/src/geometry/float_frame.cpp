#include "geometry/float_frame.hpp"

#include <algorithm>

namespace nusselt {

namespace {
constexpr std::size_t sample_size = 1001;
}

// A power of two scales without rounding.
FloatFrame::FloatFrame(const Geometry& geometry) : scale_(std::exp2(-std::ceil(std::log2(geometry.size)))) {
    const std::vector<Triangle>& triangles = geometry.mesh.triangles;
    for (int axis = 0; axis < 3 && !triangles.empty(); ++axis) {
        std::vector<double> places;
        for (std::size_t i = 0; i < triangles.size(); i += divide_up(triangles.size(), sample_size)) {
            places.push_back(Box::around(geometry.mesh.points(triangles[i])).centre()[axis]);
        }
        std::sort(places.begin(), places.end());
        origin_[axis] = (places[places.size() / 2] + places[(places.size() - 1) / 2]) / 2;
    }
    // Bodies may go anywhere in the cube.
    const Box bounds = geometry.bodies.empty() ? geometry.tree.bounds() : geometry.room_to_move();
    if (!triangles.empty())
        padding_ = 1.5 * std::max(blur_at(place(bounds.low)), blur_at(place(bounds.high)));
}

}  // namespace nusselt
