#include "ranges.hpp"

#include "job_checks.hpp"

#include <cmath>
#include <limits>
#include <sstream>

namespace nusselt::cli {

namespace {

constexpr double max_picture_side = 16384;
constexpr double least_above_zero = std::numeric_limits<double>::min();

// `range` puts the ends in words.
void require_within(const char* flag, std::optional<double> value, double low, double high,
                    const char* range) {
    if (!value || (*value >= low && *value <= high)) return;
    std::ostringstream message;
    message << flag << " must be " << range << ", not " << *value;
    throw Error(ErrorCode::bad_input, message.str());
}

}  // namespace

void check_ranges(const Arguments& arguments) {
    const PictureArguments& picture = arguments.picture;
    for (const int side : {picture.render.width, picture.render.height})
        require_within("each side of --size", side, 1, max_picture_side, "from 1 to 16384");
    require_within("--lightmap-size", picture.lightmap.size, 1, max_picture_side, "from 1 to 16384");
    for (const std::optional<int> effort : {picture.render.shadow_effort, picture.lightmap.shadow_effort})
        require_within("--shadow-effort", effort, 1, 256, "from 1 to 256");
    require_within("--padding", picture.lightmap.padding, 1, 64, "from 1 to 64");
    require_within("--texel-density", picture.lightmap.texel_density, least_above_zero, 1e60, "above 0");
    require_within("--fov", picture.field_of_view, least_above_zero, std::nextafter(180.0, 0),
                   "between 0 and 180 degrees");
    require_within("--exposure", picture.exposure, -100, 100, "from -100 to 100");
    for (const auto& [flag, point] :
         {std::pair("--camera", picture.camera), std::pair("--look-at", picture.look_at),
          std::pair("--fisheye", arguments.solar.fisheye)}) {
        for (const double coordinate : point.value_or(Vec3{}))
            require_within(flag, coordinate, -1e60, 1e60, "three numbers under 1e60");
    }
    const SunPosition sun = arguments.light.sun.value_or(SunPosition{});
    require_within("the azimuth of --sun", sun.azimuth, -1e60, 1e60, "a number of degrees");
    require_within("the altitude of --sun", sun.altitude, -1e60, 1e60, "a number of degrees");
    require_within("--ambient", arguments.heat.ambient, 0, 1e60, "in kelvin, from 0");
    for (const double end : arguments.solar.range.value_or(std::array{0.0, 0.0}))
        require_within("--range", end, -1e60, 1e60, "two numbers under 1e60");
}

void check_ranges(const Arguments& arguments, const Scene& scene) {
    const PictureArguments& picture = arguments.picture;
    if (picture.camera) check_camera(scene, *picture.camera, picture.look_at);
    if (picture.keeps_model) return check_kept_model(scene, *arguments.output, picture.lightmap);
    if (picture.lightmap.texel_density)
        check_texel_density(scene, *picture.lightmap.texel_density, picture.lightmap.padding);
}

}  // namespace nusselt::cli
