// VTK's legacy format, as text or binary: polygonal data and unstructured grids.
#include "formats/meshes/vtk_cells.hpp"
#include "formats/text/text_reader.hpp"

namespace nusselt::io {

namespace {

class VtkReader {
public:
    VtkReader(const std::filesystem::path& file, std::string_view bytes)
        : file_(file), bytes_(bytes), text_(file, bytes) {}

    VtkCells read() {
        if (!text_.next_line() || !lower_case(text_.rest()).starts_with("# vtk"))
            reject("it does not begin as a VTK file does");
        text_.next_line();
        text_.next_line();
        is_binary_ = lower_case(text_.word()) == "binary";
        for (std::string key = keyword(); !key.empty(); key = keyword()) {
            if (!read_geometry(key)) read_attribute(key);
        }
        return std::move(cells_);
    }

private:
    template <typename... Args>
    [[noreturn]] void reject(fmt::format_string<Args...> cause, Args&&... args) const {
        const std::string said = fmt::format(cause, std::forward<Args>(args)...);
        if (!is_binary_) text_.reject("{}", said);
        io::reject(file_, "byte {}: {}", bytes_.size() - text_.unread().size(), said);
    }

    // Metadata runs up to an empty line.
    std::string_view word() {
        std::string_view found = text_.word_on_any_line();
        while (found == "METADATA") {
            while (text_.next_line() && !text_.rest().empty()) {
            }
            found = text_.word_on_any_line();
        }
        return found;
    }
    std::string keyword() { return lower_case(word()); }

    std::size_t count() {
        const std::int64_t number = text_.integer(text_.word());
        if (number < 0 || number > std::ssize(bytes_))
            reject("{} is more than the file can hold; is it cut short?", number);
        return number;
    }

    std::vector<double> array(std::size_t size, std::string_view type) {
        const std::optional<VtkNumber> number = VtkNumber::named(type);
        if (!number) reject("arrays of type {} cannot be read", excerpt(type));
        if (size > bytes_.size() || (is_binary_ && size * number->size > text_.unread().size()))
            reject("the file ends inside an array; is it cut short?");
        if (is_binary_) {
            const std::string_view data = text_.unread();
            text_ = TextReader(file_, data.substr(size * number->size));
            return number->decode(data.substr(0, size * number->size), std::endian::big);
        }
        std::vector<double> values;
        while (values.size() < size) {
            const std::string_view numeral = text_.word_on_any_line();
            const std::optional<double> value = to_number(numeral);
            values.push_back(value ? *value : text_.coordinate(numeral));
        }
        return values;
    }

    bool read_geometry(const std::string& key) {
        const std::map<std::string_view, int> cell_types{{"cells", 0},
                                                         {"vertices", 1},
                                                         {"lines", 3},
                                                         {"polygons", VtkCells::polygon},
                                                         {"triangle_strips", VtkCells::triangle_strip}};
        if (key == "dataset") {
            const std::string kind = keyword();
            if (kind != "polydata" && kind != "unstructured_grid")
                reject("{} cannot be read; save an unstructured grid or polygonal data", excerpt(kind));
        } else if (key == "points") {
            const std::size_t size = 3 * count();
            cells_.points = array(size, text_.word());
        } else if (key == "cell_types") {
            cells_.types = array(count(), "int");
        } else if (cell_types.contains(key)) {
            read_cells();
            if (key != "cells") cells_.types.resize(cells_.ends.size(), cell_types.at(key));
        } else {
            return false;
        }
        return true;
    }

    // From version 5, there are offsets. Before that, each cell begins with its size.
    void read_cells() {
        const auto [first, second] = std::array{count(), count()};
        std::vector<double>& connectivity = cells_.connectivity;
        if (TextReader ahead = text_; lower_case(ahead.word_on_any_line()) == "offsets") {
            word();
            const std::vector<double> offsets = array(first, text_.word());
            for (std::size_t i = 1; i < first; ++i)
                cells_.ends.push_back(static_cast<double>(connectivity.size()) + offsets[i]);
            if (keyword() != "connectivity") reject("the offsets are not followed by the connectivity");
            std::ranges::copy(array(second, text_.word()), std::back_inserter(connectivity));
            return;
        }
        const std::vector<double> numbers = array(second, "int");
        for (std::span rest = numbers; !rest.empty();) {
            if (!(rest[0] >= 0 && rest[0] < static_cast<double>(rest.size())))
                reject("a cell has more points than its list");
            const auto size = static_cast<std::size_t>(rest[0]);
            std::ranges::copy(rest.subspan(1, size), std::back_inserter(connectivity));
            cells_.ends.push_back(static_cast<double>(connectivity.size()));
            rest = rest.subspan(1 + size);
        }
    }

    void keep_if_groups(std::string_view name, std::vector<double> values) {
        if (is_of_cells_ && cells_.groups.empty() && VtkCells::is_for_groups(name))
            cells_.groups = std::move(values);
    }

    void read_attribute(const std::string& key) {
        const std::map<std::string_view, std::size_t> widths{{"vectors", 3},    {"normals", 3},
                                                             {"tensors", 9},    {"tensors6", 6},
                                                             {"global_ids", 1}, {"pedigree_ids", 1}};
        if (key == "cell_data" || key == "point_data") {
            is_of_cells_ = key == "cell_data";
            tuples_ = count();
            return;
        }
        const std::string_view name = text_.word();
        const char* colour_type = is_binary_ ? "unsigned_char" : "float";
        if (key == "scalars") {
            const std::string_view type = text_.word();
            const std::size_t width = text_.rest().empty() ? 1 : count();
            if (keyword() != "lookup_table" || text_.word().empty())
                reject("scalars need the name of a lookup table");
            keep_if_groups(name, array(width * tuples_, type));
        } else if (key == "field") {
            for (std::size_t arrays = count(); arrays > 0; --arrays) {
                const std::string_view own = word();
                const std::size_t size = count() * count();
                keep_if_groups(own, array(size, text_.word()));
            }
        } else if (key == "color_scalars" || key == "lookup_table") {
            array(count() * (key == "lookup_table" ? 4 : tuples_), colour_type);
        } else if (widths.contains(key) || key == "texture_coordinates") {
            const std::size_t width = widths.contains(key) ? widths.at(key) : count();
            array(width * tuples_, text_.word());
        } else {
            reject("{} stands where a section should begin", excerpt(key));
        }
    }

    const std::filesystem::path& file_;
    std::string_view bytes_;
    TextReader text_;
    bool is_binary_ = false;
    bool is_of_cells_ = false;
    std::size_t tuples_ = 0;
    VtkCells cells_;
};

}  // namespace

void read_vtk(const std::filesystem::path& file, MeshBuilder& builder) {
    std::string bytes = read_bytes(file);
    // Binary data may end in what would be padding in a text.
    if (std::string_view(bytes).substr(0, 400).find("BINARY") == std::string_view::npos)
        bytes = decode_text(file, std::move(bytes));
    ElementMesh mesh;
    VtkReader(file, bytes).read().add_to(file, mesh, builder);
    add_boundary(file, std::move(mesh), builder);
}

}  // namespace nusselt::io
