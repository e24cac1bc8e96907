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
        } catch (const CityJson::exception& error) {
            refuse(cause_of(error));
        }
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const { reject(file_, "{}: {}", place_, cause); }

    [[nodiscard]] const CityJson& list(const CityJson& value) const {
        if (!value.is_array()) refuse(fmt::format("a list is needed where it has {}", excerpt(value.dump())));
        return value;
    }

    [[nodiscard]] std::uint32_t index(const CityJson& value, std::size_t count, std::string_view kind) const {
        if (!value.is_number_unsigned() || value.get<std::size_t>() >= count)
            refuse(fmt::format("there is no {} {} among {}", kind, excerpt(value.dump()), count));
        return value.get<std::uint32_t>();
    }

    [[nodiscard]] Vec triple(const CityJson& value) const {
        if (list(value).size() != 3) refuse(fmt::format("{} is not three numbers", excerpt(value.dump())));
        return {value[0].get<double>(), value[1].get<double>(), value[2].get<double>()};
    }

    std::uint32_t add_vertex(const Vec& position) {
        if (!is_finite(position) || std::abs(position[largest_axis(position)]) > max_coordinate)
            refuse("a coordinate is out of range");
        return builder_.add_vertex(to_array(position));
    }

    void read_vertices() {
        const CityJson& root = model_.root();
        place_ = "metadata";
        const std::string system = root.value("metadata", CityJson::object()).value("referenceSystem", "");
        for (const std::string_view geographic :
             {"4326", "4979", "4258", "4937", "4269", "CRS84", "CRS84h"}) {
            if (system.substr(system.find_last_of("/:") + 1) == geographic)
                refuse(fmt::format("{} is in degrees; project the model onto a map", geographic));
        }
        place_ = "transform";
        const bool is_scaled = root.contains("transform");
        if (!is_scaled && root.value("version", "") >= "1.1")
            refuse("it is missing, so the vertices have no unit");
        const Vec scale = is_scaled ? triple(root["transform"].at("scale")) : Vec(1);
        const Vec shift = is_scaled ? triple(root["transform"].at("translate")) : Vec(0);
        place_ = "vertices";
        for (const CityJson& vertex : list(root.at("vertices"))) add_vertex(triple(vertex) * scale + shift);
        vertex_count_ = builder_.vertex_count();
    }

    void add_shape(const CityModel::Shape& shape) {
        shape_ = &shape;
        instance_.reset();
        if (shape.instance != nullptr) {
            const CityJson& numbers = list(shape.instance->at("transformationMatrix"));
            if (numbers.size() != 16) refuse("its transformationMatrix needs 16 numbers");
            glm::dmat4& matrix = instance_.emplace();
            for (int i = 0; i < 16; ++i) matrix[i % 4][i / 4] = numbers[i].get<double>();
            const std::uint32_t anchor =
                index(shape.instance->at("boundaries").at(0), vertex_count_, "vertex");
            matrix[3] += glm::dvec4(to_vec(builder_.vertex(anchor)), 0);
        }
        const auto semantics = shape.geometry->find("semantics");
        const bool has_meanings = semantics != shape.geometry->end() && !semantics->is_null();
        descend(shape.geometry->at("boundaries"), has_meanings ? semantics->at("values") : none_,
                shape.depth);
    }

    // Meanings are nested just as the surfaces are, and any level may be null.
    void descend(const CityJson& part, const CityJson& meaning, int depth) {
        if (depth == 0) return add_surface(list(part), meaning);
        for (std::size_t i = 0; i < list(part).size(); ++i)
            descend(part[i], meaning.is_null() ? none_ : meaning.at(i), depth - 1);
    }

    std::vector<std::uint32_t> ring_of(const CityJson& numbers) {
        std::vector<std::uint32_t> ring;
        for (const CityJson& number : list(numbers)) {
            if (instance_) {
                const CityJson& points =
                    list(model_.root().at("geometry-templates").at("vertices-templates"));
                ring.push_back(add_vertex(
                    *instance_ * glm::dvec4(triple(points[index(number, points.size(), "vertex")]), 1)));
            } else {
                ring.push_back(index(number, vertex_count_, "vertex"));
            }
        }
        if (ring.size() < 3) refuse(fmt::format("a ring has {}", counted(ring.size(), "corner")));
        if (instance_ && glm::determinant(glm::dmat3(*instance_)) < 0) std::reverse(ring.begin(), ring.end());
        return ring;
    }

    void add_surface(const CityJson& rings, const CityJson& meaning) {
        if (builder_.mesh.face_sizes.size() >= max_faces_)
            refuse(fmt::format("there is room for {} faces", max_faces_));
        std::string kind = shape_->type;
        if (!meaning.is_null()) {
            const CityJson& surfaces = list(shape_->geometry->at("semantics").at("surfaces"));
            kind =
                surfaces[index(meaning, surfaces.size(), "semantic surface")].at("type").get<std::string>();
        }
        const auto [material, is_new] = materials_.try_emplace(kind);
        if (is_new) material->second = builder_.add_material({{.name = kind}});
        builder_.use_material(material->second);

        const std::string name =
            builder_.splits_by_semantics && !meaning.is_null() ? shape_->owner + '/' + kind : shape_->owner;
        if (name != builder_.mesh.objects.back()) builder_.set_object(name);
        builder_.add_face(ring_of(rings.at(0)));
        for (std::size_t i = 1; i < rings.size(); ++i) builder_.add_hole(ring_of(rings[i]));
    }

    std::filesystem::path file_;
    MeshBuilder& builder_;
    CityModel model_;
    const CityJson none_;
    std::string place_;
    std::size_t vertex_count_ = 0;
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
