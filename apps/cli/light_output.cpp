#include "light_output.hpp"

#include <fmt/format.h>

#include <algorithm>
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
    require(kind != ".csv" || !(picture.wants_lightmap || picture.lightmap.texel_density ||
                                picture.lightmap.indirect_only || picture.exposure),
            "a CSV has no lightmap and no exposure");
    require(std::min({picture.render.width, picture.render.height, picture.lightmap.size}) > 0,
            "a picture needs at least one pixel");
    require(std::abs(picture.exposure.value_or(0)) <= 100, "the exposure must be within 100 stops");
    if (*arguments.output != "-") check_writable(*arguments.output);
}

void write_light(const Solution& solution, const Arguments& arguments, std::vector<std::string>& warnings) {
    if (arguments.command == Command::render) return write_picture(solution, arguments);
    const std::filesystem::path& output = *arguments.output;
    const PictureArguments& picture = arguments.picture;
    std::vector<std::string> more;
    if (kind_of(output) == ".csv") {
        const Radiosities table = solution.radiosities(arguments.factors.by);
        output == "-" ? write_csv(table, std::cout) : save(table, output);
    } else if (kind_of(output) == ".glb") {
        GlbOptions options{.exposure = picture.exposure};
        if (picture.wants_lightmap || picture.lightmap.texel_density || picture.lightmap.indirect_only)
            options.lightmap = picture.lightmap;
        more = save_glb(solution, output, options);
    } else {
        Lightmap lightmap = bake_lightmap(solution, picture.lightmap);
        more = std::move(lightmap.warnings);
        write_image(std::move(lightmap.irradiance), arguments);
    }
    warnings.insert(warnings.end(), more.begin(), more.end());
}

}  // namespace nusselt::cli
