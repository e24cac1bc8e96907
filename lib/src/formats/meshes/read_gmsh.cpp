// Gmsh's MSH, versions 2.2 and 4.1, as text or binary, whole or partitioned.
#include "base/binary.hpp"
#include "base/limits.hpp"
#include "formats/meshes/section_slice.hpp"
#include "formats/text/text_reader.hpp"

#include <cmath>
#include <unordered_map>

namespace nusselt::io {

namespace {

using Tag = std::int64_t;

constexpr std::size_t max_groups_of_entity = 64;

struct GmshType {
    std::optional<Shape> shape;  // None for points and lines.
    std::size_t node_count;
    int order = 1;
};

const std::map<Tag, GmshType>& gmsh_types() {
    using enum Shape;
    static const std::map<Tag, GmshType> types{{15, {{}, 1}},
                                               {1, {{}, 2}},
                                               {8, {{}, 3, 2}},
                                               {26, {{}, 4}},
                                               {27, {{}, 5}},
                                               {28, {{}, 6}},
                                               {2, {triangle, 3}},
                                               {9, {triangle, 6, 2}},
                                               {20, {triangle, 9, 3}},
                                               {21, {triangle, 10, 3}},
                                               {22, {triangle, 12, 4}},
                                               {23, {triangle, 15, 4}},
                                               {24, {triangle, 15, 5}},
                                               {25, {triangle, 21, 5}},
                                               {3, {quad, 4}},
                                               {10, {quad, 9, 2}},
                                               {16, {quad, 8, 2}},
                                               {36, {quad, 16, 3}},
                                               {37, {quad, 25, 4}},
                                               {38, {quad, 36, 5}},
                                               {4, {tetrahedron, 4}},
                                               {11, {tetrahedron, 10, 2}},
                                               {29, {tetrahedron, 20, 3}},
                                               {30, {tetrahedron, 35, 4}},
                                               {31, {tetrahedron, 56, 5}},
                                               {5, {hexahedron, 8}},
                                               {12, {hexahedron, 27, 2}},
                                               {17, {hexahedron, 20, 2}},
                                               {92, {hexahedron, 64, 3}},
                                               {93, {hexahedron, 125, 4}},
                                               {6, {prism, 6}},
                                               {13, {prism, 18, 2}},
                                               {18, {prism, 15, 2}},
                                               {7, {pyramid, 5}},
                                               {14, {pyramid, 14, 2}},
                                               {19, {pyramid, 13, 2}}};
    return types;
}

// For each shape.
constexpr std::array<std::string_view, 6> gmsh_edges{"",
                                                     "",
                                                     "01 12 20 03 23 13",
                                                     "01 03 04 12 14 23 24 34",
                                                     "01 02 03 12 14 25 34 35 45",
                                                     "01 03 04 12 15 23 26 37 45 47 56 67"};

// The numbers of a section, as text or as bytes.
class GmshNumbers {
public:
    GmshNumbers(const std::filesystem::path& file, std::string_view bytes)
        : text(file, bytes), file_(file), bytes_(bytes) {}

    // From the next line on.
    void begin_data() {
        if (order) unread_ = text.unread();
    }
    void end_data() {
        if (order) text = TextReader(file_, unread_);
    }

    Tag integer() { return order ? take<std::int32_t>() : word(); }
    Tag size() { return order && size_bytes == 8 ? take<Tag>() : integer(); }
    // In text, it must be on this line.
    Tag node() { return order ? size() : text.integer(text.word()); }
    Tag word() { return text.integer(text.word_on_any_line()); }

    Vec3 point() {
        while (!order && text.rest().empty() && text.next_line()) {
        }
        if (!order) return text.point();
        const Vec3 point{take<double>(), take<double>(), take<double>()};
        if (!std::ranges::all_of(point, [](double x) { return std::abs(x) <= max_coordinate; }))
            reject("a coordinate is out of range");
        return point;
    }

    void pass_reals(Tag count) {
        for (; count > 0; --count) order ? void(take<double>()) : void(text.word());
    }
    void pass_line() {
        while (!text.word().empty()) {
        }
    }

    template <typename... Args>
    [[noreturn]] void reject(fmt::format_string<Args...> cause, Args&&... args) const {
        const std::string said = fmt::format(cause, std::forward<Args>(args)...);
        if (!order) text.reject("{}", said);
        io::reject(file_, "byte {}: {}", bytes_.size() - std::min(unread_.size(), text.unread().size()),
                   said);
    }

    TextReader text;
    std::optional<std::endian> order;  // Unset for text.
    Tag size_bytes = 4;

private:
    template <typename Number>
    Number take() {
        if (unread_.size() < sizeof(Number)) reject("the file ends inside a section; is it cut short?");
        const auto number = load<Number>(unread_.data(), order.value_or(std::endian::little));
        unread_.remove_prefix(sizeof(Number));
        return number;
    }

    std::filesystem::path file_;
    std::string_view bytes_;
    std::string_view unread_ = bytes_;
};

class GmshReader {
public:
    GmshReader(const std::filesystem::path& file, MeshBuilder& builder)
        : file_(file), in_(file, ""), builder_(builder) {}

    ElementMesh read() {
        read_file(file_);
        if (partitions_.size() == 1 && partition_count_ != 1) read_other_partitions();
        for (const auto& [key, name] : names_) {
            if (groups_.contains({key.first, key.second, 0}))
                mesh_.group_names[groups_[{key.first, key.second, 0}]] = name;
        }
        if (highest_order_ > 2)
            builder_.warnings.push_back(
                fmt::format("{}: elements of order {} are taken as flat; those of order 2 keep their curves",
                            file_.string(), highest_order_));
        warn_if_flat();
        return std::move(mesh_);
    }

private:
    struct Entity {
        Tag tag;  // For a partition's part of an entity, that of the whole.
        std::vector<Tag> groups{0};
    };

    // Gmsh calls them a_1.msh, a_2.msh and so on.
    void read_other_partitions() {
        const auto pattern_of = [](const std::filesystem::path& file) {
            return file.parent_path() / (file.stem().string().substr(0, file.stem().string().rfind('_')) +
                                         file.extension().string());
        };
        std::span<const std::filesystem::path>& later = builder_.later_files;
        for (; !later.empty() && pattern_of(later[0]) == pattern_of(file_); later = later.subspan(1)) {
            first_own_node_ = builder_.vertex_count();
            read_file(later[0]);
        }
        // Version 2.2 does not say how many there are.
        if (std::ssize(partitions_) < std::max<Tag>(partition_count_, 2))
            builder_.warnings.push_back(
                file_.string() +
                ": some partitions of the mesh seem to be missing; give all their files in a row");
    }

    void read_file(const std::filesystem::path& file) {
        const std::string content = read_text(file);
        in_ = GmshNumbers(file, content);
        version_.clear();
        TextReader& text = in_.text;
        for (std::string_view word = text.word_on_any_line(); !word.empty(); word = text.word_on_any_line()) {
            if (!word.starts_with('$') || (version_.empty() && word != "$MeshFormat" && word != "$Comments"))
                in_.reject("{} stands where a section of a Gmsh mesh should begin", excerpt(word));
            const std::string end = "$End" + std::string(word.substr(1));
            const bool is_known = read_section(word.substr(1));
            for (word = text.word_on_any_line(); word != end; word = text.word_on_any_line()) {
                if (word.empty()) in_.reject("the file ends before its {}; is it cut short?", excerpt(end));
                if (is_known)
                    in_.reject("{} stands where {} should; the section has more than it announces",
                               excerpt(word), end);
            }
        }
    }

    Tag checked_group(Tag tag) const {
        if (tag == std::numeric_limits<Tag>::min()) in_.reject("{} is too large", tag);
        return tag;
    }

    void warn_if_flat() {
        bool is_flat = !slice_ && builder_.vertex_count() > 0;
        for (std::uint32_t i = 0; is_flat && i < builder_.vertex_count(); ++i)
            is_flat = builder_.vertex(i)[2] == 0;
        if (!is_flat) return;
        if (mesh_.surfaces.empty())
            reject(file_,
                   "there are no faces in it; if its lines are a section, give --2d or --axisymmetric");
        builder_.warnings.emplace_back(
            "the Gmsh mesh is flat, and is taken as a plate; if it is a section, give --2d or "
            "--axisymmetric");
    }

    bool read_section(std::string_view name) {
        if (name == "MeshFormat") {
            read_format();
        } else if (name == "PhysicalNames") {
            read_names();
        } else if (name == "Entities" || name == "PartitionedEntities") {
            read_entities(name != "Entities");
        } else if (name == "Nodes" || name == "ParametricNodes") {
            version_ == "4.1" ? read_node_blocks() : read_nodes(name != "Nodes");
        } else if (name == "Elements") {
            version_ == "4.1" ? read_element_blocks() : read_elements();
        } else {
            return false;
        }
        return true;
    }

    void read_format() {
        version_ = in_.text.word_on_any_line();
        if (version_ != "4.1" && !version_.starts_with('2'))
            in_.reject("version {} cannot be read; save it as 2.2 or 4.1", excerpt(version_));
        if (in_.word() == 0) return in_.pass_line();
        const Tag size_bytes = in_.word();
        if (size_bytes != 4 && size_bytes != 8)
            in_.reject("a binary mesh cannot have sizes of {} bytes", size_bytes);
        if (version_ == "4.1") in_.size_bytes = size_bytes;
        in_.order = in_.text.unread().starts_with('\1') ? std::endian::little : std::endian::big;
        in_.begin_data();
        if (in_.integer() != 1)
            in_.reject("the mesh says that it is binary, but lacks the mark of its byte order");
        in_.end_data();
    }

    void read_names() {
        for (Tag count = in_.word(); count > 0; --count) {
            const std::pair<Tag, Tag> key{in_.word(), checked_group(in_.word())};
            std::string& name = names_[{key.first, std::abs(key.second)}] = in_.text.rest();
            std::erase(name, '"');
            in_.pass_line();
        }
    }

    void pass_integers(Tag count) {
        for (; count > 0; --count) in_.integer();
    }

    void read_entities(bool are_partitioned) {
        in_.begin_data();
        std::vector<Tag> ghosts;
        if (are_partitioned) {
            partition_count_ = in_.size();
            for (Tag count = in_.size(); count > 0; --count) {
                ghosts.push_back(in_.integer());
                in_.integer();
            }
        }
        const std::array counts{in_.size(), in_.size(), in_.size(), in_.size()};
        // Ghosts repeat the elements of other partitions.
        for (const Tag ghost : ghosts)
            entities_.try_emplace({counts[3] > 0 ? 3 : 2, ghost}, Entity{ghost, {}});
        for (Tag dimension = 0; dimension < 4; ++dimension) {
            for (Tag i = 0; i < counts[dimension]; ++i) read_entity(dimension, are_partitioned);
        }
        in_.end_data();
    }

    void read_entity(Tag dimension, bool is_partitioned) {
        const Tag tag = in_.integer();
        const Tag whole_dimension = is_partitioned ? in_.integer() : dimension;
        Entity entity{is_partitioned ? in_.integer() : tag, {}};
        const Tag partition_count = is_partitioned ? in_.size() : 0;
        if (partition_count == 1) partitions_.insert(in_.integer());
        if (partition_count > 1) pass_integers(partition_count);
        in_.pass_reals(dimension == 0 ? 3 : 6);
        const Tag count = in_.size();
        if (count > Tag{max_groups_of_entity})
            in_.reject("an entity may be in {} physical groups, not {}", max_groups_of_entity, count);
        for (Tag i = 0; i < count; ++i) entity.groups.push_back(checked_group(in_.integer()));
        if (entity.groups.empty()) entity.groups = {0};
        // Where partitions meet, there is no surface.
        if (whole_dimension != dimension) entity.groups.clear();
        if (in_.order && dimension > 0) pass_integers(in_.size());
        in_.pass_line();
        entities_.insert_or_assign({dimension, tag}, std::move(entity));
    }

    void add_node(Tag tag) {
        if (slice_) in_.reject("a section must be one file, with its nodes before its elements");
        const Vec3 point = in_.point();
        const auto [node, is_new] = nodes_.try_emplace(tag, to_index(builder_.vertex_count()));
        if (is_new) return void(builder_.add_vertex(point));
        // Partitions share the nodes at which they meet.
        if (node->second >= first_own_node_ || builder_.vertex(node->second) != point)
            in_.reject("node {} comes twice", tag);
    }

    // Parametric nodes have their entity, and their place on that, after the coordinates.
    void read_nodes(bool are_parametric) {
        Tag count = in_.word();
        for (in_.begin_data(); count > 0; --count) {
            add_node(in_.integer());
            if (!are_parametric) continue;
            const Tag dimension = in_.integer();
            in_.integer();
            in_.pass_reals(dimension < 3 ? dimension : 0);
            in_.pass_line();
        }
        in_.end_data();
    }

    Tag count_blocks() {
        in_.begin_data();
        const Tag blocks = in_.size();
        for (int i = 0; in_.order && i < 3; ++i) in_.size();
        in_.pass_line();
        return blocks;
    }

    void read_node_blocks() {
        for (Tag blocks = count_blocks(); blocks > 0; --blocks) {
            const auto [dimension, entity, is_parametric, count] =
                std::array{in_.integer(), in_.integer(), in_.integer(), in_.size()};
            std::vector<Tag> tags;
            for (Tag i = 0; i < count; ++i) tags.push_back(in_.size());
            for (const Tag tag : tags) {
                add_node(tag);
                if (is_parametric != 0) in_.pass_reals(std::min<Tag>(dimension, 3));
            }
        }
        in_.end_data();
    }

    // In a binary file, a run of elements shares its type and its number of tags.
    void read_elements() {
        Tag count = in_.word();
        in_.begin_data();
        std::array<Tag, 3> run{};
        auto& [type, left, tag_count] = run;
        for (; count > 0; --count, --left) {
            if (in_.order && left == 0) run = {in_.integer(), in_.integer(), in_.integer()};
            in_.integer();
            if (!in_.order) run = {in_.integer(), 1, in_.integer()};
            std::array<Tag, 2> tags{};
            for (Tag i = 0; i < tag_count; ++i) {
                const Tag tag = checked_group(in_.integer());
                if (i < 2) tags[i] = tag;
                if (i == 3 && tag > 0) partitions_.insert(tag);
            }
            add_element(type, std::array{tags[0]}, tags[1]);
        }
        in_.end_data();
    }

    void read_element_blocks() {
        for (Tag blocks = count_blocks(); blocks > 0; --blocks) {
            const auto [dimension, tag, type, count] =
                std::array{in_.integer(), in_.integer(), in_.integer(), in_.size()};
            const Entity& entity = entities_.try_emplace({dimension, tag}, Entity{tag}).first->second;
            for (Tag i = 0; i < count; ++i) {
                in_.size();
                add_element(type, entity.groups, entity.tag);
            }
        }
        in_.end_data();
    }

    std::uint32_t group_for(Tag dimension, Tag group, Tag entity) {
        constexpr std::array kinds{"point", "curve", "surface", "volume"};
        const auto [place, is_new] = groups_.try_emplace({dimension, group, group == 0 ? entity : 0});
        if (is_new)
            place->second = mesh_.group_named(
                group != 0 ? std::to_string(group) : fmt::format("{} {}", kinds[dimension], entity),
                dimension == (slice_ ? 2 : 3));
        return place->second;
    }

    void read_nodes_of(const GmshType& type) {
        element_.clear();
        const std::size_t ends = slice_ && type.node_count > 1 ? 2 : 0;
        const std::size_t corners = type.shape ? corner_count(*type.shape) : ends;
        const std::size_t edges = type.shape ? edge_count(*type.shape) : ends / 2;
        const std::size_t used = corners + (type.order == 2 ? edges : 0);
        for (std::size_t i = 0; i < (in_.order ? type.node_count : used); ++i) {
            const Tag tag = in_.node();
            if (i >= used) continue;
            const auto found = nodes_.find(tag);
            if (found == nodes_.end()) in_.reject("the element names node {}, which is not there", tag);
            element_.push_back(found->second);
        }
        in_.pass_line();
    }

    void add_to_group(std::optional<Shape> shape, Tag group, Tag entity) {
        if (!slice_) {
            const Shape own = shape.value_or(Shape::triangle);
            return mesh_.add(own, element_, group_for(is_volume(own) ? 3 : 2, group, entity),
                             gmsh_edges[static_cast<std::size_t>(own)], to_index(entity));
        }
        if (!shape) return slice_->add_line(element_, group_for(1, group, entity), to_index(entity), mesh_);
        if (is_volume(*shape)) in_.reject("a section cannot have volume elements");
        slice_->add_flat(*shape, element_, group_for(2, group, entity), mesh_);
    }

    void add_element(Tag type_tag, std::span<const Tag> groups, Tag entity) {
        if (!gmsh_types().contains(type_tag)) in_.reject("elements of type {} cannot be read", type_tag);
        const GmshType& type = gmsh_types().at(type_tag);
        if (!slice_ && builder_.options.section != Section::none) slice_.emplace(file_, builder_);
        read_nodes_of(type);
        if (element_.empty()) return;
        highest_order_ = std::max(highest_order_, type.order);
        for (const Tag group : groups) {
            const std::size_t surfaces_before = mesh_.surfaces.size();
            add_to_group(type.shape, std::abs(group), entity);
            if (group >= 0 || mesh_.surfaces.size() == surfaces_before) continue;
            // A negative tag turns the faces over.
            const ElementMesh::Element added = mesh_.surfaces.back();
            ElementFace face = mesh_.side_of(added, 0);
            face.turn();
            mesh_.surfaces.pop_back();
            mesh_.add(face, added.group, added.entity);
        }
    }

    const std::filesystem::path& file_;
    GmshNumbers in_;
    MeshBuilder& builder_;
    std::string version_;
    std::map<std::pair<Tag, Tag>, std::string> names_;    // By dimension and physical group.
    std::map<std::pair<Tag, Tag>, Entity> entities_;      // By dimension and tag.
    std::map<std::array<Tag, 3>, std::uint32_t> groups_;  // By dimension, and physical group or else entity.
    std::unordered_map<Tag, std::uint32_t> nodes_;
    std::vector<std::uint32_t> element_;
    ElementMesh mesh_;
    std::optional<SectionSlice> slice_;
    int highest_order_ = 1;
    std::set<Tag> partitions_;
    Tag partition_count_ = 0;
    std::size_t first_own_node_ = 0;  // Of the file that is being read.
};

}  // namespace

void read_gmsh(const std::filesystem::path& file, MeshBuilder& builder) {
    ElementMesh mesh = GmshReader(file, builder).read();
    add_boundary(file, std::move(mesh), builder);
}

}  // namespace nusselt::io
