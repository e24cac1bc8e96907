// Nastran's bulk data, in small, large or free fields: its grid points, shells and solids.
#include "formats/meshes/deck.hpp"
#include "formats/meshes/element_mesh.hpp"

#include <unordered_map>

namespace nusselt::io {

namespace {

struct BulkCard {
    const DeckLine* line;
    std::string name;
    std::vector<std::string> fields{};

    [[nodiscard]] std::string_view operator[](std::size_t i) const {
        return i < fields.size() ? std::string_view(fields[i]) : std::string_view();
    }
};

std::vector<std::string> fixed_fields_of(std::string_view text) {
    std::vector<std::string> fields;
    std::string spread;
    for (const char c : text.substr(0, 80))
        spread.append(c == '\t' ? 8 - spread.size() % 8 : 1, c == '\t' ? ' ' : c);
    spread.resize(72, ' ');
    const std::size_t width = spread.find('*') < 8 ? 16 : 8;
    for (std::size_t start = 0; start < spread.size(); start += start == 0 ? 8 : width)
        fields.emplace_back(trim(std::string_view(spread).substr(start, start == 0 ? 8 : width)));
    return fields;
}

// The name or the mark of a continuation, and then eight fields, or four large ones.
std::vector<std::string> bulk_fields_of(const DeckLine& line) {
    const std::string_view text = line.text.substr(0, line.text.find('$'));
    std::vector<std::string> fields;
    if (text.substr(0, 80).find(',') != std::string_view::npos) {
        for (const std::string_view field : split_at_commas(text)) fields.emplace_back(field);
    } else {
        fields = fixed_fields_of(text);
    }
    const std::size_t count = fields[0].find('*') != std::string::npos ? 5 : 9;
    // A free line may run on, where it has no mark of a continuation in its place.
    const bool has_mark =
        fields.size() == count + 1 && fields.back().find_first_not_of("0123456789") != std::string::npos;
    if (fields.size() < count || has_mark || (fields.size() == count + 1 && fields.back().empty()))
        fields.resize(count);
    return fields;
}

bool starts_with_word(const DeckLine& line, std::string_view word) {
    return lower_case(trim(line.text).substr(0, word.size())) == word;
}

class NastranReader {
public:
    NastranReader(const std::filesystem::path& file, MeshBuilder& builder)
        : file_(file), builder_(builder), deck_(file, "$", included_name, builder) {}

    ElementMesh read() {
        mesh_.are_volumes_solid = true;
        for_cards([&](const BulkCard& card) { read_grid(card); });
        for_cards([&](const BulkCard& card) { read_element(card); });
        const auto has = [&](std::string_view word) {
            return std::ranges::any_of(deck_.lines(),
                                       [&](const DeckLine& line) { return starts_with_word(line, word); });
        };
        if (has("begin") && !has("enddata"))
            builder_.warnings.push_back(file_.string() + ": the bulk data has no ENDDATA; is it cut short?");
        const std::vector names(passed_.begin(), passed_.end());
        if (!names.empty())
            builder_.warnings.push_back(
                fmt::format("{}: these elements are left out: {}", file_.string(),
                            list_some(names.size(), [&](std::size_t i) { return names[i]; })));
        return std::move(mesh_);
    }

private:
    struct Kind {
        Shape shape;
        bool has_middles;
        std::string_view edges{};
    };

    static std::optional<std::string> included_name(const DeckLine& line) {
        if (!starts_with_word(line, "include")) return {};
        std::string name(trim(trim(line.text).substr(7)));
        if (name.starts_with('\'')) name = name.substr(1, name.find('\'', 1) - 1);
        return name;
    }

    void for_cards(const std::function<void(const BulkCard&)>& visit) const {
        const std::span<const DeckLine> all = deck_.lines();
        const auto begin =
            std::ranges::find_if(all, [](const DeckLine& line) { return starts_with_word(line, "begin"); });
        BulkCard card{nullptr, ""};
        for (const DeckLine& line : begin == all.end() ? all : std::span(begin + 1, all.end())) {
            if (starts_with_word(line, "enddata")) break;
            if (starts_with_word(line, "begin")) line.reject("superelements and modules cannot be read");
            const std::vector<std::string> fields = bulk_fields_of(line);
            if (!fields[0].empty() && fields[0][0] != '+' && fields[0][0] != '*') {
                visit(card);
                card = {&line, lower_case(fields[0].substr(0, fields[0].find('*')))};
            }
            card.fields.insert(card.fields.end(), fields.begin() + 1, fields.end());
        }
        visit(card);
    }

    void read_grid(const BulkCard& card) {
        if (card.name.starts_with('='))
            card.line->reject("replicated entries cannot be read; export each one");
        if (card.name != "grid" && card.name != "grdset") return;
        const DeckLine& line = *card.line;
        if (!card[1].empty() && line.integer(card[1]) != 0)
            line.reject("the point is in coordinate system {}; export all in the basic one", card[1]);
        if (card.name == "grdset") return;
        Vec3 point{};
        for (std::size_t axis = 0; axis < 3; ++axis)
            point[axis] = card[2 + axis].empty() ? 0 : line.real(card[2 + axis]);
        if (!nodes_.try_emplace(line.integer(card[0]), builder_.add_vertex(point)).second)
            line.reject("grid point {} comes twice", card[0]);
    }

    void read_element(const BulkCard& card) {
        using enum Shape;
        static const std::map<std::string_view, Kind> kinds{
            {"ctria3", {triangle, false}},
            {"ctriar", {triangle, false}},
            {"ctria6", {triangle, true}},
            {"cquad4", {quad, false}},
            {"cquadr", {quad, false}},
            {"cshear", {quad, false}},
            {"cquad8", {quad, true}},
            {"cquad", {quad, true}},
            {"ctetra", {tetrahedron, true}},
            {"cpyram", {pyramid, true}},
            {"cpyra", {pyramid, true}},
            {"cpenta", {prism, true, "01 12 20 03 14 25 34 45 53"}},
            {"chexa", {hexahedron, true, "01 12 23 30 04 15 26 37 45 56 67 74"}}};
        const auto found = kinds.find(card.name);
        if (found == kinds.end()) {
            for (const char* start : {"chbdy", "ctria", "cquad", "cplst", "ctrax"}) {
                if (card.name.starts_with(start)) passed_.insert(excerpt(card.name));
            }
            return;
        }
        const auto& [shape, has_middles, edges] = found->second;
        std::vector<std::uint32_t> nodes;
        for (std::size_t i = 0; i < corner_count(shape) + (has_middles ? edge_count(shape) : 0); ++i) {
            const std::string_view field = card[2 + i];
            const bool is_left_out = i >= corner_count(shape) && (field.empty() || field == "0");
            if (!is_left_out && !nodes_.contains(card.line->integer(field)))
                card.line->reject("the element names grid point {}, which is not there", field);
            nodes.push_back(is_left_out ? no_node : nodes_[card.line->integer(field)]);
        }
        const std::string group =
            fmt::format("property {}", card.line->integer(card[card[1].empty() ? 0 : 1]));
        mesh_.add(shape, nodes, mesh_.group_named(group, is_volume(shape)), edges);
    }

    const std::filesystem::path& file_;
    MeshBuilder& builder_;
    Deck deck_;
    std::unordered_map<std::int64_t, std::uint32_t> nodes_;
    std::set<std::string> passed_;
    ElementMesh mesh_;
};

}  // namespace

void read_nastran(const std::filesystem::path& file, MeshBuilder& builder) {
    ElementMesh mesh = NastranReader(file, builder).read();
    add_boundary(file, std::move(mesh), builder);
}

}  // namespace nusselt::io
