// Ways to steer and upset drawing, each for as long as it lives.
#pragma once

#include "backends/raster/rasteriser_choice.hpp"

namespace nusselt::test {

/// Engines that start meanwhile draw with this kind, unless it fails.
class PreferredRasteriser : NonCopyable {
public:
    explicit PreferredRasteriser(gl::RasteriserKind kind)
        : before_(std::exchange(gl::preferred_rasteriser(), kind)) {}
    ~PreferredRasteriser() { gl::preferred_rasteriser() = before_; }

private:
    std::optional<gl::RasteriserKind> before_;
};

/// Replaces some text in every shader that has it, as a faulty compiler might.
class EditedShaders : NonCopyable {
public:
    EditedShaders(std::string_view text, std::string_view replacement) {
        edit = {text, replacement};
        real = std::exchange(
            glShaderSource, [](GLuint shader, GLsizei, const GLchar* const* parts, const GLint*) {
                std::string source = parts[0];
                if (const std::size_t place = source.find(edit.first); place != std::string::npos)
                    source.replace(place, edit.first.size(), edit.second);
                const char* edited = source.c_str();
                real(shader, 1, &edited, nullptr);
            });
    }
    ~EditedShaders() { glShaderSource = real; }

private:
    static inline std::pair<std::string_view, std::string_view> edit;
    static inline PFNGLSHADERSOURCEPROC real = nullptr;
};

/// Drops one call through one of GLEW's pointers. The first has the number 1, so with 0 it only counts.
template <auto& Pointer>
class DroppedCall : NonCopyable {
public:
    explicit DroppedCall(int number) {
        calls = 0;
        dropped = number;
        real = std::exchange(Pointer, [](auto... arguments) {
            if (++calls != dropped) real(arguments...);
        });
    }
    ~DroppedCall() { Pointer = real; }

    static inline int calls = 0;
    static inline int dropped = 0;
    static inline std::remove_reference_t<decltype(Pointer)> real = nullptr;
};

}  // namespace nusselt::test
