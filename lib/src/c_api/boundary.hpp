// What every function of nusselt.h does with its arguments and its errors.
#pragma once

#include "base/fail.hpp"
#include "option_names.hpp"

#include <nusselt/nusselt.h>
#include <nusselt/nusselt.hpp>

#include <algorithm>
#include <cstring>

// NOLINTBEGIN(readability-identifier-naming)
struct nusselt_scene {
    nusselt::Scene scene;
};

struct nusselt_engine {
    nusselt::Engine engine;
};

struct nusselt_prepared {
    nusselt::PreparedScene scene;
};

struct nusselt_solution {
    nusselt::Solution solution;
};
// NOLINTEND(readability-identifier-naming)

namespace nusselt::c {

/// Call it in a handler. It sets this thread's last error.
nusselt_status status_of_exception() noexcept;

template <typename Work>
nusselt_status guarded(const Work& work) noexcept {
    try {
        work();
        return NUSSELT_OK;
    } catch (...) {
        return status_of_exception();
    }
}

template <typename Value>
Value* required(Value* pointer, std::string_view name) {
    if (pointer == nullptr) fail(ErrorCode::bad_input, "{} is NULL", name);
    return pointer;
}

/// `make` returns a new handle.
template <typename Handle, typename Make>
nusselt_status create(Handle** out, const Make& make) noexcept {
    return guarded([&] {
        *required(out, "the place for the new handle") = nullptr;
        *out = make();
    });
}

/// A program built against another version has a struct of another size. What it lacks is zero, and what we
/// lack must be. So each must end in a field as wide as a pointer, or a new one could hide in its padding.
template <typename Struct>
Struct settled(const Struct* given) {
    Struct own{};
    if (given == nullptr) return own;
    const auto* bytes = reinterpret_cast<const char*>(given);
    if (given->size < 2 * sizeof(std::size_t) || given->size > 4096)
        fail(ErrorCode::bad_input, "a struct's size is {}; set it to its sizeof", given->size);
    const std::size_t shared = std::min(given->size, sizeof own);
    if (std::any_of(bytes + shared, bytes + given->size, [](char byte) { return byte != 0; }))
        fail(ErrorCode::bad_input, "an option is set that version {} does not have", version());
    std::memcpy(&own, given, shared);
    return own;
}

template <typename Value>
Value choice(int number, std::initializer_list<Value> values, std::string_view name) {
    if (number < 0 || number >= std::ssize(values))
        fail(ErrorCode::bad_input, "{} cannot be {}", name, number);
    return values.begin()[number];
}

/// For constants that C numbers as C++ does.
template <typename Option>
Option in_order(int number, std::string_view name) {
    if (number < 0 || number >= std::ssize(option_names<Option>))
        fail(ErrorCode::bad_input, "{} cannot be {}", name, number);
    return static_cast<Option>(number);
}

template <typename Number>
std::optional<Number> unless_zero(Number value) {
    return value == 0 ? std::nullopt : std::optional(value);
}

inline Vec3 triple(const double* values) {
    return {values[0], values[1], values[2]};
}

std::vector<std::string> texts_of(const char* const* list);

inline const Scene& scene_in(const nusselt_scene* handle) {
    return required(handle, "the scene")->scene;
}

inline Engine& engine_in(nusselt_engine* handle) {
    return required(handle, "the engine")->engine;
}

}  // namespace nusselt::c
