// Gmsh's MSH, versions 2.2 and 4.1, as text: its triangles and quads, or without any, the skin of its
// volumes.
#include "formats/meshes/mesh_builder.hpp"
#include "formats/text/text_reader.hpp"
#include "geometry/vector.hpp"

#include <map>
#include <unordered_map>

namespace nusselt::io {

namespace {

using Tag = std::int64_t;
using Face = std::vector<std::uint32_t>;

// The corners of an element, which come before its other nodes, and for a volume its faces.
struct Shape {
    std::size_t corners;
    std::vector<Face> faces{};
};

// Nothing for points and lines.
std::optional<Shape> shape_of(Tag type, const TextReader& text) {
    const auto is = [type](std::initializer_list<Tag> types) {
        return std::find(types.begin(), types.end(), type) != types.end();
    };
    if (is({15, 1, 8, 26, 27, 28})) return {};
    if (is({2, 9, 20, 21, 22, 23, 24, 25})) return Shape{3};
    if (is({3, 10, 16, 36, 37, 38})) return Shape{4};
    if (is({4, 11, 29, 30, 31})) return Shape{4, {{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}}};
    if (is({5, 12, 17, 92, 93}))
        return Shape{8, {{0, 1, 2, 3}, {4, 5, 6, 7}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}}};
    if (is({6, 13, 18})) return Shape{6, {{0, 1, 2}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}}};
    if (is({7, 14, 19})) return Shape{5, {{0, 1, 2, 3}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}};
    text.reject("elements of type {} cannot be read", type);
}

class GmshReader {
public:
    GmshReader(const std::filesystem::path& file, std::string_view text, MeshBuilder& builder)
        : text_(file, text), builder_(builder) {}

    void read() {
        for (std::string_view word = text_.word_on_any_line(); !word.empty();
             word = text_.word_on_any_line()) {
            if (!word.starts_with('$') || (version_.empty() && word != "$MeshFormat" && word != "$Comments"))
                text_.reject("{} stands where a section of a Gmsh mesh should begin", excerpt(word));
            const std::string end = "$End" + std::string(word.substr(1));
            const bool is_known = read_section(word.substr(1));
            for (word = text_.word_on_any_line(); word != end; word = text_.word_on_any_line()) {
                if (word.empty()) text_.reject("the file ends before its {}; is it cut short?", excerpt(end));
                if (is_known)
                    text_.reject("{} stands where {} should; the section has more than it announces",
                                 excerpt(word), end);
            }
        }
        if (!has_surfaces_) add_skin();
    }

private:
    Tag next() { return text_.integer(text_.word_on_any_line()); }

    void pass_line() {
        while (!text_.word().empty()) {
        }
    }

    bool read_section(std::string_view name) {
        if (name == "MeshFormat") {
            read_format();
        } else if (name == "PhysicalNames") {
            read_names();
        } else if (name == "Entities") {
            read_entities();
        } else if (name == "Nodes") {
            version_ == "4.1" ? read_node_blocks() : read_nodes();
        } else if (name == "Elements") {
            version_ == "4.1" ? read_element_blocks() : read_elements();
        } else {
            if (name == "PartitionedEntities")
                text_.reject("a partitioned mesh cannot be read; save it whole");
            return false;
        }
        return true;
    }

    void read_format() {
        version_ = text_.word_on_any_line();
        if (version_ != "4.1" && !version_.starts_with('2'))
            text_.reject("version {} cannot be read; save it as 2.2 or 4.1", excerpt(version_));
        if (next() != 0) text_.reject("a binary mesh cannot be read; save it as text");
        pass_line();
    }

    void read_names() {
        for (Tag count = next(); count > 0; --count) {
            const std::pair<Tag, Tag> key{next(), next()};
            std::string& name = names_[key] = text_.rest();
            std::erase(name, '"');
            pass_line();
        }
    }

    // Of an entity in several physical groups, the first counts.
    void read_entities() {
        const std::array counts{next(), next(), next(), next()};
        for (Tag dimension = 0; dimension < 4; ++dimension) {
            for (Tag i = 0; i < counts[dimension]; ++i) {
                const Tag entity = next();
                for (int bound = 0; bound < (dimension == 0 ? 3 : 6); ++bound) text_.word();
                groups_[{dimension, entity}] = next() > 0 ? next() : 0;
                pass_line();
            }
        }
    }

    void add_node(Tag tag) {
        if (!nodes_.try_emplace(tag, builder_.add_vertex(text_.point())).second)
            text_.reject("node {} comes twice", tag);
    }

    void read_nodes() {
        for (Tag count = next(); count > 0; --count) add_node(next());
    }

    void read_node_blocks() {
        Tag blocks = next();
        for (pass_line(); blocks > 0; --blocks) {
            const std::array header{next(), next(), next(), next()};
            std::vector<Tag> tags;
            for (Tag i = 0; i < header[3]; ++i) tags.push_back(next());
            for (const Tag tag : tags) {
                while (text_.rest().empty() && text_.next_line()) {
                }
                add_node(tag);
                if (header[2] != 0) pass_line();
            }
        }
    }

    void read_elements() {
        for (Tag count = next(); count > 0; --count) {
            const std::array header{next(), next(), next()};
            std::array<Tag, 2> tags{};
            for (Tag i = 0; i < header[2]; ++i) {
                const Tag tag = next();
                if (i < 2) tags[i] = tag;
            }
            add_element(shape_of(header[1], text_), tags[0], tags[1]);
        }
    }

    void read_element_blocks() {
        Tag blocks = next();
        for (pass_line(); blocks > 0; --blocks) {
            const auto [dimension, entity, type, count] = std::array{next(), next(), next(), next()};
            const std::optional<Shape> shape = shape_of(type, text_);
            for (Tag i = 0; i < count; ++i) {
                next();
                add_element(shape, groups_[{dimension, entity}], entity);
            }
        }
    }

    void add_element(const std::optional<Shape>& shape, Tag group, Tag entity) {
        Face corners(shape ? shape->corners : 0);
        for (std::uint32_t& corner : corners) {
            const Tag tag = text_.integer(text_.word());
            if (!nodes_.contains(tag)) text_.reject("the element names node {}, which is not there", tag);
            corner = nodes_[tag];
        }
        pass_line();
        if (!shape) return;
        const Tag dimension = shape->faces.empty() ? 2 : 3;
        const auto named = names_.find({dimension, group});
        std::string name = group != 0 ? std::to_string(group)
                                      : fmt::format("{} {}", dimension == 2 ? "surface" : "volume", entity);
        if (named != names_.end()) name = named->second;
        has_surfaces_ |= shape->faces.empty();
        if (shape->faces.empty()) add_face(name, corners);
        if (!has_surfaces_) add_volume(name, corners, shape->faces);
    }

    void add_face(const std::string& name, const Face& corners) {
        if (builder_.mesh.objects.back() != name) builder_.set_object(name);
        builder_.add_face(corners);
    }

    // Its faces are turned into it, since the mesh is of the space that radiation crosses.
    void add_volume(const std::string& name, const Face& corners, const std::vector<Face>& faces) {
        Vec middle{0};
        for (const std::uint32_t corner : corners)
            middle += to_vec(builder_.vertex(corner)) / static_cast<double>(corners.size());
        for (Face face : faces) {
            for (std::uint32_t& corner : face) corner = corners[corner];
            const auto point = [&](std::size_t i) { return to_vec(builder_.vertex(face[i])); };
            if (glm::dot(area_vector({point(0), point(1), point(2)}), middle - point(0)) < 0)
                std::reverse(face.begin(), face.end());
            Face key = face;
            std::sort(key.begin(), key.end());
            if (skin_.erase(key) == 0) skin_[key] = {name, face};
        }
    }

    void add_skin() {
        for (const auto& [key, face] : skin_) add_face(face.first, face.second);
    }

    TextReader text_;
    MeshBuilder& builder_;
    std::string version_;
    std::map<std::pair<Tag, Tag>, std::string> names_;  // By dimension and physical group.
    std::map<std::pair<Tag, Tag>, Tag> groups_;         // By dimension and entity.
    std::unordered_map<Tag, std::uint32_t> nodes_;
    bool has_surfaces_ = false;
    std::map<Face, std::pair<std::string, Face>> skin_;  // The faces that only one volume has so far.
};

}  // namespace

void read_gmsh(const std::filesystem::path& file, MeshBuilder& builder) {
    const std::string text = read_text(file);
    GmshReader(file, text, builder).read();
}

}  // namespace nusselt::io
