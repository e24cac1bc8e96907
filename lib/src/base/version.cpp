#include <nusselt/version.hpp>

std::string_view nusselt::version() noexcept {
    return NUSSELT_VERSION;
}
