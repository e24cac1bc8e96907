// What VTK's legacy and XML formats share.
#pragma once

#include "formats/meshes/element_mesh.hpp"

#include <bit>

namespace nusselt::io {

/// How the numbers of an array are stored.
struct VtkNumber {
    enum class Kind { signed_integer, unsigned_integer, real };

    /// By its name in either format.
    static std::optional<VtkNumber> named(std::string_view name);
    /// All the whole numbers that the bytes hold.
    [[nodiscard]] std::vector<double> decode(std::string_view bytes, std::endian order) const;

    Kind kind;
    std::size_t size;
};

/// The arrays of one piece, as they were read, and not yet checked.
struct VtkCells {
    static constexpr int triangle_strip = 6;
    static constexpr int polygon = 7;

    /// Whether an array of cell data with this name says which group each cell is in.
    static bool is_for_groups(std::string_view name);

    /// Throws Error (bad_input) unless the arrays agree.
    void add_to(const std::filesystem::path& file, ElementMesh& mesh, MeshBuilder& builder) const;

    std::vector<double> points;
    std::vector<double> connectivity;
    std::vector<double> ends;  ///< Of each cell's nodes.
    std::vector<double> types;
    std::vector<double> groups;  ///< May be empty.
};

}  // namespace nusselt::io
