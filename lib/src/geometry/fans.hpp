#pragma once

#include "geometry/triangle_mesh.hpp"

#include <functional>
#include <span>

namespace nusselt {

/// Faces that meet at a sharper angle than 35 degrees have a crease between them.
constexpr double crease_cosine = 0.819;

/// A fan is those things around one vertex that are shaded as one smooth surface there.
class Fans {
public:
    /// What a side of a triangle belongs to, or no_patch.
    using OwnerOf = std::function<std::uint32_t(std::uint32_t triangle, bool back)>;
    /// Whether two owners run into each other at a vertex. It is called on any thread.
    using Joins = std::function<bool(std::uint32_t vertex, std::uint32_t a, std::uint32_t b)>;

    Fans(const TriangleMesh& mesh, const OwnerOf& owner_of, const Joins& joins);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::uint32_t at(std::size_t triangle, bool back, std::size_t corner) const {
        return corner_fans_[6 * triangle + (back ? 3 : 0) + corner];
    }

    struct Member {
        std::uint32_t fan;
        std::uint32_t owner;
    };
    [[nodiscard]] std::span<const Member> members() const { return members_; }

private:
    std::size_t size_ = 0;
    std::vector<std::uint32_t> corner_fans_;
    std::vector<Member> members_;
};

}  // namespace nusselt
