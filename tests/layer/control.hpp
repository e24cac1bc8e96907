// An OpenCL layer that plays a driver which can share with OpenGL, checks the rules of sharing, and injects
// faults. It copies, so timings through it mean nothing.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace nusselt::layer {

struct Control {
    bool shares_textures = false;
    bool lists_sharing = true;  ///< NVIDIA shares without listing the extension.
    bool imports_memory = false;

    bool refuses_r32ui = false;
    bool stores_bgra = false;  ///< And says so.
    /// Byte i of each pixel that is copied or uploaded gets this channel, and nothing says so.
    std::array<unsigned, 4> channel_of_byte{0, 1, 2, 3};
    bool skips_copies = false;
    std::string drops_kernel;  ///< Launches of it report success, and do nothing.
    bool halves_launches = false;

    // What the layer saw.
    int acquires = 0;
    int faults_fired = 0;
    int live_shared_objects = 0;
    std::vector<std::string> broken_rules;
};

Control& control();

/// Call before the first use of OpenCL.
void install();
bool is_loaded();

}  // namespace nusselt::layer
