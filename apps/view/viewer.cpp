#include "viewer.hpp"

#include "saving.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <utility>

namespace nusselt::view {

namespace {

// A press that moves fewer pixels is a click.
constexpr double min_drag = 4;
// Dear ImGui needs a few frames to settle after an event.
constexpr int frames_after_event = 3;

Viewer& viewer_of(GLFWwindow* window) {
    return *static_cast<Viewer*>(glfwGetWindowUserPointer(window));
}

}  // namespace

Viewer::Viewer(GLFWwindow* window, const cli::Arguments& arguments)
    : window_(window),
      given_exposure_(arguments.picture.exposure),
      given_range_(arguments.solar.range),
      display_(is_survey(arguments) ? EngineOptions{.transport = Transport::host} : arguments.engine),
      worker_(arguments, display_, glfwPostEmptyEvent) {
    settings_.sun = arguments.light.sun.value_or(SunPosition{});
    settings_.column = first_column(arguments);
    listen();
    if (!arguments.scenes.empty()) worker_.open(arguments.scenes);
}

void Viewer::listen() {
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int /*code*/, int action, int /*modifiers*/) {
        if (action == GLFW_PRESS && !ImGui::GetIO().WantTextInput) viewer_of(window).on_key(key);
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int /*modifiers*/) {
        viewer_of(window).on_button(button, action == GLFW_PRESS);
    });
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
        viewer_of(window).on_motion({x, y});
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double /*across*/, double clicks) {
        if (viewer_of(window).pointer_.x > panel_width) viewer_of(window).navigator_.zoom(clicks);
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        viewer_of(window).worker_.open({paths, paths + count});
    });
}

void Viewer::on_key(int key) {
    settings_.message.clear();
    if (status_.survey && key >= GLFW_KEY_1 && key - GLFW_KEY_1 < std::ssize(status_.survey->columns))
        settings_.column = key - GLFW_KEY_1;
    if (!status_.survey && key >= GLFW_KEY_1 && key <= GLFW_KEY_4)
        settings_.mode = static_cast<Mode>(key - GLFW_KEY_1);
    if (key == GLFW_KEY_F) settings_.walking = !settings_.walking;
    if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window_, GLFW_TRUE);
    wishes_.screenshot |= key == GLFW_KEY_P;
    wishes_.add_daylight |= key == GLFW_KEY_L;
    wishes_.add_light |= key == GLFW_KEY_N;
    wishes_.bake |= key == GLFW_KEY_B;
    if (key == GLFW_KEY_M) settings_.moving = !settings_.moving;
    if (key == GLFW_KEY_G) settings_.shows_patches = !settings_.shows_patches;
    if (key == GLFW_KEY_LEFT_BRACKET || key == GLFW_KEY_RIGHT_BRACKET)
        move_sun({std::fmod(settings_.sun.azimuth + (key == GLFW_KEY_LEFT_BRACKET ? 345 : 15), 360),
                  settings_.sun.altitude});
    if (key != GLFW_KEY_R) return;
    settings_.reduce = settings_.reduce == Reduce::opencl ? Reduce::openmp : Reduce::opencl;
    wishes_.inspect_again = true;
}

void Viewer::on_button(int button, bool pressed) {
    if (pressed) {
        settings_.message.clear();
        const bool in_popup = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
        if (pointer_.x > panel_width && !in_popup) held_button_ = button;
        drag_length_ = 0;
        if (held_button_ == GLFW_MOUSE_BUTTON_LEFT && settings_.moving && is_editable()) grab();
        return;
    }
    grip_.reset();
    if (std::exchange(held_button_, {}) == GLFW_MOUSE_BUTTON_LEFT && drag_length_ < min_drag) on_click();
}

void Viewer::on_click() {
    const std::optional<Navigator::Pick> picked = pick();
    if (status_.survey) {
        const bool is_row = picked && picked->patch < status_.survey->rows.size();
        settings_.row = is_row ? std::optional(picked->patch) : std::nullopt;
    }
    if (!picked || !is_editable()) return;
    worker_.inspect(picked->patch, settings_.reduce);
    settings_.mode = Mode::factors;
}

void Viewer::on_motion(const glm::dvec2& place) {
    const glm::dvec2 drag = place - std::exchange(pointer_, place);
    drag_length_ += glm::length(drag);
    if (!held_button_ || drag_length_ < min_drag) return;
    if (grip_) return carry(drag / stage_size().y);
    held_button_ == GLFW_MOUSE_BUTTON_LEFT ? navigator_.turn(drag / stage_size().y, settings_.walking)
                                           : navigator_.pan(drag / stage_size().y);
}

bool Viewer::walk(double seconds) {
    const auto between = [this](int more, int less) {
        return glfwGetKey(window_, more) - glfwGetKey(window_, less);
    };
    const glm::dvec3 way(between(GLFW_KEY_D, GLFW_KEY_A), between(GLFW_KEY_E, GLFW_KEY_Q),
                         between(GLFW_KEY_W, GLFW_KEY_S));
    if (ImGui::GetIO().WantTextInput || way == glm::dvec3(0)) return false;
    navigator_.walk(way, std::min(seconds, 0.1));
    return true;
}

glm::dvec2 Viewer::stage_size() const {
    glm::ivec2 size;
    glfwGetWindowSize(window_, &size.x, &size.y);
    return glm::max(size - glm::ivec2(panel_width, 0), 1);
}

void Viewer::take_news() {
    const Status before = std::exchange(status_, worker_.status());
    if (status_.lit != before.lit) canvas_.set_mesh(status_.lit ? status_.lit->mesh : DisplayMesh{});
    if (status_.lit && status_.lit != before.lit) {
        const Lit& lit = *status_.lit;
        const bool is_new = !before.lit || before.lit->scene_number != lit.scene_number;
        if (is_new) {
            navigator_.start(lit.camera, lit.mesh, lit.solution.refined_scene().up());
            shifts_.clear();
            grip_.reset();
        }
        canvas_.set_shifts(shifts_from_mesh());
        // After that the exposure stays, or a change of light would not show.
        if (is_new || before.lit->is_preview) {
            settings_.exposure = static_cast<float>(given_exposure_.value_or(lit.exposure));
            settings_.lighting = lit.solution.lighting();
        }
    }
    if (status_.survey != before.survey) {
        settings_.row.reset();
        canvas_.set_mesh(status_.survey ? status_.survey->mesh : DisplayMesh{});
        if (status_.survey)
            navigator_.start(status_.survey->camera, status_.survey->mesh, status_.survey->up);
    }
    if (status_.inspection && status_.inspection != before.inspection) {
        const Inspection& inspection = *status_.inspection;
        pictures_ = {canvas_.set_picture(0, paint_ids(inspection.hemicube, 0)),
                     canvas_.set_picture(1, paint_ids(inspection.skydome, inspection.hemicube.column_count))};
    }
    if (!status_.saved.empty() && status_.saved != before.saved) settings_.message = "Saved " + status_.saved;
    if (status_.patches != before.patches || status_.inspection != before.inspection ||
        status_.survey != before.survey || is_paint_stale())
        repaint();
}

void Viewer::repaint() {
    painted_ = {settings_.mode, settings_.column};
    painting_ = {};
    if (status_.survey) {
        const std::vector<Survey::Column>& columns = status_.survey->columns;
        const Survey::Column& column = columns[std::min(settings_.column, columns.size() - 1)];
        painting_ = paint_evenly(column.title, column.values, given_range_);
    } else if (settings_.mode == Mode::factors && status_.inspection) {
        painting_ = paint_values("Form factor for each unit of area", status_.inspection->densities, 2);
    } else if (status_.lit && (settings_.mode == Mode::backs || settings_.mode == Mode::leaks)) {
        const bool leaks = settings_.mode == Mode::leaks;
        std::vector<double> shares;
        for (const LitPatch& patch : *status_.patches)
            shares.push_back(leaks ? patch.escaped : patch.backface);
        painting_ = paint_values(leaks ? "Share that escapes" : "Share that meets backs, which are magenta",
                                 shares, 4, 1);
    }
    canvas_.set_paint(painting_.colours);
}

void Viewer::draw() {
    glm::ivec2 pixels;
    glfwGetFramebufferSize(window_, &pixels.x, &pixels.y);
    const glm::dvec2 size = stage_size();
    const auto left = static_cast<int>(panel_width * pixels.y / size.y);
    canvas_.draw({{left, 0, std::max(pixels.x - left, 1), pixels.y},
                  navigator_.transform(size.x / size.y),
                  settings_.exposure,
                  settings_.mode == Mode::backs,
                  status_.inspection ? std::optional(status_.inspection->patch) : settings_.row,
                  settings_.shows_patches,
                  settings_.lighting.materials,
                  display_.buffer()});
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    if (settings_.moving && is_editable()) draw_markers();
    draw_panel(status_, display_, pictures_, settings_, wishes_);
    if (!painting_.colours.empty()) draw_legend(painting_);
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    if (!wishes_.screenshot) return;
    try {
        settings_.message = "Saved " + save_screenshot(pixels.x, pixels.y);
    } catch (const Error& error) {
        settings_.message = error.what();
    }
}

void Viewer::grant_wishes() {
    Wishes wishes = std::exchange(wishes_, {});
    if (wishes.open && settings_.path[0] != 0) worker_.open({settings_.path.data()});
    if (!is_editable()) return;
    if (wishes.add_light) add_light();
    if (wishes.move_sun) {
        Lighting day;
        add_daylight(day, status_.lit->solution.refined_scene(), settings_.sun);
        const auto sun = std::ranges::find(settings_.lighting.lights, Light::Kind::sun, &Light::kind);
        if (sun != settings_.lighting.lights.end()) sun->direction = day.lights[0].direction;
    }
    if (wishes.add_daylight) {
        std::erase_if(settings_.lighting.lights,
                      [](const Light& light) { return light.kind == Light::Kind::sun; });
        add_daylight(settings_.lighting, status_.lit->solution.refined_scene(), settings_.sun);
    }
    if (wishes.relight || wishes.add_daylight || wishes.add_light || wishes.move_sun)
        worker_.relight(settings_.lighting);
    if (wishes.bake) worker_.bake();
    if (wishes.inspect_again && status_.inspection)
        worker_.inspect(status_.inspection->patch, settings_.reduce);
}

std::string Viewer::title() const {
    if (!status_.error.empty()) return "Nusselt: error";
    std::string text =
        fmt::format("Nusselt: {} ({})", status_.name, status_.is_busy ? "working" : status_.activity);
    if (status_.survey && settings_.row) text += ", " + status_.survey->rows[*settings_.row].name;
    if (status_.inspection)
        text += fmt::format(", {} by {}", status_.inspection->surface.name,
                            status_.inspection->reduce == Reduce::opencl ? "OpenCL" : "OpenMP");
    if (status_.step) text += ", live by " + display_.transport();
    return text;
}

void Viewer::show_frame() {
    take_news();
    draw();
    glfwSwapBuffers(window_);
    grant_wishes();
    if (title() != title_) glfwSetWindowTitle(window_, (title_ = title()).c_str());
}

void Viewer::run() {
    double last_time = glfwGetTime();
    for (int frames_due = frames_after_event; glfwWindowShouldClose(window_) == GLFW_FALSE; --frames_due) {
        if (frames_due > 0) {
            glfwPollEvents();
        } else {
            glfwWaitEvents();
            frames_due = frames_after_event;
        }
        const double now = glfwGetTime();
        if (walk(now - std::exchange(last_time, now))) frames_due = frames_after_event;
        show_frame();
        // An event or news in the last frame must be drawn too.
        const Status latest = worker_.status();
        if (latest.is_busy != status_.is_busy || latest.lit != status_.lit || latest.step != status_.step ||
            is_paint_stale() || ImGui::IsAnyItemActive())
            frames_due = frames_after_event;
    }
}

}  // namespace nusselt::view
