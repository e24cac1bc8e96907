#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/thread_limit.hpp"
#include "pictures/lit/exposure.hpp"
#include "pictures/lit/lens.hpp"

namespace nusselt {

using namespace pictures;

namespace {

constexpr std::uint32_t samples_per_pixel = 8;
constexpr int default_rays = 3;
constexpr int penumbra_rays = 32;

class Renderer {
public:
    Renderer(const detail::SolutionData& solution, const Camera& camera, const Vec2& size)
        : solution_(solution),
          shader_(solution),
          lens_(*solution.model->shading, camera, size.x / size.y),
          size_(size) {}

    struct Pixel {
        Vec radiosity{0};
        bool is_covered = true;  // By the scene.
        bool is_noisy = false;
    };

    [[nodiscard]] Pixel sample(int x, int y, int rays) const {
        Pixel pixel;
        double darkest = std::numeric_limits<double>::infinity();
        double brightest = 0;
        std::optional<Spot> last;
        Vec gathered{0};
        // Neighbours get other runs of numbers, which turns bands in penumbras into fine grain.
        const auto first_number =
            static_cast<std::uint32_t>(RowRandom(x, y).bits() % 4096) * samples_per_pixel;
        for (std::uint32_t i = 0; i < samples_per_pixel; ++i) {
            const Vec2 within = (Vec2(i, i * 5 % samples_per_pixel) + 0.5) / double{samples_per_pixel};
            const Vec direction = lens_.direction_at((Vec2(x, y) + within) / size_);
            const std::optional<Spot> spot = lens_.look(direction).spot;
            if (!spot) {
                pixel.radiosity += background(direction) / double{samples_per_pixel};
                pixel.is_covered = false;
                continue;
            }
            // It changes slowly, and costs a search.
            if (!last || last->triangle != spot->triangle) gathered = shader_.gathered(*spot).irradiance;
            last = spot;
            const Vec irradiance = gathered + shader_.direct(*spot, rays, first_number + i);
            pixel.radiosity += shader_.radiosity(*spot, irradiance) / double{samples_per_pixel};
            darkest = std::min(darkest, luminance(irradiance));
            brightest = std::max(brightest, luminance(irradiance));
        }
        pixel.is_noisy = solution_.light->has_lamps() && darkest < 0.93 * brightest;
        return pixel;
    }

private:
    [[nodiscard]] Vec background(const Vec& direction) const {
        const double rise = glm::dot(direction, solution_.model->shading->up());
        return glm::mix(to_vec(solution_.lighting.ground), to_vec(solution_.lighting.sky),
                        glm::smoothstep(-0.1, 0.05, rise));
    }

    const detail::SolutionData& solution_;
    Shader shader_;
    Lens lens_;
    Vec2 size_;
};

// Few rays can miss a penumbra in one pixel, but hardly in all around it.
bool is_near_noise(const std::vector<std::uint8_t>& is_noisy, std::size_t pixel, std::size_t width) {
    for (std::size_t i = 0; i < 25; ++i) {
        const std::size_t other = pixel + (i / 5) * width + i % 5 - 2 * width - 2;
        if (other < is_noisy.size() && is_noisy[other] != 0) return true;
    }
    return false;
}

}  // namespace

Image render(const Solution& solution, const RenderOptions& options) {
    const int width = options.width;
    const int height = options.height;
    if (std::min(width, height) < 1 || std::max(width, height) > max_texture_side)
        fail(ErrorCode::bad_input, "the sides of a picture must be 1 to {}, not {} x {}", max_texture_side,
             width, height);
    const ThreadLimit limit(solution.report().threads);
    const Camera camera =
        options.camera ? *options.camera : frame(solution, static_cast<double>(width) / height);
    const Renderer renderer(*detail::Access::data_of(solution), camera, {width, height});

    const std::size_t count = static_cast<std::size_t>(width) * height;
    Image image{width, height, std::vector<float>(3 * count)};
    const std::size_t meter_step = count / 50000 * 2 + 1;
    std::vector<Brightness> meter(divide_up(count, meter_step));
    const auto shade = [&](std::size_t i, int rays) {
        const Renderer::Pixel pixel =
            renderer.sample(static_cast<int>(i % width), static_cast<int>(i / width), rays);
        for (int channel = 0; channel < 3; ++channel)
            image.pixels[3 * i + channel] = static_cast<float>(pixel.radiosity[channel]);
        if (i % meter_step == 0 && pixel.is_covered) meter[i / meter_step] = {luminance(pixel.radiosity), 1};
        return pixel.is_noisy;
    };
    std::vector<std::uint8_t> is_noisy(count);
#pragma omp parallel for schedule(dynamic, 1024)
    for (std::size_t i = 0; i < count; ++i) is_noisy[i] = shade(i, default_rays) ? 1 : 0;
#pragma omp parallel for schedule(dynamic, 1024)
    for (std::size_t i = 0; i < count; ++i) {
        if (is_near_noise(is_noisy, i, width)) shade(i, penumbra_rays);
    }
    image.exposure = choose_exposure(std::move(meter));
    return image;
}

}  // namespace nusselt
