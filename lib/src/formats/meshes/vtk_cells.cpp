#include "formats/meshes/vtk_cells.hpp"

#include "base/binary.hpp"
#include "base/input_file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <cmath>

namespace nusselt::io {

namespace {

struct VtkType {
    Shape shape;
    bool has_middles = false;
};

std::optional<VtkType> vtk_type_of(int type, std::size_t node_count) {
    using enum Shape;
    static const std::map<int, VtkType> known{{5, {triangle}},
                                              {8, {quad}},
                                              {9, {quad}},
                                              {10, {tetrahedron}},
                                              {11, {hexahedron}},
                                              {12, {hexahedron}},
                                              {13, {prism}},
                                              {14, {pyramid}},
                                              {22, {triangle, true}},
                                              {23, {quad, true}},
                                              {24, {tetrahedron, true}},
                                              {25, {hexahedron, true}},
                                              {26, {prism, true}},
                                              {27, {pyramid, true}},
                                              {28, {quad, true}},
                                              {29, {hexahedron, true}},
                                              {32, {prism, true}},
                                              {34, {triangle, true}}};
    if (type == VtkCells::polygon && (node_count == 3 || node_count == 4))
        return VtkType{node_count == 3 ? triangle : quad};
    return known.contains(type) ? std::optional(known.at(type)) : std::nullopt;
}

class VtkCellAdder {
public:
    VtkCellAdder(const std::filesystem::path& file, ElementMesh& mesh, MeshBuilder& builder)
        : file_(file), mesh_(mesh), builder_(builder) {}

    void add(std::size_t cell, int type, std::vector<std::uint32_t> nodes, const std::string& group) {
        constexpr int pixel = 8;
        constexpr int voxel = 11;
        // Points and lines.
        if (type < 5 || type == 21 || type == 35 || type == 68) return;
        if (type == VtkCells::triangle_strip) {
            for (std::size_t i = 0; i + 2 < nodes.size(); ++i)
                add(cell, VtkCells::polygon, {nodes[i + i % 2], nodes[i + 1 - i % 2], nodes[i + 2]}, group);
            return;
        }
        const std::optional<VtkType> known = vtk_type_of(type, nodes.size());
        if (!known && type == VtkCells::polygon) return add_polygon(cell, nodes, group);
        if (!known) reject(file_, "cell {}: cells of type {} cannot be read", cell, type);
        const std::size_t count =
            corner_count(known->shape) + (known->has_middles ? edge_count(known->shape) : 0);
        if (nodes.size() < count)
            reject(file_, "cell {}: one of type {} needs {} points, not {}", cell, type, count, nodes.size());
        nodes.resize(count);
        for (std::size_t i = 2; (type == pixel || type == voxel) && i < count; i += 4)
            std::swap(nodes[i], nodes[i + 1]);
        mesh_.add(known->shape, nodes, mesh_.group_named(group, is_volume(known->shape)));
    }

private:
    void add_polygon(std::size_t cell, std::span<const std::uint32_t> nodes, const std::string& group) {
        if (nodes.size() < 3) return builder_.short_faces.push_back(fmt::format("cell {}", cell));
        mesh_.polygons.push_back(
            {mesh_.surfaces.size(), mesh_.group_named(group, false), {nodes.begin(), nodes.end()}});
    }

    const std::filesystem::path& file_;
    ElementMesh& mesh_;
    MeshBuilder& builder_;
};

template <typename Signed>
double vtk_integer(const char* bytes, bool is_signed, std::endian order) {
    return is_signed ? static_cast<double>(load<Signed>(bytes, order))
                     : static_cast<double>(load<std::make_unsigned_t<Signed>>(bytes, order));
}

}  // namespace

std::optional<VtkNumber> VtkNumber::named(std::string_view name) {
    std::string word = lower_case(name);
    if (word.starts_with("vtktype")) word.erase(0, 7);
    if (word == "float" || word == "float32") return VtkNumber{Kind::real, 4};
    if (word == "double" || word == "float64") return VtkNumber{Kind::real, 8};
    const Kind kind = word.starts_with('u') ? Kind::unsigned_integer : Kind::signed_integer;
    word.erase(0, word.find('_') != std::string::npos ? word.find('_') + 1 : (word.starts_with('u') ? 1 : 0));
    static const std::map<std::string_view, std::size_t> sizes{{"char", 1},      {"int8", 1}, {"short", 2},
                                                               {"int16", 2},     {"int", 4},  {"int32", 4},
                                                               {"vtkidtype", 4}, {"long", 8}, {"int64", 8}};
    return sizes.contains(word) ? std::optional(VtkNumber{kind, sizes.at(word)}) : std::nullopt;
}

std::vector<double> VtkNumber::decode(std::string_view bytes, std::endian order) const {
    const bool is_signed = kind == Kind::signed_integer;
    const auto value_at = [&](const char* at) -> double {
        if (kind == Kind::real) return size == 4 ? load<float>(at, order) : load<double>(at, order);
        switch (size) {
            case 1: return vtk_integer<std::int8_t>(at, is_signed, order);
            case 2: return vtk_integer<std::int16_t>(at, is_signed, order);
            case 4: return vtk_integer<std::int32_t>(at, is_signed, order);
            default: return vtk_integer<std::int64_t>(at, is_signed, order);
        }
    };
    std::vector<double> values(bytes.size() / size);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = value_at(&bytes[i * size]);
    return values;
}

bool VtkCells::is_for_groups(std::string_view name) {
    constexpr std::array names{"cellentityids", "gmsh:physical", "geometryids", "materialids",
                               "material",      "regionid",      "group"};
    return std::ranges::count(names, lower_case(name)) > 0;
}

void VtkCells::add_to(const std::filesystem::path& file, ElementMesh& mesh, MeshBuilder& builder) const {
    if (types.size() != ends.size() || (!groups.empty() && groups.size() != ends.size()))
        reject(file, "there are {} cells, {} types and {} groups", ends.size(), types.size(), groups.size());
    const std::size_t first_point = builder.vertex_count();
    const std::size_t point_count = points.size() / 3;
    for (std::size_t i = 0; i < point_count; ++i) {
        const Vec3 point{points[3 * i], points[3 * i + 1], points[3 * i + 2]};
        if (!std::ranges::all_of(point, [](double x) { return std::abs(x) <= max_coordinate; }))
            reject(file, "point {}: a coordinate is not a number, or is out of range", i);
        builder.add_vertex(point);
    }
    VtkCellAdder adder(file, mesh, builder);
    for (std::size_t cell = 0, next = 0; cell < ends.size(); ++cell) {
        const auto below = [&](double value, std::size_t limit, std::string_view what) {
            if (!(value >= 0 && value < static_cast<double>(limit)))
                reject(file, "cell {}: its {}, {}, is out of range", cell, what, value);
            return static_cast<std::size_t>(value);
        };
        std::vector<std::uint32_t> nodes;
        for (const std::size_t end = below(ends[cell], connectivity.size() + 1, "offset"); next < end; ++next)
            nodes.push_back(to_index(first_point + below(connectivity[next], point_count, "point")));
        adder.add(cell, static_cast<int>(below(types[cell], 256, "type")), std::move(nodes),
                  groups.empty() ? builder.file_stem() : fmt::format("{}", groups[cell]));
    }
}

}  // namespace nusselt::io
