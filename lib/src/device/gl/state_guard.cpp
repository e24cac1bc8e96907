#include "device/gl/state_guard.hpp"

#include <array>

namespace nusselt::gl {

namespace {

// Off unless we turn them on.
constexpr auto switches = std::to_array<GLenum>(
    {GL_CULL_FACE, GL_DEPTH_TEST, GL_DEPTH_CLAMP, GL_STENCIL_TEST, GL_DITHER, GL_COLOR_LOGIC_OP,
     GL_FRAMEBUFFER_SRGB, GL_RASTERIZER_DISCARD, GL_POLYGON_OFFSET_FILL, GL_POLYGON_SMOOTH, GL_CLIP_DISTANCE0,
     GL_CLIP_DISTANCE1, GL_CLIP_DISTANCE2, GL_CLIP_DISTANCE3, GL_CLIP_DISTANCE4, GL_CLIP_DISTANCE5,
     GL_CLIP_DISTANCE0 + 6, GL_CLIP_DISTANCE0 + 7});

// These act on shaders' output too, but exist only in a compatibility profile.
constexpr auto legacy_switches = std::to_array<GLenum>({GL_ALPHA_TEST, GL_POLYGON_STIPPLE});

// All zero when neutral.
constexpr auto pixel_store = std::to_array<GLenum>(
    {GL_PACK_SWAP_BYTES, GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS,
     GL_PACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES, GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT,
     GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_IMAGES});
constexpr auto alignments = std::to_array<GLenum>({GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT});

std::vector<GLenum> all_switches() {
    std::vector<GLenum> all(switches.begin(), switches.end());
    if ((integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) == 0) {
        all.insert(all.end(), legacy_switches.begin(), legacy_switches.end());
    }
    return all;
}

GLint indexed(GLenum name, GLuint index) {
    GLint value = 0;
    glGetIntegeri_v(name, index, &value);
    return value;
}

GLint64 indexed64(GLenum name, GLuint index) {
    GLint64 value = 0;
    glGetInteger64i_v(name, index, &value);
    return value;
}

}  // namespace

void set_neutral_state() {
    for (const GLenum name : all_switches()) glDisable(name);
    for (const GLenum name : pixel_store) glPixelStorei(name, 0);
    for (const GLenum name : alignments) glPixelStorei(name, 4);
    for (GLuint i = 0; i < viewports_used; ++i) {
        glDisablei(GL_SCISSOR_TEST, i);
        glDepthRangeIndexed(i, 0, 1);
    }
    glDisablei(GL_BLEND, 0);
    glColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

StateGuard::StateGuard() {
    // A lost context reports its error for ever.
    for (int i = 0; i < 16 && glGetError() != GL_NO_ERROR; ++i) {
    }
    save_switches();
    save_bindings();
    save_viewports();
    save_output_state();
    set_neutral_state();
}

StateGuard::~StateGuard() {
    for (const auto& restore : restorers_) restore();
}

void StateGuard::save_switches() {
    for (const GLenum name : all_switches()) {
        restorers_.emplace_back(
            [name, on = glIsEnabled(name)] { on != 0 ? glEnable(name) : glDisable(name); });
    }
    const auto save_indexed = [&](GLenum name, GLuint i) {
        restorers_.emplace_back(
            [name, i, on = glIsEnabledi(name, i)] { on != 0 ? glEnablei(name, i) : glDisablei(name, i); });
    };
    save_indexed(GL_BLEND, 0);
    for (GLuint i = 0; i < viewports_used; ++i) save_indexed(GL_SCISSOR_TEST, i);
    const auto save_store = [&](GLenum name) {
        restorers_.emplace_back([name, value = integer(name)] { glPixelStorei(name, value); });
    };
    for (const GLenum name : pixel_store) save_store(name);
    for (const GLenum name : alignments) save_store(name);
}

void StateGuard::save_bindings() {
    for (GLuint i = 0; i < storage_bindings_used; ++i) {
        restorers_.emplace_back([i, buffer = indexed(GL_SHADER_STORAGE_BUFFER_BINDING, i),
                                 start = indexed64(GL_SHADER_STORAGE_BUFFER_START, i),
                                 size = indexed64(GL_SHADER_STORAGE_BUFFER_SIZE, i)] {
            if (buffer == 0 || size == 0) return glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, buffer);
            glBindBufferRange(GL_SHADER_STORAGE_BUFFER, i, buffer, start, size);
        });
    }
    // After the indexed bindings, which also set the general one.
    const auto save_buffer = [&](GLenum target, GLenum query) {
        restorers_.emplace_back([target, buffer = integer(query)] { glBindBuffer(target, buffer); });
    };
    save_buffer(GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING);
    save_buffer(GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING);
    save_buffer(GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING);
    save_buffer(GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING);

    restorers_.emplace_back(
        [program = integer(GL_CURRENT_PROGRAM), vertices = integer(GL_VERTEX_ARRAY_BINDING),
         draw = integer(GL_DRAW_FRAMEBUFFER_BINDING), read = integer(GL_READ_FRAMEBUFFER_BINDING)] {
            // A program that was deleted while in use ended when we switched away from it.
            glUseProgram(glIsProgram(program) != 0 ? program : 0);
            glBindVertexArray(vertices);
            glBindFramebuffer(GL_DRAW_FRAMEBUFFER, draw);
            glBindFramebuffer(GL_READ_FRAMEBUFFER, read);
        });
    restorers_.emplace_back(
        [name = indexed(GL_IMAGE_BINDING_NAME, 0), level = indexed(GL_IMAGE_BINDING_LEVEL, 0),
         layered = indexed(GL_IMAGE_BINDING_LAYERED, 0), layer = indexed(GL_IMAGE_BINDING_LAYER, 0),
         access = indexed(GL_IMAGE_BINDING_ACCESS, 0), format = indexed(GL_IMAGE_BINDING_FORMAT, 0)] {
            glBindImageTexture(0, name, level, static_cast<GLboolean>(layered), layer, access, format);
        });
}

void StateGuard::save_viewports() {
    for (GLuint i = 0; i < viewports_used; ++i) {
        std::array<GLfloat, 4> viewport{};
        std::array<GLdouble, 2> range{};
        glGetFloati_v(GL_VIEWPORT, i, viewport.data());
        glGetDoublei_v(GL_DEPTH_RANGE, i, range.data());
        restorers_.emplace_back([i, viewport, range] {
            glViewportIndexedfv(i, viewport.data());
            glDepthRangeIndexed(i, range[0], range[1]);
        });
    }
}

void StateGuard::save_output_state() {
    std::array<GLboolean, 4> mask{};
    glGetBooleani_v(GL_COLOR_WRITEMASK, 0, mask.data());
    std::array<GLint, 2> modes{};  // Front and back; a core profile may give only one.
    glGetIntegerv(GL_POLYGON_MODE, modes.data());
    restorers_.emplace_back([mask, modes, depth_mask = integer(GL_DEPTH_WRITEMASK),
                             depth_test = integer(GL_DEPTH_FUNC), origin = integer(GL_CLIP_ORIGIN),
                             depth_mode = integer(GL_CLIP_DEPTH_MODE)] {
        glColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
        glPolygonMode(GL_FRONT_AND_BACK, modes[0]);
        if (modes[1] != 0 && modes[1] != modes[0]) glPolygonMode(GL_BACK, modes[1]);
        glDepthMask(static_cast<GLboolean>(depth_mask));
        glDepthFunc(depth_test);
        glClipControl(origin, depth_mode);
    });
}

}  // namespace nusselt::gl
