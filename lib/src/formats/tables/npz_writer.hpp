#pragma once

#include "formats/tables/spool.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace nusselt::io {

/// An uncompressed NumPy archive. Everything throws Error (cannot_write).
class NpzWriter {
public:
    using Shape = std::vector<std::size_t>;

    explicit NpzWriter(const std::filesystem::path& file);

    /// `type` is NumPy's code, such as "<f8".
    void add(std::string_view name, std::string_view type, const Shape& shape,
             std::span<const std::byte> data);
    void add(std::string_view name, std::string_view type, const Shape& shape, Spool& data);

    template <typename Values>
    void add(std::string_view name, std::string_view type, const Values& values) {
        add(name, type, {values.size()}, std::as_bytes(std::span(values)));
    }

    /// As Unicode strings, which load without pickle.
    void add_texts(std::string_view name, std::span<const std::string> texts);

    void commit();

private:
    void begin(std::string_view name, std::string_view type, const Shape& shape, std::size_t bytes);
    void end();
    void write(std::span<const std::byte> bytes);

    OutputFile output_;
    std::unique_ptr<void, void (*)(void*)> archive_;
};

}  // namespace nusselt::io
