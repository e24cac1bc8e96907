#include "formats/images/codecs.hpp"

#include "base/colour.hpp"
#include "base/input_file.hpp"
#include "base/limits.hpp"

#include <stb_image.h>

#include <memory>
#include <mutex>

namespace nusselt::io {

namespace {

class Picture {
public:
    // With no bytes, the name is that of a file.
    Picture(std::string name, std::vector<unsigned char> bytes)
        : name_(std::move(name)), bytes_(std::move(bytes)) {
        const int known = bytes_.empty()
                              ? stbi_info(name_.c_str(), &width_, &height_, nullptr)
                              : stbi_info_from_memory(bytes_.data(), size(), &width_, &height_, nullptr);
        if (known == 0) reject(name_, "only PNG, JPEG, TGA, BMP and GIF images can be read");
        if (std::min(width_, height_) < 1 || std::max(width_, height_) > max_texture_side)
            reject(name_, "it is {} x {}, and the limit is {}", width_, height_, max_texture_side);
    }

    Rgb at(const Uv& uv) {
        std::call_once(decoded_, [this] { decode(); });
        if (!pixels_) reject(name_, "the image is damaged");
        const auto index = [](double share, int count) {
            const double wrapped = share - std::floor(share);
            return wrapped >= 0 && wrapped < 1 ? static_cast<std::size_t>(wrapped * count) : 0;
        };
        const stbi_uc* pixel = pixels_.get() + 3 * (index(uv[1], height_) * width_ + index(uv[0], width_));
        return {from_srgb(pixel[0]), from_srgb(pixel[1]), from_srgb(pixel[2])};
    }

private:
    [[nodiscard]] int size() const {
        return static_cast<int>(std::min<std::size_t>(bytes_.size(), 0x7FFFFFFF));
    }

    void decode() {
        int channels = 0;
        pixels_.reset(bytes_.empty()
                          ? stbi_load(name_.c_str(), &width_, &height_, &channels, 3)
                          : stbi_load_from_memory(bytes_.data(), size(), &width_, &height_, &channels, 3));
        bytes_ = {};
    }

    std::string name_;
    std::vector<unsigned char> bytes_;
    int width_ = 0;
    int height_ = 0;
    std::once_flag decoded_;
    std::unique_ptr<stbi_uc, void (*)(void*)> pixels_{nullptr, stbi_image_free};
};

}  // namespace

Texture read_texture(std::string name, std::vector<unsigned char> bytes) {
    return [picture = std::make_shared<Picture>(std::move(name), std::move(bytes))](const Uv& uv) {
        return picture->at(uv);
    };
}

Texture read_texture(const std::filesystem::path& file) {
    return read_texture(file.string(), {});
}

}  // namespace nusselt::io
