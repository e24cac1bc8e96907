#include "pictures/maps/plan.hpp"

#include "base/access.hpp"
#include "base/colour.hpp"
#include "base/fail.hpp"

#include <map>
#include <numeric>

namespace nusselt::maps {

namespace {

constexpr std::size_t max_plan_panels = 100;
constexpr int title_height = 18;
const io::Paint wall_paint(30);
const io::Paint window_paint(0, 170, 255);

Vec2 in_plan(const SceneData& scene, const Vec& point) {
    return {point.x, scene.up == UpAxis::z ? point.y : -point.z};
}

// Liang and Barsky's clipping.
std::optional<std::array<Vec2, 2>> clipped(const Vec2& from, const Vec2& to, const PlanPanel& panel) {
    Vec2 span(0, 1);
    for (int axis = 0; axis < 2; ++axis) {
        const double way = to[axis] - from[axis] + 1e-300;
        const Vec2 ends((panel.low[axis] - from[axis]) / way, (panel.high[axis] - from[axis]) / way);
        span = {std::max(span.x, std::min(ends.x, ends.y)), std::min(span.y, std::max(ends.x, ends.y))};
    }
    if (!(span.x < span.y)) return {};
    return std::array{glm::mix(from, to, span.x), glm::mix(from, to, span.y)};
}

void cut_walls(const SceneData& scene, double height, PlanPanel& panel) {
    const Geometry& geometry = scene.geometry;
    const Vec up = scene.up_vector();
    const auto cut = [&](std::uint32_t number) {
        const Triangle& triangle = geometry.mesh.triangles[number];
        const TrianglePoints points = geometry.mesh.points(triangle);
        std::vector<Vec2> ends;
        for (std::size_t i = 0; i < 3; ++i) {
            const double from = glm::dot(points[i], up) - height;
            const double to = glm::dot(points[(i + 1) % 3], up) - height;
            if ((from < 0) != (to < 0))
                ends.push_back(in_plan(scene, glm::mix(points[i], points[(i + 1) % 3], from / (from - to))));
        }
        const auto line = ends.size() == 2 ? clipped(ends[0], ends[1], panel) : std::nullopt;
        const Material& material =
            scene.source.materials[scene.source.face_materials[geometry.patches[triangle.front].face]];
        if (line) (material.transmittance == Rgb{} ? panel.walls : panel.windows).push_back(*line);
    };
    geometry.tree.search(
        [&](const Box& box) { return glm::dot(box.low, up) <= height && glm::dot(box.high, up) >= height; },
        cut);
}

PlanPanel panel_of(const ValueMap& map, std::span<const std::uint32_t> rows, double spacing) {
    const SceneData& scene = *detail::Access::data_of(map.scene);
    PlanPanel panel{map.grids.at(rows[0]), {}};
    panel.spacing = spacing;
    panel.high = -(panel.low = Vec2(std::numeric_limits<double>::infinity()));
    double height = 0;
    for (const std::uint32_t row : rows) {
        const Vec point = to_vec(map.sensors.value()[row].position) - scene.geometry.origin;
        const Vec2 place = panel.sensors.emplace_back(in_plan(scene, point), row).first;
        panel.low = glm::min(panel.low, place);
        panel.high = glm::max(panel.high, place);
        height += glm::dot(point, scene.up_vector()) / static_cast<double>(rows.size());
    }
    const double margin = std::max(spacing, 0.12 * glm::distance(panel.low, panel.high));
    panel.low -= margin;
    panel.high += margin;
    // The sensors may lie on a floor or under a ceiling.
    const double side = glm::dot(to_vec(map.sensors.value()[rows[0]].normal), scene.up_vector()) < 0 ? -1 : 1;
    // A sill is often a little above a work plane.
    cut_walls(scene, height + side * std::min(2 * spacing, margin), panel);
    panel.walls.clear();
    cut_walls(scene, height + side * 0.02 * spacing, panel);
    return panel;
}

// The number of columns that gives the largest panels, and their scale in the room.
std::pair<int, double> arrange(std::span<const PlanPanel> panels, const Vec2& room, double room_for_title) {
    Vec2 largest(0);
    for (const PlanPanel& panel : panels) largest = glm::max(largest, panel.high - panel.low);
    std::pair best(1, 0.0);
    for (int columns = 1; columns <= std::ssize(panels); ++columns) {
        const double rows = std::ceil(static_cast<double>(panels.size()) / columns);
        const double scale =
            std::min(room.x / columns / largest.x, (room.y / rows - room_for_title) / largest.y);
        if (scale > best.second) best = {columns, scale};
    }
    return best;
}

void draw_line(io::Sheet& sheet, const Vec2& from, const Vec2& to, const io::Paint& paint) {
    const int steps = static_cast<int>(2 * glm::distance(from, to)) + 1;
    for (int step = 0; step <= steps; ++step)
        sheet.fill(glm::ivec2(glm::floor(glm::mix(from, to, 1.0 * step / steps) - 0.5)), {2, 2}, paint);
}

}  // namespace

std::vector<PlanPanel> plan_of(const ValueMap& map) {
    const SceneData& scene = *detail::Access::data_of(map.scene);
    if (!map.sensors || map.grids.size() != map.sensors->size())
        fail(ErrorCode::bad_input, "a plan needs sensors, and the name of a grid for each");
    const std::vector<Sensor>& sensors = *map.sensors;
    std::map<std::string_view, std::size_t> numbers;
    std::vector<std::vector<std::uint32_t>> grids;
    for (std::uint32_t row = 0; row < sensors.size(); ++row) {
        if (numbers.try_emplace(map.grids[row], grids.size()).second) grids.emplace_back();
        grids[numbers[map.grids[row]]].push_back(row);
    }
    const auto height_of = [&](std::uint32_t row) {
        return glm::dot(to_vec(sensors[row].position), scene.up_vector());
    };
    std::vector<PlanPanel> panels;
    for (std::vector<std::uint32_t>& rows : grids) {
        std::vector<Sensor> own;
        own.reserve(rows.size());
        for (const std::uint32_t row : rows) own.push_back(sensors[row]);
        const double spacing = spacing_of(own, scene.geometry.size);
        std::ranges::stable_sort(rows, {}, height_of);
        for (std::size_t first = 0, end = 1; end <= rows.size(); ++end) {
            if (end < rows.size() && height_of(rows[end]) - height_of(rows[end - 1]) <= 1.01 * spacing)
                continue;
            if (panels.size() == max_plan_panels)
                fail(ErrorCode::bad_input, "a plan has room for {} grids or storeys", max_plan_panels);
            panels.push_back(panel_of(map, std::span(rows).subspan(first, end - first), spacing));
            if (end - first < rows.size())
                panels.back().title += fmt::format(", at {:.4g}", height_of(rows[first]));
            first = end;
        }
    }
    return panels;
}

io::Sheet draw_plan(const ValueMap& map, const PaintedScene& painted, const RenderOptions& options) {
    const std::vector<PlanPanel> panels = plan_of(map);
    io::Sheet sheet(options.width, options.height);
    const Vec2 room(options.width, options.height - io::Sheet::legend_height);
    const auto arrangement = arrange(panels, room, title_height);
    const int columns = arrangement.first;
    const double scale = arrangement.second;
    if (scale == 0) fail(ErrorCode::bad_input, "{} panels need a larger picture", panels.size());
    const Vec2 cell = room / Vec2(columns, divide_up(panels.size(), columns));
    for (int number = 0; number < std::ssize(panels); ++number) {
        const PlanPanel& panel = panels[number];
        const Vec2 middle =
            cell * (Vec2(number % columns, number / columns) + 0.5) + Vec2(0, title_height / 2);
        const auto pixel_of = [&](const Vec2& place) {
            return middle + scale * Vec2(1, -1) * (place - (panel.low + panel.high) / 2.0);
        };
        for (const auto& [place, row] : panel.sensors) {
            const glm::ivec2 corner(glm::round(pixel_of(place) - scale * panel.spacing / 2));
            const glm::ivec2 end(glm::round(pixel_of(place) + scale * panel.spacing / 2));
            sheet.fill(corner, glm::max(end - corner, 1), painted.paint_of(row, {}));
        }
        for (const auto& [from, to] : panel.walls) draw_line(sheet, pixel_of(from), pixel_of(to), wall_paint);
        for (const auto& [from, to] : panel.windows)
            draw_line(sheet, pixel_of(from), pixel_of(to), window_paint);
        sheet.write({middle.x, pixel_of(panel.high).y - title_height + 6}, panel.title,
                    {.anchor = 0.5, .room = static_cast<int>(cell.x)});
    }
    sheet.draw_legend(map.title, painted.low, painted.high);
    return sheet;
}

LitMesh plan_mesh(const ValueMap& map, const PaintedScene& painted) {
    const std::vector<PlanPanel> panels = plan_of(map);
    const auto arrangement = arrange(panels, {4, 3}, 0);
    const int columns = arrangement.first;
    const double scale = arrangement.second;
    const Vec2 cell = Vec2(4, 3) / Vec2(columns, divide_up(panels.size(), columns));
    LitMesh mesh;
    for (int number = 0; number < std::ssize(panels); ++number) {
        const PlanPanel& panel = panels[number];
        const Vec2 middle =
            Vec2(-2, 1.5) + Vec2(1, -1) * cell * (Vec2(number % columns, number / columns) + 0.5);
        const auto add_bar = [&](const Vec2& from, const Vec2& to, double width, float height,
                                 const io::Paint& paint, std::uint32_t row) {
            const Vec2 across = width / 2 * glm::normalize(Vec2(from.y - to.y, to.x - from.x));
            const auto linear = [&](int i) {
                return static_cast<float>(from_srgb(static_cast<std::uint8_t>(paint[i])));
            };
            for (const Vec2& corner :
                 {from - across, to - across, to + across, from - across, to + across, from + across}) {
                const glm::vec2 place = middle + scale * (corner - (panel.low + panel.high) / 2.0);
                mesh.corners.push_back({{place.x, place.y, height}, {linear(0), linear(1), linear(2)}, row});
            }
        };
        const Vec2 half(panel.spacing / 2, 0);
        for (const auto& [place, row] : panel.sensors)
            add_bar(place - half, place + half, panel.spacing, 0, painted.paint_of(row, {}), row);
        for (const auto& [from, to] : panel.walls)
            add_bar(from, to, 0.012 / scale, 0.002F, io::Paint(255), painted.no_row());
        for (const auto& [from, to] : panel.windows)
            add_bar(from, to, 0.012 / scale, 0.004F, io::Paint(90), painted.no_row());
    }
    return mesh;
}

}  // namespace nusselt::maps
