#pragma once

#include "geometry/posing.hpp"

namespace nusselt {

/// For each of these parts, its pose among earlier ones, from which they were split.
std::vector<Pose> earlier_poses(const Parts& earlier, const Parts& parts);
bool are_posed_alike(const Parts& earlier, const Parts& parts);

/// A geometry that was settled as a whole, with a body for each part. Unlike in an Articulation, nothing is
/// settled again and no contact is looked for, so a move costs only its vertices. Patches keep their numbers.
class MovablePatches {
public:
    /// `rest` has the poses that the parts have in `whole`. None may be mirrored from there.
    ///
    /// An open sheet is lifted along its normal by `sheet_lift`, so that it wins over a face that it lies on.
    MovablePatches(Geometry whole, const Parts& parts, std::span<const Pose> rest, double sheet_lift);

    /// Its trees are empty if it has bodies.
    [[nodiscard]] const Geometry& geometry() const { return geometry_; }

    /// Whether the parts are the same, and would stay within the geometry's room.
    [[nodiscard]] bool can_follow(std::span<const Pose> poses) const;
    /// Returns whether anything has changed.
    bool follow(std::span<const Pose> poses);

    /// What is visible, with a tree and no bodies, and with the bounds of another geometry.
    [[nodiscard]] Geometry joined_like(const Geometry& other) const;

private:
    struct Part {
        std::size_t first_vertex = 0;
        std::vector<Vec> rest;
        Box rest_bounds;
        glm::dmat4 from_rest{1};
        std::vector<std::uint32_t> patches;
        std::optional<Pose> pose;
    };

    void separate(const Parts& parts);
    void give_own_vertices(Part& part, const Body& body, double sheet_lift);
    [[nodiscard]] Pose motion_of(const Part& part, const Pose& pose) const;
    [[nodiscard]] double reach_of(std::span<const Pose> poses) const;

    Geometry geometry_;
    std::vector<Part> parts_;  // One for each body.
};

}  // namespace nusselt
