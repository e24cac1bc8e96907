
#include "pictures/camera/camera.hpp"
#include "pictures/maps/site_views.hpp"
#include "scene/sky.hpp"

#include <fmt/core.h>

namespace nusselt::maps {

namespace {

constexpr std::size_t max_panels = 64;

class MapPainter {
public:
    MapPainter(const PaintedScene& painted, io::Sheet& sheet)
        : painted_(painted), sheet_(sheet), caster_(painted.geometry) {}

    // Shading would falsify the colours, so shapes show by darker lines along their edges.
    void draw(const Camera& camera, glm::ivec2 corner, glm::ivec2 size) const {
        const pictures::Pinhole pinhole(painted_.geometry, painted_.scene.up_vector(), camera,
                                        static_cast<double>(size.x) / size.y);
#pragma omp parallel for schedule(dynamic)
        for (int y = 0; y < size.y; ++y) {
            for (int x = 0; x < size.x; ++x) {
                std::array<Seen, 4> seen;
                io::Paint sum{0};
                bool has_edge = false;
                for (int i = 0; i < 4; ++i) {
                    seen[i] = look(
                        pinhole.eye(),
                        pinhole.direction_at((Vec2(x, y) + 0.15 + 0.7 * Vec2(i % 2, i / 2)) / Vec2(size)));
                    sum += seen[i].paint / 4.0;
                    has_edge |= glm::distance(seen[i].normal, seen[0].normal) > 0.5;
                }
                sheet_.paint(corner + glm::ivec2(x, y), has_edge ? 0.72 * sum : sum);
            }
        }
    }

private:
    struct Seen {
        io::Paint paint{255};
        Vec normal{0};
    };

    // Through bare backs, so that a room shows its inside.
    [[nodiscard]] Seen look(const Vec& eye, const Vec& direction) const {
        const TriangleMesh& mesh = painted_.geometry.mesh;
        for (auto hit = caster_.first_hit(eye, direction); hit;
             hit = caster_.next_hit(eye, direction, *hit)) {
            const Triangle& triangle = mesh.triangles[hit->triangle];
            const std::uint32_t row = hit->on_front ? triangle.front : triangle.back;
            const Vec normal =
                (hit->on_front ? 1.0 : -1.0) * glm::normalize(area_vector(mesh.points(triangle)));
            if (row != no_patch) return {painted_.paint_of(row, normal), normal};
        }
        return {};
    }

    const PaintedScene& painted_;
    io::Sheet& sheet_;
    embree::RayCaster caster_;
};

std::string whence(const SceneData& scene, const Camera& camera) {
    constexpr std::array names{"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
    const Sky compass({}, scene.up, scene.north);
    const Vec back = to_vec(camera.position) - to_vec(camera.target);
    return names
        [std::lround(
             glm::degrees(std::atan2(glm::dot(back, compass.east), glm::dot(back, compass.north))) / 45 + 8) %
         8];
}

}  // namespace

io::Sheet draw_map(const PaintedScene& painted, const std::string& title, const RenderOptions& options) {
    io::Sheet sheet(options.width, options.height);
    const MapPainter painter(painted, sheet);
    const glm::ivec2 room(options.width, options.height - io::Sheet::legend_height);
    const std::vector<Triangles> groups =
        options.camera ? std::vector<Triangles>(1) : groups_to_show(painted);
    const auto count = static_cast<int>(std::min(groups.size(), max_panels));
    const int columns =
        std::min(static_cast<int>(std::ceil(std::sqrt(1.0 * count * room.x / room.y))), count);
    const glm::ivec2 size = glm::max(room / glm::ivec2(columns, (count + columns - 1) / columns), 32);
    for (int panel = 0; panel < count; ++panel) {
        const glm::ivec2 corner = size * glm::ivec2(panel % columns, panel / columns);
        const glm::ivec2 inner(size.x, size.y - (count > 1 ? 22 : 12));
        const Camera camera =
            options.camera ? *options.camera : camera_on(painted, groups[panel], 1.0 * inner.x / inner.y, 30);
        painter.draw(camera, corner, inner);
        const io::Sheet::Lettering small{.anchor = 0.5, .colour = io::Paint(90)};
        const glm::ivec2 foot = corner + glm::ivec2(size.x / 2, inner.y);
        sheet.write(foot, "Seen from " + whence(painted.scene, camera), small);
        const double second = camera.target[painted.scene.up == UpAxis::z ? 1 : 2];
        if (count > 1)
            sheet.write(foot + glm::ivec2(0, 12), fmt::format("{:.0f}, {:.0f}", camera.target[0], second),
                        small);
    }
    sheet.draw_legend(
        groups.size() > max_panels ? fmt::format("{} ({} of {} groups)", title, count, groups.size()) : title,
        painted.low, painted.high);
    return sheet;
}

}  // namespace nusselt::maps
