#pragma once

#include "device/gl/binding.hpp"
#include "device/gl/state_guard.hpp"

#include <nusselt/engine.hpp>

#include <array>
#include <memory>
#include <optional>
#include <set>
#include <string>

namespace nusselt::gl {

using DeviceUuid = std::array<std::uint8_t, 16>;

/// An OpenGL 4.5 context, ours or the caller's.
class Context {
public:
    /// Takes the context that is current. `owner` keeps it alive, and is null for the caller's.
    /// Throws Error (path_unavailable) if it will not do.
    Context(GlContext kind, std::shared_ptr<void> owner);

    [[nodiscard]] GlContext kind() const { return kind_; }
    [[nodiscard]] const Binding& binding() const { return binding_; }
    [[nodiscard]] const std::string& renderer() const { return renderer_; }
    [[nodiscard]] const std::string& version() const { return version_; }
    [[nodiscard]] const std::optional<DeviceUuid>& device_uuid() const { return device_uuid_; }
    [[nodiscard]] bool is_software() const;
    [[nodiscard]] bool has(const std::string& extension) const { return extensions_.contains(extension); }
    /// False once the caller has shut down the window system under it.
    [[nodiscard]] bool is_alive() const;

private:
    GlContext kind_;
    std::shared_ptr<void> owner_;
    Binding binding_;
    std::string renderer_;
    std::string version_;
    std::optional<DeviceUuid> device_uuid_;
    std::set<std::string> extensions_;
};

/// Each of these leaves current what was current, and throws Error (path_unavailable) with the reason.
std::shared_ptr<Context> make_egl_context(const std::optional<DeviceUuid>& preferred = {});
/// One for each device.
std::vector<std::shared_ptr<Context>> make_all_egl_contexts();
std::shared_ptr<Context> make_glfw_context();
std::shared_ptr<Context> borrow_current_context();

/// Makes a context current, in its default state, and puts everything back when it goes.
class Scope {
public:
    explicit Scope(const Context& context);

private:
    BindingGuard binding_;
    std::optional<StateGuard> state_;
};

/// Keeps our own context current between scopes if the thread has no other, since a switch can stall the GPU.
class Hold {
public:
    explicit Hold(const Context& context);

private:
    std::optional<Scope> scope_;
};

/// Runs `destroy` with the context current, or, if the context is gone, with none: OpenGL then ignores it.
template <typename Destroy>
void clean_up_in(const Context& context, const Destroy& destroy) noexcept {
    const BindingGuard guard;
    (context.is_alive() ? context.binding() : Binding{}).activate();
    destroy();
}

}  // namespace nusselt::gl
