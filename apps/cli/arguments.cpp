#include "arguments.hpp"

#include <CLI/CLI.hpp>

#include <charconv>

namespace nusselt::cli {

namespace {

template <typename Value>
using Choices = std::vector<std::pair<std::string, Value>>;

template <typename Value, typename Target>
void add_choice(CLI::App& group, const std::string& flag, Target& target, const Choices<Value>& choices,
                const std::string& help) {
    std::string names;
    for (const auto& choice : choices) names += (names.empty() ? "" : "|") + choice.first;
    const auto take = [flag, &target, choices, names](const std::string& given) {
        for (const auto& [name, value] : choices) {
            if (name != given) continue;
            target = value;
            return;
        }
        throw CLI::ValidationError(flag, "'" + given + "' is none of " + names);
    };
    group.add_option_function<std::string>(flag, take, help)->type_name(names);
}

template <typename Number>
Number to_number(const std::string& flag, std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc() && end == text.data() + text.size()) return number;
    throw CLI::ValidationError(flag,
                               "'" + std::string(text) + "' is not " +
                                   (std::is_integral_v<Number> ? "a whole number in range" : "a number"));
}

template <typename Number, typename Target>
void add_number(CLI::App& group, const std::string& flag, Target& target, const std::string& name,
                const std::string& help) {
    const auto take = [flag, &target](const std::string& given) { target = to_number<Number>(flag, given); };
    group.add_option_function<std::string>(flag, take, help)->type_name(name);
}

void add_file(CLI::App& command, const std::string& flag, std::optional<std::filesystem::path>& target,
              const std::string& help) {
    command
        .add_option_function<std::string>(
            flag, [&target](const std::string& given) { target = given; }, help)
        ->type_name("FILE");
}

void add_names(CLI::App& group, const std::string& flag, std::vector<std::string>& target,
               const std::string& help) {
    const auto take = [flag, &target](const std::vector<std::string>& lists) {
        for (const std::string& list : lists) {
            for (const std::string& pattern : CLI::detail::split(list, ',')) target.push_back(pattern);
        }
    };
    group.add_option_function<std::vector<std::string>>(flag, take, help)
        ->allow_extra_args(false)
        ->type_name("NAMES");
}

void add_scene_options(CLI::App& group, Arguments& arguments) {
    add_choice<GroupBy>(group, "--by", arguments.factors.by,
                        {{"patch", GroupBy::patch},
                         {"face", GroupBy::face},
                         {"object", GroupBy::object},
                         {"material", GroupBy::material}},
                        "What a row stands for (default: face)");
    SceneOptions& scene = arguments.scene;
    add_number<double>(group, "--max-edge", scene.max_edge, "LENGTH",
                       "Cut faces into patches with no longer edge");
    add_choice<UpAxis>(group, "--up", scene.up, {{"y", UpAxis::y}, {"z", UpAxis::z}},
                       "The up axis (default: y for glTF, else z)");
    add_number<double>(group, "--north", scene.north, "DEGREES",
                       "North, counter-clockwise from +Y (from -Z if up is y)");
    add_names(group, "--flip", scene.flip, "Turn all faces over; with =NAMES, those of these objects");
    add_names(group, "--two-sided", scene.two_sided,
              "Add rows for the backs of all faces; with =NAMES, of these");
    add_names(group, "--blockers", scene.blockers, "Objects that only shade, such as 'tree*,fence'");
}

void add_engine_options(CLI::App& group, Arguments& arguments) {
    EngineOptions& engine = arguments.engine;
    add_choice<EngineKind>(group, "--engine", engine.engine,
                           {{"auto", EngineKind::automatic},
                            {"raster", EngineKind::raster},
                            {"ray", EngineKind::ray},
                            {"embree", EngineKind::embree}},
                           "How visibility is found");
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
std::size_t to_bytes(const std::string& text) {
    const std::size_t unit = text.empty() ? std::string::npos : std::string_view("KMGkmg").find(text.back());
    if (unit == std::string::npos)
        throw CLI::ValidationError("--memory", "'" + text + "' does not end in K, M or G");
    return std::size_t{to_number<std::uint32_t>("--memory", text.substr(0, text.size() - 1))}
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
    group
        .add_option_function<std::string>(
            "--memory", [&](const std::string& text) { arguments.engine.memory_budget = to_bytes(text); },
            "For the batches in flight, such as 512M")
        ->type_name("SIZE");
    group
        .add_option_function<std::string>(
            "--rows", [&](const std::string& text) { arguments.factors.rows = to_rows(text); },
            "Only these rows, counted from 0 and without END")
        ->type_name("FIRST:END[:STEP]");
}

CLI::App* add_command(CLI::App& app, const std::string& name, const std::string& help, Arguments& arguments) {
    CLI::App* command = app.add_subcommand(name, help);
    const auto take_scenes = [&arguments](const std::vector<std::string>& names) {
        arguments.scenes.assign(names.begin(), names.end());
    };
    command->add_option_function<std::vector<std::string>>("SCENE", take_scenes, "OBJ, glTF, GLB, PLY or STL")
        ->required()
        ->type_name("FILE");
    add_file(*command, "-o,--output", arguments.output,
             ".csv, .npz, .mtx, or - for CSV here (default: a summary)");
    add_file(*command, "--sensors", arguments.sensors, "Rows are these points: x y z nx ny nz on each line");
    command
        ->add_option_function<std::string>(
            "--checkpoint", [&arguments](const std::string& file) { arguments.factors.checkpoint = file; },
            "Save finished rows here, and resume from them")
        ->type_name("FILE");
    add_file(*command, "--report", arguments.report, "Write the path taken and its times as JSON");
    command->option_defaults()->group("Scene");
    add_scene_options(*command, arguments);
    command->option_defaults()->group("Engine");
    add_engine_options(*command, arguments);
    command->option_defaults()->group("Machine");
    add_machine_options(*command, arguments);
    command->option_defaults()->group("Options");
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

}  // namespace

std::optional<Arguments> parse_arguments(std::vector<std::string> words) {
    Arguments arguments;
    CLI::App app("Form factors (view factors) on the GPU.", "nusselt");
    app.set_version_flag("--version", "nusselt " NUSSELT_VERSION);
    app.require_subcommand(0, 1);
    add_command(app, "factors", "Form factors between surfaces", arguments);
    CLI::App* sky =
        add_command(app, "sky", "Sky view factors, and the factor to each patch of the sky", arguments);
    sky->add_option_function<std::string>(
           "--dome", [&](const std::string& name) { arguments.dome = to_dome(name); },
           "The patches of the sky (default: tregenza)")
        ->type_name("tregenza|reinhart:M");

    CLI::App* doctor = app.add_subcommand("doctor", "Test every device and path, and say what to mend");
    doctor->add_flag("--json", arguments.json, "Write the findings as JSON");
    add_number<double>(*doctor, "--timeout", arguments.timeout, "SECONDS",
                       "When a trial counts as hung (default: 60)");

    fill_in_optional_values(words);
    std::reverse(words.begin(), words.end());
    try {
        app.parse(words);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return {};
    } catch (const CLI::ParseError& error) {
        throw Error(ErrorCode::bad_input, std::string(error.what()) + " (see --help)");
    }
    if (app.get_subcommands().empty())
        throw Error(ErrorCode::bad_input, "a command is needed\n\n" + app.help());
    if (sky->parsed()) arguments.command = Command::sky;
    if (doctor->parsed()) arguments.command = Command::doctor;
    if (!(arguments.timeout > 0 && arguments.timeout < 1e6))
        throw Error(ErrorCode::bad_input, "--timeout is out of range");
    return arguments;
}

}  // namespace nusselt::cli
