#pragma once

#include "option_names.hpp"

#include <nusselt/engine.hpp>

namespace nusselt::raster {

/// Which way ID images take. Nothing in it is automatic.
struct Route {
    Transport transport;
    Reduce reduce;
    IdEncoding encoding;
    std::string device;
    std::optional<std::size_t> memory_budget;

    [[nodiscard]] std::string id() const {
        return std::string(name_of(transport)) + ' ' + std::string(name_of(reduce)) + ' ' +
               std::string(name_of(encoding)) + ' ' + device;
    }
};

}  // namespace nusselt::raster
