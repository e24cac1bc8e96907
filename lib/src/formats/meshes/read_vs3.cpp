#include "base/text.hpp"
#include "formats/meshes/vs3.hpp"
#include "formats/text/text_reader.hpp"

#include <glm/trigonometric.hpp>

#include <set>

namespace nusselt::io {

namespace {

// They tune View3D's own methods, or its log.
const std::set<std::string_view> idle_keys{"maxu", "maxo", "mino", "list", "prjd", "maxv"};

class Vs3Reader {
public:
    Vs3Reader(const std::filesystem::path& file, std::string_view text) : file_(file), text_(file, text) {}

    Vs3 read() {
        while (next_line()) {
            if (next_word_ == words_.size()) continue;
            const std::string word = take("");
            const char type = lower_case(word)[0];
            if (type == 'e' || type == '*') break;
            read_line(type, word);
        }
        if (std::none_of(model_.surfaces.begin(), model_.surfaces.end(),
                         [](const Vs3::Surface& surface) { return surface.kind == 'S'; }))
            reject(file_, "there are no radiating surfaces in it");
        if (!oddities_.empty())
            model_.warnings.push_back(
                fmt::format("{}: passed over: {}", file_.string(),
                            list_some(oddities_.size(), [&](std::size_t i) { return oddities_[i]; })));
        return std::move(model_);
    }

private:
    bool next_line() {
        words_.clear();
        next_word_ = 0;
        if (!text_.next_line()) return false;
        for (std::string_view word = text_.word(); !word.empty() && word[0] != '!'; word = text_.word()) {
            for (std::size_t start = 0, end = 0; start < word.size(); start = end + 1) {
                end = std::min(word.find(',', start), word.size());
                if (end > start) words_.emplace_back(word.substr(start, end - start));
            }
        }
        return true;
    }

    std::string take(std::string_view what) {
        if (next_word_ == words_.size()) text_.reject("the line ends before {}", what);
        return words_[next_word_++];
    }

    // A remark may follow a number with no blank.
    std::string take_numeral(std::string_view what) {
        const std::string word = take(what);
        if (word.find('!') != std::string::npos) next_word_ = words_.size();
        return word.substr(0, word.find('!'));
    }

    double number(std::string_view what) { return text_.coordinate(take_numeral(what)); }

    double number_on_any_line(std::string_view what) {
        while (next_word_ == words_.size() || words_[next_word_][0] == '/') {
            if (!next_line()) text_.reject("the file ends before {}", what);
        }
        return number(what);
    }

    // One of `count` earlier things, or with 0 none.
    std::optional<std::size_t> reference(std::string_view what, std::size_t count) {
        const std::int64_t number = text_.integer(take_numeral(what));
        if (number < 0 || number > static_cast<std::int64_t>(count))
            text_.reject("{} is {}, but {} come before this line", what, number, count);
        return number == 0 ? std::nullopt : std::optional<std::size_t>(number - 1);
    }

    void take_own_number(std::string_view what, std::size_t count) {
        const std::int64_t number = text_.integer(take_numeral("its number"));
        if (number != static_cast<std::int64_t>(count) + 1)
            text_.reject("{} {} stands where {} should", what, number, count + 1);
    }

    void read_line(char type, const std::string& word) {
        if (type == 'c') {
            read_controls();
        } else if (type == 'f') {
            const std::string form = lower_case(take("the form"));
            if (form != "3" && form != "3a")
                text_.reject("the form {} cannot be read, only 3 and 3a", excerpt(form));
            has_shapes_ = form == "3a";
        } else if (type == 'v') {
            take_own_number("vertex", vertices_.size());
            const Vec vertex{number("x"), number("y"), number("z")};
            vertices_.push_back(vertex);
            if (next_word_ < words_.size() && to_number(words_[next_word_]))
                text_.reject("a vertex has three numbers, and this has more; write decimals with a point");
        } else if (type == 's' || type == 'm' || type == 'n' || type == 'o') {
            read_surface(static_cast<char>(type - 'a' + 'A'));
        } else if (type != 't' && type != 'x' && type != '/') {
            oddities_.push_back(fmt::format("{} (line {})", excerpt(word), text_.line_number()));
        }
    }

    void choose_output(double number) {
        if (number != 0 && number != 1 && number != 2)
            text_.reject("out={} is not text (0), binary (1) or sparse text (2)", number);
        model_.is_binary = number == 1;
        model_.is_sparse = number == 2;
    }

    void read_controls() {
        std::string line;
        while (next_word_ < words_.size()) line += lower_case(take_numeral("")) + ' ';
        std::replace(line.begin(), line.end(), '=', ' ');
        TextReader controls(file_, line);
        for (std::string_view key = controls.word_on_any_line(); !key.empty(); key = controls.word()) {
            const std::string_view numeral = controls.word();
            if (key == "maxd" && numeral == "inf") continue;
            const double value = text_.coordinate(numeral);
            if (key == "eps" || key == "maxd") {
                if (!(value > 0)) text_.reject("{} must be above zero", key);
                (key == "eps" ? model_.eps : model_.max_distance.emplace()) = value;
            } else if (key == "encl" || key == "emit") {
                (key == "encl" ? model_.is_enclosure : model_.wants_exchange) = value != 0;
            } else if (key == "out") {
                choose_output(value);
            } else if (!idle_keys.contains(key) && !(value == 0 && (key == "row" || key == "col"))) {
                oddities_.push_back(fmt::format("{} (line {})", excerpt(key), text_.line_number()));
            }
        }
    }

    void read_surface(char kind) {
        const std::size_t line = text_.line_number();
        take_own_number("surface", model_.surfaces.size());
        Vs3::Surface surface{kind};
        const char shape = has_shapes_ ? lower_case(take("the shape"))[0] : ' ';
        for (int corner = 0; corner < 4 && !has_shapes_; ++corner) {
            const std::optional<std::size_t> vertex = reference("a vertex", vertices_.size());
            if (!vertex && corner < 3) text_.reject("only the fourth vertex may be 0");
            if (vertex) surface.corners.push_back(vertices_[*vertex]);
        }
        if (kind != 'O') {
            surface.base = reference("the base", model_.surfaces.size());
            surface.combined_with = reference("the surface to combine with", model_.surfaces.size());
            surface.emissivity = std::clamp(number("the emissivity"), 0.001, 0.999);
            surface.name = to_utf8(take("the name"));
        }
        if (has_shapes_) read_shape(shape, surface.corners);
        check_relations(surface, line);
        model_.surfaces.push_back(std::move(surface));
    }

    void read_shape(char shape, std::vector<Vec>& corners) {
        if (shape != 'r' && shape != 't' && shape != 'q') text_.reject("the shape must be R, T or Q");
        next_word_ = words_.size();
        const auto next = [&] { return number_on_any_line("the shape's last number"); };
        const Vec origin{next(), next(), next()};
        const double azimuth = glm::radians(next());
        const double tilt = glm::radians(next());
        const Vec u(-std::cos(azimuth), std::sin(azimuth), 0);
        const Vec v(-std::sin(azimuth) * std::cos(tilt), -std::cos(azimuth) * std::cos(tilt), std::sin(tilt));
        std::vector<Vec2> flat(shape == 't' ? 3 : 4);
        for (std::size_t i = 0; i < (shape == 'r' ? 1 : flat.size()); ++i) flat[i] = Vec2{next(), next()};
        if (shape == 'r') flat = {{0, flat[0].y}, {0, 0}, {flat[0].x, 0}, flat[0]};
        for (const Vec2& point : flat) corners.push_back(origin + point.x * u + point.y * v);
    }

    // An inlay that is not in its base's plane would shade the base, and take no area from it.
    void check_relations(Vs3::Surface& surface, std::size_t line) {
        const auto require = [&](bool holds, std::string_view cause) {
            if (!holds) text_.reject_at(line, cause);
        };
        if (surface.combined_with) {
            const Vs3::Surface& target = model_.surfaces[*surface.combined_with];
            require(surface.kind == 'S' && target.kind == 'S', "only radiating surfaces can be combined");
            require(!target.combined_with, "the surface to combine with is itself combined with another");
        }
        require(surface.base || (surface.kind != 'M' && surface.kind != 'N'),
                "a mask or a null surface needs a base");
        if (!surface.base) return;
        const Vs3::Surface& base = model_.surfaces[*surface.base];
        const Vec normal = base.area_vector() / base.area();
        require((glm::dot(normal, surface.area_vector()) > 0) == (surface.kind == 'S'),
                surface.kind == 'S' ? "a subsurface must face the same way as its base"
                                    : "a mask or a null surface must face its base");
        for (Vec& corner : surface.corners) {
            const double height = glm::dot(normal, corner - base.corners[0]);
            require(std::abs(height) <= 1e-3 * std::sqrt(base.area()),
                    "the surface does not lie in the plane of its base");
            corner -= height * normal;
        }
    }

    const std::filesystem::path& file_;
    TextReader text_;
    std::vector<std::string> words_;
    std::size_t next_word_ = 0;
    bool has_shapes_ = false;
    std::vector<Vec> vertices_;
    std::vector<std::string> oddities_;
    Vs3 model_;
};

}  // namespace

Vec Vs3::Surface::area_vector() const {
    return 0.5 * glm::cross(corners[2] - corners[0], corners[3 % corners.size()] - corners[1]);
}

Vs3 parse_vs3(const std::filesystem::path& file) {
    const std::string text = read_text(file);
    return Vs3Reader(file, text).read();
}

// Masks and null surfaces are turned to face as their base does, so that they take that part of it over.
void add_surfaces(const Vs3& model, MeshBuilder& builder) {
    std::set<std::string> taken(builder.mesh.objects.begin(), builder.mesh.objects.end() - 1);
    std::vector<std::string> names;
    for (const Vs3::Surface& surface : model.surfaces) {
        std::string name =
            surface.kind == 'O' ? fmt::format("obstruction {}", names.size() + 1) : surface.name;
        while (!surface.combined_with && !taken.insert(name).second)
            name += fmt::format(" ({})", names.size() + 1);
        names.push_back(surface.combined_with ? names[*surface.combined_with] : name);
        builder.set_object(names.back());

        const std::uint32_t face = to_index(builder.mesh.face_sizes.size());
        if (surface.kind != 'S') builder.blocker_faces.push_back(face);
        if (surface.base) builder.inlaid_faces.push_back(face);
        std::vector<std::uint32_t> corners;
        corners.reserve(surface.corners.size());
        for (const Vec& corner : surface.corners) corners.push_back(builder.add_vertex(to_array(corner)));
        if (surface.kind == 'M' || surface.kind == 'N') std::reverse(corners.begin(), corners.end());
        builder.add_face(corners);
    }
}

void read_vs3(const std::filesystem::path& file, MeshBuilder& builder) {
    const Vs3 model = parse_vs3(file);
    add_surfaces(model, builder);
    builder.warnings.insert(builder.warnings.end(), model.warnings.begin(), model.warnings.end());
    if (std::any_of(model.surfaces.begin(), model.surfaces.end(),
                    [](const Vs3::Surface& surface) { return surface.kind == 'M'; }))
        builder.warnings.push_back(file.string() +
                                   ": masks only block here; nusselt view3d gives them their rows");
}

}  // namespace nusselt::io
