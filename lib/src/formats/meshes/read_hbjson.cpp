// Honeybee's models. A thing's modifier is its own, or that of its room's set, or else the model's default.
#include "formats/meshes/radiance_materials.hpp"

#include "base/limits.hpp"
#include "formats/text/honeybee.hpp"
#include "formats/text/text_reader.hpp"

namespace nusselt::io {

namespace {

// Where a modifier set has a kind of thing, and what Honeybee's generic set reflects or passes there.
struct Slot {
    const char* set;
    const char* key;
    const char* generic_name;
    double share;
    bool is_glass = false;
};

constexpr Slot exterior_window{"aperture_set", "window_modifier", "generic_exterior_window", 0.64, true};
constexpr Slot interior_window{"aperture_set", "interior_modifier", "generic_interior_window", 0.88, true};
constexpr Slot exterior_shade{"shade_set", "exterior_modifier", "generic_exterior_shade", 0.35};
constexpr Slot interior_shade{"shade_set", "interior_modifier", "generic_interior_shade", 0.5};
constexpr Slot context{nullptr, "context_modifier", "generic_context", 0.2};

class HoneybeeReader {
public:
    HoneybeeReader(const std::filesystem::path& file, MeshBuilder& builder)
        : file_(file), builder_(builder), root_(read_honeybee_model(file)) {}

    void read() {
        try {
            const Json& defaults = radiance_property(root_, "global_modifier_set");
            for (const Json* list :
                 {&member_or_null(defaults, "modifiers"), &radiance_property(root_, "modifiers")}) {
                for (const Json& modifier : as_list(*list)) modifiers_[name_of(modifier)] = &modifier;
            }
            for (const Json& set : as_list(radiance_property(root_, "modifier_sets")))
                sets_[name_of(set)] = &set;
            for (const Json& room : list_in(root_, "rooms")) add_room(room);
            room_ = "";
            room_set_ = nullptr;
            for (const Json& face : list_in(root_, "orphaned_faces")) add_face(face);
            for (const Json& aperture : list_in(root_, "orphaned_apertures")) add_aperture(aperture, "Wall");
            for (const Json& door : list_in(root_, "orphaned_doors")) add_door(door, "Wall");
            for (const Json& shade : list_in(root_, "orphaned_shades"))
                add_polygon(shade, member_or_null(shade, "is_detached") == true ? context : exterior_shade);
            for (const Json& mesh : list_in(root_, "shade_meshes")) add_shade_mesh(mesh);
        } catch (const JsonFault& fault) {
            reject(file_, "{}: {}", place_, fault.what());
        }
        if (!dynamic_.empty())
            builder_.warnings.push_back(
                fmt::format("{}: the dynamic states of these are ignored: {}", file_.string(),
                            list_some(dynamic_.size(), [&](std::size_t i) { return dynamic_[i]; })));
    }

private:
    static const Json::array_t& list_in(const Json& thing, const std::string& key) {
        return as_list(member_or_null(thing, key));
    }
    static const std::string& name_of(const Json& thing) { return as_text(member(thing, "identifier")); }
    static bool is_interior(const Json& thing) {
        return member_or_null(member_or_null(thing, "boundary_condition"), "type") == "Surface";
    }

    void add_room(const Json& room) {
        room_ = name_of(room) + '/';
        place_ = "room " + excerpt(name_of(room));
        const Json& set = radiance_property(room, "modifier_set");
        if (set.is_string() && !sets_.contains(as_text(set)))
            throw JsonFault(fmt::format("there is no modifier set {}", excerpt(as_text(set))));
        room_set_ = set.is_string() ? sets_[as_text(set)] : &set;
        for (const Json& face : list_in(room, "faces")) add_face(face);
        add_shades(room);
    }

    // Of two faces between rooms, Honeybee too gives Radiance only the first.
    void add_face(const Json& face) {
        place_ = "face " + excerpt(name_of(face));
        const std::string& type = as_text(member(face, "face_type"));
        const bool is_inside = is_interior(face);
        const bool is_new = !is_inside || !covered_.contains(name_of(face));
        if (is_inside && is_new)
            covered_.insert(as_text(
                item_at(member(face["boundary_condition"], "boundary_condition_objects"), 0, "neighbour")));
        if (is_new && type != "AirBoundary") {
            const char* key = is_inside ? "interior_modifier" : "exterior_modifier";
            add_polygon(face, type == "Floor"         ? Slot{"floor_set", key, "generic_floor", 0.2}
                              : type == "RoofCeiling" ? Slot{"roof_ceiling_set", key, "generic_ceiling", 0.8}
                                                      : Slot{"wall_set", key, "generic_wall", 0.5});
        }
        for (const Json& aperture : list_in(face, "apertures"))
            is_new ? add_aperture(aperture, type) : add_shades(aperture);
        for (const Json& door : list_in(face, "doors")) is_new ? add_door(door, type) : add_shades(door);
        add_shades(face);
    }

    void add_aperture(const Json& aperture, const std::string& host) {
        Slot slot = is_interior(aperture) ? interior_window : exterior_window;
        if (!is_interior(aperture) && member_or_null(aperture, "is_operable") == true) {
            slot.key = "operable_modifier";
        } else if (!is_interior(aperture) && host != "Wall") {
            slot.key = "skylight_modifier";
        }
        add_opening(aperture, slot);
    }

    void add_door(const Json& door, const std::string& host) {
        Slot slot{"door_set", host == "Wall" ? "exterior_modifier" : "overhead_modifier",
                  "generic_opaque_door", 0.5};
        if (is_interior(door)) slot.key = "interior_modifier";
        if (member_or_null(door, "is_glass") == true) {
            slot = is_interior(door) ? interior_window : exterior_window;
            slot.set = "door_set";
            slot.key = is_interior(door) ? "interior_glass_modifier" : "exterior_glass_modifier";
        }
        add_opening(door, slot);
    }

    void add_opening(const Json& opening, const Slot& slot) {
        builder_.inlaid_faces.push_back(to_index(builder_.mesh.face_sizes.size()));
        add_polygon(opening, slot);
        add_shades(opening);
    }

    void add_shades(const Json& host) {
        for (const Json& shade : list_in(host, "outdoor_shades")) add_polygon(shade, exterior_shade);
        for (const Json& shade : list_in(host, "indoor_shades")) add_polygon(shade, interior_shade);
    }

    void begin_thing(const Json& thing, const Slot& slot) {
        place_ = excerpt(name_of(thing));
        if (!as_list(radiance_property(thing, "states")).empty()) dynamic_.push_back(name_of(thing));
        builder_.set_object(room_ + name_of(thing));
        builder_.use_material(material_of(thing, slot));
    }

    void add_corners(std::span<const std::uint32_t> corners) {
        if (corners.size() < 3) throw JsonFault("a face has under 3 corners");
        if (builder_.mesh.face_sizes.size() >= max_faces_)
            throw JsonFault(fmt::format("there is room for {} faces", max_faces_));
        builder_.add_face(corners);
    }

    std::vector<std::uint32_t> add_points(const Json& points) {
        std::vector<std::uint32_t> numbers;
        for (const Json& point : as_list(points)) numbers.push_back(builder_.add_vertex(as_point(point)));
        return numbers;
    }

    void add_polygon(const Json& thing, const Slot& slot) {
        begin_thing(thing, slot);
        const Json& geometry = member(thing, "geometry");
        add_corners(add_points(member(geometry, "boundary")));
        for (const Json& hole : list_in(geometry, "holes")) builder_.add_hole(add_points(hole));
    }

    void add_shade_mesh(const Json& mesh) {
        begin_thing(mesh, member_or_null(mesh, "is_detached") == false ? exterior_shade : context);
        const std::vector<std::uint32_t> vertices = add_points(member(member(mesh, "geometry"), "vertices"));
        for (const Json& face : as_list(member(mesh["geometry"], "faces"))) {
            std::vector<std::uint32_t> corners;
            for (const Json& corner : as_list(face))
                corners.push_back(vertices[as_index(corner, vertices.size(), "vertex")]);
            add_corners(corners);
        }
    }

    std::uint32_t material_of(const Json& thing, const Slot& slot) {
        const auto in_set = [&](const Json& set) -> const Json& {
            return member_or_null(slot.set == nullptr ? set : member_or_null(set, slot.set), slot.key);
        };
        const Json* modifier = &radiance_property(thing, "modifier");
        if (modifier->is_null() && room_set_ != nullptr) modifier = &in_set(*room_set_);
        if (modifier->is_null()) modifier = &in_set(radiance_property(root_, "global_modifier_set"));
        if (modifier->is_string()) {
            const auto found = modifiers_.find(as_text(*modifier));
            if (found == modifiers_.end())
                throw JsonFault(fmt::format("there is no modifier {}", excerpt(as_text(*modifier))));
            modifier = found->second;
        }
        const std::string name = modifier->is_null() ? slot.generic_name : name_of(*modifier);
        const auto [material, is_new] = materials_.try_emplace(name);
        if (is_new)
            material->second =
                builder_.add_material(modifier->is_null() ? generic(slot) : read_modifier(*modifier));
        return material->second;
    }

    static FileMaterial generic(const Slot& slot) {
        Material material{
            .name = slot.generic_name, .reflectance = {}, .two_sided = true, .is_glass = slot.is_glass};
        (slot.is_glass ? material.transmittance : material.reflectance).fill(slot.share);
        return {material, slot.is_glass};
    }

    FileMaterial read_modifier(const Json& modifier) {
        const std::string type = lower_case(as_text(member(modifier, "type")));
        if (!radiance_argument_count(type))
            throw JsonFault(fmt::format(
                "its modifier {} is of the type {}, and only Plastic, Metal, Glass, Trans, Mirror, "
                "Light and Glow are read",
                excerpt(name_of(modifier)), excerpt(type)));
        const auto number = [&](const std::string& key, double absent) {
            return member_or_null(modifier, key).is_null() ? absent : as_number(modifier[key]);
        };
        const std::string quantity =
            type == "glass" ? "_transmissivity"
                            : (type == "light" || type == "glow" ? "_emittance" : "_reflectance");
        std::vector<double> reals;
        for (const char* colour : {"r", "g", "b"})
            reals.push_back(number(colour + quantity, type == "mirror" ? 1 : 0));
        if (type == "glass") {
            reals.push_back(number("refraction_index", GLASS_INDEX));
        } else {
            reals.insert(reals.end(),
                         {number("specularity", type == "metal" ? 0.9 : 0), number("roughness", 0),
                          number("transmitted_diff", 0), number("transmitted_spec", 0)});
        }
        return radiance_material(name_of(modifier), type, reals, builder_);
    }

    std::filesystem::path file_;
    MeshBuilder& builder_;
    Json root_;
    std::string place_ = "the model";
    std::string room_;
    const Json* room_set_ = nullptr;
    std::map<std::string, const Json*> modifiers_;
    std::map<std::string, const Json*> sets_;
    std::map<std::string, std::uint32_t> materials_;
    std::set<std::string> covered_;
    std::vector<std::string> dynamic_;
    std::size_t max_faces_ = max_faces();
};

}  // namespace

void read_hbjson(const std::filesystem::path& file, MeshBuilder& builder) {
    HoneybeeReader(file, builder).read();
}

}  // namespace nusselt::io
