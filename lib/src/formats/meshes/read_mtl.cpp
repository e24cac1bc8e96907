#include "formats/meshes/read_mtl.hpp"

#include "base/text.hpp"
#include "formats/images/codecs.hpp"
#include "formats/meshes/companion.hpp"
#include "formats/text/text_reader.hpp"

namespace nusselt::io {

namespace {

class MtlReader {
public:
    MtlReader(const std::filesystem::path& scene, const std::filesystem::path& file, std::string_view text,
              MaterialLibrary& library)
        : scene_(scene), file_(file), text_(file, text), library_(library) {}

    void read(std::vector<std::string>& complaints) {
        while (text_.next_line()) {
            if (text_.rest().empty() || text_.rest().starts_with('#')) continue;
            try {
                read_statement(text_.word());
            } catch (const Error& error) {
                complaints.emplace_back(error.what());
            }
        }
    }

private:
    void read_statement(std::string_view word) {
        const std::string keyword = lower_case(word);
        if (keyword == "newmtl") {
            current_ = &(library_[std::string(text_.name())] = {});
            has_kd_ = has_ke_ = false;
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
            has_kd_ = true;
        } else if (keyword == "ke") {
            material.emission = colour();
            has_ke_ = true;
        } else if (keyword == "ks") {
            // Blender writes 0.5 for any material.
            const Rgb shine = colour();
            if (std::max({shine[0], shine[1], shine[2]}) > 0.5) material.mirror = shine;
        } else if (keyword == "map_kd") {
            material.reflectance_map = texture();
            if (!has_kd_) material.reflectance = {1, 1, 1};
        } else if (keyword == "map_ke") {
            material.emission_map = texture();
            if (!has_ke_) material.emission = {1, 1, 1};
        } else if (keyword == "d" || keyword == "tr") {
            // Programs disagree on which end of Tr is opaque, so only what lies between counts.
            const double value = to_number(text_.word()).value_or(1);
            current_->is_transparent |= value < 1 && (keyword == "d" || value > 0);
        } else if (keyword == "map_d") {
            current_->is_transparent = true;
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

    Texture texture() {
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
            Texture& image = images_[file];
            if (!image) image = read_texture(file);
            return [image, scale, offset](const Uv& uv) {
                return image({uv[0] * scale[0] + offset[0], -(uv[1] * scale[1] + offset[1])});
            };
        } catch (const Error& error) {
            text_.reject("{}", error.what());
        }
    }

    const std::filesystem::path& scene_;
    const std::filesystem::path& file_;
    TextReader text_;
    MaterialLibrary& library_;
    std::map<std::filesystem::path, Texture> images_;
    FileMaterial* current_ = nullptr;
    bool has_kd_ = false;
    bool has_ke_ = false;
};

}  // namespace

void read_mtl(const std::filesystem::path& scene, const std::filesystem::path& file, MaterialLibrary& library,
              MeshBuilder& builder) {
    const std::string text = read_text(file);
    MtlReader(scene, file, text, library).read(builder.appearance_faults);
}

}  // namespace nusselt::io
