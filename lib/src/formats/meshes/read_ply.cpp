// PLY, as text and in both byte orders.
#include "base/binary.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/meshes/mesh_builder.hpp"
#include "formats/text/text_reader.hpp"

#include <cmath>

namespace nusselt::io {

namespace {

struct Type {
    std::string_view name;
    std::string_view other_name;
    std::size_t bytes;
    double (*load)(const void*, std::endian);
};

template <typename Number>
constexpr Type type(std::string_view name, std::string_view other_name) {
    return {name, other_name, sizeof(Number), [](const void* bytes, std::endian order) {
                return static_cast<double>(load<Number>(bytes, order));
            }};
}

constexpr std::array types{type<std::int8_t>("char", "int8"),    type<std::uint8_t>("uchar", "uint8"),
                           type<std::int16_t>("short", "int16"), type<std::uint16_t>("ushort", "uint16"),
                           type<std::int32_t>("int", "int32"),   type<std::uint32_t>("uint", "uint32"),
                           type<float>("float", "float32"),      type<double>("double", "float64")};

enum class Use { x, y, z, corners, strips, none };

struct Property {
    const Type* value = nullptr;
    const Type* count = nullptr;  // Only a list has one.
    Use use = Use::none;
};

struct Element {
    std::string name;
    std::size_t count = 0;
    std::vector<Property> properties;

    [[nodiscard]] bool has(Use use) const {
        return std::any_of(properties.begin(), properties.end(),
                           [use](const Property& p) { return p.use == use; });
    }
};

class PlyReader {
public:
    PlyReader(const std::filesystem::path& file, std::string_view bytes, MeshBuilder& builder)
        : file_(file), bytes_(bytes), text_(file, bytes), builder_(builder) {}

    void read() {
        read_header();
        offset_ = bytes_.size() - text_.unread().size();
        for (const Element& element : elements_) {
            for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i)
                read_item(element, i);
        }
        const bool more = byte_order_ ? bytes_.size() - offset_ > 2 : !text_.word_on_any_line().empty();
        if (more) reject("there is more data than the header announces");
        if (stray_lines_.empty()) return;
        builder_.warnings.push_back(fmt::format("{}: passed over in the header: {}", file_.string(),
                                                list_some(stray_lines_.size(), [&](std::size_t i) {
                                                    return fmt::format("line {}", stray_lines_[i]);
                                                })));
    }

private:
    void read_header() {
        if (lower_case(text_.word_on_any_line()) != "ply") text_.reject("a PLY file begins with 'ply'");
        while (text_.next_line()) {
            const std::string keyword = lower_case(text_.word());
            if (keyword == "end_header") return check_header();
            if (keyword == "format") {
                read_format(lower_case(text_.word()));
            } else if (keyword == "element") {
                const std::string name = lower_case(text_.word());
                const std::int64_t count = text_.integer(text_.word());
                if (count < 0 || count > std::ssize(bytes_))
                    text_.reject("this file cannot hold {} of {}", count, excerpt(name));
                elements_.push_back({name, static_cast<std::size_t>(count), {}});
            } else if (keyword == "property" && !elements_.empty()) {
                read_property(elements_.back());
            } else if (keyword != "comment" && keyword != "obj_info" && !keyword.empty()) {
                stray_lines_.push_back(text_.line_number());
            }
        }
        text_.reject("the header has no 'end_header'");
    }

    void read_format(const std::string& format) {
        if (format == "binary_little_endian") {
            byte_order_ = std::endian::little;
        } else if (format == "binary_big_endian") {
            byte_order_ = std::endian::big;
        } else if (format != "ascii") {
            text_.reject("{} is not a format of PLY", excerpt(format));
        }
    }

    [[nodiscard]] const Type* find_type(std::string_view word) const {
        const std::string name = lower_case(word);
        for (const Type& known : types) {
            if (name == known.name || name == known.other_name) return &known;
        }
        text_.reject("{} is not a type of PLY", excerpt(word));
    }

    void read_property(Element& element) {
        Property& property = element.properties.emplace_back();
        std::string_view word = text_.word();
        if (lower_case(word) == "list") {
            property.count = find_type(text_.word());
            word = text_.word();
        }
        property.value = find_type(word);
        const std::string name = lower_case(text_.word());
        if (property.count != nullptr) {
            if (name != "vertex_indices" && name != "vertex_index") return;
            if (element.name == "face") property.use = Use::corners;
            if (element.name == "tristrips") property.use = Use::strips;
        } else if (element.name == "vertex" && (name == "x" || name == "y" || name == "z")) {
            property.use = static_cast<Use>(name[0] - 'x');
        }
    }

    void check_header() {
        for (const Element& element : elements_) {
            if (element.name == "vertex") {
                if (!element.has(Use::x) || !element.has(Use::y) || !element.has(Use::z)) {
                    text_.reject("the vertices need the properties x, y and z");
                }
                vertex_count_ += element.count;
            }
            if (element.count == 0) continue;
            if (element.name == "face" && !element.has(Use::corners))
                text_.reject("the faces need the list 'vertex_indices'");
            if (element.name == "tristrips" && !element.has(Use::strips))
                text_.reject("the strips need the list 'vertex_indices'");
        }
    }

    void read_item(const Element& element, std::size_t number) {
        Vec3 position{};
        corners_.clear();
        for (const Property& property : element.properties) {
            const double count = property.count == nullptr ? 1 : next(*property.count, element, number);
            if (!(count >= 0 && count <= static_cast<double>(bytes_.size())) || count != std::floor(count)) {
                reject(fmt::format("a list cannot have {} entries", count));
            }
            for (auto i = static_cast<std::size_t>(count); i > 0; --i) {
                take(property.use, next(*property.value, element, number), position);
            }
        }
        if (!byte_order_ && !text_.rest().empty())
            reject("the line has more numbers than the header announces");
        if (element.name == "vertex") builder_.add_vertex(position);
        if (element.name != "face") return;
        if (corners_.size() < 3) return builder_.short_faces.push_back(place());
        builder_.add_face(corners_);
    }

    void take(Use use, double value, Vec3& position) {
        if (use == Use::corners) {
            add_corner(value);
        } else if (use == Use::strips) {
            extend_strip(value);
        } else if (use != Use::none) {
            if (!(std::abs(value) <= max_coordinate)) reject(fmt::format("{} cannot be a coordinate", value));
            position[static_cast<std::size_t>(use)] = value;
        }
    }

    // An index of -1 begins a new strip. A corner that is repeated joins two, and makes no face.
    void extend_strip(double index) {
        if (index == -1 || index == 0xFFFFFFFF) return corners_.clear();
        add_corner(index);
        const std::size_t count = corners_.size();
        if (count < 3) return;
        std::array c{corners_[count - 3], corners_[count - 2], corners_[count - 1]};
        if (count % 2 == 0) std::swap(c[0], c[1]);
        if (c[0] != c[1] && c[1] != c[2] && c[2] != c[0]) builder_.add_face(c);
    }

    void add_corner(double index) {
        if (!(index >= 0 && index < static_cast<double>(vertex_count_)) || index != std::floor(index)) {
            reject(fmt::format("the face names vertex {}, but there are {}, counted from 0", index,
                               vertex_count_));
        }
        corners_.push_back(static_cast<std::uint32_t>(index));
    }

    double next(const Type& kind, const Element& element, std::size_t number) {
        if (byte_order_ && offset_ + kind.bytes <= bytes_.size()) {
            return kind.load(&bytes_[std::exchange(offset_, offset_ + kind.bytes)], *byte_order_);
        }
        const std::string_view word = byte_order_ ? "" : text_.word_on_any_line();
        if (word.empty())
            reject(fmt::format("the file ends in {} {} of {}", element.name, number + 1, element.count));
        const std::optional<double> value = to_number(word);
        return value ? *value : text_.coordinate(word);
    }

    [[nodiscard]] std::string place() const {
        return byte_order_ ? fmt::format("byte {}", offset_) : fmt::format("line {}", text_.line_number());
    }

    // A line that was passed over may have been meant to describe the data.
    [[noreturn]] void reject(std::string_view cause) const {
        io::reject(file_, "{}: {}{}", place(), cause,
                   stray_lines_.empty()
                       ? ""
                       : fmt::format("; line {} of the header is not understood", stray_lines_[0]));
    }

    const std::filesystem::path& file_;
    std::string_view bytes_;
    TextReader text_;
    MeshBuilder& builder_;
    std::optional<std::endian> byte_order_;  // Text has none.
    std::vector<Element> elements_;
    std::vector<std::size_t> stray_lines_;
    std::size_t vertex_count_ = 0;
    std::size_t offset_ = 0;
    std::vector<std::uint32_t> corners_;
};

}  // namespace

void read_ply(const std::filesystem::path& file, MeshBuilder& builder) {
    std::string bytes = read_bytes(file);
    if (bytes.find("format binary_") > bytes.find("end_header") ||
        bytes.find("end_header") == std::string::npos) {
        bytes = decode_text(file, std::move(bytes));
    }
    PlyReader(file, bytes, builder).read();
}

}  // namespace nusselt::io
