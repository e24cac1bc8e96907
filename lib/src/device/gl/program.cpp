#include "device/gl/program.hpp"

#include "base/fault.hpp"

namespace nusselt::gl {

namespace {

template <typename GetLog>
std::string log_of(GLuint name, GetLog get_log) {
    std::string log(4096, '\0');
    GLsizei length = 0;
    get_log(name, static_cast<GLsizei>(log.size()), &length, log.data());
    log.resize(length);
    return log;
}

}  // namespace

Program link_program(std::string_view purpose, std::initializer_list<ShaderStage> stages) {
    Program program(glCreateProgram());
    GLint succeeded = GL_FALSE;
    for (const ShaderStage& stage : stages) {
        std::string source = "#version 450 core\n";
        for (const std::string_view part : stage.parts) source += part;
        const Object<glDeleteShader> shader(glCreateShader(stage.kind));
        const char* text = source.c_str();
        glShaderSource(shader.name(), 1, &text, nullptr);
        glCompileShader(shader.name());
        glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &succeeded);
        if (succeeded != GL_TRUE) {
            fail(FaultKind::unfit, "the shader for {} does not compile:\n{}", purpose,
                 log_of(shader.name(), glGetShaderInfoLog));
        }
        glAttachShader(program.name(), shader.name());
    }
    glLinkProgram(program.name());
    glGetProgramiv(program.name(), GL_LINK_STATUS, &succeeded);
    if (succeeded != GL_TRUE) {
        fail(FaultKind::unfit, "the shaders for {} do not link:\n{}", purpose,
             log_of(program.name(), glGetProgramInfoLog));
    }
    return program;
}

}  // namespace nusselt::gl
