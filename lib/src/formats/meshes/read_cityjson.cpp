#include "base/input_file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/meshes/city_model.hpp"
#include "formats/meshes/mesh_builder.hpp"
#include "formats/text/text_reader.hpp"
#include "geometry/vector.hpp"

#include <glm/mat4x4.hpp>

#include <map>

namespace nusselt::io {

namespace {

class CityReader {
public:
    CityReader(const std::filesystem::path& file, MeshBuilder& builder)
        : file_(file), builder_(builder), model_(file) {}

    void read() {
        try {
            read_vertices();
            for (const CityModel::Shape& shape : model_.shapes(builder_.level_of_detail, builder_.warnings)) {
                place_ = fmt::format("object {}", excerpt(shape.id));
                add_shape(shape);
            }
            check_for_degrees();
        } catch (const JsonFault& fault) {
            refuse(fault.what());
        }
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const { reject(file_, "{}: {}", place_, cause); }

    [[nodiscard]] Vec triple(const Json& value) const {
        if (as_list(value).size() != 3) refuse(fmt::format("{} is not three numbers", excerpt(value.dump())));
        return {as_number(value[0]), as_number(value[1]), as_number(value[2])};
    }

    std::uint32_t add_vertex(const Vec& position) {
        if (!is_finite(position) || std::abs(position[largest_axis(position)]) > max_coordinate)
            refuse("a coordinate is out of range");
        return builder_.add_vertex(to_array(position));
    }

    void read_vertices() {
        const Json& root = model_.root();
        place_ = "metadata";
        const Json& named = member_or_null(member_or_null(root, "metadata"), "referenceSystem");
        const std::string system = named.is_null() ? "" : as_text(named);
        for (const std::string_view geographic :
             {"4326", "4979", "4258", "4937", "4269", "CRS84", "CRS84h"}) {
            if (system.substr(system.find_last_of("/:") + 1) == geographic)
                refuse(fmt::format("{} is in degrees; project the model onto a map", geographic));
        }
        place_ = "transform";
        const Json& transform = member_or_null(root, "transform");
        const Vec scale = transform.is_null() ? Vec(1) : triple(member(transform, "scale"));
        const Vec shift = transform.is_null() ? Vec(0) : triple(member(transform, "translate"));
        place_ = "vertices";
        bool are_whole = true;
        for (const Json& vertex : as_list(member(root, "vertices"))) {
            const Vec given = triple(vertex);
            are_whole &= given == glm::floor(given);
            add_vertex(given * scale + shift);
        }
        vertex_count_ = builder_.vertex_count();
        if (transform.is_null() && are_whole && member_or_null(root, "version") >= "1.1")
            builder_.warnings.push_back(file_.string() +
                                        ": it has no transform, though its vertices are whole "
                                        "numbers; they are taken as coordinates, with no scale");
    }

    // No list has all systems in degrees, and a file need not name one. But a degree is 100 km, so such a
    // model has edges of next to no length, or is far higher than wide.
    void check_for_degrees() {
        place_ = "vertices";
        for (std::uint32_t i = 0; i < vertex_count_; ++i) {
            if (std::max(std::abs(builder_.vertex(i)[0]), std::abs(builder_.vertex(i)[1])) > 360) return;
        }
        if (level_length_ > 0 && level_length_ < std::max(0.005 * edge_count_, upright_length_ / 1000))
            refuse(
                fmt::format("they seem to be in degrees, with edges {:.2g} long on a map; project the model "
                            "onto a map",
                            level_length_ / edge_count_));
    }

    void measure_edges(const std::vector<std::uint32_t>& ring) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const Vec edge =
                to_vec(builder_.vertex(ring[i])) - to_vec(builder_.vertex(ring[(i + 1) % ring.size()]));
            level_length_ += std::hypot(edge.x, edge.y);
            upright_length_ += std::abs(edge.z);
            ++edge_count_;
        }
    }

    void add_shape(const CityModel::Shape& shape) {
        shape_ = &shape;
        instance_.reset();
        if (shape.instance != nullptr) {
            const Json::array_t& numbers = as_list(member(*shape.instance, "transformationMatrix"));
            if (numbers.size() != 16) refuse("its transformationMatrix needs 16 numbers");
            glm::dmat4& matrix = instance_.emplace();
            for (int i = 0; i < 16; ++i) matrix[i % 4][i / 4] = as_number(numbers[i]);
            const std::uint32_t anchor =
                vertex_number(item_at(member(*shape.instance, "boundaries"), 0, "boundary"));
            matrix[3] += glm::dvec4(to_vec(builder_.vertex(anchor)), 0);
        }
        descend(member(*shape.geometry, "boundaries"),
                member_or_null(member_or_null(*shape.geometry, "semantics"), "values"), shape.depth);
    }

    // Meanings are nested just as the surfaces are, and any level may be null.
    void descend(const Json& part, const Json& meaning, int depth) {
        if (depth == 0) return add_surface(as_list(part), meaning);
        const std::size_t count = as_list(part).size();
        if (!meaning.is_null() && count > 0 && (!meaning.is_array() || meaning.size() < count))
            refuse(fmt::format("its semantics need a list of {} where they have {}", counted(count, "value"),
                               excerpt(meaning.dump())));
        for (std::size_t i = 0; i < count; ++i)
            descend(part[i], meaning.is_null() ? meaning : meaning[i], depth - 1);
    }

    [[nodiscard]] std::uint32_t vertex_number(const Json& value) const {
        return to_index(as_index(value, vertex_count_, "vertex"));
    }

    // Empty if it has too few corners.
    std::vector<std::uint32_t> ring_of(const Json& numbers) {
        std::vector<std::uint32_t> ring;
        for (const Json& number : as_list(numbers)) {
            if (instance_) {
                const Json& points =
                    member(member(model_.root(), "geometry-templates"), "vertices-templates");
                ring.push_back(
                    add_vertex(*instance_ * glm::dvec4(triple(item_at(points, number, "vertex")), 1)));
            } else {
                ring.push_back(vertex_number(number));
            }
        }
        if (ring.size() < 3) {
            builder_.short_faces.push_back(place_);
            return {};
        }
        if (!instance_) measure_edges(ring);
        if (instance_ && glm::determinant(glm::dmat3(*instance_)) < 0) std::reverse(ring.begin(), ring.end());
        return ring;
    }

    void add_surface(const Json::array_t& rings, const Json& meaning) {
        const std::vector<std::uint32_t> outline = ring_of(rings.empty() ? Json() : rings[0]);
        if (outline.empty()) return;
        if (builder_.mesh.face_sizes.size() >= max_faces_)
            refuse(fmt::format("there is room for {} faces", max_faces_));
        std::string kind = shape_->type;
        if (!meaning.is_null()) {
            const Json& surfaces = member_or_null(member(*shape_->geometry, "semantics"), "surfaces");
            kind = as_text(member(item_at(surfaces, meaning, "semantic surface"), "type"));
        }
        const auto [material, is_new] = materials_.try_emplace(kind);
        if (is_new) material->second = builder_.add_material({{.name = kind}});
        builder_.use_material(material->second);

        const std::string name =
            builder_.splits_by_semantics && !meaning.is_null() ? shape_->owner + '/' + kind : shape_->owner;
        if (name != builder_.mesh.objects.back()) builder_.set_object(name);
        builder_.add_face(outline);
        for (std::size_t i = 1; i < rings.size(); ++i) {
            if (std::vector<std::uint32_t> hole = ring_of(rings[i]); !hole.empty())
                builder_.add_hole(std::move(hole));
        }
    }

    std::filesystem::path file_;
    MeshBuilder& builder_;
    CityModel model_;
    std::string place_;
    std::size_t vertex_count_ = 0;
    double level_length_ = 0;  // This and the next two are sums over all edges.
    double upright_length_ = 0;
    double edge_count_ = 0;
    std::size_t max_faces_ = max_faces();
    std::map<std::string, std::uint32_t> materials_;
    const CityModel::Shape* shape_ = nullptr;
    std::optional<glm::dmat4> instance_;
};

}  // namespace

void read_cityjson(const std::filesystem::path& file, MeshBuilder& builder) {
    CityReader(file, builder).read();
}

}  // namespace nusselt::io
