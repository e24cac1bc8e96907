#include "formats/meshes/read_mtl.hpp"

#include "base/text.hpp"
#include "formats/images/image_map.hpp"
#include "formats/meshes/companion.hpp"
#include "formats/text/text_reader.hpp"

namespace nusselt::io {

namespace {

class MtlReader {
public:
    MtlReader(const std::filesystem::path& scene, const std::filesystem::path& file, std::string_view text,
              MaterialLibrary& library, MeshBuilder& builder)
        : scene_(scene), file_(file), text_(file, text), library_(library), builder_(builder) {}

    void read() {
        while (text_.next_line()) {
            if (text_.rest().empty() || text_.rest().starts_with('#')) continue;
            try {
                read_statement(text_.word());
            } catch (const Error& error) {
                builder_.appearance_faults.emplace_back(error.what());
            }
        }
        finish_material();
    }

private:
    // What a material's statements say, which can come in any order.
    struct Said {
        bool has_kd = false;
        bool has_ke = false;
        bool is_mirror = false;
        std::optional<double> d{};
        std::optional<double> tr{};
        Rgb filter{1, 1, 1};
    };

    void finish_material() {
        if (current_ == nullptr) return;
        Material& material = current_->material;
        // Files often have Kd and Ks that add up to over one.
        for (std::size_t i = 0; i < 3 && said_.is_mirror && material.mirror != Rgb{}; ++i) {
            material.specular[i] = std::min(material.mirror[i], 1.0);
            material.reflectance[i] = std::min(material.reflectance[i], 1 - material.specular[i]);
        }
        const double opacity = said_.d.value_or(1 - said_.tr.value_or(0));
        // Exporters write `d 0` beside a map too, where it would leave nothing to cut out.
        if (opacity > 0 || !material.opacity_map) dissolve(material, opacity, said_.filter);
        current_->is_transparent |= opacity < 1;
        said_ = {};
    }

    // The options of maps that are not used are not parsed, so the name may begin at any word.
    void note_map() {
        constexpr int max_words = 32;
        TextReader words(file_, text_.rest());
        words.next_line();
        for (int i = 0; i < max_words && !words.rest().empty(); ++i, words.word())
            builder_.note_named_file(file_, words.name());
    }

    void read_statement(std::string_view word) {
        const std::string keyword = lower_case(word);
        if (keyword.starts_with("map_") || keyword == "bump" || keyword == "disp" || keyword == "decal" ||
            keyword == "refl" || keyword == "norm")
            note_map();
        if (keyword == "newmtl") {
            finish_material();
            current_ = &(library_[std::string(text_.name())] = {});
        } else if (keyword.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != std::string::npos) {
            text_.reject("{} is not a statement of MTL", excerpt(word));
        } else if (current_ == nullptr) {
            text_.reject("{} comes before any 'newmtl'", excerpt(word));
        } else {
            read_property(keyword, current_->material);
        }
    }

    void read_property(const std::string& keyword, Material& material) {
        if (keyword == "kd") {
            material.reflectance = colour();
            said_.has_kd = true;
        } else if (keyword == "ke") {
            material.emission = colour();
            said_.has_ke = true;
        } else if (keyword == "ks") {
            // Blender writes 0.5 for any material.
            const Rgb shine = colour();
            if (std::ranges::max(shine) > 0.5) material.mirror = shine;
        } else if (keyword == "illum") {
            const double model = to_number(text_.word()).value_or(0);
            said_.is_mirror = model == 5 || model == 8 || model == 3;
        } else if (keyword == "map_kd") {
            material.reflectance_map = texture();
            if (!said_.has_kd) material.reflectance = {1, 1, 1};
        } else if (keyword == "map_ke") {
            material.emission_map = texture();
            if (!said_.has_ke) material.emission = {1, 1, 1};
        } else if (keyword == "d") {
            said_.d = std::clamp(to_number(text_.word()).value_or(1), 0.0, 1.0);
        } else if (keyword == "tr") {
            // Programs disagree on which end of Tr is opaque, so only what lies between counts.
            if (const double value = to_number(text_.word()).value_or(1); value > 0 && value < 1)
                said_.tr = value;
        } else if (keyword == "tf") {
            // Programs write white or black for what is opaque, so it only tints what `d` or Tr lets through.
            if (const Rgb filter = colour(); filter != Rgb{})
                said_.filter = to_array(glm::min(to_vec(filter), 1.0));
        } else if (keyword == "map_d") {
            current_->is_transparent = true;
            material.opacity_map = [map = texture()](const Uv& uv) { return map.opacity(uv, true); };
        }
    }

    // One number is a grey.
    Rgb colour() {
        const double red = text_.coordinate(text_.word());
        const bool is_grey = text_.rest().empty() || text_.rest().starts_with('#');
        const Rgb rgb{red, is_grey ? red : text_.coordinate(text_.word()),
                      is_grey ? red : text_.coordinate(text_.word())};
        if (std::min({rgb[0], rgb[1], rgb[2]}) < 0) text_.reject("a colour cannot be below zero");
        return rgb;
    }

    ImageMap texture() {
        Uv scale{1, 1};
        Uv offset{0, 0};
        while (text_.rest().starts_with('-')) {
            const std::string option(text_.word());
            std::vector<double> values{to_number(text_.word()).value_or(0)};
            while (const auto value = to_number(text_.rest().substr(0, text_.rest().find_first_of(" \t")))) {
                values.push_back(*value);
                text_.word();
            }
            Uv& target = option == "-s" ? scale : offset;
            if (option == "-s" || option == "-o")
                std::copy_n(values.begin(), std::min<std::size_t>(values.size(), 2), target.begin());
        }
        try {
            const std::filesystem::path file = find_companion(scene_, file_, std::string(text_.name()));
            if (!images_.contains(file)) images_.emplace(file, file.string());
            ImageMap map = images_.at(file);
            map.scale = {scale[0], -scale[1]};
            map.offset = {offset[0], -offset[1]};
            return map;
        } catch (const Error& error) {
            text_.reject("{}", error.what());
        }
    }

    const std::filesystem::path& scene_;
    const std::filesystem::path& file_;
    TextReader text_;
    MaterialLibrary& library_;
    MeshBuilder& builder_;
    std::map<std::filesystem::path, ImageMap> images_;
    FileMaterial* current_ = nullptr;
    Said said_;
};

}  // namespace

void read_mtl(const std::filesystem::path& scene, const std::filesystem::path& file, MaterialLibrary& library,
              MeshBuilder& builder) {
    const std::string text = read_text(file);
    MtlReader(scene, file, text, library, builder).read();
}

}  // namespace nusselt::io
