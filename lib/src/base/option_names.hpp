#pragma once

#include <nusselt/engine.hpp>

#include <array>
#include <string_view>

namespace nusselt {

// As reports and the command line spell them, in the order of each enumeration.

inline std::string_view name_of(EngineKind engine) {
    return std::array{"auto", "raster", "ray", "embree"}.at(static_cast<std::size_t>(engine));
}

/// Automatic for a name that is none.
inline EngineKind engine_named(std::string_view name) {
    for (const EngineKind kind : {EngineKind::raster, EngineKind::ray, EngineKind::embree}) {
        if (name_of(kind) == name) return kind;
    }
    return EngineKind::automatic;
}

inline std::string_view name_of(GroupBy by) {
    return std::array{"patch", "face", "object", "material"}.at(static_cast<std::size_t>(by));
}

inline std::string_view name_of(Transport transport) {
    return std::array{"auto", "gl-sharing", "external-memory", "host"}.at(
        static_cast<std::size_t>(transport));
}

inline std::string_view name_of(Reduce reduce) {
    return std::array{"auto", "opencl", "openmp"}.at(static_cast<std::size_t>(reduce));
}

inline std::string_view name_of(IdEncoding ids) {
    return std::array{"auto", "r32ui", "rgba8"}.at(static_cast<std::size_t>(ids));
}

inline std::string_view name_of(GlContext context) {
    return std::array{"auto", "egl", "glfw", "current"}.at(static_cast<std::size_t>(context));
}

/// The path of a report, in a few words.
inline std::string path_name(const Report& report) {
    const std::string way = " (" + report.transport + ", " + report.reduce + ", " + report.ids + ")";
    return report.engine + (report.engine == "raster" ? way : "") + " on " + report.device;
}

}  // namespace nusselt
