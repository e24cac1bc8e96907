#pragma once

#include "geometry/vector.hpp"

#include <memory>

namespace nusselt::io {

class StoredImage;

enum class Wrap { repeat, clamp, mirror };

/// An sRGB image as a Texture, with (0, 0) at its top left. Copies share the image.
class ImageMap {
public:
    /// With no bytes, the name is that of a file. Only the header is read now, so form factors never pay for
    /// the rest. This, and the first look-up, throw Error (bad_input).
    explicit ImageMap(std::string name, std::vector<unsigned char> bytes = {});

    [[nodiscard]] Rgb operator()(const Uv& uv) const;
    /// The alpha. An image that has none is opaque, or with `or_grey` gives its own grey.
    [[nodiscard]] double opacity(const Uv& uv, bool or_grey) const;

    /// The texture coordinate that shows this place in the image.
    [[nodiscard]] Uv uv_showing(const Vec2& place) const;
    [[nodiscard]] glm::ivec2 size() const;
    /// The bytes of the image's file.
    [[nodiscard]] std::string encoded() const;

    // As in KHR_texture_transform: scale, rotate, then shift.
    Vec2 scale{1};
    Vec2 rotation{1, 0};  ///< Its cosine and sine.
    Vec2 offset{0};
    std::array<Wrap, 2> wraps{Wrap::repeat, Wrap::repeat};
    bool is_bilinear = false;

private:
    template <typename Decode>
    [[nodiscard]] auto look_up(const Uv& uv, const Decode& decode) const;

    std::shared_ptr<StoredImage> image_;
};

}  // namespace nusselt::io
