// Random walks from the rows leave a mark wherever they are reflected. A polygon with many marks matters
// much.
#include "physics/transport/importance.hpp"

#include "device/embree/ray_caster.hpp"
#include "physics/transport/patch_mesh.hpp"

#include <bit>
#include <numbers>

namespace nusselt::transport {

namespace {

constexpr std::size_t walks_for_patch = 16;
constexpr std::size_t min_marks_to_cut = 16;
constexpr int marks_of_walk = 3;
// A side gets all its rays if it has so many marks, or so large a share of the scene's area.
constexpr double marks_for_all_rays = 4;
constexpr double area_share_for_all_rays = 1e-4;

struct Mark {
    Vec point;
    std::uint32_t front;  // The patch of the given scene.
    bool is_on_front;
};

// A few rows need fine patches near each. Many share theirs.
std::size_t patches_for(std::size_t rows) {
    return std::clamp<std::size_t>(64 * rows, 2000, 8000);
}

class Walker {
public:
    Walker(const Job& job, std::span<const float> reflectance, std::span<const float> transmittance)
        : job_(job),
          geometry_(job.geometry()),
          reflectance_(reflectance),
          transmittance_(transmittance),
          caster_(geometry_) {
        if (job.receivers().are_sensors()) return;
        patches_of_objects_.resize(job.scene().objects.names.size());
        for (std::uint32_t patch = 0; patch < geometry_.patches.size(); ++patch) {
            const Patch& own = geometry_.patches[patch];
            if (!own.is_blocker && own.area > 0)
                patches_of_objects_[job.scene().objects.of_face[own.face]].push_back(patch);
        }
        std::erase_if(patches_of_objects_, [](const auto& patches) { return patches.empty(); });
    }

    void walk(std::size_t number, std::vector<Mark>& marks) const {
        if (!job_.receivers().are_sensors() && patches_of_objects_.empty()) return;
        RowRandom random(job_.options().seed, number);
        const Site site = start(random);
        Vec point = site.eye + caster_.clearance(site.eye) * site.normal;
        Vec direction = diffuse_direction(site.normal, random);
        for (int met = 0, made = 0; made < marks_of_walk && met < 4 * marks_of_walk; ++met) {
            const std::optional<Hit> hit = caster_.first_hit(point, direction);
            if (!hit) return;
            const Triangle& triangle = geometry_.mesh.triangles[hit->triangle];
            const TrianglePoints corners = geometry_.mesh.points(triangle);
            Vec normal = glm::normalize(area_vector(corners)) * (hit->on_front ? 1.0 : -1.0);
            point += hit->distance * direction;
            point -= glm::dot(point - corners[0], normal) * normal;
            const Specular surface{transmittance_.empty() ? 0 : transmittance_[hit->triangle], 0};
            const auto [passed, mirrored] =
                specular_at(surface, static_cast<float>(-glm::dot(normal, direction)));
            const std::uint32_t patch = hit->on_front ? triangle.front : triangle.back;
            if (const double choice = random.uniform(); choice < passed) {
                normal = -normal;
            } else if (choice < passed + mirrored) {
                direction = glm::reflect(direction, normal);
            } else {
                if (patch == no_patch || reflectance_[patch] == 0) return;
                marks.push_back({point, triangle.front, hit->on_front});
                ++made;
                // What is lit at second hand is dimmer too, so walks go on more often than light would.
                if (random.uniform() > std::sqrt(reflectance_[patch])) return;
                direction = diffuse_direction(normal, random);
            }
            point += caster_.clearance(point) * normal;
        }
    }

private:
    // Objects count alike, so that a house is not lost among the faces of its terrain.
    Site start(RowRandom& random) const {
        if (job_.receivers().are_sensors())
            return job_.receivers().sensor(random.bits() % job_.receivers().size());
        const std::vector<std::uint32_t>& patches =
            patches_of_objects_[random.bits() % patches_of_objects_.size()];
        std::vector<Site> sites;
        place_sites(geometry_, {&patches[random.bits() % patches.size()], 1}, 1, random, sites);
        return sites[0];
    }

    static Vec diffuse_direction(const Vec& normal, RowRandom& random) {
        const double share = random.uniform();
        return std::sqrt(share) * tangent_of(normal, 2 * std::numbers::pi * random.uniform()) +
               std::sqrt(1 - share) * normal;
    }

    const Job& job_;
    const Geometry& geometry_;
    std::span<const float> reflectance_;
    std::span<const float> transmittance_;
    embree::RayCaster caster_;
    std::vector<std::vector<std::uint32_t>> patches_of_objects_;
};

bool holds(const ConvexPolygon& polygon, const Vec& point) {
    const std::vector<Vec>& corners = polygon.corners;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (inside_by(corners[i], corners[(i + 1) % corners.size()], polygon.normal, point) < 0) return false;
    }
    return true;
}

struct MarkCutter {
    void cut(ConvexPolygon polygon, std::vector<Mark> marks, std::vector<ConvexPolygon>& parts) const {
        std::erase_if(marks, [&](const Mark& mark) { return !holds(polygon, mark.point); });
        const double size = polygon.size();
        std::vector<ConvexPolygon> halves;
        if (marks.size() > max_marks && size >= min_size) subdivide(polygon, 0.51 * size, halves);
        if (halves.size() > 1) {
            for (ConvexPolygon& half : halves) cut(std::move(half), marks, parts);
            return;
        }
        if (area_for_all_rays) {
            const auto on_front = static_cast<double>(std::ranges::count_if(marks, &Mark::is_on_front));
            const double by_area = polygon.area() / *area_for_all_rays;
            polygon.thinning = {
                thinning_for(by_area + on_front / marks_for_all_rays),
                thinning_for(by_area + (static_cast<double>(marks.size()) - on_front) / marks_for_all_rays)};
        }
        parts.push_back(std::move(polygon));
    }

    static std::uint8_t thinning_for(double share_of_rays) {
        return std::bit_floor(
            static_cast<std::uint8_t>(1 / std::clamp(share_of_rays, 1.0 / max_thinning, 1.0)));
    }

    std::size_t max_marks;
    double min_size;
    std::optional<double> area_for_all_rays;
};

}  // namespace

void refine_for_rows(std::vector<ConvexPolygon>& polygons, const Job& job, std::span<const float> reflectance,
                     std::span<const float> transmittance, bool thins) {
    const Walker walker(job, reflectance, transmittance);
    const std::size_t wanted = patches_for(job.receivers().size());
    const std::vector<Mark> marks = collect<Mark>(
        walks_for_patch * wanted, [&](std::size_t i, std::vector<Mark>& own) { walker.walk(i, own); }, 256);
    if (marks.empty()) return;
    std::vector<Box> boxes(marks.size());
    for (std::size_t i = 0; i < marks.size(); ++i) boxes[i].add(marks[i].point);
    const BoxTree tree(boxes);
    double area = 0;
    for (const Patch& patch : job.geometry().patches) area += patch.is_blocker ? 0 : patch.area;
    // Rays could not tell smaller patches from their neighbours.
    const double min_size = 2e-5 * job.geometry().size;
    const MarkCutter cutter{std::max(marks.size() / wanted, min_marks_to_cut), min_size,
                            thins ? std::optional(area_share_for_all_rays * area) : std::nullopt};
    replace_each(polygons, [&](std::size_t /*i*/, ConvexPolygon polygon, std::vector<ConvexPolygon>& parts) {
        Box bounds;
        for (const Vec& corner : polygon.corners) bounds.add(corner);
        std::vector<Mark> own;
        tree.search_box(bounds.grown(min_size), [&](std::uint32_t i) {
            if (marks[i].front == polygon.front) own.push_back(marks[i]);
        });
        cutter.cut(std::move(polygon), std::move(own), parts);
    });
}

}  // namespace nusselt::transport
