// Abaqus and CalculiX decks: the faces of their cavity radiation, or else their surfaces, shells and solids.
#include "base/limits.hpp"
#include "formats/meshes/element_mesh.hpp"
#include "formats/meshes/inp_cards.hpp"

#include <unordered_map>

namespace nusselt::io {

namespace {

struct InpType {
    Shape shape;
    std::size_t node_count;
    bool is_shell = false;
};

// The family is followed by the number of nodes. Beams, springs and the like have no type here.
std::optional<InpType> inp_type_of(const std::string& name) {
    using enum Shape;
    const auto count_after = [&](std::initializer_list<std::string_view> families) {
        for (const std::string_view family : families) {
            if (name.starts_with(family))
                return std::strtoul(name.substr(family.size(), 2).c_str(), nullptr, 10);
        }
        return 0UL;
    };
    const std::map<std::size_t, Shape> solids{{4, tetrahedron}, {10, tetrahedron}, {5, pyramid},
                                              {13, pyramid},    {6, prism},        {15, prism},
                                              {8, hexahedron},  {20, hexahedron},  {27, hexahedron}};
    if (const std::size_t count = count_after({"c3d", "dc3d", "dcc3d", "f3d", "ac3d", "sc"});
        solids.contains(count))
        return InpType{solids.at(count), count};
    const std::size_t shell = name == "stri65" ? 6 : count_after({"stri", "sfm3d", "s", "ds", "m3d", "r3d"});
    const std::size_t count = shell > 0 ? shell : count_after({"cps", "cpe", "cax", "dc2d", "dcax"});
    if (count == 3 || count == 6) return InpType{triangle, count, shell > 0};
    if (count == 4 || count == 8 || count == 9) return InpType{quad, count, shell > 0};
    return {};
}

class InpReader {
public:
    InpReader(const std::filesystem::path& file, MeshBuilder& builder)
        : file_(file), builder_(builder), deck_(file, "**", included_name, builder), cards_(deck_.lines()) {
        mesh_.are_volumes_solid = true;
        for (std::size_t i = 0; i < cards_.instances.size(); ++i)
            instances_[lower_case(cards_.instances[i].name)] = i;
    }

    // Solvers take the cards in this order, wherever they stand.
    ElementMesh read() {
        for (const InpCard& card : cards_.cards) refuse_generation(card);
        for_cards("*node", &InpReader::read_nodes);
        for_cards("*element", &InpReader::read_elements);
        for_cards("*elset", &InpReader::read_set);
        for_cards("*surface", &InpReader::read_surface);
        read_steps();
        listed_.empty() ? add_surfaces() : add_radiating();
        add_elements();
        return std::move(mesh_);
    }

private:
    using Key = std::pair<std::size_t, std::int64_t>;  // An instance, and a number in it.
    using Face = std::pair<Key, std::size_t>;  // An element, and a side from 0. A shell's is its back first.

    struct Element {
        std::optional<InpType> type;
        std::vector<std::uint32_t> nodes{};
        std::vector<const std::string*> sets{};
    };
    struct Set {
        std::string name;
        std::set<Key> members{};
    };
    struct FaceList {
        std::string name;
        std::vector<Face> faces{};
    };
    struct Radiating {
        Face face;
        std::string object;
        long cavity;
        std::size_t mention = 0;  // The number of faces that came before it in the deck.
    };

    static std::optional<std::string> included_name(const DeckLine& line) {
        if (!trim(line.text).starts_with('*')) return {};
        const InpCard card = parse_inp_card(line);
        return card.keyword == "*include" ? std::optional(card["input"]) : std::nullopt;
    }

    static void refuse_generation(const InpCard& card) {
        for (const std::string_view keyword : {"*ngen", "*nfill", "*ncopy", "*nmap", "*elgen", "*elcopy"}) {
            if (card.keyword == keyword)
                card.line->reject("{} cannot be read; export every node and element", keyword);
        }
        if (card.keyword == "*system" && !card.data.empty())
            card.line->reject("*system cannot be read; export global coordinates");
        if ((card.keyword == "*node" || card.keyword == "*element") &&
            (!card["input"].empty() || (!card["system"].empty() && lower_case(card["system"]) != "r")))
            card.line->reject(
                "its INPUT and SYSTEM cannot be read; use *INCLUDE, and rectangular coordinates");
    }

    void for_cards(std::string_view keyword, void (InpReader::*read_card)(const InpCard&)) {
        for (const InpCard& card : cards_.cards) {
            if (card.keyword == keyword) (this->*read_card)(card);
        }
    }

    [[nodiscard]] std::string qualified(std::size_t instance, std::string_view name) const {
        std::string whole = (instance == 0 ? "" : cards_.instances[instance].name + ".") + std::string(name);
        std::erase(whole, '"');
        return whole;
    }

    void read_nodes(const InpCard& card) {
        const InpInstance& instance = cards_.instances[card.instance];
        for (const DeckLine& line : card.data) {
            const std::vector<std::string_view> fields = split_at_commas(line.text);
            Vec point{0};
            for (int axis = 0; axis < 3 && axis + 1 < std::ssize(fields); ++axis)
                point[axis] = fields[axis + 1].empty() ? 0 : line.real(fields[axis + 1]);
            nodes_[node_key(card, line.integer(fields[0]))] =
                builder_.add_vertex(to_array(instance.turn * point + instance.shift));
        }
    }

    static std::uint64_t node_key(const InpCard& card, std::int64_t number) {
        return std::uint64_t{card.instance} << 32U | to_index(number);
    }

    std::optional<InpType> note_type(const InpCard& card) {
        const std::optional<InpType> type = inp_type_of(lower_case(card["type"]));
        if (!type) passed_types_.insert(card["type"]);
        for (const char* family : {"cax", "dcax", "cpe", "dc2d"}) {
            if (type && lower_case(card["type"]).starts_with(family)) section_types_.insert(card["type"]);
        }
        return type;
    }

    Element& begin_element(const DeckLine& line, const InpCard& card, std::int64_t number,
                           const std::optional<InpType>& type) {
        const Key key{card.instance, number};
        if (type && elements_.contains(key) && elements_[key].type)
            line.reject("element {} comes twice", key.second);
        Element& element = elements_[key];
        if (type) element.type = type;
        if (!card["elset"].empty()) members_of(qualified(card.instance, card["elset"])).insert(key);
        return element;
    }

    void read_elements(const InpCard& card) {
        const std::optional<InpType> type = note_type(card);
        Element* open = nullptr;
        for (const DeckLine& line : card.data) {
            std::vector<std::string_view> fields = split_at_commas(line.text);
            std::erase(fields, "");
            if (open == nullptr && !fields.empty()) {
                open = &begin_element(line, card, line.integer(fields[0]), type);
                fields.erase(fields.begin());
            }
            for (std::size_t i = 0; type && i < fields.size(); ++i) {
                const auto node = nodes_.find(node_key(card, line.integer(fields[i])));
                if (node == nodes_.end())
                    line.reject("the element names node {}, which is not there", fields[i]);
                open->nodes.push_back(node->second);
            }
            if (open != nullptr && type && open->nodes.size() > type->node_count)
                line.reject("an element of type {} has {} nodes", card["type"], type->node_count);
            if (open != nullptr && (!type || open->nodes.size() == type->node_count)) open = nullptr;
        }
        if (open != nullptr) card.data.back().reject("the element lacks nodes; is the file cut short?");
    }

    std::set<Key>& members_of(const std::string& name) {
        return sets_.try_emplace(lower_case(name), Set{name}).first->second.members;
    }

    // By its number, as "instance.number", or by the name of a set.
    [[nodiscard]] std::vector<Key> elements_named(const DeckLine& line, std::size_t instance,
                                                  std::string_view word) {
        if (const auto set = sets_.find(lower_case(qualified(instance, word))); set != sets_.end()) {
            count_members(line, set->second.members.size());
            return {set->second.members.begin(), set->second.members.end()};
        }
        if (const std::size_t dot = word.rfind('.');
            dot != std::string_view::npos && instances_.contains(lower_case(word.substr(0, dot)))) {
            instance = instances_[lower_case(word.substr(0, dot))];
            word.remove_prefix(dot + 1);
        }
        if (!to_number(word) || !elements_.contains({instance, line.integer(word)}))
            line.reject("no element or set is called {}", excerpt(word));
        return {{instance, line.integer(word)}};
    }

    // Sets may name sets, so a short file could ask for much.
    void count_members(const DeckLine& line, std::size_t more) {
        if ((member_count_ += more) > max_members_)
            line.reject("the sets come to over {} elements", max_members_);
    }

    void read_set(const InpCard& card) {
        std::size_t instance = card.instance;
        if (!card["instance"].empty()) {
            if (!instances_.contains(lower_case(card["instance"])))
                card.line->reject("no instance is called {}", excerpt(card["instance"]));
            instance = instances_[lower_case(card["instance"])];
        }
        const std::string name = qualified(card.instance, card["elset"]);
        if (card.parameters.contains("internal")) internal_sets_.insert(lower_case(name));
        std::set<Key>& members = members_of(name);
        for (const DeckLine& line : card.data) {
            std::vector<std::string_view> fields = split_at_commas(line.text);
            std::erase(fields, "");
            if (card.parameters.contains("generate")) {
                generate(line, instance, fields, members);
                continue;
            }
            for (const std::string_view field : fields) {
                // Solvers pass over the numbers of elements that are not there.
                if (to_number(field) && !elements_.contains({instance, line.integer(field)})) continue;
                for (const Key& key : elements_named(line, instance, field)) members.insert(key);
            }
        }
    }

    void generate(const DeckLine& line, std::size_t instance, std::span<const std::string_view> fields,
                  std::set<Key>& members) {
        const std::int64_t step = fields.size() > 2 ? line.integer(fields[2]) : 1;
        if (fields.size() < 2 || step < 1)
            line.reject("a range needs its first and last number, and a step above zero");
        const Key first{instance, line.integer(fields[0])};
        const Key last{instance, line.integer(fields[1])};
        for (auto element = elements_.lower_bound(first);
             element != elements_.end() && element->first <= last; ++element) {
            count_members(line, 1);
            if ((element->first.second - first.second) % step == 0) members.insert(element->first);
        }
    }

    // From "3", "pos" or "neg". The edges of shells and of flat elements have no area.
    [[nodiscard]] std::optional<Face> face_of(const Key& key, std::string_view side) const {
        const std::optional<InpType>& type = elements_.at(key).type;
        if (type && type->is_shell && (side == "neg" || side == "1" || side == "pos" || side == "2"))
            return Face{key, side == "pos" || side == "2" ? 1 : 0};
        if (!type || !is_volume(type->shape) || side.size() != 1 || side[0] < '1' ||
            side[0] - '0' > static_cast<int>(side_count(type->shape)))
            return {};
        return Face{key, side[0] - '1'};
    }

    void read_surface(const InpCard& card) {
        if (!card["type"].empty() && lower_case(card["type"]) != "element") return;
        const std::string name = qualified(card.instance, card["name"]);
        const auto [place, is_new] = surface_numbers_.try_emplace(lower_case(name), surfaces_.size());
        if (is_new) surfaces_.push_back({name});
        std::vector<Face>& faces = surfaces_[place->second].faces;
        for (const DeckLine& line : card.data) {
            const std::vector<std::string_view> fields = split_at_commas(line.text);
            const std::string side =
                fields.size() > 1 && fields[1].size() > 1 ? lower_case(fields[1].substr(1)) : "";
            if (side.empty() || lower_case(fields[1])[0] != 's') {
                passed_surfaces_.insert(card["name"]);
                continue;
            }
            for (const Key& key : elements_named(line, card.instance, fields[0])) {
                const std::optional<Face> face = face_of(key, side);
                face ? faces.push_back(*face) : void(passed_surfaces_.insert(card["name"]));
            }
        }
    }

    // A file of factors fits one list of faces, which is that of the first step to have any.
    void read_steps() {
        bool has_cards = false;
        bool do_steps_differ = false;
        const auto end_step = [&](const DeckLine& line) {
            if (!std::exchange(has_cards, false) || radiating_.empty()) return;
            count_members(line, radiating_.size());
            const std::vector<Radiating> faces = in_order_of_calculix();
            if (listed_.empty()) listed_ = faces;
            do_steps_differ |= !std::ranges::equal(faces, listed_, {}, &Radiating::face, &Radiating::face);
        };
        for (const InpCard& card : cards_.cards) {
            if (card.keyword == "*radiate") {
                if (!std::exchange(has_cards, true) && lower_case(card["op"]) == "new") radiating_.clear();
                read_radiation(card);
            }
            if (card.keyword == "*endstep" || &card == &cards_.cards.back()) end_step(*card.line);
        }
        if (do_steps_differ)
            builder_.warnings.push_back(
                fmt::format("{}: the steps differ in their faces of cavity radiation, and the rows fit only "
                            "the first step that has any",
                            file_.string()));
    }

    // By element. Its loadaddt.f puts each new face of an element before the earlier ones.
    [[nodiscard]] std::vector<Radiating> in_order_of_calculix() const {
        std::vector<Radiating> faces;
        for (const auto& [face, own] : radiating_) faces.push_back(own);
        std::ranges::sort(faces, [](const Radiating& a, const Radiating& b) {
            return std::tie(a.face.first, b.mention) < std::tie(b.face.first, a.mention);
        });
        return faces;
    }

    // CalculiX marks the faces of a cavity as in R3CR.
    void read_radiation(const InpCard& card) {
        const long cavity = std::strtol(card["cavity"].substr(0, 3).c_str(), nullptr, 10);
        for (const DeckLine& line : card.data) {
            const std::vector<std::string_view> fields = split_at_commas(line.text);
            const std::string label = fields.size() > 1 ? lower_case(fields[1]) : "";
            const std::size_t mark = label.find("cr");
            if (!label.starts_with('r') || mark == std::string::npos) continue;
            const std::string object(to_number(fields[0]) ? "radiating" : fields[0]);
            const auto add = [&](const Face& face) {
                Radiating& own = radiating_.try_emplace(face, Radiating{face, "", cavity, radiating_.size()})
                                     .first->second;
                if (own.cavity != cavity)
                    line.reject("a face of element {} is in two cavities", face.first.second);
                own.object = object;
            };
            if (const auto surface = surface_numbers_.find(lower_case(fields[0]));
                surface != surface_numbers_.end() && !sets_.contains(surface->first)) {
                count_members(line, surfaces_[surface->second].faces.size());
                std::ranges::for_each(surfaces_[surface->second].faces, add);
                continue;
            }
            for (const Key& key : elements_named(line, card.instance, fields[0])) {
                const std::optional<Face> face = face_of(key, std::string_view(label).substr(1, mark - 1));
                if (!face)
                    line.reject("element {} has no face {} with an area", key.second, excerpt(fields[1]));
                add(*face);
            }
        }
    }

    void add_face(const Face& face, const std::string& object) {
        const Element& element = elements_.at(face.first);
        ElementMesh alone;
        alone.add(element.type.value().shape, element.nodes, 0);
        ElementFace side = alone.volumes.empty()
                               ? alone.side_of(alone.surfaces[0], 0)
                               : alone.outward_side_of(alone.volumes[0], face.second, builder_);
        if (alone.volumes.empty() && face.second == 0) side.turn();
        if (alone.volumes.empty()) has_own_faces_.insert(face.first);
        mesh_.add(side, mesh_.group_named(object, false));
    }

    void add_surfaces() {
        for (const auto& [name, faces] : surfaces_) {
            std::set<Face> added;
            for (const Face& face : faces) {
                if (added.insert(face).second) add_face(face, name);
            }
        }
        warn_of(passed_surfaces_, "surfaces are left out where they list no side of a solid or a shell");
    }

    void add_radiating() {
        mesh_.are_surfaces_oriented = mesh_.does_rest_block = true;
        builder_.listing = {SolverListing::Solver::calculix};
        for (const Radiating& own : listed_) {
            add_face(own.face, own.object);
            builder_.listing.cavities.push_back(own.cavity);
        }
    }

    void add_elements() {
        for (const auto& [key, set] : sets_) {
            if (internal_sets_.contains(key)) continue;
            for (const Key& member : set.members) elements_.at(member).sets.push_back(&set.name);
        }
        for (auto& [key, element] : elements_) {
            if (!element.type || has_own_faces_.contains(key)) continue;
            const std::string& instance = cards_.instances[key.first].name;
            if (element.sets.empty()) element.sets = {instance.empty() ? &builder_.file_stem() : &instance};
            const bool is_solid = is_volume(element.type->shape);
            if (!is_solid && mesh_.does_rest_block && !element.type->is_shell) continue;
            for (const std::string* set : element.sets) {
                mesh_.add(element.type->shape, element.nodes, mesh_.group_named(*set, is_solid));
                if (is_solid || !mesh_.does_rest_block) continue;
                mesh_.blocking_surfaces.push_back(mesh_.surfaces.back());
                mesh_.surfaces.pop_back();
                break;
            }
        }
        std::erase_if(passed_types_,
                      [](const std::string& type) { return lower_case(type).starts_with("t3d"); });
        warn_of(passed_types_, "elements of these types are left out");
        warn_of(section_types_,
                "elements of these types are taken as plates; --2d and --axisymmetric need a mesh of Gmsh or "
                "Elmer");
    }

    void warn_of(const std::set<std::string>& names, std::string_view what) {
        const std::vector all(names.begin(), names.end());
        if (!all.empty())
            builder_.warnings.push_back(
                fmt::format("{}: {}: {}", file_.string(), what,
                            list_some(all.size(), [&](std::size_t i) { return excerpt(all[i]); })));
    }

    const std::filesystem::path& file_;
    MeshBuilder& builder_;
    Deck deck_;
    InpCards cards_;
    std::map<std::string, std::size_t> instances_;  // These maps are by names in lower case.
    std::map<std::string, Set> sets_;
    std::map<std::string, std::size_t> surface_numbers_;
    std::vector<FaceList> surfaces_;
    std::set<std::string> internal_sets_;
    std::unordered_map<std::uint64_t, std::uint32_t> nodes_;
    std::map<Key, Element> elements_;
    std::map<Face, Radiating> radiating_;  // In the step that is being read.
    std::vector<Radiating> listed_;
    std::set<Key> has_own_faces_;  // Shells whose sides are listed.
    std::set<std::string> passed_types_;
    std::set<std::string> section_types_;
    std::set<std::string> passed_surfaces_;
    std::size_t member_count_ = 0;
    std::size_t max_members_ = max_faces();
    ElementMesh mesh_;
};

}  // namespace

void read_inp(const std::filesystem::path& file, MeshBuilder& builder) {
    ElementMesh mesh = InpReader(file, builder).read();
    add_boundary(file, std::move(mesh), builder);
}

}  // namespace nusselt::io
