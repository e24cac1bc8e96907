#pragma once

#include "base/non_copyable.hpp"
#include "geometry/articulation.hpp"
#include "scene/scene_data.hpp"

#include <map>

namespace nusselt {

/// A scene whose objects are moved and hidden. Nothing is done until a scene is asked for.
class Motion : NonCopyable {
public:
    explicit Motion(std::shared_ptr<const SceneData> scene) : given_(scene), settled_(std::move(scene)) {}

    // See PreparedScene. These throw Error (bad_input), and then change nothing.
    void set_transform(const std::string& pattern, const std::array<double, 16>& rows);
    void set_visible(const std::string& pattern, bool is_visible);

    [[nodiscard]] bool has_moved() const { return !selections_.empty(); }
    /// A part may be split by a later pattern, and is never joined to another.
    [[nodiscard]] const Parts& parts() const { return parts_; }

    /// The scene as it stands, with bodies. If they have only moved, it is the same scene as last time,
    /// changed in place. Null if nothing has moved, or if bodies will not do.
    std::shared_ptr<const SceneData> articulated();
    /// Why that was null, though something has moved.
    [[nodiscard]] const std::string& why_not_articulated() const { return obstacle_; }

    /// The scene as it stands, settled as a whole. It never changes.
    std::shared_ptr<const SceneData> settled();
    /// The same for other poses of its parts.
    std::shared_ptr<const SceneData> settled_in(const Parts& parts);
    /// Whether settled() would return the same as last time.
    [[nodiscard]] bool is_settled() const { return settled_ != nullptr; }

private:
    /// The parts that make up what the pattern names. Parts are split as needed.
    const std::vector<std::uint32_t>& select(const std::string& pattern, std::string_view use);
    const LooseGeometry& faces();

    std::shared_ptr<const SceneData> given_;
    std::shared_ptr<const LooseGeometry> faces_;
    Parts parts_;
    std::map<std::string, std::vector<std::uint32_t>> selections_;

    std::shared_ptr<const SceneData> settled_;
    std::shared_ptr<SceneData> articulated_;
    std::optional<Articulation> articulation_;
    std::string obstacle_;
};

}  // namespace nusselt
