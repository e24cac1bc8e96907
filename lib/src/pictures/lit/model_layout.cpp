#include "pictures/lit/model_layout.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "pictures/lit/charts.hpp"
#include "pictures/lit/lightmap.hpp"
#include "pictures/lit/page_packer.hpp"

namespace nusselt::pictures {

namespace {

using Instance = io::KeptModel::Instance;

constexpr int default_model_padding = 1;
constexpr std::size_t max_pages = 256;
// Of the density at which charts without padding would fill a page.
constexpr double least_share_of_density = 0.25;

double surface_area_of(const Instance& instance) {
    double area = 0;
    for (const io::ModelTriangle& triangle : instance.triangles)
        area += glm::length(area_vector(triangle.points));
    return area;
}

// Returns whether all but a hundredth of the surface has a place of its own.
bool is_sound_layout(const Instance& instance, std::span<const FlatTriangle> uvs) {
    constexpr double side = 256;
    Occupancy occupancy;
    double faulty_area = 0;
    for (std::size_t i = 0; i < uvs.size(); ++i) {
        for (const Vec2& uv : uvs[i]) {
            if (!(std::abs(uv.x - 0.5) < 0.501 && std::abs(uv.y - 0.5) < 0.501)) return false;
        }
        if (area_of(uvs[i]) == 0 || !occupancy.take({side * uvs[i][0], side * uvs[i][1], side * uvs[i][2]}))
            faulty_area += glm::length(area_vector(instance.triangles[i].points));
    }
    return faulty_area <= 0.01 * surface_area_of(instance);
}

// A mesh, with its instances that get light.
struct LitMeshPlan {
    int mesh = 0;
    std::size_t triangle_count = 0;
    std::vector<std::size_t> instances{};
    std::vector<double> sizes{};  // Of each, over that of the smallest.
    double area = 0;              // Of the smallest.
    double extent = 0;            // Of its longest chart.
    // It has either of these, in units of length on the smallest instance.
    std::vector<Chart> charts{};
    std::vector<FlatTriangle> own_uvs{};
    double own_unit = 0;

    // Its charts need no square of their own, and go straight into the page.
    [[nodiscard]] bool is_loose() const { return own_uvs.empty() && instances.size() == 1; }
};

std::vector<Chart> charts_of(const Instance& instance, const Tolerance& tolerance, double density) {
    TriangleMesh mesh;
    std::map<Vec3, std::uint32_t> vertices;
    std::vector<std::uint32_t> numbers;
    for (std::uint32_t i = 0; i < instance.triangles.size(); ++i) {
        const TrianglePoints& points = instance.triangles[i].points;
        if (!tolerance.has_area(points)) continue;
        numbers.push_back(i);
        Triangle& triangle = mesh.triangles.emplace_back();
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const auto [entry, is_new] =
                vertices.try_emplace(to_array(points[corner]), to_index(vertices.size()));
            if (is_new) mesh.add_vertex(points[corner]);
            triangle.corners[corner] = entry->second;
        }
    }
    std::vector<Chart> charts = make_charts(mesh, density, [](std::uint32_t, bool back) { return !back; });
    for (Chart& chart : charts) {
        chart.size /= density;
        for (MappedTriangle& mapped : chart.triangles) {
            mapped.triangle = numbers[mapped.triangle];
            for (Vec2& corner : mapped.corners) corner /= density;
        }
    }
    return charts;
}

Shape scaled_shape(std::vector<FlatTriangle> triangles, double scale, bool may_rotate) {
    for (FlatTriangle& triangle : triangles) {
        for (Vec2& corner : triangle) corner *= scale;
    }
    return {std::move(triangles), may_rotate};
}

std::vector<Shape> chart_shapes(const LitMeshPlan& plan, double density) {
    std::vector<Shape> shapes;
    for (const Chart& chart : plan.charts) {
        std::vector<FlatTriangle> triangles;
        for (const MappedTriangle& mapped : chart.triangles) triangles.push_back(mapped.corners);
        shapes.push_back(scaled_shape(std::move(triangles), density, true));
    }
    return shapes;
}

// From 0 to 1. Triangles without area go to a corner of some other.
std::vector<FlatTriangle> placed_uvs(const LitMeshPlan& plan, double density,
                                     std::span<const ShapePlace> places, int side) {
    const auto uv_of = [&](std::size_t chart, const Vec2& corner) {
        return Vec2(glm::vec2(places[chart].apply(density * corner) / static_cast<double>(side)));
    };
    const Vec2 spare = uv_of(0, plan.charts[0].triangles[0].corners[0]);
    std::vector<FlatTriangle> uvs(plan.triangle_count, {spare, spare, spare});
    for (std::size_t chart = 0; chart < plan.charts.size(); ++chart) {
        for (const auto& [triangle, back, corners] : plan.charts[chart].triangles)
            uvs[triangle] = {uv_of(chart, corners[0]), uv_of(chart, corners[1]), uv_of(chart, corners[2])};
    }
    return uvs;
}

// A mesh at some density, ready to be packed.
struct SizedMesh {
    const LitMeshPlan* plan;
    double density;
    std::vector<FlatTriangle> uvs{};  // Unless it is loose.
    double side = 0;                  // Of their square, in texels on the smallest instance.

    [[nodiscard]] std::vector<Shape> shapes_of(std::size_t copy) const {
        if (plan->is_loose()) return chart_shapes(*plan, density);
        return {scaled_shape(uvs, side * plan->sizes[copy], false)};
    }
};

class ModelPlanner {
public:
    ModelPlanner(const io::KeptModel& model, const SceneData& scene, const LightmapOptions& options,
                 std::vector<std::string>& warnings)
        : model_(model),
          scene_(scene),
          side_(options.size),
          given_density_(options.texel_density),
          warnings_(warnings) {
        layout_.padding = options.padding.value_or(default_model_padding);
    }

    ModelLayout run() {
        plan_meshes();
        if (given_density_) {
            fill_pages(*given_density_);
        } else if (!fill_one_page()) {
            fill_pages(least_share_of_density * density_limit(plans_, false));
            warnings_.push_back(
                fmt::format("the charts and their padding need {} of {} x {} texels; --lightmap-size and "
                            "--padding change that",
                            counted(layout_.page_count, "page"), side_, side_));
        }
        std::ranges::sort(layout_.entries, {}, &ModelLayout::Entry::instance);
        return std::move(layout_);
    }

private:
    void warn_of(const std::vector<std::string>& names, std::string_view what) {
        if (names.empty()) return;
        warnings_.push_back(
            fmt::format("{}: {}", what, list_some(names.size(), [&](std::size_t i) { return names[i]; })));
    }

    [[nodiscard]] std::string name_of(const LitMeshPlan& plan) const {
        return model_.name_of(model_.instances()[plan.instances[0]]);
    }

    void plan_meshes() {
        const std::span<const Instance> instances = model_.instances();
        const auto gets_light = [&](const io::ModelTriangle& triangle) {
            return !scene_.roles[triangle.face].blocker &&
                   scene_.geometry.tolerance.has_area(triangle.points);
        };
        std::map<int, std::vector<std::size_t>> of_mesh;
        double area = 0;
        for (std::size_t i = 0; i < instances.size(); ++i) {
            if (std::ranges::none_of(instances[i].triangles, gets_light)) continue;
            of_mesh[instances[i].mesh].push_back(i);
            area += surface_area_of(instances[i]);
        }
        if (of_mesh.empty()) fail(ErrorCode::bad_input, "no part of the model gets light");
        std::vector<std::string> unsound;
        for (auto& [mesh, own] : of_mesh) {
            plans_.push_back(
                plan_mesh(mesh, std::move(own), given_density_.value_or(side_ / std::sqrt(area))));
            if (plans_.back().own_uvs.empty() && model_.next_uv_set(mesh) > 1)
                unsound.push_back(name_of(plans_.back()));
        }
        warn_of(unsound,
                "faces overlap in the second UV set, lack it, or lie outside 0 to 1, so a further set is "
                "added for "
                "the lightmap");
    }

    [[nodiscard]] LitMeshPlan plan_mesh(int mesh, std::vector<std::size_t> instances, double density) const {
        LitMeshPlan plan{.mesh = mesh, .instances = std::move(instances)};
        for (const std::size_t i : plan.instances)
            plan.sizes.push_back(surface_area_of(model_.instances()[i]));
        const auto least = std::ranges::min_element(plan.sizes);
        const Instance& smallest = model_.instances()[plan.instances[least - plan.sizes.begin()]];
        plan.area = *least;
        plan.triangle_count = smallest.triangles.size();
        for (double& size : plan.sizes) size = size < 1.02 * plan.area ? 1 : std::sqrt(size / plan.area);

        if (auto uvs = model_.second_uvs(smallest); !uvs.empty() && is_sound_layout(smallest, uvs)) {
            double uv_area = 0;
            Box bounds;
            for (const FlatTriangle& triangle : uvs) {
                uv_area += area_of(triangle);
                for (const Vec2& uv : triangle) bounds.add(Vec(uv, 0));
            }
            plan.own_uvs = std::move(uvs);
            plan.own_unit = std::sqrt(plan.area / uv_area);
            plan.extent = plan.own_unit * std::max(bounds.size().x, bounds.size().y);
            return plan;
        }
        Box bounds;
        for (const io::ModelTriangle& triangle : smallest.triangles) bounds.add(Box::around(triangle.points));
        // This only says how finely overlaps are looked for.
        const double size = glm::length(bounds.size());
        density = std::max(std::min({density, side_ / std::sqrt(plan.area), 100 * side_ / size}), 1 / size);
        plan.charts = charts_of(smallest, scene_.geometry.tolerance, density);
        for (const Chart& chart : plan.charts)
            plan.extent = std::max({plan.extent, chart.size.x, chart.size.y});
        return plan;
    }

    // No higher density could get these on one page: all their instances, or only the largest.
    [[nodiscard]] double density_limit(std::span<const LitMeshPlan> plans, bool only_largest) const {
        double area = 0;
        double extent = 0;
        for (const LitMeshPlan& plan : plans) {
            const double largest = std::ranges::max(plan.sizes);
            for (const double size : only_largest ? std::vector{largest} : plan.sizes)
                area += size * size * plan.area;
            extent = std::max(extent, largest * plan.extent);
        }
        return side_ / std::max(std::sqrt(area), extent);
    }

    // Nothing if its square would be larger than a page.
    [[nodiscard]] std::optional<SizedMesh> sized(const LitMeshPlan& plan, double density) const {
        if (plan.charts.empty()) return SizedMesh{&plan, density, plan.own_uvs, density * plan.own_unit};
        if (plan.is_loose()) return SizedMesh{&plan, density};
        // On a larger instance, charts lie otherwise on the texels.
        const int padding = layout_.padding + (std::ranges::max(plan.sizes) > 1 ? 1 : 0);
        const std::vector<Shape> shapes = chart_shapes(plan, density);
        const double least = density * std::max(std::sqrt(plan.area), plan.extent) + 2 * padding;
        for (int side = static_cast<int>(std::min<double>(least, side_));;
             side = std::min(side + 1 + side / 16, side_)) {
            if (const auto places = PagePacker(side, padding).add(shapes))
                return SizedMesh{&plan, density, placed_uvs(plan, density, *places, side),
                                 static_cast<double>(side)};
            if (side == side_) return {};
        }
    }

    void record(const SizedMesh& mesh, std::size_t copy, std::size_t page,
                std::span<const ShapePlace> places) {
        const LitMeshPlan& plan = *mesh.plan;
        ModelLayout::Entry& entry =
            layout_.entries.emplace_back(ModelLayout::Entry{plan.instances[copy], page});
        if (plan.is_loose()) {
            layout_.added_uvs[plan.mesh] = placed_uvs(plan, mesh.density, places, side_);
            return;
        }
        (plan.charts.empty() ? layout_.kept_uvs : layout_.added_uvs).try_emplace(plan.mesh, mesh.uvs);
        entry.scale = mesh.side * plan.sizes[copy] / side_;
        entry.offset = places[0].shift / static_cast<double>(side_);
    }

    // The highest density at which `fits` holds, to a percent; it was last true for that. Zero if there is
    // none.
    static double highest_density(double limit, double least_share, const std::function<bool(double)>& fits) {
        double high = limit;
        double low = 0.85 * limit;
        for (; !fits(low); low *= 0.85) {
            if (low < least_share * limit) return 0;
            high = low;
        }
        while (high > 1.01 * low) {
            const double middle = (low + high) / 2;
            (fits(middle) ? low : high) = middle;
        }
        return low;
    }

    bool try_one_page(double density) {
        std::vector<SizedMesh> meshes;
        std::vector<Shape> shapes;
        for (const LitMeshPlan& plan : plans_) {
            std::optional<SizedMesh> mesh = sized(plan, density);
            if (!mesh) return false;
            for (std::size_t copy = 0; copy < plan.instances.size(); ++copy)
                std::ranges::move(mesh->shapes_of(copy), std::back_inserter(shapes));
            meshes.push_back(std::move(*mesh));
        }
        const auto places = PagePacker(side_, layout_.padding).add(shapes);
        if (!places) return false;
        layout_ = {.entries = {},
                   .added_uvs = {},
                   .kept_uvs = {},
                   .page_count = 1,
                   .padding = layout_.padding,
                   .density = density};
        std::span<const ShapePlace> rest = *places;
        for (const SizedMesh& mesh : meshes) {
            for (std::size_t copy = 0; copy < mesh.plan->instances.size(); ++copy) {
                record(mesh, copy, 0, rest);
                rest = rest.subspan(mesh.plan->is_loose() ? mesh.plan->charts.size() : 1);
            }
        }
        return true;
    }

    bool fill_one_page() {
        return highest_density(density_limit(plans_, false), least_share_of_density,
                               [this](double density) { return try_one_page(density); }) > 0;
    }

    // At that density, or less if an instance would not fit on a page.
    [[nodiscard]] SizedMesh sized_for_a_page(const LitMeshPlan& plan, double density) const {
        std::optional<SizedMesh> best;
        const auto fits = [&](double trial) {
            std::optional<SizedMesh> mesh = sized(plan, trial);
            const std::size_t largest = std::ranges::max_element(plan.sizes) - plan.sizes.begin();
            if (!mesh || !PagePacker(side_, layout_.padding).add(mesh->shapes_of(largest))) return false;
            best = std::move(mesh);
            return true;
        };
        const double limit = density_limit({&plan, 1}, true);
        if (density > limit || !fits(density)) highest_density(std::min(density, limit), 0.02, fits);
        if (!best)
            fail(ErrorCode::bad_input,
                 "{} does not fit on a page of {} x {} texels with a padding of {}; give larger pages or "
                 "less padding",
                 excerpt(name_of(plan)), side_, side_, layout_.padding);
        return std::move(*best);
    }

    // The largest instance first, each on the first page that has room.
    void fill_pages(double density) {
        if (density < density_limit(plans_, false) && try_one_page(density)) return;
        std::vector<SizedMesh> meshes;
        std::vector<std::string> reduced;
        std::multimap<double, std::pair<std::size_t, std::size_t>, std::greater<>> by_area;
        for (const LitMeshPlan& plan : plans_) {
            meshes.push_back(sized_for_a_page(plan, density));
            const double own = meshes.back().density;
            if (own < density) reduced.push_back(fmt::format("{} ({:.3g})", name_of(plan), own));
            for (std::size_t copy = 0; copy < plan.instances.size(); ++copy)
                by_area.insert({plan.area * std::pow(own * plan.sizes[copy], 2), {meshes.size() - 1, copy}});
        }
        warn_of(reduced, "an instance lies on one page, so these get a lower texel density");
        std::vector<PagePacker> pages;
        for (const auto& [area, which] : by_area) {
            const std::vector<Shape> shapes = meshes[which.first].shapes_of(which.second);
            for (std::size_t page = 0;; ++page) {
                if (page == max_pages)
                    fail(ErrorCode::bad_input,
                         "at {:g} texels for each unit, the lightmaps need over {} pages of {} x {} texels",
                         density, max_pages, side_, side_);
                if (page == pages.size()) pages.emplace_back(side_, layout_.padding);
                const auto places = pages[page].add(shapes);
                if (!places) continue;
                record(meshes[which.first], which.second, page, *places);
                break;
            }
        }
        layout_.page_count = pages.size();
        layout_.density = density;
    }

    const io::KeptModel& model_;
    const SceneData& scene_;
    int side_;
    std::optional<double> given_density_;
    std::vector<std::string>& warnings_;
    std::vector<LitMeshPlan> plans_;
    ModelLayout layout_;
};

}  // namespace

ModelLayout lay_out_model(const io::KeptModel& model, const SceneData& scene, const LightmapOptions& options,
                          std::vector<std::string>& warnings) {
    check_lightmap_options(options);
    return ModelPlanner(model, scene, options, warnings).run();
}

}  // namespace nusselt::pictures
