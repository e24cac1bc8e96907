#pragma once

#include "formats/text/json.hpp"

#include <span>

namespace nusselt::io {

/// A glTF document as plain JSON and the bytes of each buffer view. Unlike TinyGLTF's model, it keeps all
/// that it does not know.
class GltfEditor {
public:
    Json root = {{"asset", {{"version", "2.0"}, {"generator", "Nusselt"}}}};
    std::vector<std::string> views;
    /// New parts take these places first, so nothing has to be renumbered.
    std::vector<std::size_t> free_accessors;
    std::vector<std::size_t> free_views;

    // These return the number of the new part.
    std::size_t add(const char* list, Json part);
    /// `form` is an accessor, whose type, name and the like are taken over. Bounds are found anew if it has
    /// any.
    std::size_t add_attribute(Json form, std::span<const double> values);
    std::size_t add_floats(std::span<const double> values, std::size_t width, bool with_bounds = false);
    std::size_t add_indices(std::span<const double> vertices);

    /// Returns false, and changes nothing, for a kind of image that a GLB cannot hold.
    bool embed(Json& image, std::string bytes);
    void use_extension(const char* name);
    void drop_extension(const char* name);

    /// As a GLB. The name is for messages. Throws Error (cannot_write) if it is too large.
    [[nodiscard]] std::string encode(const std::filesystem::path& name) const;

private:
    std::size_t add_view(std::string bytes, Json view);
    std::size_t add_accessor(Json form, std::span<const double> values, int target);
    std::size_t put(const char* list, std::vector<std::size_t>& free_places, Json part);
};

}  // namespace nusselt::io
