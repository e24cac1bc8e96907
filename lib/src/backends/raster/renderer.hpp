#pragma once

#include "backends/raster/image_path.hpp"
#include "backends/raster/rasteriser.hpp"
#include "backends/raster/scene_buffers.hpp"
#include "job/task.hpp"

namespace nusselt::raster {

/// Draws hemicubes into the images of a path. It keeps the scenes and the images from one task to the next.
class Renderer : NonCopyable {
public:
    /// Both must outlive this.
    Renderer(ImagePath& path, const gl::Shaders& shaders) : path_(path), shaders_(shaders) {}
    ~Renderer();

    [[nodiscard]] ImagePath& path() const { return path_; }

    /// Uploads whatever the device lacks of the job's scene. The context must be current for this and the
    /// next.
    const gl::SceneBuffers& load(const Job& job);
    /// Prepares the path for a task, unless it is still prepared for a similar one.
    const gl::Rasteriser& set_up(const Task& task);
    /// Must follow a task that was cut short, and come before any other use of the path.
    void forget_setup();

private:
    struct SceneCopy {
        gl::SceneBuffers buffers;
        BodyWatch bodies;
    };
    // Triangles carry their IDs, so there is a copy for each Job::patch_ids().
    using SceneCopies = std::map<const std::uint32_t*, SceneCopy>;

    // What the path and the rasteriser were prepared for, apart from the number of images.
    struct Setup {
        int resolution = 0;
        std::size_t slot_count = 0;
        std::size_t triangle_count = 0;
        std::size_t batch_divisor = 0;

        bool operator==(const Setup&) const = default;
    };

    [[nodiscard]] int layers_for(const Task& task) const;
    [[nodiscard]] bool has_layers_for(int wanted) const;

    ImagePath& path_;
    const gl::Shaders& shaders_;
    Residents<SceneCopies> scenes_;
    Setup setup_;
    std::unique_ptr<gl::Rasteriser> rasteriser_;
};

}  // namespace nusselt::raster
