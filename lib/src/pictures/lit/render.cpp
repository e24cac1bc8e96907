#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/thread_limit.hpp"
#include "pictures/lit/exposure.hpp"
#include "pictures/lit/lens.hpp"

#include <map>
#include <mutex>

namespace nusselt {

using namespace pictures;

namespace {

constexpr std::uint32_t samples_per_pixel = 8;
constexpr std::size_t pixels_at_once = 1024;

// For each sample. The sun gets one ray in each pass.
struct ShadowRays {
    int to_lamps;
    int passes;
};
constexpr ShadowRays default_rays{3, 1};
constexpr ShadowRays lamp_penumbra_rays{16, 2};
constexpr ShadowRays sun_penumbra_rays{1, 8};

class Renderer {
public:
    Renderer(const detail::SolutionData& solution, const Camera& camera, const Vec2& size,
             std::optional<int> shadow_effort)
        : solution_(solution),
          shader_(solution, shadow_effort),
          lens_(*solution.model->shading, camera, size.x / size.y),
          size_(size) {}

    struct Pixel {
        Vec radiosity{0};
        std::array<Vec, samples_per_pixel> samples{};
        bool is_covered = true;  // By the scene.
        bool is_noisy = false;
    };

    [[nodiscard]] Pixel sample(int x, int y, const ShadowRays& rays) const {
        Pixel pixel;
        double darkest = std::numeric_limits<double>::infinity();
        double brightest = 0;
        std::optional<Spot> last;
        Vec gathered{0};
        std::vector<Glimpse> glimpses;
        // Neighbours get other runs of numbers, which turns bands in penumbras into fine grain.
        const auto first_number =
            static_cast<std::uint32_t>(RowRandom(x, y).bits() % 4096) * samples_per_pixel;
        for (std::uint32_t turn = 0; turn < samples_per_pixel; ++turn) {
            // The middle one comes first, since its gathered light may serve for all.
            const std::uint32_t i = (turn + samples_per_pixel / 2) % samples_per_pixel;
            const Vec2 within = (Vec2(i, i * 5 % samples_per_pixel) + 0.5) / double{samples_per_pixel};
            const Vec direction = lens_.direction_at((Vec2(x, y) + within) / size_);
            lens_.look_through(direction, glimpses);
            pixel.is_covered &= !glimpses.empty() && glimpses[0].spot;
            double light = 0;
            for (const auto& [spot, towards, weight, is_mirrored] : glimpses) {
                if (!spot) {
                    pixel.samples[i] += weight * background(towards);
                    continue;
                }
                // It changes slowly, and costs a search.
                if (!last || last->triangle != spot->triangle || glimpses.size() > 1)
                    gathered = shader_.gathered(*spot).irradiance;
                last = spot;
                const Vec irradiance =
                    gathered + shader_.direct(*spot, rays.to_lamps, first_number + i, rays.passes);
                pixel.samples[i] += weight * shader_.radiosity(*spot, irradiance);
                light += luminance(weight * irradiance);
            }
            if (glimpses.empty() || !glimpses[0].spot) continue;
            darkest = std::min(darkest, light);
            brightest = std::max(brightest, light);
        }
        for (const Vec& sample : pixel.samples) pixel.radiosity += sample / double{samples_per_pixel};
        pixel.is_noisy = darkest < 0.93 * brightest;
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

// Nothing unless its samples differ much.
std::optional<Image::Edge> edge_of(std::size_t number, const Renderer::Pixel& pixel) {
    const auto [darkest, brightest] = std::ranges::minmax(pixel.samples, {}, luminance);
    if (!(luminance(brightest) > 2 * luminance(darkest))) return {};
    Image::Edge edge{number, {}};
    for (const glm::vec3 sample : pixel.samples) edge.samples.push_back({sample.x, sample.y, sample.z});
    return edge;
}

bool has_sun(const radiosity::DirectLight& light) {
    return std::ranges::any_of(light.lights(), [](const Light& one) { return one.kind == Light::Kind::sun; });
}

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
    const detail::SolutionData& data = *detail::Access::data_of(solution);
    const Renderer renderer(data, camera, {width, height}, options.shadow_effort);

    const std::size_t count = static_cast<std::size_t>(width) * height;
    Image image{width, height, std::vector<float>(3 * count)};
    const std::size_t meter_step = count / 50000 * 2 + 1;
    std::vector<Brightness> meter(divide_up(count, meter_step));
    std::map<std::size_t, Image::Edge> edges;
    std::mutex edges_mutex;
    const auto shade = [&](std::size_t i, const ShadowRays& rays) {
        const Renderer::Pixel pixel =
            renderer.sample(static_cast<int>(i % width), static_cast<int>(i / width), rays);
        for (int channel = 0; channel < 3; ++channel)
            image.pixels[3 * i + channel] = static_cast<float>(pixel.radiosity[channel]);
        if (i % meter_step == 0 && pixel.is_covered) meter[i / meter_step] = {luminance(pixel.radiosity), 1};
        if (std::optional<Image::Edge> edge = edge_of(i, pixel)) {
            const std::lock_guard lock(edges_mutex);
            edges[i] = std::move(*edge);
        }
        return pixel.is_noisy;
    };
    std::vector<std::uint8_t> is_noisy(count);
    parallel_for(
        count, [&](std::size_t i) { is_noisy[i] = shade(i, default_rays) ? 1 : 0; }, pixels_at_once);
    const auto shade_again = [&](std::size_t i) {
        if (is_near_noise(is_noisy, i, width))
            shade(i, data.light->has_lamps() ? lamp_penumbra_rays : sun_penumbra_rays);
    };
    if (data.light->has_lamps() || has_sun(*data.light)) parallel_for(count, shade_again, pixels_at_once);
    for (auto& [pixel, edge] : edges) image.edges.push_back(std::move(edge));
    image.exposure = choose_exposure(std::move(meter));
    return image;
}

}  // namespace nusselt
