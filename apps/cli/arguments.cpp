#include "arguments.hpp"

#include "flags.hpp"

namespace nusselt::cli {

namespace {

void add_scene_options(CLI::App& group, Arguments& arguments) {
    add_choice<GroupBy>(group, "--by", arguments.by,
                        {{"patch", GroupBy::patch},
                         {"face", GroupBy::face},
                         {"object", GroupBy::object},
                         {"material", GroupBy::material}},
                        "What a row stands for (default: face; for .vs3, object)");
    SceneOptions& scene = arguments.scene;
    add_number<double>(group, "--max-edge", scene.max_edge, "LENGTH",
                       "Cut faces into patches with no longer edge");
    add_choice<UpAxis>(group, "--up", scene.up, {{"y", UpAxis::y}, {"z", UpAxis::z}},
                       "The up axis (default: y for glTF, else z)");
    add_number<double>(group, "--north", scene.north, "DEGREES",
                       "North, counter-clockwise from +Y (from -Z if up is y)");
    add_text(group, "--symmetry", "x=0,...", "Planes that mirror the scene, each across x, y or z",
             [&](const std::string& text) {
                 for (const std::string& plane : CLI::detail::split(text, ',')) {
                     const std::size_t axis =
                         plane.find('=') == 1 ? std::string_view("xyz").find(plane[0]) : std::string::npos;
                     if (axis > 2 || scene.symmetry[axis])
                         throw CLI::ValidationError(
                             "--symmetry", "'" + plane + "' is not a plane such as x=0, one for each axis");
                     scene.symmetry[axis] = to_number<double>("--symmetry", plane.substr(2));
                 }
             });
    add_names(group, "--flip", scene.flip, "Turn all faces over; with =NAMES, those of these objects");
    add_names(group, "--two-sided", scene.two_sided,
              "Add rows for the backs of all faces; with =NAMES, of these");
    add_names(group, "--blockers", scene.blockers, "Objects that only shade, such as 'tree*,fence'");
}

void add_engine_kind(CLI::App& group, EngineOptions& engine) {
    add_choice<EngineKind>(group, "--engine", engine.engine,
                           {{"auto", EngineKind::automatic},
                            {"raster", EngineKind::raster},
                            {"ray", EngineKind::ray},
                            {"embree", EngineKind::embree}},
                           "How visibility is found");
}

void add_engine_options(CLI::App& group, Arguments& arguments) {
    EngineOptions& engine = arguments.engine;
    add_engine_kind(group, engine);
    add_choice<Transport>(group, "--transport", engine.transport,
                          {{"auto", Transport::automatic},
                           {"gl-sharing", Transport::gl_sharing},
                           {"external-memory", Transport::external_memory},
                           {"host", Transport::host}},
                          "How ID images leave OpenGL");
    add_choice<Reduce>(group, "--reduce", engine.reduce,
                       {{"auto", Reduce::automatic}, {"opencl", Reduce::opencl}, {"openmp", Reduce::openmp}},
                       "What sums their pixels");
    add_choice<IdEncoding>(
        group, "--ids", engine.ids,
        {{"auto", IdEncoding::automatic}, {"r32ui", IdEncoding::r32ui}, {"rgba8", IdEncoding::rgba8}},
        "How a pixel holds an ID");
    add_choice<GlContext>(
        group, "--context", engine.context,
        {{"auto", GlContext::automatic}, {"egl", GlContext::egl}, {"glfw", GlContext::glfw}},
        "Where OpenGL comes from");
    FactorOptions& factors = arguments.factors;
    add_number<int>(group, "--resolution", factors.resolution, "R",
                    "A view is 3 R^2 pixels or rays; R is even");
    add_number<int>(group, "--samples", factors.samples, "N",
                    "Views for each patch (default: as the scene needs)");
    add_number<std::uint64_t>(group, "--seed", factors.seed, "N",
                              "Another seed gives another draw (default: 0)");
}

// Such as 512M or 2G.
std::size_t to_bytes(const std::string& flag, const std::string& text) {
    const std::size_t unit = text.empty() ? std::string::npos : std::string_view("KMGkmg").find(text.back());
    if (unit == std::string::npos)
        throw CLI::ValidationError(flag, "'" + text + "' does not end in K, M or G");
    return std::size_t{to_number<std::uint32_t>(flag, text.substr(0, text.size() - 1))}
           << (10 * (unit % 3 + 1));
}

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
        throw CLI::ValidationError("--rows", "'" + text + "' is no range");
    return rows;
}

void add_machine_options(CLI::App& group, Arguments& arguments) {
    add_names(group, "--device", arguments.devices,
              "The OpenCL device, by number or name; with mpirun, one for each rank");
    add_number<int>(group, "--threads", arguments.engine.threads, "N", "Threads on the CPU (default: all)");
    add_text(group, "--memory", "SIZE", "For the batches in flight, such as 512M",
             [&](const std::string& text) { arguments.engine.memory_budget = to_bytes("--memory", text); });
}

void add_light_options(CLI::App& group, Arguments& arguments) {
    LightArguments& light = arguments.light;
    add_text(group, "--sun", "AZIMUTH,ALTITUDE",
             "Add daylight, with the sun so many degrees from north and up", [&](const std::string& text) {
                 const auto degrees = to_numbers<double>("--sun", text, "AZIMUTH,ALTITUDE");
                 light.sun = {degrees[0], degrees[1]};
             });
    add_triple(group, "--sun-colour", light.sun_colour, "R,G,B",
               "The irradiance of a surface that faces the sun");
    add_triple(group, "--sky", light.sky, "R,G,B", "The irradiance of open level ground from the sky");
    add_triple(group, "--ground", light.ground, "R,G,B", "The same for all that lies below the horizon");
    add_choice<bool>(group, "--mirrors", light.matte_mirrors, {{"matte", true}, {"black", false}},
                     "What becomes of them (default: black in a bake, else matte)");
    RadiosityOptions& radiosity = arguments.radiosity;
    add_number<int>(group, "--refinement", radiosity.refinement, "N",
                    "How often patches at shadow edges may be halved (default: 3)");
    add_number<double>(group, "--residual", radiosity.residual, "SHARE",
                       "Stop when a bounce changes less than this (default: 1e-5)");
    add_text(group, "--matrix-memory", "SIZE",
             "For the stored matrix, such as 2G; other rows are gathered anew",
             [&](const std::string& text) { radiosity.matrix_budget = to_bytes("--matrix-memory", text); });
    add_number<double>(group, "--exposure", arguments.picture.exposure, "STOPS",
                       "Show light times 2 to this power (default: to suit)");
}

void add_camera_options(CLI::App& group, PictureArguments& picture) {
    add_triple(group, "--camera", picture.camera, "X,Y,Z", "Where it stands (default: it frames the scene)");
    add_triple(group, "--look-at", picture.look_at, "X,Y,Z",
               "What it looks at (default: the middle of the scene)");
    add_number<double>(group, "--fov", picture.field_of_view, "DEGREES",
                       "From top to bottom (default: 40; with --camera, 60)");
    add_text(group, "--size", "WIDTHxHEIGHT", "In pixels (default: 1024x768)", [&](const std::string& text) {
        const auto sides = to_numbers<int>("--size", text, "WIDTHxHEIGHT", 'x');
        picture.render = {sides[0], sides[1]};
    });
}

void add_lightmap_options(CLI::App& group, PictureArguments& picture) {
    group.add_flag("--lightmap", picture.wants_lightmap,
                   "Put the light of a GLB in a texture, not in vertex colours");
    add_number<double>(group, "--texel-density", picture.lightmap.texel_density, "N",
                       "Lay out charts with N texels for each unit of length");
    add_number<int>(group, "--lightmap-size", picture.lightmap.side, "N",
                    "Texels along a side, if no density is given (default: 1024)");
    group.add_flag("--indirect", picture.lightmap.indirect_only,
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
        .add_option_function<std::vector<std::string>>("SCENE", take_scenes,
                                                       "OBJ, glTF, GLB, PLY, STL, View3D or Gmsh")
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

CLI::App& add_table_command(CLI::App& app, Command which, const std::string& name, const std::string& help,
                            Arguments& arguments) {
    CLI::App& command = add_command(app, which, name, help,
                                    ".csv, .npz, .mtx, or - for CSV here (default: a summary)", arguments);
    add_file(command, "--sensors", arguments.sensors, "Rows are these points: x y z nx ny nz on each line");
    add_text(command, "--checkpoint", "FILE", "Save finished rows here, and resume from them",
             [&](const std::string& file) { arguments.factors.checkpoint = file; });
    add_text(command, "--rows", "FIRST:END[:STEP]", "Only these rows, counted from 0 and without END",
             [&](const std::string& text) { arguments.factors.rows = to_rows(text); });
    return command;
}

void add_tolerance(CLI::App& command, Arguments& arguments) {
    add_number<double>(command, "--tolerance", arguments.factors.tolerance, "E",
                       "Integrate until each entry's estimated error is under this");
}

void add_thermal_commands(CLI::App& app, Arguments& arguments) {
    CLI::App& heat =
        add_command(app, Command::heat, "heat", "Net heat flows and temperatures of grey surfaces",
                    ".csv, .vtk, or - for CSV here (default: a summary)", arguments);
    add_file(heat, "--surfaces", arguments.surfaces,
             "A CSV of name, emissivity, and temperature (K) or flow (W)");
    heat.get_option("--surfaces")->required();
    add_number<double>(heat, "--ambient", arguments.heat.ambient, "KELVIN",
                       "The temperature of all that is no row (default: 0)");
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
    return command;
}

SkyDome to_dome(std::string_view name) {
    constexpr std::string_view reinhart = "reinhart:";
    if (name == "tregenza") return {};
    if (name.starts_with(reinhart)) return {to_number<int>("--dome", name.substr(reinhart.size()))};
    throw CLI::ValidationError("--dome", "'" + std::string(name) + "' is neither tregenza nor reinhart:M");
}

// A bare --flip must not swallow the scene that follows it.
void fill_in_optional_values(std::vector<std::string>& words) {
    for (std::string& word : words) {
        if (word == "--") return;
        if (word == "--flip" || word == "--two-sided") word += "=*";
        if (word == "--flip=" || word == "--two-sided=" || word == "--blockers=") {
            throw Error(ErrorCode::bad_input, word + " names no object");
        }
    }
}

// False if help or the version was asked for.
bool parse(CLI::App& app, std::vector<std::string> words) {
    app.set_version_flag("--version", "nusselt " NUSSELT_VERSION);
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

std::optional<Arguments> parse_arguments(std::vector<std::string> words) {
    Arguments arguments;
    CLI::App app("Form factors (view factors) on the GPU.", "nusselt");
    app.require_subcommand(0, 1);
    CLI::App& factors =
        add_table_command(app, Command::factors, "factors", "Form factors between surfaces", arguments);
    factors.get_option("--output")
        ->description(".csv, .npz, .mtx, .vtk, .png, or - for CSV here (default: a summary)");
    add_tolerance(factors, arguments);
    factors.add_flag("--enforce", arguments.enforce,
                     "Correct the matrix so that reciprocity and closure hold");
    CLI::App& sky = add_table_command(app, Command::sky, "sky",
                                      "Sky view factors, and the factor to each patch of the sky", arguments);
    add_text(sky, "--dome", "tregenza|reinhart:M", "The patches of the sky (default: tregenza)",
             [&](const std::string& name) { arguments.dome = to_dome(name); });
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
        *app.add_subcommand("doctor", "Test every device and path, and say what to mend")->callback([&] {
            arguments.command = Command::doctor;
        });
    doctor.add_flag("--json", arguments.json, "Write the findings as JSON");
    add_number<double>(doctor, "--timeout", arguments.timeout, "SECONDS",
                       "When a trial counts as hung (default: 60)");

    if (!parse(app, std::move(words))) return {};
    if (app.get_subcommands().empty())
        throw Error(ErrorCode::bad_input, "a command is needed\n\n" + app.help());
    const auto is_vs3 = [](const std::filesystem::path& file) { return kind_of(file) == ".vs3"; };
    arguments.factors.by = arguments.by.value_or(
        std::any_of(arguments.scenes.begin(), arguments.scenes.end(), is_vs3) ? GroupBy::object
                                                                              : GroupBy::face);
    if (!(arguments.timeout > 0 && arguments.timeout < 1e6))
        throw Error(ErrorCode::bad_input, "--timeout is out of range");
    return arguments;
}

std::optional<Arguments> parse_viewer_arguments(std::vector<std::string> words) {
    Arguments arguments;
    CLI::App app("Watch radiosity converge, and look at form factors.", "nusselt-view");
    add_shared_options(app, arguments);
    app.remove_option(app.get_option("--by"));
    add_light_options(under("Light", app), arguments);
    add_camera_options(under("Camera", app), arguments.picture);
    if (!parse(app, std::move(words))) return {};
    if (!arguments.devices.empty()) arguments.engine.device = arguments.devices.front();
    return arguments;
}

}  // namespace nusselt::cli
