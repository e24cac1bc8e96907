#pragma once

#include <nusselt/scene.hpp>

#include <map>

namespace nusselt::io {

/// A GLB of unlit triangles, with a node for each object. Their colours come from their corners, or from one
/// texture.
class GlbWriter {
public:
    using Floats = std::array<float, 3>;

    /// Positions are given from `origin`. The model is turned so that its up is glTF's.
    GlbWriter(std::vector<std::string> object_names, const Vec3& origin, UpAxis up);

    void set_texture(std::string png) { png_ = std::move(png); }
    /// For the root node's extras.
    void set_note(std::string note) { note_ = std::move(note); }

    /// Three in turn make a triangle. With a texture, the paint is a texture coordinate; else a linear
    /// colour.
    void add_corner(std::uint32_t object, const Floats& position, const Floats& paint);

    /// Whole or not at all.
    void write(const std::filesystem::path& file) const;

private:
    struct Part {
        std::map<std::pair<Floats, Floats>, std::uint32_t> numbers;
        std::vector<Floats> positions;
        std::vector<float> paints;
        std::vector<std::uint32_t> corners;
    };

    std::vector<std::string> names_;
    Vec3 origin_;
    UpAxis up_;
    std::vector<Part> parts_;
    std::string png_;
    std::string note_;
};

}  // namespace nusselt::io
