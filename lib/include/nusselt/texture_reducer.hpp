#pragma once

#include <nusselt/export.h>
#include <nusselt/engine.hpp>
#include <nusselt/results.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace nusselt {

/// Which channels of a colour texture hold an ID, from its lowest byte up.
enum class ColourChannels { rgba, rgb, bgr };

/// What the caller's ID images look like.
struct IdImageLayout {
    int width = 0;
    int height = 0;
    /// Each pixel's form factor, row by row from the bottom, as OpenGL stores them. At most one in sum;
    /// pixels of weight 0 are ignored.
    std::vector<double> weights{};
    std::uint32_t id_count = 0;  ///< IDs below this are columns.
    /// The ID of pixels that saw nothing, which go to Row::escaped. Unset: all of the ID's bits are one.
    std::optional<std::uint32_t> background{};
    ColourChannels channels = ColourChannels::rgba;  ///< Not used for GL_R32UI.
};

/// The exact weights of a hemicube in an image R wide and 3R high: from the bottom, the R x R top face,
/// then four sides R/2 high, each with its horizon at its lower edge.
[[nodiscard]] NUSSELT_API std::vector<double> hemicube_weights(int resolution);

struct TextureReducerOptions {
    Transport transport = Transport::automatic;
    Reduce reduce = Reduce::automatic;
};

/// The reduction alone, for a renderer that draws its own ID images. It works in the OpenGL 4.5 context
/// that is current when it is made, which must outlive it, and leaves that context's state as found.
class TextureReducer {
public:
    NUSSELT_API explicit TextureReducer(const IdImageLayout& layout,
                                        const TextureReducerOptions& options = {});
    NUSSELT_API TextureReducer(TextureReducer&& other) noexcept;
    NUSSELT_API TextureReducer& operator=(TextureReducer&& other) noexcept;
    TextureReducer(const TextureReducer&) = delete;
    TextureReducer& operator=(const TextureReducer&) = delete;
    NUSSELT_API ~TextureReducer();

    /// Gives one row for each layer of level 0 of a GL_TEXTURE_2D or GL_TEXTURE_2D_ARRAY in GL_R32UI,
    /// GL_RGBA8 or GL_RGB8. IDs out of range are left out of the rows, counted and warned of.
    NUSSELT_API Report reduce(unsigned int texture, const RowSink& sink);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace nusselt
