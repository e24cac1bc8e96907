// How the viewer moves objects and lights.
#include "viewer.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <glm/gtc/type_ptr.hpp>

namespace nusselt::view {

namespace {

constexpr float marker_radius = 9;

}  // namespace

std::vector<glm::vec4> Viewer::shifts_from_mesh() const {
    if (!status_.lit) return {};
    std::vector shifts(status_.lit->mesh.objects.size(), glm::vec4(0));
    for (const auto& [object, by] : shifts_) shifts[object] += glm::vec4(by, 0);
    for (const auto& [object, by] : status_.lit->shifts) shifts[object] -= glm::vec4(by, 0);
    return shifts;
}

std::optional<Navigator::Pick> Viewer::pick() const {
    if (!status_.survey && !status_.lit) return {};
    const glm::dvec2 size = stage_size();
    return navigator_.pick(status_.survey ? status_.survey->mesh : status_.lit->mesh, shifts_from_mesh(),
                           {2 * (pointer_.x - panel_width) / size.x - 1, 1 - 2 * pointer_.y / size.y},
                           size.x / size.y);
}

glm::dvec3 Viewer::place_of(const Light& light) const {
    return glm::make_vec3(light.position.data()) - glm::make_vec3(status_.lit->mesh.origin.data());
}

std::optional<glm::dvec2> Viewer::marker_of(const Light& light) const {
    const glm::dvec2 size = stage_size();
    const glm::vec4 seen = navigator_.transform(size.x / size.y) * glm::vec4(place_of(light), 1);
    if (light.kind == Light::Kind::sun || seen.w <= 0) return {};
    return glm::dvec2(panel_width + size.x * (1 + seen.x / seen.w) / 2, size.y * (1 - seen.y / seen.w) / 2);
}

void Viewer::draw_markers() const {
    for (const Light& light : settings_.lighting.lights) {
        const std::optional<glm::dvec2> marker = marker_of(light);
        if (!marker) continue;
        const ImVec2 middle(static_cast<float>(marker->x), static_cast<float>(marker->y));
        ImGui::GetBackgroundDrawList()->AddCircleFilled(middle, marker_radius, IM_COL32_BLACK);
        ImGui::GetBackgroundDrawList()->AddCircleFilled(middle, marker_radius - 2,
                                                        IM_COL32(255, 255, 0, 255));
    }
}

void Viewer::grab() {
    const std::vector<Light>& lights = settings_.lighting.lights;
    for (std::uint32_t number = 0; number < lights.size(); ++number) {
        const std::optional<glm::dvec2> marker = marker_of(lights[number]);
        if (marker && glm::distance(*marker, pointer_) <= marker_radius)
            grip_ = {true, number, place_of(lights[number])};
    }
    if (grip_) return;
    if (const auto picked = pick()) grip_ = {false, picked->object, picked->point};
}

void Viewer::carry(const glm::dvec2& drag) {
    Grip& grip = grip_.value();
    const bool upward = glfwGetKey(window_, GLFW_KEY_LEFT_SHIFT) == GLFW_PRESS ||
                        glfwGetKey(window_, GLFW_KEY_RIGHT_SHIFT) == GLFW_PRESS;
    const glm::dvec3 by = navigator_.carry(grip.point, drag, upward);
    grip.point += by;
    if (!grip.is_light) return move_object(grip.number, by);
    for (int axis = 0; axis < 3; ++axis) settings_.lighting.lights.at(grip.number).position[axis] += by[axis];
    wishes_.relight = true;
}

void Viewer::move_object(std::uint32_t object, const glm::dvec3& by) {
    shifts_.try_emplace(object, 0).first->second += by;
    canvas_.set_shifts(shifts_from_mesh());
    worker_.move(shifts_);
}

void Viewer::move_sun(SunPosition sun) {
    settings_.sun = sun;
    wishes_.move_sun = true;
}

// In front of what is in the middle of the view, and bright enough to show there.
void Viewer::add_light() {
    const glm::dvec2 size = stage_size();
    const auto ahead = navigator_.pick(status_.lit->mesh, shifts_from_mesh(), {0, 0}, size.x / size.y);
    const glm::dvec3 lit = ahead ? ahead->point : navigator_.target();
    const double distance = std::min(glm::distance(lit, navigator_.eye()) / 2, navigator_.size() / 6);
    const glm::dvec3 place = lit + distance * glm::normalize(navigator_.eye() - lit) +
                             glm::make_vec3(status_.lit->mesh.origin.data());
    const double intensity = 0.4 * distance * distance * std::exp2(-settings_.exposure);
    settings_.lighting.lights.push_back(
        {.intensity = {intensity, intensity, intensity}, .position = {place.x, place.y, place.z}});
    settings_.moving = true;
}

}  // namespace nusselt::view
