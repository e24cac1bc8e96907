#pragma once

#include "base/non_copyable.hpp"
#include "geometry/float_frame.hpp"
#include "scene/surfaces.hpp"

#include <any>
#include <map>
#include <memory>

namespace nusselt {

/// A scene, with what its jobs share. Backends keep it on their devices for as long as this lives. Between
/// jobs its bodies may move, and nothing else about it may change.
class Prepared : NonCopyable {
public:
    explicit Prepared(std::shared_ptr<const SceneData> scene)
        : scene_(std::move(scene)), frame_(scene_->geometry) {}

    [[nodiscard]] const SceneData& scene() const { return *scene_; }
    [[nodiscard]] const FloatFrame& frame() const { return frame_; }

    /// What `make()` returned when this key was first asked for. It must stay valid when bodies move.
    template <typename Make>
    const auto& derived(const std::string& key, const Make& make) const {
        std::any& kept = derived_[key];
        if (!kept.has_value()) kept = make();
        return std::any_cast<const decltype(make())&>(kept);
    }

    [[nodiscard]] const Grouping& grouping(GroupBy by) const {
        return derived("grouping " + std::to_string(static_cast<int>(by)),
                       [&] { return Grouping(*scene_, by); });
    }

    [[nodiscard]] const std::vector<std::string>& names(GroupBy by) const {
        return derived("names " + std::to_string(static_cast<int>(by)),
                       [&] { return surface_names(*scene_, grouping(by), by); });
    }

private:
    std::shared_ptr<const SceneData> scene_;
    FloatFrame frame_;
    mutable std::map<std::string, std::any> derived_;
};

/// What one backend keeps of each prepared scene.
template <typename Resident>
class Residents {
public:
    /// Empty at first. What belonged to scenes that are gone is freed.
    std::optional<Resident>& of(const std::shared_ptr<const Prepared>& prepared) {
        std::erase_if(kept_, [](const auto& entry) { return entry.first.expired(); });
        return kept_[prepared];
    }
    void clear() { kept_.clear(); }

private:
    std::map<std::weak_ptr<const Prepared>, std::optional<Resident>, std::owner_less<>> kept_;
};

/// Follows the bodies of a geometry, for a copy of it that has to be kept up to date.
class BodyWatch {
public:
    explicit BodyWatch(const Geometry& geometry) { catch_up(geometry); }

    /// The numbers of those that have changed since the copy was made or caught up.
    [[nodiscard]] std::vector<std::size_t> changed(const Geometry& geometry) const {
        std::vector<std::size_t> bodies;
        for (std::size_t i = 0; i < revisions_.size(); ++i) {
            if (geometry.bodies[i].revision != revisions_[i]) bodies.push_back(i);
        }
        return bodies;
    }

    void catch_up(const Geometry& geometry) {
        revisions_.clear();
        for (const Body& body : geometry.bodies) revisions_.push_back(body.revision);
    }

private:
    std::vector<std::uint64_t> revisions_;
};

}  // namespace nusselt
