// How reports, checkpoints and the command line spell each option, in the order of its enumeration.
#pragma once

#include <nusselt/engine.hpp>
#include <nusselt/solar.hpp>

#include <array>
#include <string_view>

namespace nusselt {

constexpr auto names_of(EngineKind /*any*/) {
    return std::array{"auto", "raster", "ray", "embree"};
}
constexpr auto names_of(Transport /*any*/) {
    return std::array{"auto", "gl-sharing", "external-memory", "host"};
}
constexpr auto names_of(Reduce /*any*/) {
    return std::array{"auto", "opencl", "openmp"};
}
constexpr auto names_of(IdEncoding /*any*/) {
    return std::array{"auto", "r32ui", "rgba8"};
}
constexpr auto names_of(GlContext /*any*/) {
    return std::array{"auto", "egl", "glfw", "current"};
}
constexpr auto names_of(GroupBy /*any*/) {
    return std::array{"patch", "face", "object", "material"};
}
constexpr auto names_of(UpAxis /*any*/) {
    return std::array{"y", "z"};
}
constexpr auto names_of(SkyModel /*any*/) {
    return std::array{"perez", "uniform", "overcast"};
}

template <typename Option>
static constexpr auto option_names = names_of(Option{});

template <typename Option>
requires std::is_enum_v<Option> std::string_view name_of(Option option) {
    return option_names<Option>.at(static_cast<std::size_t>(option));
}

template <typename Option>
std::optional<Option> option_named(std::string_view name) {
    for (std::size_t i = 0; i < option_names<Option>.size(); ++i) {
        if (name == option_names<Option>[i]) return static_cast<Option>(i);
    }
    return {};
}

/// The path of a report, in a few words.
inline std::string path_name(const Report& report) {
    const std::string way = " (" + report.transport + ", " + report.reduce + ", " + report.ids + ")";
    return report.engine + (report.engine == name_of(EngineKind::raster) ? way : "") + " on " + report.device;
}

}  // namespace nusselt
