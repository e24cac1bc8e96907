// Elmer's mesh: mesh.boundary, with mesh.nodes and mesh.elements beside it.
#include "formats/meshes/section_slice.hpp"
#include "formats/text/text_reader.hpp"

#include <unordered_map>

namespace nusselt::io {

namespace {

class ElmerReader {
public:
    ElmerReader(const std::filesystem::path& file, MeshBuilder& builder) : file_(file), builder_(builder) {}

    ElementMesh read() {
        mesh_.are_volumes_solid = mesh_.does_rest_block = true;
        for_lines(".nodes", [&](TextReader& text, std::int64_t number) {
            text.word();
            if (!nodes_.try_emplace(number, builder_.add_vertex(text.point())).second)
                text.reject("node {} comes twice", number);
        });
        if (builder_.options.section != Section::none) slice_.emplace(file_, builder_);
        for_lines(".elements", [&](TextReader& text, std::int64_t /*number*/) {
            add_element(text, fmt::format("body {}", text.integer(text.word())), true);
        });
        for_lines("", [&](TextReader& text, std::int64_t /*number*/) {
            const std::string name = fmt::format("boundary {}", text.integer(text.word()));
            for (int parent = 0; parent < 2; ++parent) text.word();
            add_element(text, name, false);
        });
        if (mesh_.surfaces.empty() && mesh_.volumes.empty())
            reject(file_,
                   "there are no faces in it; if its lines are a section, give --2d or --axisymmetric");
        return std::move(mesh_);
    }

private:
    void for_lines(std::string_view extension,
                   const std::function<void(TextReader&, std::int64_t)>& read_line) {
        const std::filesystem::path file =
            extension.empty() ? file_ : std::filesystem::path(file_).replace_extension(extension);
        builder_.named_files.insert(file);
        const std::string content = read_text(file);
        for (TextReader text(file, content); text.next_line();) {
            if (!text.rest().empty()) read_line(text, text.integer(text.word()));
        }
    }

    // A type is a family in hundreds, plus the number of nodes. Points and lines are families 1 and 2.
    void add_element(TextReader& text, const std::string& name, bool is_in_body) {
        const std::int64_t type = text.integer(text.word());
        if (type < 100 || type >= 900) text.reject("elements of type {} cannot be read", type);
        const std::int64_t family = type / 100;
        if (slice_ && family > 4) text.reject("a section cannot have volume elements");
        if (family < (slice_ ? 2 : 3) || (family >= (slice_ ? 3 : 5)) != is_in_body) return;
        const std::uint32_t group = mesh_.group_named(name, is_in_body);
        const std::uint32_t entity = to_index(mesh_.surfaces.size());
        if (family == 2) return slice_->add_line(read_nodes(text, type, 2, 1), group, entity, mesh_);
        const auto shape = static_cast<Shape>(family - 3);
        const std::vector<std::uint32_t> nodes =
            read_nodes(text, type, corner_count(shape), edge_count(shape));
        if (slice_) return slice_->add_flat(shape, nodes, group, mesh_);
        mesh_.add(shape, nodes, group,
                  shape == Shape::hexahedron ? "01 12 23 30 04 15 26 37 45 56 67 74" : "", entity);
    }

    // The corners, and for the second order the middles of the edges.
    std::vector<std::uint32_t> read_nodes(TextReader& text, std::int64_t type, std::size_t corners,
                                          std::size_t edges) {
        const std::size_t count = type % 100;
        if (count < corners) text.reject("elements of type {} cannot be read", type);
        const bool has_middles = count == corners + edges || type == 409 || type == 827;
        std::vector<std::uint32_t> nodes;
        while (nodes.size() < count) {
            const std::int64_t number = text.integer(text.word());
            if (!nodes_.contains(number))
                text.reject("the element names node {}, which is not there", number);
            nodes.push_back(nodes_[number]);
        }
        nodes.resize(corners + (has_middles ? edges : 0));
        return nodes;
    }

    const std::filesystem::path& file_;
    MeshBuilder& builder_;
    std::unordered_map<std::int64_t, std::uint32_t> nodes_;
    ElementMesh mesh_;
    std::optional<SectionSlice> slice_;
};

}  // namespace

void read_elmer(const std::filesystem::path& file, MeshBuilder& builder) {
    ElementMesh mesh = ElmerReader(file, builder).read();
    builder.listing = {SolverListing::Solver::elmer};
    add_boundary(file, std::move(mesh), builder);
}

}  // namespace nusselt::io
