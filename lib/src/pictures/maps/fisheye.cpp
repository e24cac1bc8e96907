// The zenith is in the middle, and altitude falls evenly to the rim. As on a map, north is up and east right.
#include "base/access.hpp"
#include "base/input_file.hpp"
#include "device/embree/ray_caster.hpp"
#include "formats/images/sheet.hpp"
#include "job/sampling/receivers.hpp"
#include "physics/solar/optics.hpp"
#include "physics/solar/sky_light.hpp"

#include <nusselt/maps.hpp>

#include <numbers>

namespace nusselt {

namespace {

constexpr int fisheye_radius = 400;
constexpr int fisheye_side = 2 * fisheye_radius + 80;

class Fisheye {
public:
    Fisheye(const SceneData& scene, const Vec3& point, const Weather& weather, const SolarOptions& options)
        : scene_(scene),
          weather_(weather),
          daylight_(weather, options),
          transmittance_(solar::Optics(scene, options).transmittance_in(scene.geometry)),
          compass_({}, scene.up, scene.north),
          caster_(scene.geometry),
          eye_(Receivers(scene.geometry, std::array{Sensor{point, to_array(compass_.up)}}).sensor(0).eye),
          brightest_(std::max(*std::max_element(daylight_.exitance().begin() + 1, daylight_.exitance().end()),
                              1e-9)) {
        eye_ += caster_.clearance(eye_) * compass_.up;
    }

    const io::Sheet& draw() {
        const double sky_view_factor = draw_sky();
        draw_rings();
        std::string caption = fmt::format("Sky view factor {:.2f}", sky_view_factor);
        if (!weather_.steps.empty()) {
            draw_paths();
            caption += fmt::format(", {:.0f} sun hours", draw_suns());
            sheet_.write({10, fisheye_side - 36}, "Red: the sun in sight. Black: hidden.", {});
            sheet_.write({10, fisheye_side - 22}, "Paths on each 21st, in standard time.", {});
            sheet_.draw_legend("Sky radiance without the sun, kWh/(m2 sr)", 0, brightest_ / std::numbers::pi);
        }
        sheet_.write({10, 10}, caption, {.scale = 2});
        return sheet_;
    }

private:
    struct Glimpse {
        double passed = 1;
        io::Paint cover{0};  // Of the first thing in the way.
    };

    static glm::ivec2 place_of(SunPosition position) {
        const double azimuth = glm::radians(position.azimuth);
        return glm::round(fisheye_side / 2.0 + fisheye_radius * (1 - position.altitude / 90) *
                                                   Vec2(std::sin(azimuth), -std::cos(azimuth)));
    }

    [[nodiscard]] Glimpse look(const Vec& compass) const {
        const Vec direction = compass_.in_scene(compass);
        Glimpse glimpse;
        for (auto hit = caster_.first_hit(eye_, direction); hit && glimpse.passed > 0;
             hit = caster_.next_hit(eye_, direction, *hit)) {
            const Triangle& triangle = scene_.geometry.mesh.triangles[hit->triangle];
            const Vec normal = glm::normalize(area_vector(scene_.geometry.mesh.points(triangle)));
            if (glimpse.passed == 1)
                glimpse.cover =
                    io::Paint(135 + 65 * std::abs(glm::dot(normal, glm::normalize(Vec(3, 1, 2)))));
            glimpse.passed *= specular_at({transmittance_.empty() ? 0 : transmittance_[hit->triangle], 0},
                                          static_cast<float>(std::abs(glm::dot(normal, direction))))
                                  .passed;
        }
        return glimpse;
    }

    // Returns the sky view factor.
    double draw_sky() {
        double open = 0;
        double all = 0;
        for (int i = 0; i < fisheye_side * fisheye_side; ++i) {
            const glm::ivec2 pixel(i % fisheye_side, i / fisheye_side);
            const Vec2 offset = (Vec2(pixel) + 0.5 - fisheye_side / 2.0) / double{fisheye_radius};
            const double radius = glm::length(offset);
            if (radius >= 1) continue;
            const Vec direction =
                compass_direction({glm::degrees(std::atan2(offset.x, -offset.y)), 90 * (1 - radius)});
            const Glimpse glimpse = look(direction);
            const io::Paint sky =
                weather_.steps.empty()
                    ? io::Paint(170, 210, 250)
                    : io::paint_for(daylight_.exitance()[daylight_.patch_at(direction)] / brightest_);
            sheet_.paint(pixel, glm::mix(glimpse.cover, sky, glimpse.passed));
            const double weight = std::sin(std::numbers::pi * radius) / radius;
            open += weight * glimpse.passed;
            all += weight;
        }
        return open / all;
    }

    void draw_rings() {
        for (const double altitude : {0, 30, 60}) {
            for (int i = 0; i<3600; i += altitude> 0 ? 10 : 1)
                sheet_.paint(place_of({i / 10.0, altitude}), io::Paint(40));
        }
        for (int i = 0; i < 4; ++i)
            sheet_.write(place_of({90.0 * i, -4}) - glm::ivec2(0, 7), std::string(1, "NESW"[i]), {2, 0.5});
    }

    void draw_paths() {
        for (int month = 1; month <= 12; ++month) {
            for (int tick = 0; tick < 24 * 240; ++tick) {
                const SunPosition sun = sun_position(weather_.location, {2001, month, 21, tick / 240.0});
                if (sun.altitude > 0) sheet_.paint(place_of(sun), io::Paint(255));
            }
        }
        for (int hour = 0; hour < 24; ++hour) {
            const SunPosition sun = sun_position(
                weather_.location, {2001, weather_.location.latitude < 0 ? 12 : 6, 21, 1.0 * hour});
            const glm::ivec2 place = place_of(sun);
            if (sun.altitude <= 0) continue;
            sheet_.fill(place - glm::ivec2(8, 6), {16, 12}, io::Paint(255));
            sheet_.write(place - glm::ivec2(0, 4), std::to_string(hour), {.anchor = 0.5});
        }
    }

    // Returns the sun hours.
    double draw_suns() {
        double hours = 0;
        for (const solar::Daylight::Sun& sun : daylight_.suns()) {
            const double passed = look(sun.direction).passed;
            hours += passed * sun.hours;
            const glm::ivec2 place =
                place_of(sun_position(weather_.location, weather_.steps[sun.step].middle));
            sheet_.fill(place - 1, {3, 3}, passed * io::Paint(235, 40, 30));
        }
        return hours;
    }

    const SceneData& scene_;
    const Weather& weather_;
    solar::Daylight daylight_;
    std::vector<float> transmittance_;
    Sky compass_;
    embree::RayCaster caster_;
    Vec eye_;
    double brightest_;
    io::Sheet sheet_{fisheye_side, fisheye_side + io::Sheet::legend_height};
};

}  // namespace

void save_fisheye(const Scene& scene, const Vec3& point, const Weather& weather,
                  const std::filesystem::path& file, const SolarOptions& options) {
    if (io::extension_of(file) != ".png") io::reject(file, "a fisheye's name must end in .png");
    Fisheye(*detail::Access::data_of(scene), point, weather, options).draw().save(file);
}

}  // namespace nusselt
