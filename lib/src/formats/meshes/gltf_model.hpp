#pragma once

#include "base/input_file.hpp"
#include "base/machine.hpp"

#include <tiny_gltf.h>

#include <map>
#include <vector>

namespace nusselt::io {

class GltfDocument;

/// A parsed .gltf or .glb, with checked access to its parts. Everything throws Error (bad_input).
class GltfModel {
public:
    explicit GltfModel(const std::filesystem::path& file);
    GltfModel(std::filesystem::path file, const GltfDocument& document);

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] const tinygltf::Model* operator->() const { return &model_; }

    template <typename Part>
    [[nodiscard]] const Part& at(const std::vector<Part>& parts, int index, std::string_view kind) const {
        if (index < 0 || index >= std::ssize(parts)) {
            reject(file_, "{} {} is named, but there are {}, counted from 0", kind, index, parts.size());
        }
        return parts[index];
    }

    /// The numbers of an accessor whose elements must have `width` components.
    [[nodiscard]] const std::vector<double>& numbers(int accessor, std::size_t width) const;

    /// Those of all buffers and images, whether or not they are used.
    [[nodiscard]] std::vector<std::string> named_files() const;
    /// The file that a buffer or an image names.
    [[nodiscard]] std::filesystem::path find_file(std::string_view uri) const;

private:
    struct Stretch {
        int view;
        std::size_t offset;
        int component_type;
        std::size_t count;
        std::size_t width;
        bool normalized;
    };

    [[nodiscard]] std::vector<double> decode(int accessor, std::size_t width) const;
    [[nodiscard]] std::vector<double> read(const Stretch& stretch, int accessor) const;

    std::filesystem::path file_;
    tinygltf::Model model_;
    mutable std::map<int, std::vector<double>> decoded_;
    mutable std::size_t room_for_numbers_ = available_memory() / (2 * sizeof(double));
};

}  // namespace nusselt::io
