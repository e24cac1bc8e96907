// The input model, with its lightmaps beside it. docs/formats.md describes the extras that join the two.
#include "app_support.hpp"
#include "base/access.hpp"
#include "base/colour.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "base/thread_limit.hpp"
#include "formats/images/codecs.hpp"
#include "pictures/lit/model_layout.hpp"
#include "pictures/lit/painter.hpp"

#include <fstream>
#include <list>

namespace nusselt {

using namespace pictures;

namespace {

namespace fs = std::filesystem;

constexpr int lightmaps_version = 1;

fs::path page_file(fs::path model, std::size_t page, const char* extension) {
    return model.replace_filename(fmt::format("{}-lightmap-{}{}", model.stem().string(), page, extension));
}

// All that needs no light.
struct BakePlan {
    BakePlan(const SceneData& scene, const fs::path& file, const LightmapOptions& options)
        : model(scene, file, warnings), layout(lay_out_model(model, scene, options, warnings)) {
        std::vector<fs::path> outputs{file};
        for (std::size_t page = 0; page < layout.page_count; ++page)
            outputs.insert(outputs.end(), {page_file(file, page, ".exr"), page_file(file, page, ".png")});
        for (const fs::path& output : outputs) {
            const auto is_same = [&](const fs::path& input) {
                std::error_code absent;
                return fs::equivalent(input, output, absent);
            };
            if (std::ranges::any_of(scene.files, is_same) || std::ranges::any_of(scene.named_files, is_same))
                io::reject(output,
                           "it is a file of the scene, and would be overwritten; choose another name");
        }
    }

    std::vector<std::string> warnings;
    io::KeptModel model;
    ModelLayout layout;
};

// None gets its name until all are whole.
class OutputSet {
public:
    void add(const fs::path& file, const std::string& bytes) {
        const io::OutputFile& output = files_.emplace_back(file);
        std::ofstream stream(output.temporary(), std::ios::binary);
        stream << bytes;
        stream.close();
        if (!stream) output.fail_to_write();
    }

    void commit() {
        for (io::OutputFile& output : files_) output.commit();
    }

private:
    std::list<io::OutputFile> files_;
};

LightmapPage page_of(const BakePlan& plan, const Tolerance& tolerance, std::size_t number, int side) {
    const ModelLayout& layout = plan.layout;
    LightmapPage page{side, side, layout.padding, {}, true};
    for (const ModelLayout::Entry& entry : layout.entries) {
        if (entry.page != number) continue;
        const io::KeptModel::Instance& instance = plan.model.instances()[entry.instance];
        const auto& uvs =
            (layout.kept_uvs.contains(instance.mesh) ? layout.kept_uvs : layout.added_uvs).at(instance.mesh);
        for (std::size_t i = 0; i < uvs.size(); ++i) {
            const auto& [face, points, radiates_clockwise] = instance.triangles[i];
            if (!tolerance.has_area(points)) continue;
            const Vec normal = (radiates_clockwise ? -1.0 : 1.0) * glm::normalize(area_vector(points));
            FlatTriangle corners = uvs[i];
            for (Vec2& corner : corners)
                corner = static_cast<double>(side) * (entry.scale * corner + entry.offset);
            page.pieces.push_back({face, points, normal, corners});
        }
    }
    return page;
}

// In sRGB, with white at `scale`.
std::string encode_proportional_png(const Image& image, double scale) {
    std::vector<std::uint8_t> codes(image.pixels.size());
    parallel_for(codes.size(), [&](std::size_t i) { codes[i] = to_srgb(image.pixels[i] / scale); });
    return io::encode_png(codes, image.width, image.height);
}

void note_instances(BakePlan& plan) {
    const std::span<const io::KeptModel::Instance> instances = plan.model.instances();
    std::vector<io::Json> notes(instances.size());
    for (const auto& [instance, page, scale, offset] : plan.layout.entries) {
        const int mesh = instances[instance].mesh;
        notes[instance] = {
            {"page", page},
            {"texCoord", plan.layout.kept_uvs.contains(mesh) ? 1 : plan.model.next_uv_set(mesh)},
            {"scale", {scale, scale}},
            {"offset", {offset.x, offset.y}}};
    }
    plan.model.erase_node_extras({"lightmap", "lightmaps"});
    for (std::size_t i = 0; i < instances.size(); ++i) {
        const int node = instances[i].node;
        if (plan.model.has_gpu_instances(node)) {
            plan.model.extras(node)["lightmaps"].push_back(notes[i]);
        } else if (!notes[i].is_null()) {
            plan.model.extras(node)["lightmap"] = notes[i];
        }
    }
}

}  // namespace

void check_kept_model(const Scene& scene, const fs::path& file, const LightmapOptions& options) {
    BakePlan trial(*detail::Access::data_of(scene), file, options);
    trial.model.add_uvs(trial.layout.added_uvs);
}

KeptModelReport save_kept_model(const Solution& solution, const fs::path& file, const GlbOptions& options) {
    const detail::SolutionData& data = *detail::Access::data_of(solution);
    const ThreadLimit limit(data.report.threads);
    const SceneData& scene = *data.model->shading->scene;
    const LightmapOptions lightmap = options.lightmap.value_or(LightmapOptions{});
    if (options.exposure) io::check_exposure(*options.exposure);
    BakePlan plan(scene, file, lightmap);
    if (std::ranges::any_of(scene.geometry.patches, &Patch::is_back))
        plan.warnings.emplace_back("the lightmaps hold the light on the fronts of two-sided faces");

    const Shader shader(data, lightmap.shadow_effort);
    OutputSet outputs;
    KeptModelReport report;
    io::Json pages;
    for (std::size_t number = 0; number < plan.layout.page_count; ++number) {
        const LightmapPage page = page_of(plan, scene.geometry.tolerance, number, lightmap.size);
        const Image image = paint(shader, page, Quantity::irradiance, lightmap);
        const double brightest = std::ranges::max(image.pixels);
        const double scale = options.exposure ? std::exp2(-*options.exposure) : std::max(brightest, 1e-30);
        const fs::path exr = page_file(file, number, ".exr");
        const fs::path png = page_file(file, number, ".png");
        if (brightest > scale)
            plan.warnings.push_back(fmt::format("{} is clipped at {:.6g}, and the light reaches {:.6g}",
                                                png.string(), scale, brightest));
        outputs.add(exr, io::encode_exr(image));
        outputs.add(png, encode_proportional_png(image, scale));
        pages.push_back({{"exr", to_utf8(exr.filename().string())},
                         {"png", to_utf8(png.filename().string())},
                         {"pngScale", scale}});
        double covered = 0;
        for (const LightmapPage::Piece& piece : page.pieces) covered += area_of(piece.corners);
        report.pages.push_back({exr, covered / page.width / page.height, scale});
    }
    note_instances(plan);
    plan.model.extras()["lightmaps"] = {
        {"version", lightmaps_version},           {"size", lightmap.size},
        {"padding", plan.layout.padding},         {"texelDensity", plan.layout.density},
        {"indirectOnly", lightmap.indirect_only}, {"pages", pages}};
    plan.model.add_uvs(plan.layout.added_uvs);
    outputs.add(file, plan.model.encode(file));
    outputs.commit();
    report.warnings = std::move(plan.warnings);
    return report;
}

}  // namespace nusselt
