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

private:
    void listen();
    void on_key(int key);
    void on_button(int button, bool pressed);
    void on_motion(const glm::dvec2& place);
    /// Returns whether a key is held.
    bool walk(double seconds);

    void take_news();
    [[nodiscard]] bool is_paint_stale() const {
        return painted_ != std::pair(settings_.mode, settings_.quantity);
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
    std::pair<Mode, cli::Quantity> painted_{};
    std::array<unsigned, 2> pictures_{};

    glm::dvec2 pointer_{0};
    std::optional<int> held_button_;
    double drag_length_ = 0;
    Worker worker_;
};

}  // namespace nusselt::view
