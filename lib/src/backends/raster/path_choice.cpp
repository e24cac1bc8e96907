#include "backends/raster/path_choice.hpp"

#include "backends/interop/transport.hpp"
#include "base/fail.hpp"
#include "option_names.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace nusselt::raster {

namespace {

struct Way {
    Transport transport;
    Reduce reduce;
    bool is_flat = false;  // It shares plain textures in place of arrays.
};

// Fastest first. Once the images are on the host, OpenMP is done before OpenCL has them back.
constexpr std::array<Way, 4> all_ways{{{Transport::gl_sharing, Reduce::opencl},
                                       {Transport::external_memory, Reduce::opencl},
                                       {Transport::host, Reduce::openmp},
                                       {Transport::host, Reduce::opencl}}};

template <typename Option>
bool allows(Option asked, Option value) {
    return asked == Option::automatic || asked == value;
}

class Chooser {
public:
    Chooser(EngineOptions options, std::span<const std::string> failed)
        : options_(std::move(options)), failed_(failed) {}

    ChosenPath choose() {
        std::vector<Way> ways(all_ways.begin(), all_ways.end());
        std::erase_if(ways, [&](Way way) {
            return !allows(options_.transport, way.transport) || !allows(options_.reduce, way.reduce) ||
                   (way.reduce == Reduce::openmp && !options_.device.empty());
        });
        if (ways.empty()) {
            fail(ErrorCode::bad_input,
                 "the reduction openmp takes no OpenCL device, and neither gl-sharing nor external-memory");
        }
        open_contexts(ways[0].transport == Transport::gl_sharing);

        ChosenPath chosen;
        chosen.fallbacks = std::exchange(reasons_, {});
        for (const Way way : ways) {
            chosen.path = try_way(way);
            if (!reasons_.empty()) {
                chosen.fallbacks.push_back(
                    fmt::format("{}: {}", name_of(way.transport), fmt::join(reasons_, "; ")));
            }
            reasons_.clear();
            if (chosen.path) return chosen;
        }
        fail(ErrorCode::path_unavailable, "{}", fmt::join(chosen.fallbacks, "\n"));
    }

private:
    // Notes why `attempt` fails, once for each distinct reason.
    template <typename Attempt>
    void try_to(const std::string& what, const Attempt& attempt) {
        try {
            ocl::guarded(attempt);
        } catch (const Error& error) {
            std::string reason = what.empty() ? error.what() : fmt::format("{}: {}", what, error.what());
            if (std::find(reasons_.begin(), reasons_.end(), reason) == reasons_.end())
                reasons_.push_back(std::move(reason));
        }
    }

    // With several GPUs, OpenGL should draw on the one that OpenCL was told to use.
    [[nodiscard]] std::optional<gl::DeviceUuid> wanted_gpu() const {
        if (options_.device.empty()) return {};
        return ocl::uuid_of(ocl::list_devices(options_.device).front());
    }

    void open_contexts(bool wants_sharing) {
        if (options_.context == GlContext::current) {
            contexts_ = {gl::borrow_current_context()};
            return;
        }
        if (allows(options_.context, GlContext::egl))
            try_to("EGL", [&] { contexts_.push_back(gl::make_egl_context(wanted_gpu())); });
        // NVIDIA shares textures only under GLX. But a caller with a context may be running GLFW itself, and
        // we stay out of that unless there is no other way.
        const bool try_window = contexts_.empty() || options_.transport == Transport::gl_sharing ||
                                (gl::Binding::current().api == gl::Binding::Api::none &&
                                 (wants_sharing || contexts_[0]->is_software()));
        if (allows(options_.context, GlContext::glfw) && try_window) {
            try_to("GLFW", [&] { contexts_.push_back(gl::make_glfw_context()); });
            if (!contexts_.empty() && contexts_.back()->kind() != GlContext::glfw) {
                no_window_ = reasons_.back();
                reasons_.pop_back();
            }
        }
        if (contexts_.empty())
            fail(ErrorCode::path_unavailable, "there is no OpenGL: {}", fmt::join(reasons_, "; "));

        const auto is_software = [](const auto& context) { return context->is_software(); };
        if (!std::all_of(contexts_.begin(), contexts_.end(), is_software))
            std::erase_if(contexts_, is_software);
    }

    std::unique_ptr<ImagePath> try_way(Way way) {
        std::vector<cl::Device> devices(1);
        if (way.reduce == Reduce::opencl) {
            devices.clear();
            try_to("", [&] { devices = ocl::list_devices(options_.device); });
        }
        for (const auto& context : contexts_) {
            for (const cl::Device& device : devices) {
                if (auto path = try_pair(way, context, device)) return path;
                // The only driver known to share without saying so takes arrays.
                if (way.transport != Transport::gl_sharing ||
                    !ocl::guarded([&] { return ocl::has_extension(device, "cl_khr_gl_sharing"); }))
                    continue;
                if (auto path = try_pair({way.transport, way.reduce, true}, context, device)) {
                    reasons_.emplace_back("so the images are copied to plain textures, which do share");
                    return path;
                }
            }
        }
        if (way.transport == Transport::gl_sharing && !devices.empty() && !no_window_.empty())
            reasons_.push_back(no_window_);
        return nullptr;
    }

    std::unique_ptr<ImagePath> try_pair(Way way, const std::shared_ptr<gl::Context>& context,
                                        const cl::Device& device) {
        const bool on_device = way.reduce == Reduce::opencl;
        const std::string device_name =
            on_device ? ocl::guarded([&] { return ocl::name_of(device); }) : context->renderer();
        const std::string pair = fmt::format("{} ({}) to {}", context->renderer(), name_of(context->kind()),
                                             on_device ? device_name : "the host");
        std::unique_ptr<ImagePath> path;
        for (const IdEncoding encoding : {IdEncoding::r32ui, IdEncoding::rgba8}) {
            if (path || !allows(options_.ids, encoding)) continue;
            try_to(pair, [&] {
                const Route route{way.transport, way.reduce, encoding, device_name, options_.memory_budget};
                if (std::find(failed_.begin(), failed_.end(), route.id()) != failed_.end())
                    fail(ErrorCode::path_unavailable, "it has failed");
                const gl::Scope scope(*context);
                path = std::make_unique<ImagePath>(context, route,
                                                   make_reducer(way, *context, device, encoding));
            });
        }
        return path;
    }

    static std::unique_ptr<interop::ImageReducer> make_reducer(Way way, const gl::Context& context,
                                                               const cl::Device& device,
                                                               IdEncoding encoding) {
        using namespace interop;
        if (way.reduce == Reduce::openmp) return make_openmp_reducer();
        if (way.transport == Transport::host) return make_opencl_reducer(make_host_copy(device));
        if (way.is_flat) return make_opencl_reducer(make_flat_gl_sharing(context, device, encoding));
        const auto make = way.transport == Transport::gl_sharing ? make_gl_sharing : make_external_memory;
        return make_opencl_reducer(make(context, device, encoding));
    }

    EngineOptions options_;
    std::span<const std::string> failed_;
    std::vector<std::shared_ptr<gl::Context>> contexts_;
    std::vector<std::string> reasons_;
    std::string no_window_;
};

}  // namespace

ChosenPath choose_path(const EngineOptions& options, std::span<const std::string> failed) {
    return Chooser(options, failed).choose();
}

}  // namespace nusselt::raster
