// Wavefront OBJ. Of the materials only the names matter to form factors.
#include "io/mesh_builder.hpp"
#include "io/text_reader.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace nusselt::io {

namespace {

// They say nothing about the shape of faces.
const std::set<std::string_view> harmless_statements{
    "vt",       "vn",       "vp",     "s",      "l",     "p",     "mg",         "lod",      "bevel",
    "c_interp", "d_interp", "maplib", "usemap", "ctech", "stech", "shadow_obj", "trace_obj"};

class ObjReader {
public:
    ObjReader(const std::filesystem::path& file, std::string_view text, MeshBuilder& builder)
        : file_(file), text_(file, text), builder_(builder) {}

    void read() {
        while (text_.next_line()) {
            if (text_.rest().empty() || text_.rest().starts_with('#')) continue;
            text_.join_continued_lines();
            read_statement(text_.word());
        }
        // A face may name a vertex that comes later, so the verdict has waited until now.
        for (const auto& [line, index] : forward_references_) {
            if (index > static_cast<std::int64_t>(builder_.vertex_count())) {
                text_.reject_at(line, fmt::format("the face names vertex {}, but there are {}", index,
                                                  builder_.vertex_count()));
            }
        }
        if (!unknown_.empty()) {
            const std::vector<std::pair<std::string, std::size_t>> all(unknown_.begin(), unknown_.end());
            builder_.warnings.push_back(fmt::format("{}: statements were passed over: {}", file_.string(),
                                                    list_some(all.size(), [&](std::size_t i) {
                                                        return fmt::format("{} (line {})", all[i].first,
                                                                           all[i].second);
                                                    })));
        }
    }

private:
    void read_statement(std::string_view word) {
        const std::string keyword = lower_case(word);
        if (keyword == "v") {
            builder_.add_vertex(text_.point());
        } else if (keyword == "f" || keyword == "fo") {
            read_face();
        } else if (keyword == "o") {
            object_ = name();
            if (faces_since_group_) group_.clear();
            name_object();
        } else if (keyword == "g") {
            group_ = name();
            faces_since_group_ = false;
            name_object();
        } else if (keyword == "usemtl") {
            builder_.set_material(name());
        } else if (keyword == "mtllib") {
            look_for_materials(name());
        } else if (keyword == "surf") {
            text_.reject("free-form surfaces cannot be read; export the model as polygons");
        } else if (!harmless_statements.contains(keyword)) {
            // A vertex that is passed over would shift all that follow.
            if (keyword.find_first_not_of("abcdefghijklmnopqrstuvwxyz_2") != std::string::npos ||
                keyword == "v2") {
                text_.reject("{} is not a statement of OBJ", excerpt(word));
            }
            unknown_.try_emplace(excerpt(word), text_.line_number());
        }
    }

    // The rest of the line. A # is part of a name, as in "Material #25", unless it stands alone.
    [[nodiscard]] std::string_view name() const {
        const std::string_view rest = text_.rest();
        return trim(rest.substr(0, std::min(rest.find(" # "), rest.find("\t# "))));
    }

    void name_object() {
        builder_.set_object(object_.empty() || group_.empty() ? object_ + group_ : object_ + "/" + group_);
    }

    void read_face() {
        corners_.clear();
        const auto count = static_cast<std::int64_t>(builder_.vertex_count());
        std::int64_t highest = 0;
        for (std::string_view word = text_.word(); !word.empty() && word[0] != '#'; word = text_.word()) {
            const std::int64_t index = text_.integer(word.substr(0, word.find_first_of("/#")));
            if (index == 0) text_.reject("the face names vertex 0, but vertices count from 1");
            if (index < -count)
                text_.reject("the face names vertex {}, but there are {} so far", index, count);
            highest = std::max(highest, index);
            corners_.push_back(static_cast<std::uint32_t>(index < 0 ? count + index : index - 1));
            if (word.find('#') != std::string_view::npos) break;
        }
        if (corners_.size() < 3)
            text_.reject("the face has {}, and needs at least 3", counted(corners_.size(), "corner"));
        if (highest > count) forward_references_.emplace_back(text_.line_number(), highest);
        builder_.add_face(corners_);
        faces_since_group_ = true;
    }

    // The line holds one name, which may have blanks in it, or several.
    void look_for_materials(std::string_view names) {
        const auto exists = [&](std::string_view name) {
            std::string relative(name);
            std::replace(relative.begin(), relative.end(), '\\', '/');
            std::erase(relative, '"');
            std::error_code ignored;
            return std::filesystem::exists(file_.parent_path() / relative, ignored);
        };
        if (exists(names)) return;
        for (std::string_view word = text_.word(); !word.empty(); word = text_.word()) {
            if (exists(word)) continue;
            if (missing_libraries_.emplace(names).second) {
                builder_.warnings.push_back(
                    fmt::format("{}: line {}: {} is missing; the materials keep their names", file_.string(),
                                text_.line_number(), to_utf8(names)));
            }
            return;
        }
    }

    const std::filesystem::path& file_;
    TextReader text_;
    MeshBuilder& builder_;
    std::string object_;
    std::string group_;
    bool faces_since_group_ = false;
    std::vector<std::uint32_t> corners_;
    std::vector<std::pair<std::size_t, std::int64_t>> forward_references_;
    std::map<std::string, std::size_t> unknown_;
    std::set<std::string> missing_libraries_;
};

}  // namespace

void read_obj(const std::filesystem::path& file, MeshBuilder& builder) {
    const std::string text = decode_text(read_bytes(file));
    ObjReader(file, text, builder).read();
}

}  // namespace nusselt::io
