#include "formats/images/image_map.hpp"

#include "base/colour.hpp"
#include "base/input_file.hpp"
#include "base/limits.hpp"

#include <stb_image.h>

#include <mutex>

namespace nusselt::io {

class StoredImage {
public:
    StoredImage(std::string name, std::vector<unsigned char> bytes)
        : name_(std::move(name)), bytes_(std::move(bytes)) {
        const int known =
            bytes_.empty() ? stbi_info(name_.c_str(), &size_.x, &size_.y, &channels_)
                           : stbi_info_from_memory(bytes_.data(), length(), &size_.x, &size_.y, &channels_);
        if (known == 0) reject(name_, "only PNG, JPEG, TGA, BMP and GIF images can be read");
        if (std::min(size_.x, size_.y) < 1 || std::max(size_.x, size_.y) > max_texture_side)
            reject(name_, "it is {} x {}, and the limit is {}", size_.x, size_.y, max_texture_side);
    }

    [[nodiscard]] glm::ivec2 size() const { return size_; }
    [[nodiscard]] bool has_alpha() const { return channels_ % 2 == 0; }
    [[nodiscard]] std::string encoded() const {
        return bytes_.empty() ? read_bytes(name_) : std::string(bytes_.begin(), bytes_.end());
    }

    // Red, green, blue and alpha, row by row.
    const stbi_uc* pixels() {
        std::call_once(decoded_, [this] { decode(); });
        if (!pixels_) reject(name_, "the image is damaged");
        return pixels_.get();
    }

private:
    [[nodiscard]] int length() const {
        return static_cast<int>(std::min<std::size_t>(bytes_.size(), 0x7FFFFFFF));
    }

    void decode() {
        glm::ivec2 found{0};
        pixels_.reset(bytes_.empty()
                          ? stbi_load(name_.c_str(), &found.x, &found.y, nullptr, 4)
                          : stbi_load_from_memory(bytes_.data(), length(), &found.x, &found.y, nullptr, 4));
        if (found != size_) pixels_.reset();
    }

    std::string name_;
    std::vector<unsigned char> bytes_;
    glm::ivec2 size_{0};
    int channels_ = 0;  // In the file.
    std::once_flag decoded_;
    std::unique_ptr<stbi_uc, void (*)(void*)> pixels_{nullptr, stbi_image_free};
};

namespace {

std::size_t wrapped(double texel, int count, Wrap wrap) {
    const double period = wrap == Wrap::mirror ? 2.0 * count : count;
    double place =
        wrap == Wrap::clamp ? std::min(texel, count - 1.0) : texel - period * std::floor(texel / period);
    if (place >= count) place = period - 1 - place;
    return place > 0 && place < count ? static_cast<std::size_t>(place) : 0;
}

}  // namespace

ImageMap::ImageMap(std::string name, std::vector<unsigned char> bytes)
    : image_(std::make_shared<StoredImage>(std::move(name), std::move(bytes))) {}

template <typename Decode>
auto ImageMap::look_up(const Uv& uv, const Decode& decode) const {
    const stbi_uc* pixels = image_->pixels();
    const glm::ivec2 sides = size();
    const auto at = [&](const Vec2& texel) {
        return decode(pixels + 4 * (wrapped(texel.y, sides.y, wraps[1]) * sides.x +
                                    wrapped(texel.x, sides.x, wraps[0])));
    };
    const Vec2 scaled = scale * Vec2(uv[0], uv[1]);
    const Vec2 place = Vec2(sides) * (rotation.x * scaled + rotation.y * Vec2(scaled.y, -scaled.x) + offset);
    if (!is_bilinear) return at(glm::floor(place));
    const Vec2 low = glm::floor(place - 0.5);
    const Vec2 share = place - 0.5 - low;
    return glm::mix(glm::mix(at(low), at(low + Vec2(1, 0)), share.x),
                    glm::mix(at(low + Vec2(0, 1)), at(low + 1.0), share.x), share.y);
}

Rgb ImageMap::operator()(const Uv& uv) const {
    return to_array(look_up(uv, [](const stbi_uc* pixel) {
        return Vec(from_srgb(pixel[0]), from_srgb(pixel[1]), from_srgb(pixel[2]));
    }));
}

double ImageMap::opacity(const Uv& uv, bool or_grey) const {
    const std::size_t channel = or_grey && !image_->has_alpha() ? 1 : 3;
    return look_up(uv, [channel](const stbi_uc* pixel) { return pixel[channel] / 255.0; });
}

Uv ImageMap::uv_showing(const Vec2& place) const {
    const Vec2 moved = place - offset;
    const Vec2 uv = (rotation.x * moved - rotation.y * Vec2(moved.y, -moved.x)) / scale;
    return {uv.x, uv.y};
}

glm::ivec2 ImageMap::size() const {
    return image_->size();
}

std::string ImageMap::encoded() const {
    return image_->encoded();
}

}  // namespace nusselt::io
