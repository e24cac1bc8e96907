// The keywords of an Abaqus or CalculiX deck, with their lines of data.
#pragma once

#include "formats/meshes/deck.hpp"
#include "geometry/vector.hpp"

#include <glm/mat3x3.hpp>

#include <map>

namespace nusselt::io {

/// Where a part stands in an assembly. A deck without parts is one instance with no name.
struct InpInstance {
    std::string name{};
    glm::dmat3 turn{1};
    Vec shift{0};
};

struct InpCard {
    const DeckLine* line;
    std::string keyword;  ///< This and the names of the parameters are in lower case, without blanks.
    std::map<std::string, std::string> parameters{};
    std::span<const DeckLine> data{};
    std::size_t instance = 0;

    /// Empty if it is not there.
    [[nodiscard]] std::string operator[](const std::string& parameter) const;
};

InpCard parse_inp_card(const DeckLine& line);

struct InpCards {
    /// The cards of a part come once for each of its instances.
    explicit InpCards(std::span<const DeckLine> lines);

    std::vector<InpCard> cards;
    std::vector<InpInstance> instances{{}};
};

}  // namespace nusselt::io
