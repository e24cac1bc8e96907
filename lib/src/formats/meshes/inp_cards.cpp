#include "formats/meshes/inp_cards.hpp"

#include "base/limits.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace nusselt::io {

namespace {

std::string inp_word(std::string_view text) {
    std::string word = lower_case(text);
    std::erase_if(word, [](char c) { return c == ' ' || c == '\t'; });
    return word;
}

bool is_keyword(const DeckLine& line) {
    return trim(line.text).starts_with('*');
}

// A line for the shift, and perhaps one for a turn about the axis through two points, which comes after it.
InpInstance instance_of(const InpCard& card) {
    InpInstance instance{card["name"]};
    for (const DeckLine& line : card.data) {
        std::vector<double> numbers;
        for (const std::string_view field : split_at_commas(line.text))
            numbers.push_back(field.empty() ? 0 : line.real(field));
        const bool is_turn = numbers.size() >= 7;
        numbers.resize(7);
        const Vec start{numbers[0], numbers[1], numbers[2]};
        if (!is_turn) {
            instance.shift = start;
            continue;
        }
        const Vec axis = Vec(numbers[3], numbers[4], numbers[5]) - start;
        if (!std::isnormal(glm::length(axis))) line.reject("the two points of the axis are the same");
        instance.turn = glm::rotate(glm::dmat4(1), glm::radians(numbers[6]), axis);
        instance.shift = start + instance.turn * (instance.shift - start);
    }
    return instance;
}

}  // namespace

std::string InpCard::operator[](const std::string& parameter) const {
    const auto found = parameters.find(parameter);
    return found == parameters.end() ? "" : found->second;
}

InpCard parse_inp_card(const DeckLine& line) {
    const std::vector<std::string_view> fields = split_at_commas(line.text);
    InpCard card{&line, inp_word(fields[0])};
    for (const std::string_view field : std::span(fields).subspan(1)) {
        const std::size_t sign = std::min(field.find('='), field.size());
        std::string& value = card.parameters[inp_word(field.substr(0, sign))] =
            trim(field.substr(std::min(sign + 1, field.size())));
        std::erase(value, '"');
    }
    return card;
}

InpCards::InpCards(std::span<const DeckLine> lines) {
    std::map<std::string, std::vector<InpCard>> parts;
    std::vector<InpCard>* open = &cards;
    std::size_t instance = 0;
    std::size_t copied_lines = 0;
    for (auto line = std::ranges::find_if(lines, is_keyword); line != lines.end();) {
        InpCard card = parse_inp_card(*line);
        const auto end = std::find_if(line + 1, lines.end(), is_keyword);
        card.data = {line + 1, end};
        card.instance = instance;
        line = end;
        if (card.keyword == "*part") {
            open = &parts[lower_case(card["name"])];
        } else if (card.keyword == "*endpart" || card.keyword == "*endinstance") {
            open = &cards;
            instance = 0;
        } else if (card.keyword == "*instance") {
            const auto part = parts.find(lower_case(card["part"]));
            if (part == parts.end()) card.line->reject("no part is called {}", excerpt(card["part"]));
            instance = instances.size();
            instances.push_back(instance_of(card));
            for (const InpCard& own : part->second) {
                cards.emplace_back(own).instance = instance;
                copied_lines += 1 + own.data.size();
            }
            if (copied_lines > max_faces())
                card.line->reject("the instances come to over {} lines", max_faces());
        } else {
            open->push_back(std::move(card));
        }
    }
}

}  // namespace nusselt::io
