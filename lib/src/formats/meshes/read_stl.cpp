// STL, text and binary. Stored normals are often zero or wrong, so the winding decides.
#include "base/binary.hpp"
#include "base/text.hpp"
#include "formats/meshes/mesh_builder.hpp"
#include "formats/text/text_reader.hpp"

#include <cmath>

namespace nusselt::io {

namespace {

constexpr std::size_t header_bytes = 84;
constexpr std::size_t facet_bytes = 50;

std::size_t announced_facets(std::string_view bytes) {
    return load<std::uint32_t>(&bytes[header_bytes - 4]);
}

// Many binary files begin with "solid" too. But the count's top byte is no character of text.
bool is_binary(std::string_view bytes) {
    if (bytes.size() < header_bytes) return false;
    if (bytes.size() == header_bytes + facet_bytes * announced_facets(bytes)) return true;
    const bool utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
    return !utf16 && static_cast<unsigned char>(bytes[header_bytes - 1]) < '\t';
}

void read_binary(const std::filesystem::path& file, std::string_view bytes, MeshBuilder& builder) {
    const std::size_t facets = announced_facets(bytes);
    const std::size_t present = (bytes.size() - header_bytes) / facet_bytes;
    if (present != facets)
        reject(file, "the header announces {} triangles, but the file holds {}", facets, present);
    for (std::size_t facet = 0; facet < facets; ++facet) {
        std::size_t offset = header_bytes + facet * facet_bytes + 3 * sizeof(float);
        std::array<std::uint32_t, 3> corners{};
        for (std::uint32_t& corner : corners) {
            Vec3 position{};
            for (double& coordinate : position) {
                coordinate = load<float>(&bytes[offset]);
                if (!std::isfinite(coordinate)) {
                    reject(file, "byte {}: triangle {} has the coordinate {}", offset, facet + 1, coordinate);
                }
                offset += sizeof(float);
            }
            corner = builder.add_vertex(position);
        }
        builder.add_face(corners);
    }
}

// In lower case. Some programs write "end solid" and the like as two words.
std::string next_keyword(TextReader& text) {
    const std::string keyword = lower_case(text.word_on_any_line());
    return keyword == "end" ? keyword + lower_case(text.word()) : keyword;
}

void read_loop(TextReader& text, MeshBuilder& builder) {
    std::vector<std::uint32_t> corners;
    std::string keyword = next_keyword(text);
    for (; keyword == "vertex"; keyword = next_keyword(text))
        corners.push_back(builder.add_vertex(text.point()));
    if (keyword.empty()) text.reject("the file ends within a facet; is it cut short?");
    if (keyword != "endloop") text.reject("{} stands where 'vertex' or 'endloop' should", excerpt(keyword));
    if (corners.size() < 3) return builder.short_faces.push_back(fmt::format("line {}", text.line_number()));
    builder.add_face(corners);
}

void read_text(TextReader& text, MeshBuilder& builder) {
    bool in_solid = false;
    for (std::string keyword = next_keyword(text); !keyword.empty(); keyword = next_keyword(text)) {
        if (keyword == "loop") {
            read_loop(text, builder);
        } else if (keyword == "normal") {
            for (int i = 0; i < 3; ++i) text.word();
        } else if (keyword == "solid" || keyword == "endsolid" || keyword == "color") {
            if (keyword != "color") in_solid = keyword == "solid";
            if (keyword == "solid") builder.set_object(text.rest());
            text.next_line();
        } else if (keyword != "facet" && keyword != "outer" && keyword != "endfacet") {
            text.reject("{} does not belong here in an STL file", excerpt(keyword));
        }
    }
    if (in_solid) text.reject("the file ends before its 'endsolid'; is it cut short?");
}

}  // namespace

void read_stl(const std::filesystem::path& file, MeshBuilder& builder) {
    std::string bytes = read_bytes(file);
    if (is_binary(bytes)) return read_binary(file, bytes, builder);
    bytes = decode_text(file, std::move(bytes));
    TextReader text(file, bytes);
    read_text(text, builder);
}

}  // namespace nusselt::io
