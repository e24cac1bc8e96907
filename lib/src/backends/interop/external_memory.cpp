// One allocation that is a buffer to both OpenGL and OpenCL. A compute shader copies the images into it,
// because the layout of an imported image is the driver's secret, and glGetTexImage goes by way of the host.
#include "backends/interop/transport.hpp"

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "device/gl/program.hpp"
#include "device/vulkan/memory.hpp"
#include "kernels/gl/copy_to_buffer.comp.hpp"

#include <dlfcn.h>
#include <unistd.h>

namespace nusselt::interop {

namespace {

// Mesa refuses a buffer that fills its memory object exactly.
constexpr std::size_t spare_bytes = 4096;

// From cl_khr_external_memory; headers have spelt these names in several ways.
constexpr cl_mem_properties opaque_fd_property = 0x2060;
constexpr cl_mem_properties device_list_property = 0x2051;
using HandOver = cl_int(CL_API_CALL*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*,
                                      cl_event*);

using MemoryObject = gl::Object<gl::delete_one<glDeleteMemoryObjectsEXT>>;

// Linking it would keep the library from loading with a loader older than OpenCL 3.0.
auto look_up_import() {
    void* address = dlsym(RTLD_DEFAULT, "clCreateBufferWithProperties");
    if (address == nullptr) fail(ErrorCode::path_unavailable, "OpenCL's loader is older than version 3.0");
    return reinterpret_cast<decltype(&clCreateBufferWithProperties)>(address);
}

HandOver look_up(const cl::Device& device, const char* name) {
    void* address = clGetExtensionFunctionAddressForPlatform(ocl::platform_of(device), name);
    if (address == nullptr) fail(ErrorCode::path_unavailable, "OpenCL lacks {}", name);
    return reinterpret_cast<HandOver>(address);
}

struct ExternalMemory final : ImageTransport {
    ExternalMemory(const cl::Device& device, const Uuid& device_id, const Uuid& driver_id,
                   IdEncoding encoding)
        : ImageTransport(ocl::Queue(device), ocl::Source::buffer),
          acquire(look_up(device, "clEnqueueAcquireExternalMemObjectsKHR")),
          release(look_up(device, "clEnqueueReleaseExternalMemObjectsKHR")),
          vulkan(device_id, driver_id),
          copy(gl::link_program(
              "copying images",
              {{GL_COMPUTE_SHADER, {gl::define_for(encoding), kernels::copy_to_buffer_comp}}})) {}

    std::unique_ptr<SharedImages> share(const gl::IdImages& images) override;
    std::unique_ptr<ReturnBuffer> share_back(std::size_t bytes) override;

    HandOver acquire;
    HandOver release;
    VulkanDevice vulkan;
    gl::Program copy;
};

class ExternalBuffer final : public ReturnBuffer {
public:
    ExternalBuffer(const ExternalMemory& transport, std::size_t bytes)
        : transport_(transport), bytes_(bytes), memory_(transport.vulkan.allocate(bytes + spare_bytes)) {
        import_into_gl(bytes);
        import_into_cl();
    }

    [[nodiscard]] GLuint name() const override { return gl_buffer_.name(); }

    const cl::Buffer& acquire() {
        hand_over(transport_.acquire, "clEnqueueAcquireExternalMemObjectsKHR");
        return cl_buffer_;
    }

    void release() { hand_over(transport_.release, "clEnqueueReleaseExternalMemObjectsKHR"); }

    void copy_from(const cl::Buffer& source) override {
        const cl::CommandQueue& commands = transport_.queue().commands;
        const cl_int status =
            clEnqueueCopyBuffer(commands(), source(), acquire()(), 0, 0, bytes_, 0, nullptr, nullptr);
        release();
        commands.finish();
        ocl::check(status, "clEnqueueCopyBuffer");
    }

private:
    void hand_over(HandOver call, const char* name) {
        ocl::check(call(transport_.queue().commands(), 1, &cl_buffer_(), 0, nullptr, nullptr), name);
    }

    // An import that succeeds takes the descriptor over.
    void import_into_gl(std::size_t bytes) {
        gl_memory_ = gl::create<MemoryObject>(glCreateMemoryObjectsEXT);
        const GLuint name = gl_memory_.name();
        gl::check("making a memory object");
        const int descriptor = transport_.vulkan.export_descriptor(memory_);
        glImportMemoryFdEXT(name, memory_.bytes, GL_HANDLE_TYPE_OPAQUE_FD_EXT, descriptor);
        try {
            gl::check("importing external memory");
        } catch (const Error&) {
            close(descriptor);
            throw;
        }
        gl_buffer_ = gl::create<gl::Buffer>(glCreateBuffers);
        glNamedBufferStorageMemEXT(gl_buffer_.name(), static_cast<GLsizeiptr>(bytes), name, 0);
        gl::check("making a buffer in external memory");
    }

    void import_into_cl() {
        const ocl::Queue& queue = transport_.queue();
        const auto import_buffer = look_up_import();
        const int descriptor = transport_.vulkan.export_descriptor(memory_);
        const std::array<cl_mem_properties, 6> properties{opaque_fd_property,
                                                          static_cast<cl_mem_properties>(descriptor),
                                                          device_list_property,
                                                          reinterpret_cast<cl_mem_properties>(queue.device()),
                                                          0,
                                                          0};
        cl_int status = CL_SUCCESS;
        cl_buffer_ = cl::Buffer(import_buffer(queue.context(), properties.data(), CL_MEM_READ_WRITE,
                                              memory_.bytes, nullptr, &status));
        if (status != CL_SUCCESS) close(descriptor);
        ocl::check(status, "clCreateBufferWithProperties");
    }

    const ExternalMemory& transport_;
    std::size_t bytes_;
    VulkanDevice::Memory memory_;
    MemoryObject gl_memory_;
    gl::Buffer gl_buffer_;
    cl::Buffer cl_buffer_;
};

class SharedBuffer final : public SharedImages {
public:
    SharedBuffer(const ExternalMemory& transport, const gl::IdImages& images, std::size_t bytes)
        : transport_(transport), images_(images), buffer_(transport, bytes) {}

    const cl::Memory& acquire(std::size_t layers) override {
        const ImageShape& shape = images_.shape();
        glUseProgram(transport_.copy.name());
        glBindImageTexture(0, images_.texture(), 0, GL_TRUE, 0, GL_READ_ONLY, images_.format());
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer_.name());
        glDispatchCompute(to_index(divide_up(shape.width, 32)), to_index(divide_up(shape.height + 1, 8)),
                          to_index(layers));
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glFinish();
        gl::check("copying images to external memory");
        return buffer_.acquire();
    }

    void release() override { buffer_.release(); }

private:
    const ExternalMemory& transport_;
    const gl::IdImages& images_;
    ExternalBuffer buffer_;
};

std::unique_ptr<ReturnBuffer> ExternalMemory::share_back(std::size_t bytes) {
    return std::make_unique<ExternalBuffer>(*this, bytes);
}

std::unique_ptr<SharedImages> ExternalMemory::share(const gl::IdImages& images) {
    const ImageShape& shape = images.shape();
    return std::make_unique<SharedBuffer>(*this, images,
                                          shape.stored_pixels() * shape.layers * sizeof(cl_uint));
}

}  // namespace

std::unique_ptr<ImageTransport> make_external_memory(const gl::Context& context, const cl::Device& device,
                                                     IdEncoding encoding) {
    if (!context.has("GL_EXT_memory_object_fd"))
        fail(ErrorCode::path_unavailable, "OpenGL lacks GL_EXT_memory_object_fd");
    for (const char* extension : {"cl_khr_external_memory_opaque_fd", "cl_khr_device_uuid"}) {
        if (!ocl::has_extension(device, extension))
            fail(ErrorCode::path_unavailable, "OpenCL lacks {}", extension);
    }
    const std::optional<Uuid> device_id = ocl::uuid_of(device);
    if (!device_id || device_id != context.device_uuid())
        fail(ErrorCode::path_unavailable, "OpenGL and OpenCL are on different devices");
    Uuid driver_id{};
    glGetUnsignedBytevEXT(GL_DRIVER_UUID_EXT, driver_id.data());
    return std::make_unique<ExternalMemory>(device, *device_id, driver_id, encoding);
}

}  // namespace nusselt::interop
