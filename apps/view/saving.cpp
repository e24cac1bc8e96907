#include "saving.hpp"

#include <nusselt/error.hpp>

#include <GL/glew.h>
#include <fmt/core.h>
#include <stb_image_write.h>

#include <filesystem>
#include <fstream>
#include <vector>

namespace nusselt::view {

std::string unused_name(std::string_view extension) {
    std::string name;
    for (int number = 1; name.empty() || std::filesystem::exists(name); ++number)
        name = fmt::format("nusselt-{}{}", number, extension);
    return name;
}

std::string save_screenshot(int width, int height) {
    const std::ptrdiff_t row = 3L * width;
    std::vector<char> pixels(row * height);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    std::string name = unused_name(".png");

    const std::string temporary = "." + name;
    std::ofstream out(temporary, std::ios::binary);
    const auto append = [](void* stream, void* bytes, int size) {
        static_cast<std::ofstream*>(stream)->write(static_cast<char*>(bytes), size);
    };
    const int encoded = stbi_write_png_to_func(append, &out, width, height, 3, &pixels[row * (height - 1)],
                                               static_cast<int>(-row));
    out.close();
    std::error_code error;
    if (encoded != 0 && out) std::filesystem::rename(temporary, name, error);
    if (encoded != 0 && out && !error) return name;
    std::filesystem::remove(temporary, error);
    throw Error(ErrorCode::cannot_write, "cannot write " + std::filesystem::absolute(name).string());
}

}  // namespace nusselt::view
