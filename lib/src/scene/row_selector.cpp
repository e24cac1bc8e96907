#include "scene/row_selector.hpp"

#include "base/text.hpp"
#include "scene/selection.hpp"
#include "scene/surfaces.hpp"

#include <fmt/core.h>

namespace nusselt {

namespace {

constexpr std::string_view back_suffix = ":back";

// Each of the marks, in turn, goes with the number that follows it.
std::string_view stem_of(std::string_view name, std::string_view marks) {
    if (name.ends_with(back_suffix)) name.remove_suffix(back_suffix.size());
    for (const char mark : marks) {
        const std::size_t last = name.find_last_not_of("0123456789");
        if (last != std::string_view::npos && last + 1 < name.size() && name[last] == mark)
            name = name.substr(0, last);
    }
    return name;
}

Labels label_by_name(std::size_t count, const std::function<std::string(std::size_t)>& name_of_part) {
    Labels labels;
    std::unordered_map<std::string, std::uint32_t> numbers;
    for (std::size_t part = 0; part < count; ++part) {
        const auto [place, is_new] = numbers.try_emplace(name_of_part(part), to_index(numbers.size()));
        if (is_new) labels.names.push_back(place->first);
        labels.of_face.push_back(place->second);
    }
    return labels;
}

}  // namespace

RowSelector::RowSelector(const SceneData& scene, GroupBy by) {
    const std::vector<Patch>& patches = scene.geometry.patches;
    const Grouping grouping(scene, by);
    areas_.resize(grouping.size());
    part_counts_.resize(grouping.size());
    for (std::size_t patch = 0, front = 0; patch < patches.size(); ++patch) {
        const std::uint32_t row = row_of_part_.emplace_back(grouping.group_of(patch));
        if (row == Grouping::no_group) continue;
        areas_[row] += patches[patch].area * scene.geometry.area_scale;
        ++part_counts_[row];
        if (!patches[patch].is_back) continue;
        // Backs follow all fronts, in the same order.
        while (patches[front].face != patches[patch].face) ++front;
        if (part_counts_[row] == 1) sides_.emplace_back(row_of_part_[front], row);
        ++front;
    }

    const auto whole = [&patches](const Labels& of_faces) {
        const auto label_parts = [&patches, &of_faces] {
            Labels labels{of_faces.names, {}};
            for (const Patch& patch : patches) labels.of_face.push_back(of_faces.of_face[patch.face]);
            return labels;
        };
        return Kind{label_parts, true};
    };
    kinds_.push_back(whole(by == GroupBy::material ? scene.materials : scene.objects));
    kinds_.push_back(whole(by == GroupBy::material ? scene.objects : scene.materials));
    kinds_.push_back({[&scene, &patches] {
        const FaceNames face_name(scene);
        return label_by_name(patches.size(),
                             [&](std::size_t patch) { return face_name(patches[patch].face); });
    }});
    kinds_.push_back({[&patches, &of_faces = by == GroupBy::material ? scene.materials : scene.objects] {
        return label_by_name(patches.size(), [&](std::size_t i) {
            return of_faces.names[of_faces.of_face[patches[i].face]] +
                   std::string(patches[i].is_back ? back_suffix : "");
        });
    }});
    kinds_.push_back({[&scene, by, rows = std::span(row_of_part_)] {
        return Labels{surface_names(scene, Grouping(scene, by), by), {rows.begin(), rows.end()}};
    }});
}

RowSelector::RowSelector(std::span<const Surface> rows) : part_counts_(rows.size(), 1) {
    std::unordered_map<std::string_view, std::uint32_t> backs;
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
        row_of_part_.push_back(row);
        areas_.push_back(rows[row].area);
        if (rows[row].name.ends_with(back_suffix)) backs[stem_of(rows[row].name, "")] = row;
    }
    for (std::uint32_t row = 0; row < rows.size() && !backs.empty(); ++row) {
        if (backs.contains(rows[row].name)) sides_.emplace_back(row, backs[rows[row].name]);
    }
    for (const std::string_view marks : {"#:", "#"}) {
        const auto stem = [rows, marks](std::size_t row) {
            return std::string(stem_of(rows[row].name, marks));
        };
        kinds_.push_back({[rows, stem] { return label_by_name(rows.size(), stem); }, kinds_.empty()});
    }
    kinds_.push_back({[rows, own = std::span(row_of_part_)] {
        Labels labels{{}, {own.begin(), own.end()}};
        for (const Surface& row : rows) labels.names.push_back(row.name);
        return labels;
    }});
}

RowSelector::Index& RowSelector::index_of(Kind& kind) const {
    if (kind.index) return *kind.index;
    Labels labels = kind.label_parts();
    Buckets parts(labels.names.size(), row_of_part_.size(),
                  [&](std::size_t part) { return labels.of_face[part]; });
    Index& index = kind.index.emplace(Index{std::move(labels.names), std::move(parts)});
    for (std::uint32_t i = 0; i < index.names.size(); ++i) index.numbers.emplace(index.names[i], i);
    return index;
}

bool RowSelector::knows(const std::string& name) {
    return std::ranges::any_of(kinds_, [&](Kind& kind) { return index_of(kind).numbers.contains(name); });
}

std::vector<std::uint32_t> RowSelector::parts_matching(Kind& kind, const std::string& pattern) const {
    Index& index = index_of(kind);
    std::vector<std::uint32_t> parts;
    const auto add = [&](std::size_t label) {
        std::ranges::copy(index.parts[label], std::back_inserter(parts));
    };
    if (const auto named = index.numbers.find(pattern); named != index.numbers.end() && pattern != "*") {
        add(named->second);
    } else if (pattern.find_first_of("*?") != std::string::npos) {
        for (std::size_t label = 0; label < index.names.size(); ++label) {
            if (matches(pattern, index.names[label])) add(label);
        }
    }
    return parts;
}

RowSelector::Selection RowSelector::rows_of(std::span<const std::uint32_t> parts,
                                            const std::string& pattern) {
    std::vector<std::uint32_t> rows;
    for (const std::uint32_t part : parts) {
        if (row_of_part_[part] != Grouping::no_group) rows.push_back(row_of_part_[part]);
    }
    if (rows.empty()) return {.fault = fmt::format("{} is a blocker, and has no row", excerpt(pattern))};
    std::ranges::sort(rows);
    for (std::size_t first = 0; first < rows.size(); first += part_counts_[rows[first]]) {
        const std::size_t last = first + part_counts_[rows[first]] - 1;
        if (last >= rows.size() || rows[last] != rows[first])
            return {.fault =
                        fmt::format("{} is only a part of the row {}; --by face gives it rows of its own",
                                    excerpt(pattern), excerpt(name_of(rows[first])))};
    }
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    return {std::move(rows)};
}

RowSelector::Selection RowSelector::select(const std::string& pattern) {
    for (Kind& kind : kinds_) {
        const std::vector<std::uint32_t> parts = parts_matching(kind, pattern);
        if (parts.empty()) continue;
        Selection selection = rows_of(parts, pattern);
        if (kind.is_whole) return selection;
        const auto& rows = index_of(kinds_.back()).numbers;
        if (rows.contains(pattern) && std::ranges::binary_search(selection.rows, rows.at(pattern)))
            selection.exact_row = rows.at(pattern);
        return selection;
    }
    const std::vector<std::string>& names = index_of(kinds_.front()).names;
    return {.fault = fmt::format("no surface is called {}; the scene has {}", excerpt(pattern),
                                 list_some(names.size(), [&](std::size_t i) { return names[i]; }))};
}

}  // namespace nusselt
