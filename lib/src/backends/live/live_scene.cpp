#include "backends/live/live_scene.hpp"

#include "backends/beams/ray_origins.hpp"
#include "base/parallel.hpp"
#include "scene/appearance.hpp"

#include <glm/trigonometric.hpp>

namespace nusselt::live {

LiveScene::LiveScene(const Geometry& its_geometry)
    : geometry(its_geometry), frame(geometry), bodies_(geometry) {
    for (std::uint32_t patch = 0; patch < geometry.patches.size(); ++patch) {
        std::uint32_t count = 0;
        // A quad may have to be split, now or after a move.
        for (const Quad& quad : geometry.all_cells_of(patch)) count += quad[0] == quad[3] ? 1 : 2;
        piece_starts.push_back(piece_starts.back() + count);
    }
    resize_in_parallel(pieces, piece_starts.back());
    place_pieces({0, geometry.patches.size()});
    for (const Body& body : geometry.bodies) {
        Range& range = body_patches_.emplace_back(Range{geometry.patches.size(), 0});
        for (const Triangle& triangle :
             std::span(geometry.mesh.triangles).subspan(body.first_triangle, body.triangle_count)) {
            for (const std::size_t patch : {triangle.front, triangle.back}) {
                if (patch != no_patch) range = {std::min(range.first, patch), std::max(range.end, patch + 1)};
            }
        }
        range.first = std::min(range.first, range.end);
    }
}

void LiveScene::place_pieces(Range patches) {
    const auto place = [&](std::size_t i) {
        const std::uint32_t patch = to_index(patches.first + i);
        const std::span own(pieces.data() + piece_starts[patch], pieces.data() + piece_starts[patch + 1]);
        std::ranges::fill(own, Piece{{0, 0, 0, 1}, {}, {}, {}});
        std::size_t count = 0;
        double area = 0;
        for (const Quad& quad : geometry.cells_of(patch)) {
            const Cell cell(geometry.mesh, quad);
            if (!(cell.area() > 0)) continue;
            for (const auto& [beam, share] : rays::ray_origins_of(cell, geometry, frame)) {
                if (!(share > 0)) continue;
                const double its_area = share * cell.area() * frame.scale() * frame.scale();
                area += its_area;
                own[count++] = {{beam.corner, area},
                                {beam.edge_u, beam.is_triangle},
                                {beam.edge_v, its_area},
                                {beam.normal, 0}};
            }
        }
        for (Piece& piece : own.first(count)) piece.corner.w /= own[count - 1].corner.w;
    };
    parallel_for(patches.end - patches.first, place, 512);
}

void LiveScene::follow_bodies() {
    const std::vector<std::size_t> changed = bodies_.changed(geometry);
    for (const std::size_t body : changed) place_pieces(body_patches_[body]);
    bodies_.catch_up(geometry);
    if (!changed.empty() && !lamp_patches_.empty()) weigh_lamps();
}

void LiveScene::set_finishes(std::vector<Finish> values) {
    lamp_patches_.clear();
    for (std::uint32_t patch = 0; patch < values.size(); ++patch) {
        if (values[patch].emission.w != 0) lamp_patches_.push_back(patch);
    }
    finishes.assign(std::move(values));
    weigh_lamps();
}

void LiveScene::weigh_lamps() {
    std::vector<LampPiece> found;
    lamp_power_ = 0;
    std::vector<double> powers_so_far;
    for (const std::uint32_t patch : lamp_patches_) {
        const Finish& finish = finishes.values()[patch];
        for (std::uint32_t piece = piece_starts[patch]; piece < piece_starts[patch + 1]; ++piece) {
            const double power =
                luminance(Vec(finish.emission)) * finish.reflectance.w * pieces[piece].edge_v.w;
            if (!(power > 0)) continue;
            found.push_back({piece, patch, 0});
            powers_so_far.push_back(lamp_power_ += power);
        }
    }
    for (std::size_t i = 0; i < found.size(); ++i)
        found[i].share_so_far = static_cast<float>(powers_so_far[i] / lamp_power_);
    lamps.assign(std::move(found));
}

void LiveScene::set_lights(std::span<const Light> given) {
    std::vector<PointLight> placed;
    for (const Light& light : given) {
        if (light.intensity == Rgb{}) continue;
        const bool is_sun = light.kind == Light::Kind::sun;
        const double scale = frame.scale();
        PointLight& own = placed.emplace_back(PointLight{
            {(is_sun ? 1 : scale * scale) * to_vec(light.intensity),
             light.range ? 1 / (scale * *light.range) : 0},
            {is_sun ? Vec(0) : frame.place(to_vec(light.position) - geometry.origin), is_sun ? 1 : 0},
            {light.kind == Light::Kind::point ? Vec(0) : glm::normalize(to_vec(light.direction)), 0},
            {1, 0, 0, 0}});
        if (light.kind != Light::Kind::spot) continue;
        const double outer = std::cos(glm::radians(light.outer_angle));
        const double width = std::max(std::cos(glm::radians(light.inner_angle)) - outer, 1e-3);
        own.cone = {-outer / width, 1 / width, 0, 0};
    }
    lights.assign(std::move(placed));
}

std::vector<glm::vec4> LiveScene::sent_by(std::span<const PatchLight> means) const {
    std::vector<glm::vec4> sent(finishes.values().size());
    for (std::size_t patch = 0; patch < means.size(); ++patch) {
        const Finish& finish = finishes.values()[patch];
        sent[patch] = (1 - finish.emission.w) * finish.emission +
                      finish.reflectance * (means[patch].gathered + means[patch].direct);
    }
    return sent;
}

Sweep LiveScene::sweep() const {
    Sweep sweep{};
    sweep.up.w = lamp_power_ > 0 ? static_cast<float>(1 / lamp_power_) : 0;
    sweep.bare_back = to_index(geometry.patches.size());
    sweep.light_count = to_index(lights.values().size());
    sweep.lamp_count = to_index(lamps.values().size());
    return sweep;
}

}  // namespace nusselt::live
