#include "light_output.hpp"

#include "results_stream.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iostream>

namespace nusselt::cli {

namespace {

// PNG shows the exposure. EXR keeps the units of the scene, unless one is asked for.
void write_image(Image image, const Arguments& arguments) {
    const std::optional<double>& exposure = arguments.picture.exposure;
    if (kind_of(*arguments.output) == ".png") {
        image.exposure = exposure.value_or(image.exposure);
        std::cerr << fmt::format("--exposure={:.2f}\n", image.exposure);
    } else if (exposure) {
        for (float& value : image.pixels) value *= static_cast<float>(std::exp2(*exposure));
    }
    save(image, *arguments.output);
}

void write_picture(const Solution& solution, const Arguments& arguments) {
    RenderOptions options = arguments.picture.render;
    const Camera& camera = options.camera.emplace(camera_for(solution, arguments.picture));
    std::cerr << fmt::format("--camera={:.9g} --look-at={:.9g} --fov={:g}\n", fmt::join(camera.position, ","),
                             fmt::join(camera.target, ","), camera.field_of_view);
    write_image(render(solution, options), arguments);
}

bool needs_lightmap(const PictureArguments& picture) {
    const LightmapOptions& lightmap = picture.lightmap;
    return picture.wants_lightmap || lightmap.texel_density || lightmap.indirect_only || lightmap.padding ||
           lightmap.shadow_effort;
}

std::vector<std::string> write_kept_model(const Solution& solution, const Arguments& arguments) {
    KeptModelReport report = save_kept_model(solution, *arguments.output,
                                             {arguments.picture.lightmap, arguments.picture.exposure});
    for (const auto& [file, covered, png_scale] : report.pages)
        std::cerr << fmt::format("{} is {:.1f}% full. White in its PNG is an irradiance of {:.6g}.\n",
                                 file.string(), 100 * covered, png_scale);
    return std::move(report.warnings);
}

}  // namespace

void check_light_output(const Arguments& arguments) {
    const std::string kind = kind_of(*arguments.output);
    const PictureArguments& picture = arguments.picture;
    const auto require = [&](bool holds, const char* rule) {
        if (!holds) throw Error(ErrorCode::bad_input, arguments.output->string() + ": " + rule);
    };
    const bool is_image = kind == ".png" || kind == ".exr";
    if (arguments.command == Command::render) require(is_image, "a picture's name must end in .png or .exr");
    require(is_image || kind == ".glb" || kind == ".csv",
            "a bake's name must end in .glb, .exr, .png or .csv");
    require(kind == ".glb" || !picture.keeps_model, "with --keep-model, the name must end in .glb");
    require(kind != ".csv" || !(needs_lightmap(picture) || picture.exposure),
            "a CSV has no lightmap and no exposure");
    if (*arguments.output != "-") check_writable(*arguments.output);
}

void write_light(const Solution& solution, const Arguments& arguments, std::vector<std::string>& warnings) {
    if (arguments.command == Command::render) return write_picture(solution, arguments);
    const std::filesystem::path& output = *arguments.output;
    const PictureArguments& picture = arguments.picture;
    std::vector<std::string> more;
    if (kind_of(output) == ".csv") {
        const Radiosities table = solution.radiosities(arguments.factors.by);
        output == "-" ? write_csv(table, results()) : save(table, output);
    } else if (picture.keeps_model) {
        more = write_kept_model(solution, arguments);
    } else if (kind_of(output) == ".glb") {
        GlbOptions options{.exposure = picture.exposure};
        if (needs_lightmap(picture)) options.lightmap = picture.lightmap;
        more = save_glb(solution, output, options);
    } else {
        Lightmap lightmap = bake_lightmap(solution, picture.lightmap);
        more = std::move(lightmap.warnings);
        write_image(std::move(lightmap.irradiance), arguments);
    }
    warnings.insert(warnings.end(), more.begin(), more.end());
}

}  // namespace nusselt::cli
