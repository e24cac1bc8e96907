// VTK's XML format for unstructured grids: as text, in base64 or raw, and perhaps compressed with zlib.
#include "base/machine.hpp"
#include "formats/meshes/vtk_cells.hpp"
#include "formats/text/text_reader.hpp"

#include <zlib.h>
#include <pugixml.hpp>

namespace nusselt::io {

namespace {

// VTK pads a header and its data apart, which general decoders take for the end.
class EncodedBytes {
public:
    EncodedBytes(std::string_view text, bool is_base64) : text_(text), is_base64_(is_base64) {}

    // Fewer if it ends before.
    std::string take(std::size_t count) {
        constexpr std::string_view digits =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        if (!is_base64_)
            return std::string(
                std::exchange(text_, text_.substr(std::min(count, text_.size()))).substr(0, count));
        std::string bytes;
        for (; bytes.size() < count && !text_.empty(); text_.remove_prefix(1)) {
            if (text_[0] == '=') bit_count_ = 0;
            const std::size_t digit = digits.find(text_[0]);
            if (digit == std::string_view::npos) continue;
            bits_ = bits_ << 6U | digit;
            if ((bit_count_ += 6) >= 8) bytes.push_back(static_cast<char>(bits_ >> (bit_count_ -= 8)));
        }
        return bytes;
    }

private:
    std::string_view text_;
    bool is_base64_;
    std::size_t bits_ = 0;
    std::size_t bit_count_ = 0;
};

class VtuReader {
public:
    explicit VtuReader(const std::filesystem::path& file) : file_(file), bytes_(read_bytes(file)) {
        // Raw data is not XML.
        std::string markup = bytes_.substr(0, bytes_.find('_', bytes_.find("<AppendedData")));
        if (markup.size() < bytes_.size()) {
            appended_ = std::string_view(bytes_).substr(markup.size() + 1);
            markup += "</AppendedData></VTKFile>";
        }
        markup = decode_text(file, std::move(markup));
        if (const pugi::xml_parse_result parsed = document_.load_buffer(markup.data(), markup.size());
            !parsed)
            io::reject(file, "byte {}: {}", parsed.offset, parsed.description());
        root_ = document_.child("VTKFile");
        if (!root_.child("UnstructuredGrid")) io::reject(file, "it holds no unstructured grid");
        if (attribute(root_, "byte_order") == "BigEndian") order_ = std::endian::big;
        if (attribute(root_, "header_type") == "UInt64") size_type_.size = 8;
    }

    void read(ElementMesh& mesh, MeshBuilder& builder) {
        for (const pugi::xml_node piece : root_.child("UnstructuredGrid").children("Piece")) {
            const auto of_cells = [&](const char* name) {
                return array(piece.child("Cells").find_child_by_attribute("DataArray", "Name", name));
            };
            VtkCells cells{array(piece.child("Points").child("DataArray")),
                           of_cells("connectivity"),
                           of_cells("offsets"),
                           of_cells("types"),
                           {}};
            for (const pugi::xml_node data : piece.child("CellData").children("DataArray")) {
                if (cells.groups.empty() && VtkCells::is_for_groups(attribute(data, "Name")))
                    cells.groups = array(data);
            }
            if (cells.ends.size() != piece.attribute("NumberOfCells").as_ullong())
                reject(piece, "the piece has not as many cells as it announces");
            cells.add_to(file_, mesh, builder);
        }
    }

private:
    static std::string_view attribute(pugi::xml_node node, const char* name) {
        return node.attribute(name).value();
    }

    [[noreturn]] void reject(pugi::xml_node node, std::string_view cause) const {
        io::reject(file_, "byte {}: {}", node.offset_debug(), cause);
    }

    std::vector<double> array(pugi::xml_node node) {
        if (!node) io::reject(file_, "a piece lacks its points, connectivity, offsets or types");
        const std::string_view format = attribute(node, "format");
        if (format == "ascii") {
            std::vector<double> values;
            TextReader text(file_, node.text().get());
            for (std::string_view word = text.word_on_any_line(); !word.empty();
                 word = text.word_on_any_line()) {
                const std::optional<double> value = to_number(word);
                if (!value) reject(node, excerpt(word) + " in this array is not a number");
                values.push_back(*value);
            }
            return values;
        }
        const std::optional<VtkNumber> number = VtkNumber::named(attribute(node, "type"));
        if (!number) reject(node, "the type of this array cannot be read");
        const std::size_t offset =
            std::min<std::size_t>(node.attribute("offset").as_ullong(), appended_.size());
        EncodedBytes source = format == "appended"
                                  ? EncodedBytes(appended_.substr(offset),
                                                 attribute(root_.child("AppendedData"), "encoding") != "raw")
                                  : EncodedBytes(node.text().get(), true);
        return number->decode(attribute(root_, "compressor").empty() ? take(source, size(source, node), node)
                                                                     : inflate(source, node),
                              order_);
    }

    std::string take(EncodedBytes& source, std::size_t count, pugi::xml_node node) {
        std::string bytes = source.take(count);
        if (bytes.size() < count) reject(node, "the data of this array ends early; is the file cut short?");
        spend(count, node);
        return bytes;
    }

    // Many arrays may name the same appended data.
    void spend(std::size_t bytes, pugi::xml_node node) {
        if ((spent_ += bytes) > max_spent_) reject(node, "the arrays would take too much of the free memory");
    }

    std::size_t size(EncodedBytes& source, pugi::xml_node node) {
        return static_cast<std::size_t>(
            std::min(size_type_.decode(take(source, size_type_.size, node), order_)[0], 1e15));
    }

    std::string inflate(EncodedBytes& source, pugi::xml_node node) {
        // No block of zlib grows by more.
        constexpr std::size_t max_ratio = 1100;
        if (attribute(root_, "compressor") != "vtkZLibDataCompressor")
            reject(root_, "only compression with zlib can be read");
        const auto [count, whole, last] =
            std::array{size(source, node), size(source, node), size(source, node)};
        std::vector<std::size_t> packed_sizes;
        while (packed_sizes.size() < count) packed_sizes.push_back(size(source, node));
        std::string bytes;
        for (std::size_t block = 0; block < count; ++block) {
            const std::string packed = take(source, packed_sizes[block], node);
            const std::size_t expected = block + 1 == count && last > 0 ? last : whole;
            if (expected > max_ratio * packed.size())
                reject(node, "the compression of this array is damaged");
            spend(expected, node);
            uLongf length = expected;
            bytes.resize(bytes.size() + expected);
            if (uncompress(reinterpret_cast<Bytef*>(&bytes[bytes.size() - expected]), &length,
                           reinterpret_cast<const Bytef*>(packed.data()), packed.size()) != Z_OK ||
                length != expected)
                reject(node, "the compression of this array is damaged");
        }
        return bytes;
    }

    const std::filesystem::path& file_;
    std::string bytes_;
    std::string_view appended_;
    pugi::xml_document document_;
    pugi::xml_node root_;
    std::endian order_ = std::endian::little;
    VtkNumber size_type_{VtkNumber::Kind::unsigned_integer, 4};
    std::size_t spent_ = 0;
    std::size_t max_spent_ = available_memory() / 16;
};

}  // namespace

void read_vtu(const std::filesystem::path& file, MeshBuilder& builder) {
    ElementMesh mesh;
    VtuReader(file).read(mesh, builder);
    add_boundary(file, std::move(mesh), builder);
}

}  // namespace nusselt::io
