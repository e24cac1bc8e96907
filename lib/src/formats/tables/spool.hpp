#pragma once

#include "base/output_file.hpp"

#include <fstream>
#include <span>

namespace nusselt::io {

/// Bytes that wait on disk for their turn in an output. Everything throws Error (cannot_write).
class Spool {
public:
    /// They lie beside the output, where there is known to be room.
    explicit Spool(const std::filesystem::path& output);

    template <typename Values>
    void add(const Values& values) {
        add_bytes(std::as_bytes(std::span(values)));
    }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Hands them all over, in pieces.
    void replay(const std::function<void(std::span<const std::byte>)>& take);

private:
    void add_bytes(std::span<const std::byte> bytes);

    OutputFile file_;  // Never committed.
    std::fstream stream_;
    std::size_t size_ = 0;
};

}  // namespace nusselt::io
