#include "pictures/lit/painter.hpp"

#include "base/parallel.hpp"
#include "pictures/lit/spiral.hpp"

namespace nusselt::pictures {

namespace {

constexpr std::uint32_t no_owner = 0xFFFFFFFF;
constexpr std::uint32_t samples_per_texel = 4;
constexpr int rays_per_sample = 6;
constexpr std::size_t texels_at_once = 1024;

// Each texel goes to the nearest piece, which pads the charts.
std::vector<std::uint32_t> assign_texels(const LightmapPage& page) {
    std::vector<std::uint32_t> owners(static_cast<std::size_t>(page.width) * page.height, no_owner);
    std::vector<float> distances(owners.size(), std::numeric_limits<float>::infinity());
    for (std::uint32_t piece = 0; piece < page.pieces.size(); ++piece) {
        const FlatTriangle& corners = page.pieces[piece].corners;
        for_texels_near(corners, page.padding, [&](int x, int y) {
            const std::size_t texel = static_cast<std::size_t>(y) * page.width + x;
            if (x < 0 || y < 0 || x >= page.width || y >= page.height || distances[texel] == 0) return;
            const Vec2 middle(x + 0.5, y + 0.5);
            const auto distance =
                static_cast<float>(glm::distance(blend(corners, nearest_shares(corners, middle)), middle));
            if (distance < distances[texel])
                std::tie(distances[texel], owners[texel]) = std::pair(distance, piece);
        });
    }
    return owners;
}

// In units of length.
double texel_size_on(const LightmapPage::Piece& piece) {
    double size = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const std::size_t next = (i + 1) % 3;
        size = std::max(size, glm::distance(piece.points[i], piece.points[next]) /
                                  glm::distance(piece.corners[i], piece.corners[next]));
    }
    return size;
}

class Painter {
public:
    Painter(const Shader& shader, const LightmapPage& page, Quantity quantity, const LightmapOptions& options)
        : shader_(shader),
          shading_(shader.shading()),
          page_(page),
          quantity_(quantity),
          options_(options),
          owners_(assign_texels(page)),
          texels_(owners_.size()) {}

    Image run() {
        for_owned_texels([this](std::size_t texel) { texels_[texel] = shade(texel); });
        darken_at_walls();
        for (int ring = 0; ring < std::max(page_.padding, 2); ++ring) spread_into_buried(ring == 0);
        if (page_.fills_gaps) fill_gaps();
        Image image{page_.width, page_.height};
        image.pixels.reserve(3 * texels_.size());
        for (const Texel& texel : texels_)
            image.pixels.insert(image.pixels.end(), {texel.light.x, texel.light.y, texel.light.z});
        return image;
    }

private:
    struct Texel {
        glm::vec3 light{0};
        bool has_light = false;   // Unless all of it is buried.
        bool is_open = false;     // Its middle is not buried.
        bool is_sealed = false;   // It is among backs, and may be inside a solid.
        std::uint16_t walls = 0;  // A bit for each neighbour that lies beyond one.
    };

    void for_owned_texels(const std::function<void(std::size_t)>& work) const {
        const auto visit = [&](std::size_t texel) {
            if (owners_[texel] != no_owner) work(texel);
        };
        parallel_for(owners_.size(), visit, texels_at_once);
    }

    // Calls `visit(number, other)` for the eight around, as far as the page goes.
    template <typename Visit>
    void for_neighbours(std::size_t texel, const Visit& visit) const {
        for (int i = 0; i < 9; ++i) {
            const int x = static_cast<int>(texel % page_.width) + i % 3 - 1;
            const int y = static_cast<int>(texel / page_.width) + i / 3 - 1;
            if (i != 4 && x >= 0 && y >= 0 && x < page_.width && y < page_.height)
                visit(i, static_cast<std::size_t>(y) * page_.width + x);
        }
    }

    [[nodiscard]] Site site_in(std::size_t texel, const Vec2& within = Vec2(0.5)) const {
        const LightmapPage::Piece& piece = page_.pieces[owners_[texel]];
        // Slightly off, since walls tend to stand right on a round number of texels.
        const Vec2 place = Vec2(texel % page_.width, texel / page_.width) + within + Vec2(0.0043, 0.0027);
        // Right on an edge, a shadow ray would graze the wall that stands there.
        const Vec shares = glm::mix(nearest_shares(piece.corners, place), Vec(1.0 / 3), 1e-3);
        return {blend(piece.points, shares), piece.normal, 0};
    }

    // Whether a neighbour in the page is one on the surface too. Then this is its middle.
    [[nodiscard]] std::optional<Site> adjacent(std::size_t texel, const Site& middle,
                                               std::size_t other) const {
        if (owners_[other] == no_owner) return {};
        const Site site = site_in(other);
        if (glm::dot(site.normal, middle.normal) < -0.01 ||
            glm::distance(site.eye, middle.eye) > 3 * texel_size_on(page_.pieces[owners_[texel]]))
            return {};
        return site;
    }

    [[nodiscard]] bool is_wall_between(const Site& a, const Site& b) const {
        // High enough to clear a ridge between them.
        const double lift = shading_.caster.clearance(a.eye) +
                            glm::distance(a.eye, b.eye) * (0.02 + 0.5 * glm::distance(a.normal, b.normal));
        const Vec from = a.eye + lift * a.normal;
        const Vec way = b.eye + lift * b.normal - from;
        const double length = glm::length(way);
        return length > 0 && luminance(shading_.passed(from, way / length, length)) < 0.5;
    }

    // Whether a ray soon has passed more backs than fronts. Two faces that lie back to back cancel.
    [[nodiscard]] bool leaves_solid(Vec origin, const Vec& direction) const {
        constexpr int max_crossings = 4;
        const Geometry& geometry = shading_.geometry();
        int left = 0;
        for (int i = 0; i < max_crossings && left < 1; ++i) {
            const auto hit = shading_.caster.first_hit(origin, direction);
            if (!hit || shading_.passes_light(hit->triangle)) return false;
            const std::uint32_t back = geometry.mesh.triangles[hit->triangle].back;
            if (back == no_patch) {
                left += hit->on_front ? -1 : 1;
            } else if (geometry.patches[back].is_back) {
                return false;
            }
            origin += hit->distance * direction;
            origin += shading_.caster.clearance(origin) * direction;
        }
        return left == 1;
    }

    // Where solids touch or overlap, each has the other's fronts within it.
    [[nodiscard]] bool is_in_joined_solids(const Site& site) const {
        constexpr int count = 16;
        if (!radiosity::is_buried(shading_, site, {.exceptions = 6})) return false;
        const Vec origin = site.eye + shading_.caster.clearance(site.eye) * site.normal;
        int inside = 0;
        for (int i = 0; i < count; ++i)
            inside += leaves_solid(origin, on_spiral(site.normal, (i + 0.5) / count, i)) ? 1 : 0;
        return 4 * inside >= 3 * count;
    }

    [[nodiscard]] std::optional<Vec> light_at(const LightmapPage::Piece& piece, const Site& site,
                                              std::optional<std::uint32_t>& hint,
                                              std::uint32_t number) const {
        const std::optional<Spot> spot =
            shader_.spot_near(site, piece.face, longest_edge(piece.points), hint);
        if (!spot) return {};
        hint = spot->triangle;
        auto [irradiance, is_buried] = shader_.gathered(*spot);
        if (is_buried) return {};
        if (!options_.indirect_only) irradiance += shader_.direct(*spot, rays_per_sample, number);
        return quantity_ == Quantity::radiosity ? shader_.radiosity(*spot, irradiance) : irradiance;
    }

    [[nodiscard]] Texel shade(std::size_t texel) const {
        const LightmapPage::Piece& piece = page_.pieces[owners_[texel]];
        if (shading_.scene->roles[piece.face].blocker) return {};
        const Site middle = site_in(texel);
        Texel result;
        for_neighbours(texel, [&](int i, std::size_t other) {
            const std::optional<Site> site = adjacent(texel, middle, other);
            if (site && is_wall_between(middle, *site)) result.walls |= static_cast<std::uint16_t>(1U << i);
        });
        const bool is_inside = result.walls != 0 && radiosity::is_buried(shading_, middle);
        const auto first_number =
            static_cast<std::uint32_t>(RowRandom(0, texel).bits() % 4096) * samples_per_texel;
        std::optional<std::uint32_t> hint = piece.triangle;
        glm::dvec4 sum{0};
        Vec darkest(std::numeric_limits<double>::infinity());
        for (std::uint32_t i = 0; i < samples_per_texel; ++i) {
            Site site = site_in(texel, (Vec2(i, (i * 2 + i / 2 * 3 + 1) % samples_per_texel) + 0.5) /
                                           double{samples_per_texel});
            if (is_inside && radiosity::is_buried(shading_, site)) continue;
            if (!is_inside && is_wall_between(middle, site)) site = middle;
            if (const std::optional<Vec> light = light_at(piece, site, hint, first_number + i)) {
                sum += glm::dvec4(*light, 1);
                darkest = glm::min(darkest, *light);
            }
        }
        // From inside a wall, the samples may come out on either side.
        if (sum.w > 0)
            result = {is_inside ? darkest : Vec(sum) / sum.w, true, !is_inside, false, result.walls};
        result.is_sealed =
            result.is_open && result.walls != 0 &&
            (radiosity::is_buried(shading_, middle, {.exceptions = 2}) || is_in_joined_solids(middle) ||
             (!piece.is_back && radiosity::is_buried(shading_, middle, {.counts_two_sided = true})));
        return result;
    }

    // Real solids have open ends, or two-sided faces. What is sealed and dark is taken for the inside of one.
    static bool is_solid_beside(const Texel& texel, const Texel& other) {
        return texel.is_sealed && !other.is_sealed && luminance(texel.light) < 0.1 * luminance(other.light);
    }

    void darken_at_walls() {
        const std::vector<Texel> before = texels_;
        for_owned_texels([&](std::size_t texel) {
            const Texel& own = before[texel];
            glm::vec3 beyond(std::numeric_limits<float>::infinity());
            glm::vec3 outside = beyond;
            bool is_solid = false;
            for_neighbours(texel, [&](int i, std::size_t other) {
                if ((own.walls >> i) % 2 == 0 || !before[other].is_open ||
                    is_solid_beside(before[other], own))
                    return;
                beyond = glm::min(beyond, before[other].light);
                if (!before[other].is_sealed) outside = glm::min(outside, before[other].light);
                is_solid |= is_solid_beside(own, before[other]);
            });
            texels_[texel].light = is_solid ? outside : glm::min(own.light, beyond);
        });
    }

    // Filtering would draw the black from under a box out into a halo around it. What lies beside a
    // texel within the box may not be known as buried, so the light comes from beyond its walls first.
    void spread_into_buried(bool is_first) {
        const std::vector<Texel> before = texels_;
        for_owned_texels([&](std::size_t texel) {
            const Texel& own = before[texel];
            if (is_first ? own.is_open : own.has_light) return;
            std::optional<glm::vec3> darkest;
            for_neighbours(texel, [&](int i, std::size_t other) {
                const bool counts =
                    is_first ? before[other].is_open && (own.walls == 0 || (own.walls >> i) % 2 == 1)
                             : before[other].has_light;
                if (counts && adjacent(texel, site_in(texel), other))
                    darkest = glm::min(darkest.value_or(before[other].light), before[other].light);
            });
            if (darkest) texels_[texel] = {*darkest, true};
        });
    }

    void fill_gaps() {
        std::vector<std::size_t> front;
        for (std::size_t texel = 0; texel < owners_.size(); ++texel) {
            if (owners_[texel] != no_owner) front.push_back(texel);
        }
        for (std::size_t next = 0; next < front.size(); ++next) {
            const std::size_t texel = front[next];
            for_neighbours(texel, [&](int /*number*/, std::size_t other) {
                if (owners_[other] != no_owner) return;
                owners_[other] = owners_[texel];
                texels_[other] = texels_[texel];
                front.push_back(other);
            });
        }
    }

    const Shader& shader_;
    const radiosity::ShadingScene& shading_;
    const LightmapPage& page_;
    Quantity quantity_;
    const LightmapOptions& options_;
    std::vector<std::uint32_t> owners_;
    std::vector<Texel> texels_;
};

}  // namespace

Image paint(const Shader& shader, const LightmapPage& page, Quantity quantity,
            const LightmapOptions& options) {
    return Painter(shader, page, quantity, options).run();
}

}  // namespace nusselt::pictures
