#include "scene/motion.hpp"

#include "base/fail.hpp"
#include "scene/selection.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <utility>

namespace nusselt {

namespace {

glm::dmat4 checked_transform(const std::string& pattern, const std::array<double, 16>& rows) {
    if (!std::all_of(rows.begin(), rows.end(), [](double entry) { return std::abs(entry) < 1e30; }))
        fail(ErrorCode::bad_input, "the transform of '{}' has an entry that is not a number under 1e30",
             pattern);
    if (rows[12] != 0 || rows[13] != 0 || rows[14] != 0 || rows[15] != 1) {
        fail(ErrorCode::bad_input,
             "the transform of '{}' ends in {}, {}, {}, {}, not 0, 0, 0, 1; give it row after row, with the "
             "shift "
             "in the last column",
             pattern, rows[12], rows[13], rows[14], rows[15]);
    }
    const glm::dmat4 transform = glm::transpose(glm::make_mat4(rows.data()));
    if (!std::isnormal(glm::determinant(transform)))
        fail(ErrorCode::bad_input, "the transform of '{}' flattens it; hide it instead", pattern);
    return transform;
}

}  // namespace

const std::vector<std::uint32_t>& Motion::select(const std::string& pattern, std::string_view use) {
    if (const auto known = selections_.find(pattern); known != selections_.end()) return known->second;
    const std::vector<std::uint32_t> faces = faces_matching(*given_, pattern, use);
    parts_.of_face.resize(given_->roles.size());
    std::vector<std::size_t> left_out(parts_.poses.size());
    for (const std::uint32_t part : parts_.of_face) ++left_out[part];
    for (const std::uint32_t face : faces) --left_out[parts_.of_face[face]];

    std::map<std::uint32_t, std::uint32_t> successors;
    for (const std::uint32_t face : faces) {
        std::uint32_t& part = parts_.of_face[face];
        const auto [successor, is_new] = successors.try_emplace(part, part);
        if (is_new && (part == 0 || left_out[part] > 0)) {
            successor->second = to_index(parts_.poses.size());
            parts_.poses.push_back(parts_.poses[part]);
            for (auto& [other, parts] : selections_) {
                if (std::find(parts.begin(), parts.end(), part) != parts.end())
                    parts.push_back(successor->second);
            }
        }
        part = successor->second;
    }
    std::vector<std::uint32_t>& selection = selections_[pattern];
    for (const auto& [before, after] : successors) selection.push_back(after);
    return selection;
}

void Motion::set_transform(const std::string& pattern, const std::array<double, 16>& rows) {
    const glm::dmat4 transform = checked_transform(pattern, rows);
    for (const std::uint32_t part : select(pattern, "transform")) {
        if (std::exchange(parts_.poses[part].transform, transform) != transform) settled_.reset();
    }
}

void Motion::set_visible(const std::string& pattern, bool is_visible) {
    for (const std::uint32_t part : select(pattern, is_visible ? "show" : "hide")) {
        if (std::exchange(parts_.poses[part].is_visible, is_visible) != is_visible) settled_.reset();
    }
}

const LooseGeometry& Motion::faces() {
    if (!faces_) faces_ = given_->moved_faces;
    if (!faces_)
        faces_ = std::make_shared<LooseGeometry>(
            cut_faces(given_->source, given_->roles, given_->cutting, given_->symmetry));
    return *faces_;
}

std::shared_ptr<const SceneData> Motion::articulated() {
    if (!has_moved()) return nullptr;
    if (given_->symmetry != Symmetry{}) {
        obstacle_ = "it has planes of symmetry";
        return nullptr;
    }
    if (!articulation_ || !articulation_->can_follow(parts_.poses)) {
        articulation_.reset();
        articulated_ = std::make_shared<SceneData>(*given_);
        articulation_.emplace(articulated_->geometry, faces(), parts_);
    }
    obstacle_ = articulation_->follow(parts_.poses);
    return obstacle_.empty() ? articulated_ : nullptr;
}

std::shared_ptr<const SceneData> Motion::settled() {
    if (!settled_) settled_ = settled_in(parts_);
    return settled_;
}

std::shared_ptr<const SceneData> Motion::settled_in(const Parts& parts) {
    const auto scene = std::make_shared<SceneData>(*given_);
    scene->source = pose_mesh(std::move(scene->source), parts);
    scene->moved_faces = std::make_shared<LooseGeometry>(pose_visible_faces(faces(), parts, scene->symmetry));
    scene->warnings.resize(scene->warnings.size() - scene->geometry_warning_count);
    scene->outward_shell.clear();
    scene->open_edges.clear();
    finish_scene(*scene, *scene->moved_faces);
    return scene;
}

}  // namespace nusselt
