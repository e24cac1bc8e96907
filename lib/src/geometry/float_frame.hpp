#pragma once

#include "geometry/geometry.hpp"

namespace nusselt {

/// Where and at what scale a scene goes into floats. Its origin is amid the triangles, not the bounds, so a
/// vast ground costs the rest no precision.
class FloatFrame {
public:
    explicit FloatFrame(const Geometry& geometry);

    [[nodiscard]] Vec place(const Vec& position) const { return (position - origin_) * scale_; }
    [[nodiscard]] double scale() const { return scale_; }

    /// In the frame: more than all the rounding of a ray that crosses the scene.
    [[nodiscard]] double padding() const { return padding_; }
    /// In the frame: how far from a placed point another must be for floats to tell them apart for sure.
    static double blur_at(const Vec& placed) { return 4e-7 * std::abs(placed[largest_axis(placed)]); }

private:
    Vec origin_{0};
    double scale_;
    double padding_ = 0;
};

}  // namespace nusselt
