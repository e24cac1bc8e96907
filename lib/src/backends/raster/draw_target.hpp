#pragma once

#include "backends/interop/id_images.hpp"

namespace nusselt::gl {

/// ID images with depth, to be drawn into.
class DrawTarget {
public:
    /// The images must outlive this.
    explicit DrawTarget(const IdImages& images);

    /// Binds it, sets every ID to all ones and every depth to this, and turns the depth test on.
    void begin(float depth) const;

private:
    const IdImages& images_;
    Texture depth_;
    Framebuffer framebuffer_ = create<Framebuffer>(glCreateFramebuffers);
};

}  // namespace nusselt::gl
