// An OpenCL layer that plays a driver which can share with OpenGL, checks the rules of sharing, and injects
// faults. It copies, so timings through it mean nothing.
//
// A test in the same process sets control(). For another process, NUSSELT_LAYER holds some of its fields as a
// JSON object, and each fault that fires adds a line to the file NUSSELT_LAYER_LOG.
#pragma once

#include <array>
#include <limits>
#include <string>
#include <vector>

namespace nusselt::layer {

/// These may be combined, and hold for as long as they are set.
struct Traits {
    bool shares_textures = false;
    bool lists_sharing = true;  ///< NVIDIA shares without listing the extension.
    /// As on Intel's GPUs: only GL_TEXTURE_2D shares, up to so many rows, and a refusal is printed.
    std::size_t flat_texture_rows = 0;
    bool imports_memory = false;
    bool poses_as_gpu = false;
    bool hides_doubles = false;
    bool hides_fma = false;

    bool refuses_r32ui = false;
    bool stores_bgra = false;  ///< And says so.
    /// Byte i of each pixel that is copied or uploaded gets this channel, and nothing says so.
    std::array<unsigned, 4> channel_of_byte{0, 1, 2, 3};
};

struct Fault {
    /// Of a launch: drop_launch, halve_launch, refuse_launch, fail_event, kill_queue, reset_gpu, crash, hang.
    /// Of the first device that launches, with `limit` in milliseconds: slow_launch.
    /// Of a copy: skip_acquire, skip_release, spoil_ids, drop_read, drop_write. Of a build: edit_code.
    /// Of the device, with `limit`: no_images, local_memory, work_group, kernel_group, allocation.
    std::string kind{};
    std::string kernel{};                         ///< How its name starts.
    int after = 0;                                ///< Chances that it lets pass first.
    int times = std::numeric_limits<int>::max();  ///< Then it fires this often.
    std::size_t limit = 0;
    std::string old_code{};
    std::string new_code{};
};

struct Control : Traits {
    Fault fault;

    // What the layer saw.
    int acquires = 0;
    int launches = 0;
    int contexts_made = 0;
    int faults_fired = 0;
    int live_shared_objects = 0;
    std::vector<std::string> broken_rules;
};

Control& control();

/// Those that the driver has not yet freed.
int live_contexts();

/// Call before the first use of OpenCL.
void install();
bool is_loaded();

}  // namespace nusselt::layer
