// Wavefront OBJ.
#include "base/text.hpp"
#include "formats/meshes/companion.hpp"
#include "formats/meshes/read_mtl.hpp"
#include "formats/text/text_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

namespace nusselt::io {

namespace {

// They say nothing about the shape of faces.
const std::set<std::string_view> harmless_statements{
    "vp",       "s",      "l",      "p",     "mg",    "lod",        "bevel",    "c_interp",
    "d_interp", "maplib", "usemap", "ctech", "stech", "shadow_obj", "trace_obj"};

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
        define_materials();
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
            object_ = text_.name();
            if (faces_since_group_) group_.clear();
            name_object();
        } else if (keyword == "g") {
            group_ = text_.name();
            faces_since_group_ = false;
            name_object();
        } else if (keyword == "usemtl") {
            use_material(text_.name());
        } else if (keyword == "mtllib") {
            read_libraries(std::string(text_.name()));
        } else if (keyword == "vt") {
            read_uv();
        } else if (keyword == "vn") {
            read_normal();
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

    void name_object() {
        builder_.set_object(object_.empty() || group_.empty() ? object_ + group_ : object_ + "/" + group_);
    }

    void read_face() {
        corners_.clear();
        corner_uvs_.clear();
        corner_normals_.clear();
        const auto count = static_cast<std::int64_t>(builder_.vertex_count());
        std::int64_t highest = 0;
        for (std::string_view word = text_.word(); !word.empty() && word[0] != '#'; word = text_.word()) {
            const std::int64_t index = text_.integer(word.substr(0, word.find_first_of("/#")));
            if (index == 0) text_.reject("the face names vertex 0, but vertices count from 1");
            if (index < -count)
                text_.reject("the face names vertex {}, but there are {} so far", index, count);
            highest = std::max(highest, index);
            corners_.push_back(static_cast<std::uint32_t>(index < 0 ? count + index : index - 1));
            add_corner_uv(word);
            add_corner_normal(word);
            if (word.find('#') != std::string_view::npos) break;
        }
        if (corners_.size() < 3)
            return builder_.short_faces.push_back(fmt::format("line {}", text_.line_number()));
        if (highest > count) forward_references_.emplace_back(text_.line_number(), highest);
        builder_.add_face(corners_);
        if (corner_uvs_.size() == corners_.size()) builder_.add_corner_values(builder_.mesh.uvs, corner_uvs_);
        if (corner_normals_.size() == corners_.size())
            builder_.add_corner_values(builder_.mesh.normals, corner_normals_);
        faces_since_group_ = true;
    }

    void use_material(std::string_view name) {
        const auto [entry, is_new] = material_numbers_.try_emplace(std::string(name));
        if (is_new) entry->second = builder_.add_material({{.name = entry->first}});
        builder_.use_material(entry->second);
    }

    // The line holds one name, which may have blanks in it, or several.
    void read_libraries(const std::string& names) {
        if (!library_lines_.insert(names).second) return;
        const auto read_library = [&](std::string_view name) {
            builder_.note_named_file(file_, name);
            try {
                const std::filesystem::path library = find_companion(file_, file_, std::string(name));
                if (libraries_.insert(library).second) read_mtl(file_, library, materials_, builder_);
                return std::string();
            } catch (const Error& error) {
                return std::string(error.what());
            }
        };
        const std::string fault = read_library(names);
        bool all_read = true;
        for (std::string_view word = text_.word(); !fault.empty() && !word.empty(); word = text_.word())
            all_read &= read_library(word).empty();
        if (!all_read) library_faults_.push_back(fmt::format("line {}: {}", text_.line_number(), fault));
    }

    // A library may come after the faces that use it.
    void define_materials() {
        if (!library_faults_.empty()) {
            builder_.warnings.push_back(fmt::format(
                "{}: {}; the materials keep their names", file_.string(),
                list_some(library_faults_.size(), [&](std::size_t i) { return library_faults_[i]; })));
        }
        for (const auto& [name, number] : material_numbers_) {
            if (const auto found = materials_.find(name); found != materials_.end()) {
                found->second.material.name = name;
                builder_.redefine_material(number, found->second);
            } else if (library_faults_.empty() && !name.empty()) {
                builder_.appearance_faults.push_back(
                    fmt::format("{}: no library defines {}", file_.string(), excerpt(name)));
            }
        }
    }

    // They do not shape the scene, so one that is wrong is taken as zero.
    void read_uv() {
        const std::optional<double> u = to_number(text_.word());
        if (!u) note_bad_uv();
        uvs_.push_back({u.value_or(0), to_number(text_.word()).value_or(0)});
    }

    void add_corner_uv(std::string_view corner) {
        const std::size_t slash = corner.find('/');
        if (slash == std::string_view::npos || corner.substr(slash).starts_with("//")) return;
        std::int64_t index = 0;
        std::from_chars(corner.data() + slash + 1, corner.data() + corner.size(), index);
        index += index < 0 ? std::ssize(uvs_) : -1;
        index >= 0 && index < std::ssize(uvs_) ? corner_uvs_.push_back(uvs_[index]) : note_bad_uv();
    }

    // One that is wrong or missing leaves its faces to be smoothed by their shape.
    void read_normal() {
        Vec3& normal = normals_.emplace_back();
        for (double& part : normal) part = to_number(text_.word()).value_or(std::nan(""));
    }

    void add_corner_normal(std::string_view corner) {
        if (std::ranges::count(corner, '/') != 2) return;
        std::int64_t index = 0;
        std::from_chars(corner.data() + corner.rfind('/') + 1, corner.data() + corner.size(), index);
        index += index < 0 ? std::ssize(normals_) : -1;
        if (index >= 0 && index < std::ssize(normals_)) corner_normals_.push_back(normals_[index]);
    }

    void note_bad_uv() {
        if (std::exchange(has_bad_uv_, true)) return;
        builder_.appearance_faults.push_back(fmt::format(
            "{}: line {}: a texture coordinate is wrong or missing", file_.string(), text_.line_number()));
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
    std::vector<Uv> uvs_;
    std::vector<Uv> corner_uvs_;
    std::vector<Vec3> normals_;
    std::vector<Vec3> corner_normals_;
    bool has_bad_uv_ = false;
    MaterialLibrary materials_;
    std::map<std::string, std::uint32_t> material_numbers_;
    std::set<std::string> library_lines_;
    std::set<std::filesystem::path> libraries_;
    std::vector<std::string> library_faults_;
};

}  // namespace

void read_obj(const std::filesystem::path& file, MeshBuilder& builder) {
    const std::string text = read_text(file);
    ObjReader(file, text, builder).read();
}

}  // namespace nusselt::io
