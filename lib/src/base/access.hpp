#pragma once

#include <memory>

namespace nusselt::detail {

/// The library's way in and out of the public handles.
struct Access {
    template <typename Handle>
    static const auto& data_of(const Handle& handle) {
        return handle.data_;
    }

    template <typename Handle>
    static auto& state_of(Handle& handle) {
        return *handle.state_;
    }

    template <typename Handle, typename Data>
    static Handle make(std::shared_ptr<Data> data) {
        return Handle(std::shared_ptr<const Data>(std::move(data)));
    }
};

}  // namespace nusselt::detail
