// Plays cl_khr_gl_sharing for textures and buffers.
#include <GL/glew.h>

#include "layer/state.hpp"

#include <atomic>
#include <cstdio>
#include <iostream>

namespace nusselt::layer {

namespace {

using Notify = void(CL_CALLBACK*)(const char*, const void*, std::size_t, void*);

std::atomic<int> context_count = 0;

// With such a callback, NVIDIA's driver can hang in releasing a context that shares with OpenGL.
cl_context counted(cl_device_id device, cl_context context) {
    cl_device_type type = 0;
    next().clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, nullptr);
    if (context == nullptr || (type & CL_DEVICE_TYPE_GPU) != 0) return context;
    ++context_count;
    next().clSetContextDestructorCallback(
        context, [](cl_context /*context*/, void* /*user*/) { --context_count; }, nullptr);
    return context;
}

cl_context CL_API_CALL create_context(const cl_context_properties* properties, cl_uint count,
                                      const cl_device_id* devices, Notify notify, void* user,
                                      cl_int* status) {
    ++control().contexts_made;
    std::map<cl_context_properties, cl_context_properties> given;
    for (const auto* p = properties; p != nullptr && *p != 0; p += 2) given[p[0]] = p[1];
    if (!control().shares_textures || !given.contains(CL_GL_CONTEXT_KHR)) {
        return counted(devices[0], next().clCreateContext(properties, count, devices, notify, user, status));
    }
    require(given.contains(CL_CONTEXT_PLATFORM), "a sharing context names no platform");
    require(given.contains(CL_EGL_DISPLAY_KHR) != given.contains(CL_GLX_DISPLAY_KHR),
            "a sharing context needs one display");
    const std::array<cl_context_properties, 3> plain{CL_CONTEXT_PLATFORM, given[CL_CONTEXT_PLATFORM], 0};
    return counted(devices[0], next().clCreateContext(plain.data(), count, devices, notify, user, status));
}

GLint parameter(GLuint texture, GLenum name) {
    GLint value = 0;
    glGetTextureParameteriv(texture, name, &value);
    return value;
}

std::size_t level_parameter(GLuint texture, GLenum name) {
    GLint value = 0;
    glGetTextureLevelParameteriv(texture, 0, name, &value);
    return value;
}

cl_mem CL_API_CALL share_texture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                                 cl_GLuint texture, cl_int* status) {
    if (!control().shares_textures)
        return next().clCreateFromGLTexture(context, flags, target, level, texture, status);
    const bool is_flat = control().flat_texture_rows > 0;
    if ((is_flat && target != GL_TEXTURE_2D) || glIsTexture(texture) == GL_FALSE) {
        note_fault();
        std::printf("target = %x\n", target);
        std::cout << "not supported" << std::endl;
        return fail_with<cl_mem>(CL_INVALID_GL_OBJECT, status);
    }
    require(level == 0 && parameter(texture, GL_TEXTURE_IMMUTABLE_LEVELS) == 1,
            "a shared texture has one immutable level");
    require(parameter(texture, GL_TEXTURE_MIN_FILTER) == GL_NEAREST &&
                parameter(texture, GL_TEXTURE_MAG_FILTER) == GL_NEAREST,
            "a shared texture has nearest filters");

    const bool integer = level_parameter(texture, GL_TEXTURE_INTERNAL_FORMAT) == GL_R32UI;
    const bool bgra = !integer && control().stores_bgra;
    if (bgra || (integer && control().refuses_r32ui)) note_fault();
    if (integer && control().refuses_r32ui)
        return fail_with<cl_mem>(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, status);
    cl_image_format format{CL_R, CL_UNSIGNED_INT32};
    if (!integer) format = {static_cast<cl_channel_order>(bgra ? CL_BGRA : CL_RGBA), CL_UNORM_INT8};
    const GLenum gl_format = integer ? GL_RED_INTEGER : (bgra ? GL_BGRA : GL_RGBA);

    const std::array size{level_parameter(texture, GL_TEXTURE_WIDTH),
                          level_parameter(texture, GL_TEXTURE_HEIGHT),
                          level_parameter(texture, GL_TEXTURE_DEPTH)};
    cl_image_desc description{};
    require(!is_flat || size[1] <= control().flat_texture_rows, "a shared texture is too high");
    description.image_type = target == GL_TEXTURE_2D ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE2D_ARRAY;
    description.image_width = size[0];
    description.image_height = size[1];
    description.image_array_size = size[2];
    cl_mem image = next().clCreateImage(context, flags, &format, &description, nullptr, status);
    if (image == nullptr) return nullptr;

    const auto fill = [=](cl_command_queue queue) {
        std::vector<std::uint32_t> pixels(size[0] * size[1] * size[2]);
        glGetTextureImage(texture, 0, gl_format, integer ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE,
                          static_cast<GLsizei>(4 * pixels.size()), pixels.data());
        permute(pixels);
        const std::array<std::size_t, 3> origin{};
        return next().clEnqueueWriteImage(queue, image, CL_TRUE, origin.data(), size.data(), 0, 0,
                                          pixels.data(), 0, nullptr, nullptr);
    };
    add_shared(image, {fill, [texture] {
                           require(glIsTexture(texture) == GL_TRUE, "a texture went before its OpenCL image");
                       }});
    return image;
}

cl_mem CL_API_CALL share_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int* status) {
    if (!control().shares_textures) return next().clCreateFromGLBuffer(context, flags, name, status);
    GLint size = 0;
    glGetNamedBufferParameteriv(name, GL_BUFFER_SIZE, &size);
    cl_mem buffer = next().clCreateBuffer(context, flags, size, nullptr, status);
    if (buffer == nullptr) return nullptr;
    const auto give_back = [=](cl_command_queue queue) {
        std::vector<char> bytes(size);
        const cl_int result =
            next().clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes.data(), 0, nullptr, nullptr);
        GLuint copy = 0;
        glCreateBuffers(1, &copy);
        glNamedBufferStorage(copy, size, bytes.data(), 0);
        glCopyNamedBufferSubData(copy, name, 0, 0, size);
        glDeleteBuffers(1, &copy);
        return result;
    };
    add_shared(buffer, {[](cl_command_queue /*queue*/) { return CL_SUCCESS; },
                        [name] { require(glIsBuffer(name) == GL_TRUE, "a buffer went before OpenCL's"); },
                        give_back});
    return buffer;
}

// Work that glFinish has waited for leaves nothing in front of a new fence.
bool gl_is_idle() {
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    const GLenum result = glClientWaitSync(fence, 0, 0);
    glDeleteSync(fence);
    return result != GL_TIMEOUT_EXPIRED;
}

cl_int CL_API_CALL acquire_textures(cl_command_queue queue, cl_uint count, const cl_mem* images,
                                    cl_uint wait_count, const cl_event* waits, cl_event* event) {
    if (!control().shares_textures)
        return next().clEnqueueAcquireGLObjects(queue, count, images, wait_count, waits, event);
    require(gl_is_idle(), "a texture was acquired before glFinish");
    return acquire(queue, count, images, wait_count, waits, event);
}

cl_int CL_API_CALL release_textures(cl_command_queue queue, cl_uint count, const cl_mem* images,
                                    cl_uint wait_count, const cl_event* waits, cl_event* event) {
    const auto call = control().shares_textures ? release : next().clEnqueueReleaseGLObjects;
    return call(queue, count, images, wait_count, waits, event);
}

}  // namespace

int live_contexts() {
    return context_count;
}

void hook_gl_sharing(cl_icd_dispatch& table) {
    table.clCreateContext = create_context;
    table.clCreateFromGLTexture = share_texture;
    table.clCreateFromGLBuffer = share_buffer;
    table.clEnqueueAcquireGLObjects = acquire_textures;
    table.clEnqueueReleaseGLObjects = release_textures;
}

}  // namespace nusselt::layer
