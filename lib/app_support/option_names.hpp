// How reports, checkpoints and the command line spell each option, in the order of its enumeration.
#pragma once

#include <nusselt/engine.hpp>
#include <nusselt/solar.hpp>

#include <array>
#include <string_view>

namespace nusselt {

template <typename Option>
constexpr auto option_names = nullptr;
template <>
inline constexpr std::array option_names<EngineKind>{"auto", "raster", "ray", "embree"};
template <>
inline constexpr std::array option_names<Transport>{"auto", "gl-sharing", "external-memory", "host"};
template <>
inline constexpr std::array option_names<Reduce>{"auto", "opencl", "openmp"};
template <>
inline constexpr std::array option_names<IdEncoding>{"auto", "r32ui", "rgba8"};
template <>
inline constexpr std::array option_names<GlContext>{"auto", "egl", "glfw", "current"};
template <>
inline constexpr std::array option_names<GroupBy>{"patch", "face", "object", "material"};
template <>
inline constexpr std::array option_names<UpAxis>{"y", "z"};
template <>
inline constexpr std::array option_names<SkyModel>{"perez", "uniform", "overcast"};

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
