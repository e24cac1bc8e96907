// Radiance's scene descriptions. Each primitive is a modifier, a type, a name, and three counted lists.
#include "formats/meshes/radiance_materials.hpp"

#include "base/limits.hpp"
#include "formats/text/text_reader.hpp"

#include <map>

namespace nusselt::io {

namespace {

const std::set<std::string_view> other_surfaces{"sphere", "bubble", "cone",     "cup", "cylinder",
                                                "tube",   "ring",   "instance", "mesh"};
const std::set<std::string_view> patterns{"texfunc",   "texdata",    "colorfunc",  "brightfunc", "colordata",
                                          "colorpict", "brightdata", "brighttext", "colortext"};

class RadianceReader {
public:
    RadianceReader(const std::filesystem::path& file, MeshBuilder& builder)
        : file_(file), text_(read_text(file)), reader_(file, text_), builder_(builder) {}

    void read() {
        for (std::string_view word = next_word(); !word.empty(); word = next_word()) {
            if (word.starts_with('!'))
                reader_.reject("the command {} is not run; expand the file first, with: xform {} > flat.rad",
                               excerpt(word), file_.filename().string());
            read_primitive(std::string(word));
        }
        for (const auto& [what, names] : passed_over_) {
            const std::vector<std::string> listed(names.begin(), names.end());
            builder_.warnings.push_back(
                fmt::format("{}: {}: {}", file_.string(), what,
                            list_some(listed.size(), [&](std::size_t i) { return listed[i]; })));
        }
    }

private:
    std::string_view next_word() {
        std::string_view word = reader_.word_on_any_line();
        while (word.starts_with('#')) word = reader_.next_line() ? reader_.word_on_any_line() : "";
        return word;
    }

    std::string needed_word() {
        const std::string_view word = next_word();
        if (word.empty()) reader_.reject("it ends in the middle of a primitive; is it cut short?");
        if (word.size() > max_name_bytes) reader_.reject("a word has over {} bytes", max_name_bytes);
        return std::string(word);
    }

    std::size_t read_count() {
        const std::int64_t count = reader_.integer(needed_word());
        if (count < 0 || count > static_cast<std::int64_t>(3 * max_corners_of_face))
            reader_.reject("a primitive cannot have {} arguments", count);
        return count;
    }

    // A string in quotes may have blanks.
    void skip_list() {
        for (std::size_t left = read_count(); left > 0; --left) {
            std::string word = needed_word();
            const char quote = word[0];
            if (quote != '"' && quote != '\'') continue;
            for (word.erase(0, 1); !word.ends_with(quote);) word = needed_word();
        }
    }

    [[nodiscard]] const MeshBuilder::Modifier& modifier_called(const std::string& name) const {
        const auto found = builder_.modifiers.find(name);
        if (found == builder_.modifiers.end())
            reader_.reject("the modifier {} is not defined; give its file before this one", excerpt(name));
        return found->second;
    }

    void read_primitive(const std::string& modifier) {
        const std::string type = needed_word();
        const std::string name = needed_word();
        if (type == "alias") {
            builder_.modifiers[name] = MeshBuilder::Modifier(modifier_called(needed_word()));
            return;
        }
        skip_list();
        skip_list();
        std::vector<double> reals;
        for (std::size_t left = read_count(); left > 0; --left)
            reals.push_back(reader_.coordinate(needed_word()));

        if (other_surfaces.contains(type))
            reader_.reject(
                "the {} {} is no polygon; turn such surfaces into polygons, as rad2mgf and mgf2rad or "
                "gensurf do",
                type, excerpt(name));
        if (type == "source") {
            passed_over_["distant sources are left out"].insert(name);
        } else if (type == "polygon") {
            add_polygon(modifier, name, reals);
        } else {
            define(modifier, type, name, reals);
        }
    }

    void define(const std::string& modifier, const std::string& type, const std::string& name,
                std::span<const double> reals) {
        MeshBuilder::Modifier defined{type};
        if (modifier != "void") {
            const MeshBuilder::Modifier& under = modifier_called(modifier);
            if (patterns.contains(type)) defined = under;
            defined.pattern = patterns.contains(type) ? name : modifier;
        }
        if (const auto count = radiance_argument_count(type)) {
            if (reals.size() < *count)
                reader_.reject("the {} {} needs {} numbers, not {}", type, excerpt(name), *count,
                               reals.size());
            defined.material = builder_.add_material(radiance_material(name, type, reals, builder_));
        }
        builder_.modifiers[name] = std::move(defined);
    }

    void add_polygon(const std::string& modifier, const std::string& name, std::span<const double> reals) {
        if (reals.size() % 3 != 0)
            reader_.reject("the polygon {} has {} coordinates", excerpt(name), reals.size());
        if (reals.size() < 9)
            return builder_.short_faces.push_back(fmt::format("line {}", reader_.line_number()));
        if (modifier == "void" || modifier_called(modifier).type == "illum") {
            passed_over_["polygons of void or illum are left out"].insert(name);
            return;
        }
        const MeshBuilder::Modifier& own = modifier_called(modifier);
        if (!own.material)
            reader_.reject(
                "the polygon {} is of the {} {}, and only plastic, metal, glass, trans, mirror, light and "
                "glow are read",
                excerpt(name), excerpt(own.type), excerpt(modifier));
        if (!own.pattern.empty()) passed_over_["patterns and textures are ignored"].insert(own.pattern);
        if (builder_.mesh.face_sizes.size() >= max_faces_)
            reader_.reject("there is room for {} faces", max_faces_);
        // Generators number the polygons of a thing after a point.
        const std::string_view object = std::string_view(name).substr(0, name.find('.', 1));
        if (object != builder_.mesh.objects.back()) builder_.set_object(object);
        builder_.use_material(*own.material);
        std::vector<std::uint32_t> corners;
        for (std::size_t i = 0; i < reals.size(); i += 3)
            corners.push_back(builder_.add_vertex({reals[i], reals[i + 1], reals[i + 2]}));
        builder_.add_face(corners);
    }

    std::filesystem::path file_;
    std::string text_;
    TextReader reader_;
    MeshBuilder& builder_;
    std::size_t max_faces_ = max_faces();
    std::map<std::string_view, std::set<std::string>> passed_over_;
};

}  // namespace

void read_radiance(const std::filesystem::path& file, MeshBuilder& builder) {
    RadianceReader(file, builder).read();
}

}  // namespace nusselt::io
