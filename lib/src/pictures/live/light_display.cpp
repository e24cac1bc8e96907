#include "live_display.hpp"

#include "backends/interop/transport.hpp"
#include "base/access.hpp"
#include "device/cl/launches.hpp"
#include "option_names.hpp"
#include "physics/radiosity/live_light.hpp"

#include <mutex>

namespace nusselt {

namespace {

using live::PatchLight;

// It follows the light, and shows that a whole, fresh copy has arrived.
using FrameStamp = std::array<std::uint32_t, 4>;

FrameStamp stamp_of(std::uint32_t number) {
    return {number, ~number, 0x01020304U * number, 0xC0FFEEU};
}

}  // namespace

// A transport, with a buffer on either side. The context of OpenGL must be current, but in stage().
class SharedLight {
public:
    explicit SharedLight(std::unique_ptr<interop::ImageTransport> transport)
        : transport_(std::move(transport)) {
        stage(queue().upload(std::array<PatchLight, 1>{}));
        deliver();
    }

    [[nodiscard]] const ocl::Queue& queue() const { return transport_->queue(); }

    void stage(const cl::Buffer& means) {
        const std::size_t bytes = ocl::bytes_of(means);
        if (bytes + sizeof(FrameStamp) != ocl::bytes_of(staged_))
            staged_ = cl::Buffer(queue().context, CL_MEM_READ_WRITE, bytes + sizeof(FrameStamp));
        const FrameStamp stamp = stamp_of(++number_);
        queue().commands.enqueueCopyBuffer(means, staged_, 0, 0, bytes);
        queue().commands.enqueueWriteBuffer(staged_, CL_TRUE, bytes, sizeof stamp, stamp.data());
        queue().commands.finish();
    }

    GLuint deliver() {
        const std::size_t bytes = ocl::bytes_of(staged_);
        glFinish();
        if (std::exchange(shared_bytes_, bytes) != bytes) shared_ = transport_->share_back(bytes);
        shared_->copy_from(staged_);
        // Reading the shared buffer itself could make the driver move it to the host.
        FrameStamp arrived{};
        glCopyNamedBufferSubData(shared_->name(), stamp_.name(),
                                 static_cast<GLintptr>(bytes - sizeof arrived), 0, sizeof arrived);
        glGetNamedBufferSubData(stamp_.name(), 0, sizeof arrived, arrived.data());
        gl::check("taking the light");
        if (arrived != stamp_of(number_)) fail(FaultKind::lost_work, "the light did not arrive in OpenGL");
        return shared_->name();
    }

    [[nodiscard]] std::vector<PatchLight> staged() const {
        std::vector<PatchLight> means(ocl::bytes_of(staged_) / sizeof(PatchLight));
        queue().commands.enqueueReadBuffer(staged_, CL_TRUE, 0, std::span(means).size_bytes(), means.data());
        return means;
    }

private:
    std::unique_ptr<interop::ImageTransport> transport_;
    cl::Buffer staged_;
    std::uint32_t number_ = 0;
    gl::Buffer stamp_ = gl::make_buffer(sizeof(FrameStamp), nullptr, GL_CLIENT_STORAGE_BIT);
    std::size_t shared_bytes_ = 0;
    std::unique_ptr<interop::ReturnBuffer> shared_;
};

struct LightDisplay::State {
    // Returns whether it worked, and notes why not.
    template <typename Work>
    bool attempt(std::string_view what, const Work& work) {
        try {
            ocl::guarded(work);
            return true;
        } catch (const Error& error) {
            fallbacks.push_back(fmt::format("{}: {}", what, error.what()));
            return false;
        }
    }

    void find_transport(const EngineOptions& options) {
        const std::shared_ptr<gl::Context> context = gl::borrow_current_context();
        for (const cl::Device& device : ocl::list_devices(options.device)) {
            if (!ocl::is_gpu(device) && !live::names_opencl(options)) continue;
            for (const Transport kind : {Transport::gl_sharing, Transport::external_memory}) {
                if (options.transport != kind && options.transport != Transport::automatic) continue;
                const auto make =
                    kind == Transport::gl_sharing ? interop::make_gl_sharing : interop::make_external_memory;
                way = kind;
                if (attempt(fmt::format("{} to {}", name_of(kind), ocl::name_of(device)),
                            [&] { shared.emplace(make(*context, device, IdEncoding::r32ui)); }))
                    return;
            }
        }
    }

    void deliver() {
        if (is_staged && attempt(name_of(way), [&] { name = shared.value().deliver(); })) return;
        if (is_staged) {
            attempt("reading the light", [&] { on_host = shared.value().staged(); });
            is_staged = is_sharing = false;
        }
        if (host_buffer == 0) glGenBuffers(1, &host_buffer);
        glBindBuffer(GL_COPY_WRITE_BUFFER, name = host_buffer);
        glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(std::span(on_host).size_bytes()),
                     on_host.data(), GL_STREAM_DRAW);
    }

    void set_on_host(std::vector<PatchLight> means) {
        const std::scoped_lock guard(lock);
        on_host = std::move(means);
        is_staged = false;
        is_fresh = true;
    }

    mutable std::mutex lock;
    std::optional<SharedLight> shared;
    Transport way = Transport::host;
    bool is_sharing = false;
    std::vector<std::string> fallbacks;

    // The light that was last shown.
    std::vector<PatchLight> on_host;
    bool is_staged = false;
    bool is_fresh = false;

    GLuint host_buffer = 0;
    GLuint name = 0;
};

LightDisplay::LightDisplay(const EngineOptions& options) : state_(std::make_unique<State>()) {
    if (live::names_cpu(options) || options.transport == Transport::host) return;
    state_->attempt("sharing", [&] { state_->find_transport(options); });
    state_->is_sharing = state_->shared.has_value();
}

LightDisplay::~LightDisplay() {
    glDeleteBuffers(1, &state_->host_buffer);
}

void LightDisplay::attach(Radiosity& radiosity) {
    const std::scoped_lock guard(state_->lock);
    if (state_->is_sharing) live_light_of(radiosity).sweeps().prefer(state_->shared.value().queue());
}

void LightDisplay::show(Radiosity& radiosity) {
    live::Sweeps& sweeps = live_light_of(radiosity).sweeps();
    if (const std::scoped_lock guard(state_->lock); state_->is_sharing) {
        SharedLight& shared = state_->shared.value();
        if (const cl::Buffer* means = sweeps.means_in(shared.queue().context)) {
            state_->is_sharing = state_->attempt(name_of(state_->way), [&] { shared.stage(*means); });
            state_->is_fresh = state_->is_staged = state_->is_sharing;
            if (state_->is_staged) return;
        }
    }
    state_->set_on_host(sweeps.means());
}

void LightDisplay::show(const Solution& solution) {
    const detail::SolutionData& data = *detail::Access::data_of(solution);
    std::vector<PatchLight> means = radiosity::means_of(data, 0);
    const std::vector<Vec> gathered = data.model->blurred(data.gathered, data.blur_rings());
    for (std::size_t patch = 0; patch < means.size(); ++patch)
        means[patch].gathered = {gathered[patch], means[patch].gathered.w};
    state_->set_on_host(std::move(means));
}

unsigned LightDisplay::buffer() {
    const std::scoped_lock guard(state_->lock);
    if (std::exchange(state_->is_fresh, false)) state_->deliver();
    return state_->name;
}

std::string LightDisplay::transport() const {
    const std::scoped_lock guard(state_->lock);
    return std::string(name_of(state_->name == state_->host_buffer ? Transport::host : state_->way));
}

std::vector<std::string> LightDisplay::fallbacks() const {
    const std::scoped_lock guard(state_->lock);
    return state_->fallbacks;
}

}  // namespace nusselt
