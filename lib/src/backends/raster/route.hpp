#pragma once

#include <nusselt/engine.hpp>

namespace nusselt::raster {

/// Which way ID images take. Nothing in it is automatic.
struct Route {
    Transport transport;
    Reduce reduce;
    IdEncoding encoding;
    std::string device;
    std::optional<std::size_t> memory_budget;

    bool operator==(const Route&) const = default;
};

}  // namespace nusselt::raster
