#include "formats/images/codecs.hpp"

#include "base/input_file.hpp"
#include "base/output_file.hpp"

#include "base/colour.hpp"

#include <stb_image_write.h>
#include <tinyexr.h>

#include <memory>
#include <ostream>

namespace nusselt {

namespace {

using glm::max;
#define REAL double
#define COLOUR Vec
#include "kernels/display/tone_curve.glsl"
#undef COLOUR
#undef REAL

}  // namespace

std::string io::encode_exr(const Image& image) {
    // The format wants its channels in alphabetical order.
    std::array<EXRChannelInfo, 3> channels{};
    std::array<std::vector<float>, 3> planes;
    std::array<unsigned char*, 3> starts{};
    std::array types{TINYEXR_PIXELTYPE_FLOAT, TINYEXR_PIXELTYPE_FLOAT, TINYEXR_PIXELTYPE_FLOAT};
    for (std::size_t plane = 0; plane < 3; ++plane) {
        channels[plane].name[0] = "BGR"[plane];
        for (std::size_t i = 2 - plane; i < image.pixels.size(); i += 3)
            planes[plane].push_back(image.pixels[i]);
        starts[plane] = reinterpret_cast<unsigned char*>(planes[plane].data());
    }
    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = 3;
    header.channels = channels.data();
    header.pixel_types = header.requested_pixel_types = types.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    EXRImage content;
    InitEXRImage(&content);
    content.num_channels = 3;
    content.images = starts.data();
    content.width = image.width;
    content.height = image.height;

    unsigned char* bytes = nullptr;
    const std::size_t size = SaveEXRImageToMemory(&content, &header, &bytes, nullptr);
    const std::unique_ptr<unsigned char, void (*)(void*)> owner(bytes, std::free);
    if (size == 0) fail(ErrorCode::cannot_write, "the picture cannot be encoded as EXR");
    return {bytes, bytes + size};
}

Vec io::for_display(const Vec& radiosity, double exposure) {
    return tone_curve(std::exp2(exposure) * radiosity);
}

void io::check_exposure(double exposure) {
    if (!(std::abs(exposure) <= 200)) fail(ErrorCode::bad_input, "the exposure cannot be {} stops", exposure);
}

std::string io::encode_png(const Image& image) {
    check_exposure(image.exposure);
    std::vector<std::uint8_t> codes(image.pixels.size());
#pragma omp parallel for if (codes.size() > 100'000)
    for (std::size_t i = 0; i < codes.size(); i += 3) {
        const Vec shown =
            for_display({image.pixels[i], image.pixels[i + 1], image.pixels[i + 2]}, image.exposure);
        for (int channel = 0; channel < 3; ++channel) codes[i + channel] = to_srgb(shown[channel]);
    }
    for (const auto& [pixel, samples] : image.edges) {
        if (pixel >= codes.size() / 3) continue;
        Vec mean{0};
        Vec shown{0};
        for (const auto& [r, g, b] : samples) {
            mean += Vec(r, g, b) / static_cast<double>(samples.size());
            shown += for_display({r, g, b}, image.exposure) / static_cast<double>(samples.size());
        }
        const float* values = &image.pixels[3 * pixel];
        if (!(glm::distance(mean, Vec(values[0], values[1], values[2])) < 1e-5 * glm::length(mean))) continue;
        for (int channel = 0; channel < 3; ++channel) codes[3 * pixel + channel] = to_srgb(shown[channel]);
    }
    return encode_png(codes, image.width, image.height);
}

std::string io::encode_png(std::span<const std::uint8_t> codes, int width, int height) {
    std::string bytes;
    const auto append = [](void* all, void* more, int size) {
        static_cast<std::string*>(all)->append(static_cast<char*>(more), size);
    };
    const auto channels = static_cast<int>(codes.size() / width / height);
    if (stbi_write_png_to_func(append, &bytes, width, height, channels, codes.data(), 0) == 0)
        throw std::bad_alloc();
    return bytes;
}

void save(const Image& image, const std::filesystem::path& file) {
    const std::string extension = io::extension_of(file);
    if (extension != ".png" && extension != ".exr")
        io::reject(file, "a picture's name must end in .png or .exr");
    if (std::min(image.width, image.height) < 1 ||
        image.pixels.size() != std::size_t{3} * image.width * image.height)
        fail(ErrorCode::bad_input, "there are {} values for a picture of {} x {}", image.pixels.size(),
             image.width, image.height);
    const std::string bytes = extension == ".png" ? io::encode_png(image) : io::encode_exr(image);
    io::write_file(file, [&](std::ostream& out) { out << bytes; });
}

}  // namespace nusselt
