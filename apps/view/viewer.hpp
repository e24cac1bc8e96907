#pragma once

#include "canvas.hpp"
#include "navigator.hpp"
#include "panel.hpp"

struct GLFWwindow;

namespace nusselt::view {

/// The window's loop: from events to requests, and from the worker's status to a picture.
class Viewer {
public:
    /// Takes over the window's callbacks. Its context must be current, and Dear ImGui not yet attached.
    Viewer(GLFWwindow* window, const cli::Arguments& arguments);

    /// Until the window is closed.
    void run();

    // These let a program stand in for the user.
    void show_frame();
    [[nodiscard]] const Status& status() const { return status_; }
    [[nodiscard]] const LightDisplay& display() const { return display_; }
    void move_object(std::uint32_t object, const glm::dvec3& by);
    void move_sun(SunPosition sun);

private:
    void listen();
    void on_key(int key);
    void on_button(int button, bool pressed);
    void on_click();
    void on_motion(const glm::dvec2& place);
    /// Returns whether a key is held.
    bool walk(double seconds);

    /// Of the point under the pointer.
    [[nodiscard]] std::optional<Navigator::Pick> pick() const;
    /// Where a light is in the window, if it has a place and is in view.
    [[nodiscard]] std::optional<glm::dvec2> marker_of(const Light& light) const;
    [[nodiscard]] glm::dvec3 place_of(const Light& light) const;
    void grab();
    void carry(const glm::dvec2& drag);
    void add_light();
    void draw_markers() const;
    /// As Canvas takes them.
    [[nodiscard]] std::vector<glm::vec4> shifts_from_mesh() const;
    [[nodiscard]] bool is_editable() const { return status_.lit && !status_.lit->is_preview; }

    void take_news();
    [[nodiscard]] bool is_paint_stale() const {
        return painted_ != std::pair(settings_.mode, settings_.column);
    }
    void repaint();
    void draw();
    void grant_wishes();
    [[nodiscard]] std::string title() const;
    /// Of the part of the window that shows the scene.
    [[nodiscard]] glm::dvec2 stage_size() const;

    GLFWwindow* window_;
    Canvas canvas_;
    Navigator navigator_;
    Settings settings_;
    Wishes wishes_;
    std::optional<double> given_exposure_;
    std::optional<std::array<double, 2>> given_range_;
    Status status_;
    Painting painting_;
    std::pair<Mode, std::size_t> painted_{};
    std::array<unsigned, 2> pictures_{};

    glm::dvec2 pointer_{0};
    std::optional<int> held_button_;
    double drag_length_ = 0;

    struct Grip {
        bool is_light;
        std::uint32_t number;
        glm::dvec3 point;
    };
    std::optional<Grip> grip_;
    Shifts shifts_;
    std::string title_;
    LightDisplay display_;
    Worker worker_;
};

/// Opens a window with a viewer, for as long as `use` takes. Throws Error if none opens.
void with_viewer(const cli::Arguments& arguments, const std::function<void(Viewer&)>& use);

}  // namespace nusselt::view
