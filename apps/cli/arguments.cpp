#include "arguments.hpp"

#include "option_groups.hpp"
#include "ranges.hpp"

namespace nusselt::cli {

namespace {

// FIRST:END or FIRST:END:STEP, any of which may be left out.
RowRange to_rows(const std::string& text) {
    const std::vector<std::string> parts = CLI::detail::split(text + " ", ':');
    if (parts.size() < 2 || parts.size() > 3)
        throw CLI::ValidationError("--rows", "'" + text + "' is not FIRST:END");
    RowRange rows;
    const std::array targets{&rows.first, &rows.end, &rows.step};
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::string part = CLI::detail::trim_copy(parts[i]);
        if (!part.empty()) *targets[i] = to_number<std::uint32_t>("--rows", part);
    }
    if (rows.first > rows.end || rows.step == 0)
        throw CLI::ValidationError("--rows", "'" + text + "' is not a valid range");
    return rows;
}

void add_lightmap_options(CLI::App& group, PictureArguments& picture) {
    group.add_flag("--lightmap", picture.wants_lightmap,
                   "Put the light of a GLB in a texture, not in vertex colours");
    group
        .add_flag("--keep-model", picture.keeps_model,
                  "Write the input model as a GLB, with its lightmaps beside it")
        ->excludes("--lightmap");
    add_number<double>(group, "--texel-density", picture.lightmap.texel_density, "N",
                       "Lay out charts with N texels for each unit of length");
    add_number<int>(group, "--lightmap-size", picture.lightmap.size, "N",
                    "Texels along a side of a page, or of a lightmap without a density (default: 1024)");
    add_number<int>(group, "--padding", picture.lightmap.padding, "N",
                    "Texels around each chart (default: 2; with --keep-model, 1)");
    group.add_flag("--indirect-only", picture.lightmap.indirect_only,
                   "Leave out what comes straight from lamps, lights and the sun");
}

// Flags that are added to what this returns stand under that heading.
CLI::App& under(const char* heading, CLI::App& command) {
    command.option_defaults()->group(heading);
    return command;
}

CLI::Option* add_shared_options(CLI::App& command, Arguments& arguments) {
    add_scene_options(under("Scene", command), arguments);
    add_engine_options(under("Engine", command), arguments);
    add_machine_options(under("Machine", command), arguments);
    const auto take_scenes = [&arguments](const std::vector<std::string>& names) {
        arguments.scenes.assign(names.begin(), names.end());
    };
    return under("Options", command)
        .add_option_function<std::vector<std::string>>(
            "SCENE", take_scenes,
            "OBJ, glTF, PLY, STL, View3D, CityJSON, Radiance, HBJSON, or a solver's mesh")
        ->type_name("FILE");
}

CLI::App& add_command(CLI::App& app, Command which, const std::string& name, const std::string& help,
                      const std::string& outputs, Arguments& arguments) {
    CLI::App& command =
        *app.add_subcommand(name, help)->callback([which, &arguments] { arguments.command = which; });
    add_file(command, "-o,--output", arguments.output, outputs);
    add_file(command, "--report", arguments.report, "Write the path taken and its times as JSON");
    add_shared_options(command, arguments)->required();
    return command;
}

void add_sensors(CLI::App& command, Arguments& arguments) {
    add_file(command, "--sensors", arguments.sensors, "Rows are these points: x y z nx ny nz on each line");
}

CLI::App& add_table_command(CLI::App& app, Command which, const std::string& name, const std::string& help,
                            Arguments& arguments) {
    CLI::App& command = add_command(app, which, name, help,
                                    ".csv, .npz, .mtx, or - for CSV here (default: a summary)", arguments);
    add_sensors(command, arguments);
    command.add_flag("--sensor-names", arguments.keeps_sensor_names, "Name their rows as that file does")
        ->needs("--sensors");
    add_text(command, "--checkpoint", "FILE", "Save finished rows here, and resume from them",
             [&](const std::string& file) { arguments.factors.checkpoint = file; });
    add_text(command, "--rows", "FIRST:END[:STEP]",
             "Only these rows, counted from 0, up to but not including END", [&](const std::string& text) {
                 arguments.factors.rows = to_rows(text);
                 arguments.has_row_range = true;
             });
    return command;
}

void add_tolerance(CLI::App& command, Arguments& arguments) {
    add_number<double>(command, "--tolerance", arguments.factors.tolerance, "E",
                       "Work until no form factor is off by more than this");
}

void add_sky_command(CLI::App& app, Arguments& arguments) {
    CLI::App& sky = add_table_command(app, Command::sky, "sky",
                                      "Sky view factors; with --epw, irradiation and sun hours", arguments);
    sky.get_option("--output")
        ->description(
            ".csv, .npz, .mtx, .dmx (Radiance), .png, .glb, or - for CSV here (default: a summary)");
    add_tolerance(sky, arguments);
    add_solar_options(under("Sun and sky", sky), arguments.solar);
    sky.add_flag_callback(
           "--hourly", [&] { arguments.solar.options.detail = SolarDetail::steps; },
           "Write each step of the weather")
        ->needs("--epw");
    add_triple(sky, "--fisheye", arguments.solar.fisheye, "X,Y,Z",
               "Draw the sky over this point, with the sun's paths");
    add_camera_options(under("Camera", sky), arguments.picture);
    for (const char* flag : {"--camera", "--look-at", "--fov", "--size"})
        sky.get_option(flag)->excludes("--fisheye")->each([&](const std::string& /*value*/) {
            arguments.has_camera_flags = true;
        });
    for (const char* flag : {"--show", "--range", "--sensors", "--grid", "--rows"})
        sky.get_option(flag)->excludes("--fisheye");
}

void add_daylight_command(CLI::App& app, Arguments& arguments) {
    CLI::App& daylight = add_command(
        app, Command::daylight, "daylight", "Daylight factors; with --epw, illuminance, sDA and ASE",
        ".csv, .npz, .dmx (Radiance), .png, .glb, or - for CSV here (default: a summary)", arguments);
    add_sensors(daylight, arguments);
    add_file(daylight, "--grids", arguments.daylight.grids,
             "Write a CSV with a line for each grid of sensors");
    add_daylight_options(under("Daylight", daylight), arguments);
    daylight.add_flag("--hourly", arguments.daylight.options.keeps_steps, "Write each step of the weather")
        ->needs("--epw");
    add_size_option(daylight, arguments.picture);
    daylight.get_option("--size")->each(
        [&](const std::string& /*value*/) { arguments.has_camera_flags = true; });
}

void add_thermal_commands(CLI::App& app, Arguments& arguments) {
    CLI::App& heat =
        add_command(app, Command::heat, "heat", "Net heat flows and temperatures of grey surfaces",
                    ".csv, .vtk, or - for CSV here (default: a summary)", arguments);
    add_file(heat, "--surfaces", arguments.surfaces,
             "A CSV of name, emissivity, and temperature (K) or flow (W)");
    heat.get_option("--surfaces")->required();
    add_file(heat, "--links", arguments.links,
             "A CSV of conductances between nodes, and to fixed temperatures");
    add_triple(heat, "--sun-direction", arguments.heat.sun_direction, "X,Y,Z",
               "Add sunlight, from this direction");
    add_number<double>(heat, "--sun-flux", arguments.heat.sun_flux, "W/M2",
                       "On a surface that faces the sun (default: 1361)");
    heat.get_option("--sun-flux")->needs("--sun-direction");
    add_number<double>(heat, "--ambient", arguments.heat.ambient, "KELVIN",
                       "The temperature of the surroundings (default: 0)");
    add_choice<double>(heat, "--unit", arguments.heat.metres_per_unit,
                       {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}},
                       "The scene's unit of length (default: m)");
    add_tolerance(heat, arguments);

    CLI::App& view3d = *app.add_subcommand("view3d", "Stand in for View3D")->callback([&] {
        arguments.command = Command::view3d;
    });
    view3d
        .add_option_function<std::string>(
            "INPUT", [&](const std::string& file) { arguments.scenes = {file}; }, "A .vs3 file")
        ->required();
    add_file(view3d, "OUTPUT", arguments.output, "Text or binary, as the input's control line says");
    view3d.get_option("OUTPUT")->required();
    add_file(view3d, "--report", arguments.report, "Write the path taken and its times as JSON");
    add_engine_kind(view3d, arguments.engine);
    add_machine_options(view3d, arguments);
}

CLI::App& add_light_command(CLI::App& app, Command which, const std::string& name, const std::string& help,
                            const std::string& outputs, Arguments& arguments) {
    CLI::App& command = add_command(app, which, name, help, outputs, arguments);
    command.get_option("--output")->required();
    add_light_options(under("Light", command), arguments);
    PictureArguments& picture = arguments.picture;
    add_number<int>(command, "--shadow-effort",
                    which == Command::render ? picture.render.shadow_effort : picture.lightmap.shadow_effort,
                    "N",
                    "Multiply the shadow rays of each pixel or texel (default: 1, or more with --samples)");
    return command;
}

// A bare --flip must not swallow the scene that follows it.
void fill_in_optional_values(std::vector<std::string>& words) {
    for (std::string& word : words) {
        if (word == "--") return;
        if (word == "--flip" || word == "--two-sided") word += "=*";
        if (word == "--flip=" || word == "--two-sided=" || word == "--blockers=" || word == "--cavity=") {
            throw Error(ErrorCode::bad_input, word + " names no object");
        }
    }
}

GroupBy by_for(const Arguments& arguments) {
    const auto is_vs3 = [](const std::filesystem::path& file) { return kind_of(file) == ".vs3"; };
    if (arguments.by) return *arguments.by;
    if (std::any_of(arguments.scenes.begin(), arguments.scenes.end(), is_vs3)) return GroupBy::object;
    // A map is to show all that was computed.
    return is_map(arguments) ? GroupBy::patch : GroupBy::face;
}

// False if help or the version was asked for.
bool parse(CLI::App& app, std::vector<std::string> words) {
    app.set_version_flag("--version", "nusselt " + std::string(version()));
    fill_in_optional_values(words);
    std::reverse(words.begin(), words.end());
    try {
        app.parse(words);
        return true;
    } catch (const CLI::Success& request) {
        app.exit(request);
        return false;
    } catch (const CLI::ParseError& error) {
        throw Error(ErrorCode::bad_input, std::string(error.what()) + " (see --help)");
    }
}

}  // namespace

std::string kind_of(const std::filesystem::path& file) {
    return file == "-" ? ".csv" : CLI::detail::to_lower(file.extension().string());
}

bool is_map(const Arguments& arguments) {
    const std::string kind = arguments.output ? kind_of(*arguments.output) : "";
    return arguments.command == Command::sky && (kind == ".png" || kind == ".glb");
}

std::optional<Arguments> parse_arguments(std::vector<std::string> words) {
    Arguments arguments;
    CLI::App app("Form factors (view factors) on the GPU.", "nusselt");
    app.require_subcommand(0, 1);
    CLI::App& factors =
        add_table_command(app, Command::factors, "factors", "Form factors between surfaces", arguments);
    factors.get_option("--output")
        ->description(
            ".csv, .npz, .mtx, .vtk, .png, or - for CSV here; .vwf (CalculiX), F (OpenFOAM), .dat (Elmer) or "
            ".idf (EnergyPlus) (default: a summary)");
    add_text(factors, "--calculix-version", "VERSION",
             "Of the CalculiX that will read a .vwf (default: 2.20)",
             [&](const std::string& text) { arguments.calculix_version = text; });
    add_tolerance(factors, arguments);
    factors.add_flag("--enforce", arguments.enforce,
                     "Correct the matrix so that reciprocity and closure hold");
    add_file(factors, "--surfaces", arguments.surfaces, "For --exchange: a CSV of name and emissivity");
    factors
        .add_flag("--exchange", arguments.exchange, "Hottel's total exchange factors, with all reflections")
        ->needs("--surfaces");
    factors.get_option("--surfaces")->needs("--exchange");
    add_sky_command(app, arguments);
    add_daylight_command(app, arguments);
    CLI::App& render =
        add_light_command(app, Command::render, "render", "A picture of the scene, lit by radiosity",
                          ".png or .exr", arguments);
    add_camera_options(under("Camera", render), arguments.picture);
    CLI::App& bake =
        add_light_command(app, Command::bake, "bake", "The scene's light, as a model, a lightmap or a table",
                          ".glb; .exr or .png for the lightmap; .csv, or - for CSV here", arguments);
    add_lightmap_options(under("Lightmap", bake), arguments.picture);
    add_thermal_commands(app, arguments);
    CLI::App& doctor =
        *app.add_subcommand("doctor", "Test every device and path, and suggest fixes")->callback([&] {
            arguments.command = Command::doctor;
        });
    doctor.add_flag("--json", arguments.json, "Write the findings as JSON");
    add_number<double>(doctor, "--timeout", arguments.timeout, "SECONDS",
                       "When a trial counts as hung (default: 60)");

    if (!parse(app, std::move(words))) return {};
    if (app.get_subcommands().empty())
        throw Error(ErrorCode::bad_input, "a command is needed\n\n" + app.help());
    arguments.factors.by = by_for(arguments);
    if (!(arguments.timeout > 0 && arguments.timeout < 1e6))
        throw Error(ErrorCode::bad_input, "--timeout is out of range");
    check_ranges(arguments);
    return arguments;
}

std::optional<Arguments> parse_viewer_arguments(std::vector<std::string> words) {
    Arguments arguments;
    CLI::App app("Watch radiosity converge, and look at form factors; with --epw, at sun and sky.",
                 "nusselt-view");
    add_shared_options(app, arguments);
    add_sensors(app, arguments);
    app.add_flag_callback(
        "--daylight", [&] { arguments.command = Command::daylight; },
        "Show a plan, with the options of nusselt daylight");
    if (std::ranges::count(words, "--daylight") > 0) {
        add_daylight_options(under("Daylight", app), arguments);
        add_size_option(under("Window", app), arguments.picture);
    } else {
        add_light_options(under("Light", app), arguments);
        add_solar_options(under("Sun and sky", app), arguments.solar);
        for (const char* flag :
             {"--by", "--sensors", "--grid", "--dome", "--transmittance", "--glass", "--show", "--range"})
            app.get_option(flag)->needs("--epw");
        add_camera_options(under("Camera", app), arguments.picture);
    }
    if (!parse(app, std::move(words))) return {};
    check_ranges(arguments);
    arguments.factors.by = arguments.by.value_or(GroupBy::patch);
    if (!arguments.devices.empty()) arguments.engine.device = arguments.devices.front();
    return arguments;
}

}  // namespace nusselt::cli
