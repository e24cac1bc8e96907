#include "panel.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace nusselt::view {

namespace {

constexpr ImGuiWindowFlags fixed =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;
constexpr std::size_t max_listed = 200;

void say(const std::string& text) {
    ImGui::TextWrapped("%s", text.c_str());
}

template <typename Value>
bool choose(const char* label, Value& target, Value value) {
    if (!ImGui::RadioButton(label, target == value)) return false;
    target = value;
    return true;
}

bool slide(const char* label, double& value, double low, double high, ImGuiSliderFlags flags = 0) {
    return ImGui::SliderScalar(label, ImGuiDataType_Double, &value, &low, &high, "%.3g", flags);
}

// As a hue, and a strength up to `max_strength`.
bool edit_colour(const std::string& label, Rgb& colour, double max_strength) {
    double strength = std::max({colour[0], colour[1], colour[2]});
    std::array<float, 3> hue{1, 1, 1};
    for (std::size_t i = 0; i < 3 && strength > 0; ++i) hue[i] = static_cast<float>(colour[i] / strength);
    bool changed = ImGui::ColorEdit3(("##" + label).c_str(), hue.data(), ImGuiColorEditFlags_NoInputs);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(150);
    changed |=
        slide(label.c_str(), strength, 0, max_strength, max_strength > 1 ? ImGuiSliderFlags_Logarithmic : 0);
    for (std::size_t i = 0; i < 3 && changed; ++i) colour[i] = std::max(strength, 0.0) * hue[i];
    return changed;
}

void draw_scene_part(const Status& status, Settings& settings, Wishes& wishes) {
    ImGui::SetNextItemWidth(panel_width - 80);
    wishes.open |=
        ImGui::InputTextWithHint("##path", "Type a path, or drop a scene here", settings.path.data(),
                                 settings.path.size(), ImGuiInputTextFlags_EnterReturnsTrue);
    ImGui::SameLine();
    wishes.open |= ImGui::Button("Open");
    ImGui::ProgressBar(static_cast<float>(status.progress), {-1, 0}, status.activity.c_str());

    if (status.survey) {
        for (std::size_t i = 0; i < status.survey->columns.size(); ++i)
            choose(fmt::format("{} ({})", status.survey->columns[i].title, i + 1).c_str(), settings.column,
                   i);
    } else {
        choose("Light (1)", settings.mode, Mode::light);
        ImGui::SameLine(panel_width / 2.0F);
        choose("Form factors (2)", settings.mode, Mode::factors);
        choose("Back faces (3)", settings.mode, Mode::backs);
        ImGui::SameLine(panel_width / 2.0F);
        choose("Leaks (4)", settings.mode, Mode::leaks);
    }
    ImGui::Checkbox("Walk (F)", &settings.walking);
    ImGui::SameLine(panel_width / 2.0F);
    wishes.screenshot |= ImGui::Button("Screenshot (P)");
    if (status.survey) return;
    ImGui::Checkbox("Move things (M)", &settings.moving);
    ImGui::SameLine(panel_width / 2.0F);
    wishes.bake |= ImGui::Button("Bake and save (B)");
    ImGui::Checkbox("Patch edges (G)", &settings.shows_patches);
    ImGui::SameLine(panel_width / 2.0F);
    wishes.add_light |= ImGui::Button("Add a light (N)");
    ImGui::DragFloat("Exposure", &settings.exposure, 0.02F, -100, 100, "%.1f stops");
}

void draw_lights(Settings& settings, Wishes& wishes) {
    Lighting& lighting = settings.lighting;
    const auto is_sun = [](const Light& light) { return light.kind == Light::Kind::sun; };
    const auto sun = std::find_if(lighting.lights.begin(), lighting.lights.end(), is_sun);
    if (sun == lighting.lights.end()) {
        wishes.add_daylight |= ImGui::Button("Add daylight (L)");
    } else {
        wishes.move_sun |= slide("Azimuth ([, ])", settings.sun.azimuth, 0, 360);
        wishes.move_sun |= slide("Altitude", settings.sun.altitude, 0, 90);
    }
    wishes.relight |= edit_colour("Sky", lighting.sky, 100);
    wishes.relight |= edit_colour("Ground", lighting.ground, 100);
    for (std::size_t i = 0; i < std::min(lighting.lights.size(), max_listed); ++i) {
        Light& light = lighting.lights[i];
        wishes.relight |= edit_colour(fmt::format("{} {}", is_sun(light) ? "Sun" : "Light", i + 1),
                                      light.intensity, is_sun(light) ? 100 : 1e6);
        if (is_sun(light)) continue;
        wishes.relight |= ImGui::DragScalarN(fmt::format("Place {}", i + 1).c_str(), ImGuiDataType_Double,
                                             light.position.data(), 3, 0.01F);
    }
}

void draw_materials(std::vector<Material>& materials, Wishes& wishes) {
    for (std::size_t i = 0; i < std::min(materials.size(), max_listed); ++i) {
        const std::string name = materials[i].name.empty() ? "default" : materials[i].name;
        wishes.relight |= edit_colour(fmt::format("{}##{}", name, i), materials[i].reflectance, 1);
        wishes.relight |= edit_colour(fmt::format("  emits##{}", i), materials[i].emission, 1000);
    }
}

void draw_patch(const Status& status, const std::array<unsigned, 2>& pictures, Settings& settings,
                Wishes& wishes) {
    const Inspection& inspection = *status.inspection;
    say(fmt::format("{}, area {:.3g}\nradiosity {:.4g}\nescaped {:.4f}, backface {:.4f}",
                    inspection.surface.name, inspection.surface.area,
                    fmt::join(status.patches->at(inspection.patch).radiosity, ", "), inspection.escaped,
                    inspection.backface));
    constexpr float side = (panel_width - 40) / 2.0F;
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        if (i > 0) ImGui::SameLine();
        ImGui::BeginGroup();
        ImGui::Image(std::bit_cast<ImTextureID>(std::uintptr_t{pictures[i]}), {side, side});
        ImGui::TextUnformatted(i == 0 ? "Hemicube IDs" : "Skydome IDs");
        ImGui::EndGroup();
    }
    for (const auto& [reduce, timing] : inspection.timings) {
        wishes.inspect_again |= choose(
            reduce == Reduce::opencl ? "Reduce on the GPU: OpenCL (R)" : "Reduce on the CPU: OpenMP (R)",
            settings.reduce, reduce);
        say(timing);
    }
}

void draw_row(const Survey& survey, std::uint32_t row) {
    say(fmt::format("{}, area {:.3g}", survey.rows[row].name, survey.rows[row].area));
    for (const auto& [title, values] : survey.columns) say(fmt::format("{}: {:.4g}", title, values[row]));
}

void draw_report(const Report& report) {
    say(fmt::format("{} patches; engine {} on {}", report.patches, report.engine, report.device));
    if (!report.matrix.empty())
        say(fmt::format("Matrix: {}\nResidual {:.1e} after {} steps", report.matrix, report.residual,
                        report.iterations));
    for (const auto* lines : {&report.warnings, &report.fallbacks})
        std::for_each(lines->begin(), lines->end(), say);
}

void draw_live_report(const LiveStep& step, const LightDisplay& display) {
    say(fmt::format("Live on {}, by the transport {}; {:.0f} frames a second", step.report.device,
                    display.transport(), ImGui::GetIO().Framerate));
    for (const auto& lines : {step.report.fallbacks, display.fallbacks()})
        std::for_each(lines.begin(), lines.end(), say);
}

void draw_light_parts(const Status& status, const LightDisplay& display,
                      const std::array<unsigned, 2>& pictures, Settings& settings, Wishes& wishes) {
    if (ImGui::CollapsingHeader("Lights", ImGuiTreeNodeFlags_DefaultOpen)) draw_lights(settings, wishes);
    if (ImGui::CollapsingHeader("Materials")) draw_materials(settings.lighting.materials, wishes);
    if (ImGui::CollapsingHeader("Patch", ImGuiTreeNodeFlags_DefaultOpen)) {
        status.inspection ? draw_patch(status, pictures, settings, wishes)
                          : say("Click a patch to see what it sees.");
    }
    if (ImGui::CollapsingHeader("Report", ImGuiTreeNodeFlags_DefaultOpen)) {
        if (status.step) draw_live_report(*status.step, display);
        draw_report(status.lit->solution.report());
    }
}

}  // namespace

void draw_panel(const Status& status, const LightDisplay& display, const std::array<unsigned, 2>& pictures,
                Settings& settings, Wishes& wishes) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({panel_width, ImGui::GetIO().DisplaySize.y});
    ImGui::Begin("panel", nullptr, fixed);
    draw_scene_part(status, settings, wishes);
    if (status.survey) {
        if (ImGui::CollapsingHeader("Row", ImGuiTreeNodeFlags_DefaultOpen))
            settings.row ? draw_row(*status.survey, *settings.row) : say("Click a face for its values.");
        if (ImGui::CollapsingHeader("Report", ImGuiTreeNodeFlags_DefaultOpen))
            draw_report(status.survey->report);
    } else if (status.lit && !status.lit->is_preview) {
        draw_light_parts(status, display, pictures, settings, wishes);
    }
    ImGui::End();

    if (status.error.empty() && settings.message.empty()) return;
    ImGui::SetNextWindowPos({panel_width + 10, 10});
    ImGui::SetNextWindowSize({ImGui::GetIO().DisplaySize.x - panel_width - 20, 0});
    ImGui::Begin("message", nullptr, fixed | ImGuiWindowFlags_NoInputs);
    say(status.error.empty() ? settings.message : "Error: " + status.error);
    ImGui::End();
}

void draw_legend(const Painting& painting) {
    constexpr float width = 300;
    constexpr int steps = 60;
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({display.x - 10, display.y - 10}, 0, {1, 1});
    ImGui::Begin("legend", nullptr, fixed | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoInputs);
    ImGui::TextUnformatted(painting.title);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    for (int i = 0; i < steps; ++i) {
        const float left = corner.x + width * static_cast<float>(i) / steps;
        ImGui::GetWindowDrawList()->AddRectFilled({left, corner.y}, {left + width / steps, corner.y + 14},
                                                  ramp((i + 0.5) / steps));
    }
    ImGui::Dummy({width, 14});
    for (const float share : {0.0F, 0.5F, 1.0F}) {
        const std::string label =
            painting.is_linear
                ? fmt::format("{:.4g}", std::lerp(painting.low, painting.high, share))
                : fmt::format("{:.2g}", painting.low * std::pow(painting.high / painting.low, share));
        if (share > 0)
            ImGui::SameLine(ImGui::GetStyle().WindowPadding.x +
                            share * (width - ImGui::CalcTextSize(label.c_str()).x));
        ImGui::TextUnformatted(label.c_str());
    }
    ImGui::End();
}

}  // namespace nusselt::view
