#include "arguments.hpp"

namespace nusselt::cli {

RadiosityOptions radiosity_options(const Arguments& arguments, const Scene& scene) {
    RadiosityOptions options = arguments.radiosity;
    options.resolution = arguments.factors.resolution;
    options.samples = arguments.factors.samples;
    options.seed = arguments.factors.seed;
    options.progress = arguments.factors.progress;
    const LightArguments& light = arguments.light;
    options.matte_mirrors = light.mirrors == Mirrors::matte;
    options.black_mirrors = light.mirrors == Mirrors::black;
    if (!light.sun && !light.sun_colour && !light.sky && !light.ground) return options;

    Lighting& lighting = options.lighting.emplace(lighting_of(scene));
    if (light.sun || light.sun_colour) add_daylight(lighting, scene, light.sun.value_or(SunPosition{}));
    if (light.sun_colour) lighting.lights.back().intensity = *light.sun_colour;
    lighting.sky = light.sky.value_or(lighting.sky);
    lighting.ground = light.ground.value_or(lighting.ground);
    return options;
}

Camera camera_for(const Solution& solution, const PictureArguments& picture) {
    return complete_camera(picture, [&](double aspect, double field_of_view) {
        return picture.camera || picture.look_at ? frame_from_outside(solution, aspect, field_of_view)
                                                 : frame(solution, aspect, field_of_view);
    });
}

Camera complete_camera(const PictureArguments& picture,
                       const std::function<Camera(double, double)>& framing) {
    const double aspect = static_cast<double>(picture.render.width) / picture.render.height;
    Camera camera = framing(aspect, picture.field_of_view.value_or(picture.camera ? 60 : 40));
    camera.position = picture.camera.value_or(camera.position);
    camera.target = picture.look_at.value_or(camera.target);
    return camera;
}

}  // namespace nusselt::cli
