#include "c_api/boundary.hpp"

namespace nusselt::c {

namespace {

// Of a fixed size, so that noting a lack of memory takes none.
thread_local std::array<char, 8192> last_error{};

nusselt_status note(nusselt_status status, std::string_view text) noexcept {
    last_error[text.copy(last_error.data(), last_error.size() - 1)] = 0;
    return status;
}

nusselt_status status_of(ErrorCode code) noexcept {
    switch (code) {
        case ErrorCode::bad_input: return NUSSELT_BAD_INPUT;
        case ErrorCode::cannot_write: return NUSSELT_CANNOT_WRITE;
        case ErrorCode::path_unavailable: return NUSSELT_PATH_UNAVAILABLE;
        case ErrorCode::path_failed: return NUSSELT_PATH_FAILED;
        case ErrorCode::cancelled: break;
    }
    return NUSSELT_CANCELLED;
}

}  // namespace

nusselt_status status_of_exception() noexcept {
    try {
        throw;
    } catch (const Error& error) {
        return note(status_of(error.code()), error.what());
    } catch (const std::bad_alloc&) {
        return note(NUSSELT_OUT_OF_MEMORY, "out of memory");
    } catch (const std::exception& error) {
        return note(NUSSELT_INTERNAL_ERROR, error.what());
    } catch (...) {
        return note(NUSSELT_INTERNAL_ERROR, "an exception of an unknown kind");
    }
}

std::vector<std::string> texts_of(const char* const* list) {
    std::vector<std::string> texts;
    for (; list != nullptr && *list != nullptr; ++list) texts.emplace_back(*list);
    return texts;
}

}  // namespace nusselt::c

const char* nusselt_version() {
    return nusselt::version().data();
}

const char* nusselt_last_error() {
    return nusselt::c::last_error.data();
}
