#pragma once

#include "geometry/body_contacts.hpp"
#include "geometry/posing.hpp"

namespace nusselt {

/// Keeps a geometry with a body for each part that moves. Following a pose takes time for that body alone.
class Articulation {
public:
    /// Fills the geometry, which must outlive this. follow() comes next.
    Articulation(Geometry& geometry, const LooseGeometry& faces, const Parts& parts);

    /// Whether the parts are the same, have only turned and shifted, and are still within the geometry's
    /// room.
    [[nodiscard]] bool can_follow(std::span<const Pose> poses) const;
    /// Returns what keeps the geometry from standing for a settled one in these poses, or else nothing.
    std::string follow(std::span<const Pose> poses);

private:
    struct Part {
        std::size_t first_vertex = 0;
        std::vector<Vec> rest;  // Its vertices as it was settled.
        Box rest_bounds;
        glm::dmat4 from_rest{1};  // To the scene as it was given.
        std::vector<std::uint32_t> patches;
        std::vector<double> areas;
        std::optional<Pose> pose;
    };

    /// From the rest to a pose, about the geometry's origin.
    [[nodiscard]] glm::dmat4 motion_of(const Part& part, const Pose& pose) const;
    void place(std::size_t number);

    Geometry& geometry_;
    std::vector<Part> parts_;
    std::vector<Vec> sinkings_;
    std::vector<BodyContact> contacts_;
    std::string obstacle_;
};

}  // namespace nusselt
