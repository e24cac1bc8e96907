#include "engine/backend_chooser.hpp"

#include "base/fault.hpp"
#include "device/cl/program_cache.hpp"
#include "geometry/element_factor.hpp"

#include <numbers>

namespace nusselt {

namespace {

using std::numbers::pi;
using Polygon = std::vector<Vec>;

// About three times the sampling error of these jobs.
constexpr double surface_tolerance = 4e-3;
constexpr double sky_tolerance = 1e-3;
constexpr double shade_tolerance = 1e-2;
// That of the known answer.
constexpr double contour_tolerance = 1e-4;
constexpr std::size_t emitter_count = 2;

// A turn about an axis that nothing is aligned with.
Vec askew(const Vec& p) {
    return Vec(2 * p.x - p.y + 2 * p.z, 2 * p.x + 2 * p.y - p.z, -p.x + 2 * p.y + 2 * p.z) / 3.0;
}

// By Gauss's rule of 3 x 3 points. A triangle is a quad whose last corner is its first.
double factor_between(const Polygon& emitter, const Polygon& target) {
    const TriangleMesh corners{emitter, {}};
    const Cell cell(corners, {0, 1, 2, emitter.size() == 4 ? 3U : 0U});
    const double off = std::sqrt(0.15);
    const std::array<Vec2, 3> rule{{{0.5 - off, 5.0 / 18}, {0.5, 8.0 / 18}, {0.5 + off, 5.0 / 18}}};
    double sum = 0;
    for (const Vec2& u : rule) {
        for (const Vec2& v : rule)
            sum += u.y * v.y * cell.stretch({u.x, v.x}) *
                   element_factor(cell.at({u.x, v.x}), cell.normal(), target);
    }
    return sum / cell.area();
}

// A quad and a triangle on the floor of a room with one wall missing and one turned away. Each wall has a
// twin close behind it, and the ceiling hides so many faces that the walls' IDs need two bytes.
struct Room {
    Room() {
        faces = {{{0.8, 0.8, 0}, {1.8, 0.8, 0}, {1.8, 1.5, 0}, {0.8, 1.5, 0}},
                 {{2.2, 1, 0}, {3.2, 1.4, 0}, {2.5, 2.2, 0}}};
        for (int i = 0; i < 300; ++i) {
            const double x = 1.5 + 0.003 * i;
            faces.push_back({{x, 1.2, 2.2}, {x, 1.8, 2.2}, {x + 0.002, 1.2, 2.2}});
        }
        const std::vector<Polygon> seen{{{0, 0, 2}, {0, 3, 2}, {1.5, 3, 2}, {1.5, 0, 2}},
                                        {{1.5, 0, 2}, {1.5, 3, 2}, {4, 3, 2}, {4, 0, 2}},
                                        {{0, 0, 0}, {0, 3, 0}, {0, 3, 2}, {0, 0, 2}},
                                        {{0, 0, 0}, {0, 0, 2}, {4, 0, 2}, {4, 0, 0}},
                                        {{4, 0, 0}, {4, 3, 0}, {4, 3, 2}, {4, 0, 2}}};
        for (const Polygon& face : seen) {
            const Vec middle = (face[0] + face[2]) / 2.0;
            Polygon& twin = faces.emplace_back();
            for (const Vec& corner : face)
                twin.push_back(glm::mix(Vec(2, 1.5, 1), glm::mix(middle, corner, 0.95), 1.002));
        }
        first_seen = faces.size();
        faces.insert(faces.end(), seen.begin(), seen.end());
        Mesh mesh;
        for (const Polygon& face : faces) {
            mesh.face_sizes.push_back(to_index(face.size()));
            for (const Vec& corner : face) {
                mesh.corners.push_back(to_index(mesh.positions.size()));
                mesh.positions.push_back(to_array(askew(corner)));
            }
        }
        scene = build_scene(mesh, {});
    }

    // The columns, then the backs of faces, then what escapes.
    [[nodiscard]] std::vector<double> row_of(std::size_t emitter) const {
        std::vector<double> row(faces.size() + 2);
        row.back() = 1;
        for (std::size_t face = first_seen; face < faces.size(); ++face) {
            row[face] = factor_between(faces[emitter], faces[face]);
            const double to_back = factor_between(faces[emitter], {faces[face].rbegin(), faces[face].rend()});
            row[faces.size()] += to_back;
            row.back() -= row[face] + to_back;
        }
        return row;
    }

    std::vector<Polygon> faces;
    std::size_t first_seen = 0;
    SceneData scene;
};

void require_near(double found, double known, double tolerance, std::size_t row, std::size_t column) {
    // What is hidden stays hidden, whatever the noise.
    if (std::abs(found - known) <= (known == 0 ? 1e-4 : tolerance)) return;
    ocl::ProgramCache::clear();
    fail(FaultKind::unfit,
         "the self-test got {:.4f} for entry ({}, {}), which is {:.4f}; the driver's compiler may have made "
         "wrong code",
         found, row, column, known);
}

std::vector<std::vector<double>> dense_rows(Backend& backend, const Job& job, std::size_t batch_divisor) {
    std::vector<std::vector<double>> rows;
    const auto keep = [&](const Row& row) {
        std::vector<double>& dense = rows.emplace_back(job.columns().count);
        for (std::size_t i = 0; i < row.columns.size(); ++i) dense[row.columns[i]] = row.factors[i];
        dense.insert(dense.end(), {row.backface, row.escaped});
    };
    Report ignored;
    backend.run({job, backend.effort_for(job), {}, batch_divisor}, keep, ignored);
    return rows;
}

void test_surfaces(Backend& backend, const Room& room, FactorOptions options, double tolerance,
                   std::size_t batch_divisor) {
    options.rows.end = emitter_count;
    const Job job(room.scene, options);
    const auto rows = dense_rows(backend, job, batch_divisor);
    for (std::size_t row = 0; row < emitter_count; ++row) {
        const std::vector<double> known = room.row_of(row);
        for (std::size_t column = 0; column < known.size(); ++column)
            require_near(rows.at(row)[column], known[column], tolerance, row, column);
    }
}

// The columns of the identity give the factors themselves.
void test_product(Backend& backend, const Room& room, std::size_t batch_divisor) {
    const FactorOptions options{.rows = {.end = emitter_count}, .resolution = 24, .samples = 16};
    const Job job(room.scene, options);
    const std::size_t vector_count = room.faces.size() - room.first_seen;
    std::vector<double> x(room.faces.size() * vector_count);
    for (std::size_t k = 0; k < vector_count; ++k) x[(room.first_seen + k) * vector_count + k] = 1;
    const Operand operand{x, vector_count};
    Task task{job, backend.effort_for(job), {}, batch_divisor};
    task.operand = &operand;
    const auto check = [&](const Row& row) {
        const std::vector<double> known = room.row_of(row.index);
        for (std::size_t k = 0; k < vector_count; ++k)
            require_near(row.factors[k], known[room.first_seen + k], surface_tolerance, row.index,
                         room.first_seen + k);
    };
    Report ignored;
    backend.run(task, check, ignored);
}

// A tilted sensor above the room. The factor to a patch wholly in front of it is the integral of a cosine.
void test_sky(Backend& backend, const Room& room, std::size_t batch_divisor) {
    const Vec normal = glm::normalize(Vec(0.5, 0.3, 0.8));
    const FactorOptions options{
        .sensors = {{{to_array(10.0 * normal), to_array(normal)}}}, .resolution = 64, .samples = 4};
    const Job job(room.scene, options, SkyDome{});
    const std::vector<double> row = dense_rows(backend, job, batch_divisor).at(0);
    const Sky& sky = *job.sky();
    for (std::size_t band = 0; band + 2 < sky.band_starts.size(); ++band) {
        const double low = static_cast<double>(band) * sky.band_height;
        const double high = low + sky.band_height;
        const std::uint32_t count = sky.band_starts[band + 1] - sky.band_starts[band];
        const double width = 2 * pi / count;
        const double level =
            (sky.band_height + (std::sin(2 * high) - std::sin(2 * low)) / 2) * std::sin(width / 2);
        const double upward = width * (std::cos(2 * low) - std::cos(2 * high)) / 4;
        for (std::uint32_t i = 0; i < count; ++i) {
            const Vec flux(level * std::sin(i * width), level * std::cos(i * width), upward);
            const std::uint32_t patch = sky.band_starts[band] + i;
            if (glm::dot(glm::normalize(flux), normal) > 0.3)
                require_near(row[patch], glm::dot(flux, normal) / pi, sky_tolerance, 0, patch);
        }
    }
}

// Two suns over a square and a trapezoid, through the gap between two roofs. A third lies below them.
void test_shade(Backend& backend, std::size_t batch_divisor) {
    Mesh mesh{.face_sizes = {4, 4, 4, 4}};
    const auto add_face = [&](Vec2 x, double near, Vec2 far, double height) {
        for (const Vec2& corner :
             {Vec2(x[0], near), Vec2(x[1], near), Vec2(x[1], far[1]), Vec2(x[0], far[0])}) {
            mesh.corners.push_back(to_index(mesh.positions.size()));
            mesh.positions.push_back(to_array(askew({corner, height})));
        }
    };
    add_face({0, 1}, -0.6, {0.4, 0.4}, 0);
    add_face({0, 1}, 0.5, {1.5, 1}, 0);
    add_face({-3, 0.3}, -1, {2, 2}, 1);
    add_face({0.9, 4}, -1, {2, 2}, 1);
    const SceneData scene = build_scene(mesh, {});
    const FactorOptions options{.rows = {.end = 2}, .samples = 128};

    Sources sources;
    for (const Vec& towards : {Vec(0, 0, 1), Vec(-0.25, 0.1, 1), Vec(0, 0.5, -1)})
        sources.add(std::vector(16, askew(glm::normalize(towards))), to_index(sources.list.size()),
                    {1, 0.5, 1});
    const auto rows = dense_rows(backend, Job(scene, options, Shade{sources, {}}), batch_divisor);
    const std::array lit_shares{Vec(0.6, 0.45, 0), Vec(0.56, 0.3675, 0)};
    for (std::size_t row = 0; row < lit_shares.size(); ++row) {
        for (std::size_t sun = 0; sun < sources.list.size(); ++sun) {
            const double lit = lit_shares[row][static_cast<int>(sun)];
            const double cosine = glm::dot(sources.directions[16 * sun], askew({0, 0, 1}));
            const Insolation received = bin_of({.factors = rows.at(row)}, sun);
            require_near(received.factor, lit * cosine, shade_tolerance, row, 3 * sun);
            require_near(received.energy, lit * cosine / 2, shade_tolerance, row, 3 * sun + 1);
            require_near(received.hours, lit, shade_tolerance, row, 3 * sun + 2);
        }
    }
}

// A sensor faces a wide sheet. A pane's shares come from the midpoint rule.
void test_specular(Backend& backend, Specular sheet, std::size_t batch_divisor) {
    Mesh mesh{.corners = {0, 1, 2}};
    for (const Vec& corner : {Vec(-900, -500, 1), Vec(0, 1000, 1), Vec(900, -500, 1)})
        mesh.positions.push_back(to_array(askew(corner)));
    SceneData scene = build_scene(mesh, {});
    scene.specular = {{sheet}, true};
    const FactorOptions options{
        .sensors = {{{{0, 0, 0}, to_array(askew({0, 0, 1}))}}}, .dome = SkyDome{}, .resolution = 128};
    const std::vector<double> row = dense_rows(backend, Job(scene, options), batch_divisor).at(0);
    Vec2 known(0);
    for (int i = 0; i < 200; ++i) {
        const auto [passed, mirrored] = specular_at(sheet, std::sqrt((static_cast<float>(i) + 0.5F) / 200));
        known += Vec2(passed, mirrored) / 200.0;
    }
    require_near(row[0], 1 - known.x - known.y, shade_tolerance, 0, 0);
    require_near(row.back(), known.x, shade_tolerance, 0, row.size() - 1);

    Sources sun;
    sun.add(std::array{askew({0.8, 0, 0.6})}, 0, {0, 0, 1});
    for (const float passed : {sheet.passed, pane_of(0).passed}) {
        const std::vector<double> shade =
            dense_rows(backend, Job(scene, options, Shade{sun, {passed}}), batch_divisor).at(0);
        const Insolation received = bin_of({.factors = shade}, 0);
        require_near(received.factor, passed == sheet.passed ? 1 : 0, sky_tolerance, 0, 0);
        require_near(received.hours, specular_at({passed, 0}, 0.6F).passed, sky_tolerance, 0, 2);
    }
}

}  // namespace

void self_test(Backend& backend, JobKind kind, std::size_t batch_divisor) {
    if (kind == JobKind::specular) {
        test_specular(backend, {0.3F, 0.5F}, batch_divisor);
        return test_specular(backend, pane_of(0.7), batch_divisor);
    }
    if (kind == JobKind::shade) return test_shade(backend, batch_divisor);
    const Room room;
    if (kind == JobKind::product) return test_product(backend, room, batch_divisor);
    if (kind == JobKind::sky) return test_sky(backend, room, batch_divisor);
    if (kind == JobKind::contours)
        return test_surfaces(backend, room, {.tolerance = 1e-5}, contour_tolerance, batch_divisor);
    test_surfaces(backend, room, {.resolution = 24, .samples = 16}, surface_tolerance, batch_divisor);
}

}  // namespace nusselt
