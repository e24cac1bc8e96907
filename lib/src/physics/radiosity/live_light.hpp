#pragma once

#include "backends/live/sweeps.hpp"
#include "geometry/movable_patches.hpp"
#include "physics/radiosity/model.hpp"
#include "scene/motion.hpp"

namespace nusselt {

namespace radiosity {

/// A solution's light as sweeps keep it, in some epoch.
std::vector<live::PatchLight> means_of(const detail::SolutionData& solution, std::uint32_t epoch);

/// Light that follows a motion and a lighting; see Radiosity::step(). The motion must outlive it.
class LiveLight : NonCopyable {
public:
    LiveLight(const EngineOptions& engine, const RadiosityOptions& options, Motion& motion);

    /// From darkness, or from a solution. Either is of the scene as it stands.
    void start_from(std::shared_ptr<const Model> model);
    void start_from(const std::shared_ptr<const detail::SolutionData>& solution);

    LiveStep step(const Lighting& lighting, double seconds);
    [[nodiscard]] std::vector<LitPatch> patches(const Lighting& lighting);
    [[nodiscard]] std::shared_ptr<const detail::SolutionData> solution(const Lighting& lighting,
                                                                       std::span<const std::string> warnings);

    [[nodiscard]] live::Sweeps& sweeps() { return sweeps_; }

private:
    void catch_up(const Lighting& lighting);
    [[nodiscard]] std::string why_cut_anew() const;
    void cut_anew(const Lighting& lighting);
    void load();
    void finish_patches();
    void follow_mirrors();
    [[nodiscard]] const std::shared_ptr<const Model>& model_as_it_stands();
    [[nodiscard]] Report report() const;

    Motion& motion_;
    int refinement_;
    std::uint64_t seed_;
    std::stop_token stop_;

    // The patches in the poses that they were cut in, and the lighting and mirrored light that they have now.
    detail::SolutionData cut_;
    Parts cut_parts_;
    std::size_t parts_kept_apart_ = 1;  // Up to so many, no face covers one of another part.
    std::shared_ptr<const detail::SolutionData> first_light_;  // Until it is loaded.
    std::vector<live::PatchLight> carried_;                    // The same, from patches that are gone.
    bool is_mirrored_light_stale_ = true;
    bool has_new_patches_ = false;
    std::string cut_because_;

    std::shared_ptr<const Model> standing_;  // Null after a move.
    std::optional<MovablePatches> patches_;
    std::optional<live::LiveScene> scene_;
    live::Sweeps sweeps_;
};

}  // namespace radiosity

radiosity::LiveLight& live_light_of(Radiosity& radiosity);

}  // namespace nusselt
