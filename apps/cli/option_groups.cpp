#include "option_groups.hpp"

#include "solar_arguments.hpp"

#include <utility>

namespace nusselt::cli {

namespace {

// Such as 512M or 2G.
std::size_t to_bytes(const std::string& flag, const std::string& text) {
    const std::size_t unit = text.empty() ? std::string::npos : std::string_view("KMGkmg").find(text.back());
    if (unit == std::string::npos)
        throw CLI::ValidationError(flag, "'" + text + "' does not end in K, M or G");
    return std::size_t{to_number<std::uint32_t>(flag, text.substr(0, text.size() - 1))}
           << (10 * (unit % 3 + 1));
}

SkyDome to_dome(std::string_view name) {
    constexpr std::string_view reinhart = "reinhart:";
    if (name == "tregenza") return {};
    if (name.starts_with(reinhart)) return {to_number<int>("--dome", name.substr(reinhart.size()))};
    throw CLI::ValidationError("--dome", "'" + std::string(name) + "' is neither tregenza nor reinhart:M");
}

// Such as 0.3,roof*=0.1, where a bare share is for all.
void add_shares(CLI::App& group, const std::string& flag, std::vector<NamedShare>& shares,
                const std::string& help) {
    const auto take = [flag, &shares](const std::vector<std::string>& lists) {
        for (const std::string& list : lists) {
            for (const std::string& item : CLI::detail::split(list, ',')) {
                const std::size_t sign = item.rfind('=');
                shares.push_back({sign == std::string::npos ? "*" : item.substr(0, sign),
                                  to_number<double>(flag, item.substr(sign + 1))});
            }
        }
    };
    group.add_option_function<std::vector<std::string>>(flag, take, help)
        ->allow_extra_args(false)
        ->type_name("NAME=SHARE,...");
}

void add_period_options(CLI::App& group, SolarArguments& solar) {
    std::optional<Period>& period = solar.period;
    add_text(group, "--period", "MM-DD[:MM-DD]", "One day, or the first and the last (default: all)",
             [&](const std::string& text) {
                 const std::size_t colon = text.find(':');
                 const auto first = to_numbers<int>("--period", text.substr(0, colon), "MM-DD", '-');
                 const auto last = to_numbers<int>("--period", text.substr(colon + 1), "MM-DD", '-');
                 const Period before = period.value_or(Period{});
                 period = {first[0], first[1], last[0], last[1], before.first_hour, before.end_hour};
             });
    add_text(group, "--hours", "FROM:TO", "Of each day, in standard time, such as 9:17",
             [&](const std::string& text) {
                 const auto hours = to_numbers<double>("--hours", text, "FROM:TO", ':');
                 if (!period) period.emplace();
                 solar.has_hours = true;
                 std::tie(period->first_hour, period->end_hour) = std::pair(hours[0], hours[1]);
             });
}

// Such as x=0,y=2. `take` returns false for an axis that has come too often.
template <typename Number>
void add_by_axis(CLI::App& group, const std::string& flag, const std::string& form, const std::string& help,
                 const std::function<bool(std::size_t, Number)>& take) {
    add_text(group, flag, form, help, [=](const std::string& text) {
        for (const std::string& item : CLI::detail::split(text, ',')) {
            const std::size_t axis =
                item.find('=') == 1 ? std::string_view("xyz").find(item[0]) : std::string::npos;
            if (axis > 2 || !take(axis, to_number<Number>(flag, item.substr(2))))
                throw CLI::ValidationError(
                    flag, ("'" + item).append("' is not as in " + form + ", or is one too many"));
        }
    });
}

void add_symmetry_options(CLI::App& group, SceneOptions& scene) {
    add_by_axis<double>(group, "--symmetry", "x=0,...",
                        "Planes that mirror the scene, one or two across x, y or z",
                        [&](std::size_t axis, double at) {
                            return !std::exchange(
                                (scene.symmetry[axis] ? scene.opposite_symmetry : scene.symmetry)[axis], at);
                        });
    add_by_axis<double>(group, "--periodic", "x=2,...", "The scene repeats at this distance along x, y or z",
                        [&](std::size_t axis, double period) {
                            return period > 0 && std::exchange(scene.periods[axis], period) == 0;
                        });
    add_by_axis<int>(group, "--sectors", "z=6",
                     "The scene is one of so many sectors around the x, y or z axis",
                     [&](std::size_t axis, int count) {
                         return count > 0 && std::exchange(scene.sectors[axis], count) == 0;
                     });
    group.add_flag_callback(
        "--2d", [&] { scene.section = Section::planar; },
        "A flat Gmsh or Elmer mesh is the section of an endless body");
    group
        .add_flag_callback(
            "--axisymmetric", [&] { scene.section = Section::axisymmetric; },
            "Or of a body of revolution around the y axis")
        ->excludes("--2d");
}

}  // namespace

void add_scene_options(CLI::App& group, Arguments& arguments) {
    add_option<GroupBy>(group, "--by", arguments.by,
                        "What a row stands for (default: face; for .vs3, object; for a map, patch)");
    SceneOptions& scene = arguments.scene;
    add_number<double>(group, "--max-edge", scene.max_edge, "LENGTH",
                       "Cut faces into patches whose edges are at most this long");
    add_number<double>(group, "--patch-size", scene.patch_size, "LENGTH",
                       "Or cut each face along a grid of at most this spacing, which gives fewer patches");
    add_option<UpAxis>(group, "--up", scene.up, "The up axis (default: y for glTF, else z)");
    add_number<double>(group, "--north", scene.north, "DEGREES",
                       "North, counter-clockwise from +Y (from -Z if up is y)");
    add_symmetry_options(group, scene);
    add_number<double>(group, "--lod", scene.lod, "LEVEL",
                       "CityJSON's level of detail (default: the highest)");
    group.add_flag("--semantics", scene.semantics,
                   "Make objects of each CityJSON building's roofs, walls and so on");
    add_names(group, "--flip", scene.flip, "Turn all faces over; with =NAMES, those of these objects");
    add_names(group, "--two-sided", scene.two_sided,
              "Add rows for the backs of all faces; with =NAMES, of these");
    for (const char* flag : {"--flip", "--two-sided"}) group.get_option(flag)->option_text("[=NAMES]");
    add_names(group, "--cavity", scene.cavity,
              "The volumes of a mesh that are gas, or none; the others are solid");
    add_names(group, "--blockers", scene.blockers, "Objects that only shade, such as 'tree*,fence'");
}

void add_engine_kind(CLI::App& group, EngineOptions& engine) {
    add_option<EngineKind>(group, "--engine", engine.engine, "How visibility is found");
}

void add_engine_options(CLI::App& group, Arguments& arguments) {
    EngineOptions& engine = arguments.engine;
    add_engine_kind(group, engine);
    add_option<Transport>(group, "--transport", engine.transport, "How ID images leave OpenGL");
    add_option<Reduce>(group, "--reduce", engine.reduce, "Where the pixels of ID images are summed");
    add_option<IdEncoding>(group, "--ids", engine.ids, "How a pixel holds an ID");
    add_option<GlContext>(group, "--context", engine.context, "Where OpenGL comes from",
                          static_cast<std::size_t>(GlContext::current));
    FactorOptions& factors = arguments.factors;
    add_number<int>(group, "--resolution", factors.resolution, "R",
                    "A view is 3 R^2 pixels or rays; R is even");
    add_number<int>(group, "--samples", factors.samples, "N",
                    "Views for each patch (default: as the scene needs)");
    add_number<std::uint64_t>(group, "--seed", factors.seed, "N",
                              "The seed for random sampling (default: 0)");
}

void add_machine_options(CLI::App& group, Arguments& arguments) {
    add_names(group, "--device", arguments.devices,
              "The OpenCL device, by number or name; with mpirun, one for each rank");
    add_number<int>(group, "--threads", arguments.engine.threads, "N", "Threads on the CPU (default: all)");
    add_text(
        group, "--memory-budget", "SIZE", "For the batches in flight, such as 512M",
        [&](const std::string& text) { arguments.engine.memory_budget = to_bytes("--memory-budget", text); });
}

void add_light_options(CLI::App& group, Arguments& arguments) {
    LightArguments& light = arguments.light;
    add_text(group, "--sun", "AZIMUTH,ALTITUDE",
             "Add daylight, with the sun at this azimuth (clockwise from north) and altitude",
             [&](const std::string& text) {
                 const auto degrees = to_numbers<double>("--sun", text, "AZIMUTH,ALTITUDE");
                 light.sun = {degrees[0], degrees[1]};
             });
    add_triple(group, "--sun-colour", light.sun_colour, "R,G,B",
               "The irradiance of a surface that faces the sun");
    add_triple(group, "--sky", light.sky, "R,G,B", "The irradiance of open level ground from the sky");
    add_triple(group, "--ground", light.ground, "R,G,B", "The radiosity of everything below the horizon");
    add_choice<Mirrors>(
        group, "--mirrors", light.mirrors,
        {{"specular", Mirrors::specular}, {"matte", Mirrors::matte}, {"black", Mirrors::black}},
        "How mirrors reflect (default: matte in the viewer, else specular)");
    RadiosityOptions& radiosity = arguments.radiosity;
    add_number<int>(group, "--refinement", radiosity.refinement, "N",
                    "How often patches may be halved where light varies (default: 3)");
    add_number<double>(group, "--residual", radiosity.residual, "SHARE",
                       "Stop when a bounce changes less than this (default: 1e-5)");
    add_text(group, "--matrix-budget", "SIZE",
             "For the stored matrix, such as 2G; other rows are computed again for each bounce",
             [&](const std::string& text) { radiosity.matrix_budget = to_bytes("--matrix-budget", text); });
    add_number<double>(group, "--exposure", arguments.picture.exposure, "STOPS",
                       "Multiply light by 2 to this power for display (default: automatic)");
}

void add_camera_options(CLI::App& group, PictureArguments& picture) {
    add_triple(group, "--camera", picture.camera, "X,Y,Z", "Where it stands (default: it frames the scene)");
    add_triple(group, "--look-at", picture.look_at, "X,Y,Z",
               "What it looks at (default: the middle of the scene)");
    add_number<double>(group, "--fov", picture.field_of_view, "DEGREES",
                       "From top to bottom (default: 40; with --camera, 60)");
    add_size_option(group, picture);
}

void add_size_option(CLI::App& group, PictureArguments& picture) {
    add_text(group, "--size", "WIDTHxHEIGHT", "In pixels (default: 1024x768)", [&](const std::string& text) {
        const auto sides = to_numbers<int>("--size", text, "WIDTHxHEIGHT", 'x');
        std::tie(picture.render.width, picture.render.height) = std::pair(sides[0], sides[1]);
    });
}

void add_solar_options(CLI::App& group, SolarArguments& solar) {
    SolarOptions& options = solar.options;
    add_text(group, "--dome", "tregenza|reinhart:M", "The patches of the sky (default: tregenza)",
             [&](const std::string& name) { options.dome = to_dome(name); });
    add_file(group, "--epw", solar.epw, "A weather file: EPW, .wea or TMY3");
    add_text(group, "--time-offset", "HOURS|file",
             "When its radiation was measured, after the end of each step (default: the middle)",
             [&](const std::string& text) {
                 solar.weather.takes_files_time_offset = text == "file";
                 if (text != "file") solar.weather.time_offset = to_number<double>("--time-offset", text);
             });
    add_period_options(group, solar);
    add_option<SkyModel>(group, "--sky-model", options.sky_model,
                         "How diffuse light is spread (default: perez)");
    add_number<double>(group, "--albedo", options.albedo, "SHARE",
                       "The reflectance of the ground where there is no terrain (default: 0.2)");
    add_shares(group, "--reflectance", options.reflectance,
               "The reflectance of these objects, or of all if no name is given (default: 0.2)");
    group.add_flag_callback(
        "--no-reflections", [&] { options.reflections = false; }, "Leave out what surfaces reflect");
    add_shares(group, "--transmittance", options.transmittance,
               "What passes through these objects, such as 'tree*=0.3'");
    add_shares(group, "--glass", options.glass,
               "These objects are panes, which pass so much at right angles, such as 'window*=0.7'");
    add_text(group, "--grid", "SPACING", "Rows are sensors in a grid over the faces",
             [&](const std::string& text) {
                 solar.grid.spacing = to_number<double>("--grid", text);
                 solar.wants_grid = true;
             });
    add_names(group, "--grid-on", solar.grid.on, "Only over these objects");
    add_number<double>(group, "--grid-offset", solar.grid.offset, "LENGTH",
                       "How far in front of the faces the sensors lie (default: 0)");
    Choices<Quantity> quantities;
    for (const QuantityName& name : quantity_names)
        quantities.emplace_back(name.flag, static_cast<Quantity>(quantities.size()));
    add_choice<Quantity>(group, "--show", solar.shown, quantities, "What a map shows (default: total)");
    add_text(group, "--range", "LOW:HIGH", "The ends of its scale", [&](const std::string& text) {
        const auto ends = to_numbers<double>("--range", text, "LOW:HIGH", ':');
        if (!(ends[0] < ends[1] && std::isfinite(ends[1] - ends[0])))
            throw CLI::ValidationError("--range", "'" + text + "' is not a valid range");
        solar.range = {ends[0], ends[1]};
    });

    for (const char* flag : {"--time-offset", "--period", "--hours", "--sky-model", "--albedo",
                             "--reflectance", "--no-reflections"})
        group.get_option(flag)->needs("--epw");
    for (const char* flag : {"--grid-on", "--grid-offset"}) group.get_option(flag)->needs("--grid");
    group.get_option("--grid")->excludes("--sensors");
}

void add_daylight_options(CLI::App& group, Arguments& arguments) {
    add_solar_options(group, arguments.solar);
    for (const char* flag : {"--albedo", "--reflectance", "--no-reflections"})
        group.get_option(flag)->remove_needs(group.get_option("--epw"));
    for (const char* flag : {"--show", "--by", "--samples"}) group.remove_option(group.get_option(flag));
    group.get_option("--period")->description("The days of the schedule (default: all)");
    group.get_option("--hours")->description("Its hours, in standard time (default: 8:18)");
    group.get_option("--reflectance")
        ->description("Of these objects, or of all (default: their materials', or 0.2)");
    group.get_option("--grid")->description(
        "Rows are sensors in a grid over the floors, or else over all faces");
    DaylightArguments& daylight = arguments.daylight;
    add_number<double>(group, "--threshold", daylight.options.threshold, "LUX",
                       "For autonomy and sDA (default: 300)");
    group.get_option("--threshold")->needs("--epw");
    Choices<std::size_t> columns;
    for (const DaylightColumn& column : daylight_columns) columns.emplace_back(column.flag, columns.size());
    add_choice<std::size_t>(group, "--show", daylight.shown, columns,
                            "What a plan shows (default: autonomy, or without weather the daylight factor)");
}

}  // namespace nusselt::cli
