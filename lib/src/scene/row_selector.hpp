#pragma once

#include "geometry/sorting.hpp"
#include "scene/grouping.hpp"

#include <unordered_map>

namespace nusselt {

/// Finds the rows that a name or a pattern stands for: as faces_matching() does, and failing that by the
/// names of the rows themselves. Its arguments must outlive it.
class RowSelector {
public:
    struct Selection {
        std::vector<std::uint32_t> rows{};  ///< Ascending.
        /// The row of just this name, unless that is a whole object or material.
        std::optional<std::uint32_t> exact_row{};
        std::string fault{};  ///< If there are no rows, why.
    };

    RowSelector(const SceneData& scene, GroupBy by);
    /// With no scene, the names of the rows tell what they are part of.
    explicit RowSelector(std::span<const Surface> rows);

    [[nodiscard]] Selection select(const std::string& pattern);
    /// Whether something has just this name.
    [[nodiscard]] bool knows(const std::string& name);

    [[nodiscard]] std::size_t row_count() const { return areas_.size(); }
    [[nodiscard]] double area_of(std::size_t row) const { return areas_[row]; }
    [[nodiscard]] const std::string& name_of(std::size_t row) { return index_of(kinds_.back()).names[row]; }
    /// Pairs of rows that are the front and the back of the same faces.
    [[nodiscard]] std::span<const std::pair<std::uint32_t, std::uint32_t>> sides() const { return sides_; }

private:
    // A part is a patch, or with no scene a row.
    struct Index {
        std::vector<std::string> names;
        Buckets parts;
        std::unordered_map<std::string_view, std::uint32_t> numbers{};
    };
    // Objects, materials, faces or rows. A million names take time, so each kind is indexed on demand.
    struct Kind {
        std::function<Labels()> label_parts;
        bool is_whole = false;
        std::optional<Index> index{};
    };

    Index& index_of(Kind& kind) const;
    [[nodiscard]] std::vector<std::uint32_t> parts_matching(Kind& kind, const std::string& pattern) const;
    [[nodiscard]] Selection rows_of(std::span<const std::uint32_t> parts, const std::string& pattern);

    std::vector<std::uint32_t> row_of_part_;
    std::vector<std::uint32_t> part_counts_;
    std::vector<double> areas_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> sides_;
    std::vector<Kind> kinds_;
};

}  // namespace nusselt
