#pragma once

#include "pictures/lit/texels.hpp"

#include <map>
#include <optional>
#include <span>

namespace nusselt::pictures {

/// Triangles that are placed as one.
struct Shape {
    std::vector<FlatTriangle> triangles;
    bool may_rotate = true;
};

/// Where a shape goes: it is rotated by quarter turns, and then shifted.
struct ShapePlace {
    int turns = 0;
    Vec2 shift{0};

    [[nodiscard]] Vec2 apply(Vec2 point) const {
        for (int i = 0; i < turns; ++i) point = {-point.y, point.x};
        return point + shift;
    }
};

/// Fills a square page with shapes, by their outlines: small ones go into the bays and holes of large ones.
/// No texel is within the padding of two.
class PagePacker {
public:
    PagePacker(int side, int padding);

    /// A place for each. Nothing, and no change, unless they all fit.
    std::optional<std::vector<ShapePlace>> add(std::span<const Shape> shapes);

private:
    /// Texels side by side.
    struct Run {
        int y;
        int first;
        int end;
        bool operator<(const Run& other) const {
            return std::tie(y, first, end) < std::tie(other.y, other.first, other.end);
        }
    };

    /// The texels of a shape and its padding.
    struct Footprint {
        std::vector<Run> runs;  // The longest first.
        glm::ivec2 size{0};
        std::size_t area = 0;
        ShapePlace place;
    };

    struct Row {
        std::vector<std::pair<int, int>> gaps;  // Each from its first texel to its end.
        int widest_gap = 0;
    };

    [[nodiscard]] Footprint footprint_of(const Shape& shape, int turns) const;
    [[nodiscard]] std::optional<int> leftmost_fit(const Footprint& footprint, int y) const;
    std::optional<ShapePlace> place_one(std::span<const Footprint> choices);
    void occupy(const Run& run);

    int side_;
    int padding_;
    std::size_t free_area_;
    std::vector<Row> rows_;
    std::map<std::vector<Run>, int> first_rows_;  // Above these, a footprint is known not to fit.
};

}  // namespace nusselt::pictures
