#pragma once

#include "backends/live/tables.hpp"
#include "job/prepared.hpp"

namespace nusselt::live {

/// All that a sweep reads, but for the light itself. The geometry must outlive it, and only its bodies may
/// change.
class LiveScene : NonCopyable {
public:
    explicit LiveScene(const Geometry& its_geometry);

    /// Follows the bodies that have changed.
    void follow_bodies();
    /// One for each patch, and one more for a bare back.
    void set_finishes(std::vector<Finish> values);
    void set_lights(std::span<const Light> given);

    /// With all that the scene decides filled in.
    [[nodiscard]] Sweep sweep() const;

    /// For each finish: the radiosity that this light gives it, but for what a lamp emits.
    [[nodiscard]] std::vector<glm::vec4> sent_by(std::span<const PatchLight> means) const;

    struct Range {
        std::size_t first = 0;
        std::size_t end = 0;
    };
    /// Some patches in a row, among which are all of a body's.
    [[nodiscard]] Range patches_around(std::size_t body) const { return body_patches_[body]; }

    const Geometry& geometry;
    const FloatFrame frame;
    std::vector<std::uint32_t> piece_starts{0};
    std::vector<Piece> pieces;
    std::vector<Gloss> glosses;  ///< For each patch. Empty if all rays stop at once.
    Table<Finish> finishes;
    Table<LampPiece> lamps;
    Table<PointLight> lights;

private:
    void place_pieces(Range patches);
    void weigh_lamps();

    BodyWatch bodies_;
    std::vector<Range> body_patches_;
    std::vector<std::uint32_t> lamp_patches_;
    double lamp_power_ = 0;
};

}  // namespace nusselt::live
