// From finite elements to the faces that radiate.
#include "base/text.hpp"
#include "formats/meshes/cavity_choice.hpp"
#include "formats/meshes/curved_faces.hpp"
#include "formats/meshes/cut_planes.hpp"
#include "scene/selection.hpp"

#include <fmt/format.h>

#include <numeric>

namespace nusselt::io {

namespace {

class Boundary {
public:
    Boundary(const std::filesystem::path& file, ElementMesh mesh, MeshBuilder& builder)
        : file_(file),
          mesh_(std::move(mesh)),
          builder_(builder),
          group_sizes_(mesh_.group_names.size()),
          keeps_winding_(mesh_.are_surfaces_oriented ||
                         (!builder.options.flip.empty() && builder.options.cavity.empty())) {
        for (const auto* elements : {&mesh_.surfaces, &mesh_.volumes}) {
            for (const Element& element : *elements) ++group_sizes_[element.group];
        }
        for (const std::string& name : mesh_.group_names) is_flipped_.push_back(is_flipped(name));
    }

    void add() {
        const std::vector<std::uint32_t> surface_owners = find_owners(mesh_.surfaces, surface_overlaps_);
        for (std::uint32_t i = 0; i < surface_owners.size(); ++i) {
            if (surface_owners[i] != i) continue;
            places_.push_back(i);
            faces_.push_back(mesh_.side_of(mesh_.surfaces[i], 0));
            groups_.push_back(mesh_.surfaces[i].group);
        }
        surface_count_ = faces_.size();
        if (!mesh_.volumes.empty()) use_volumes();
        for (const Element& blocker : mesh_.blocking_surfaces) {
            faces_.push_back(mesh_.side_of(blocker, 0));
            groups_.push_back(blocker.group);
        }
        warn_of(surface_overlaps_);
        const std::vector<int> steps = steps_for_curved(faces_, builder_);
        for (std::size_t i = 0; i < faces_.size(); ++i) {
            add_polygons_before(i);
            add_face(i, steps[i]);
        }
        add_polygons_before(faces_.size());
    }

private:
    using Element = ElementMesh::Element;
    using Overlaps = std::set<std::pair<std::uint32_t, std::uint32_t>>;

    struct Side {
        ElementFace::Nodes key;
        std::uint32_t volume;
        std::uint32_t number;
    };

    [[nodiscard]] bool is_flipped(const std::string& name) const {
        return std::ranges::any_of(builder_.options.flip, [&](const std::string& pattern) {
            return matches(pattern, to_utf8(name));
        });
    }

    // The two sides of a surface differ, since each may have its group.
    [[nodiscard]] std::array<std::uint32_t, 9> identity_of(const Element& element) const {
        std::array<std::uint32_t, 9> identity{};
        const std::span corners = std::span(identity).first(corner_count(element.shape));
        std::ranges::copy(mesh_.corners_of(element), corners.begin());
        if (is_volume(element.shape)) {
            std::ranges::sort(corners);
        } else {
            std::rotate(corners.begin(), std::ranges::min_element(corners), corners.end());
            identity.back() = element.entity;
        }
        return identity;
    }

    // An element may stand once for each of its groups. The first stands for all, and goes to the smallest
    // group, which says the most about it.
    std::vector<std::uint32_t> find_owners(std::vector<Element>& elements, Overlaps& overlaps) const {
        std::vector<std::uint32_t> owners(elements.size());
        std::iota(owners.begin(), owners.end(), 0);
        if (std::ranges::all_of(elements,
                                [&](const Element& element) { return element.group == elements[0].group; }))
            return owners;
        std::vector<std::pair<std::array<std::uint32_t, 9>, std::uint32_t>> order;
        for (std::uint32_t i = 0; i < elements.size(); ++i) order.emplace_back(identity_of(elements[i]), i);
        std::ranges::sort(order);
        for (std::size_t first = 0, i = 1; i < order.size(); ++i) {
            if (order[i].first != order[first].first) first = i;
            Element& owner = elements[order[first].second];
            Element& repeat = elements[order[i].second];
            if (owner.group == repeat.group && !is_volume(owner.shape)) continue;
            if (group_sizes_[repeat.group] < group_sizes_[owner.group]) std::swap(repeat.group, owner.group);
            if (owner.group != repeat.group) overlaps.emplace(owner.group, repeat.group);
            owners[order[i].second] = order[first].second;
        }
        return owners;
    }

    void warn_of(const Overlaps& overlaps) {
        if (overlaps.empty()) return;
        const std::vector all(overlaps.begin(), overlaps.end());
        const auto describe = [&](std::size_t i) {
            return fmt::format("{} before {}", excerpt(mesh_.group_names[all[i].first]),
                               excerpt(mesh_.group_names[all[i].second]));
        };
        builder_.warnings.push_back(fmt::format("{}: elements in several groups count for the smallest: {}",
                                                file_.string(), list_some(all.size(), describe)));
    }

    void use_volumes() {
        Overlaps overlaps;
        const std::vector<std::uint32_t> owners = find_owners(mesh_.volumes, overlaps);
        for (std::uint32_t volume = 0; volume < owners.size(); ++volume) {
            for (std::uint32_t i = 0; owners[volume] == volume && i < side_count(mesh_.volumes[volume].shape);
                 ++i) {
                const ElementFace face = mesh_.side_of(mesh_.volumes[volume], i);
                if (face.size >= 3) sides_.push_back({face.key(), volume, i});
            }
        }
        std::ranges::stable_sort(sides_, {}, &Side::key);
        uses_.resize(sides_.size());
        const CavityChoice choice = choose_cavities(mesh_, count_windings(), builder_);
        is_cavity_.resize(owners.size());
        for (std::size_t volume = 0; volume < owners.size(); ++volume) {
            if (choice.is_cavity[mesh_.volumes[volume].group]) is_cavity_[owners[volume]] = true;
        }
        const std::size_t turned = keeps_winding_ ? 0 : turn_surfaces();
        add_unnamed_faces();
        if (mesh_.are_surfaces_oriented) return;
        const bool has_unnamed = !mesh_.does_rest_block && faces_.size() > surface_count_;
        if (has_unnamed) warn_of(overlaps);
        if (!choice.reason.empty() && (!keeps_winding_ || (has_unnamed && surface_count_ > 0)))
            explain(choice.reason, owners, turned);
    }

    [[nodiscard]] std::span<const Side> sides_at(const ElementFace::Nodes& key) const {
        return {std::ranges::lower_bound(sides_, key, {}, &Side::key),
                std::ranges::upper_bound(sides_, key, {}, &Side::key)};
    }

    [[nodiscard]] ElementFace outward(const Side& side) const {
        return mesh_.outward_side_of(mesh_.volumes[side.volume], side.number, builder_);
    }

    Windings count_windings() {
        Windings windings;
        for (std::size_t i = 0; i < surface_count_; ++i) {
            const std::span<const Side> sides = sides_at(faces_[i].key());
            if (sides.empty()) continue;
            const bool is_outward = faces_[i].is_wound_like(outward(sides[0]));
            uses_[sides.data() - sides_.data()] |= is_outward ? 1 : 2;
            if (sides.size() == 1)
                ++(is_outward != is_flipped_[groups_[i]] ? windings.outward : windings.inward);
        }
        return windings;
    }

    // The side that radiates: of the solid where it meets the gas, or else the only one.
    [[nodiscard]] const Side* boundary_among(std::span<const Side> sides) const {
        if (sides.size() == 1) return sides.data();
        if (sides.size() != 2 || is_cavity_[sides[0].volume] == is_cavity_[sides[1].volume]) return nullptr;
        return &sides[is_cavity_[sides[0].volume] ? 1 : 0];
    }

    [[nodiscard]] ElementFace radiating(const Side& side) const {
        ElementFace face = outward(side);
        if (is_cavity_[side.volume]) face.turn();
        return face;
    }

    // A surface that has an element for each of its sides stays as it is.
    std::size_t turn_surfaces() {
        std::size_t turned = 0;
        for (ElementFace& face : faces_) {
            const std::span<const Side> sides = sides_at(face.key());
            const Side* side = boundary_among(sides);
            if (side == nullptr || uses_[sides.data() - sides_.data()] == 3 ||
                face.is_wound_like(radiating(*side)))
                continue;
            face.turn();
            ++turned;
        }
        return turned;
    }

    [[nodiscard]] std::string name_of_unnamed(std::uint32_t group) const {
        return mesh_.group_names[group] + (surface_count_ > 0 ? " boundary" : "");
    }

    void add_unnamed_faces() {
        const CutPlanes cuts(builder_);
        for (std::size_t first = 0, end = 0; first < sides_.size(); first = end) {
            while (end < sides_.size() && sides_[end].key == sides_[first].key) ++end;
            const Side* side = boundary_among(std::span(sides_).subspan(first, end - first));
            if (side == nullptr || uses_[first] != 0 || cuts.hold(radiating(*side))) continue;
            const std::uint32_t group = groups_.emplace_back(mesh_.volumes[side->volume].group);
            faces_.push_back(radiating(*side));
            // The flip is meant for the file's own faces, and will turn this one back.
            if (keeps_winding_ && surface_count_ > 0 && is_flipped(name_of_unnamed(group)))
                faces_.back().turn();
        }
    }

    void explain(std::string_view reason, std::span<const std::uint32_t> owners, std::size_t turned) {
        std::vector<std::string> ways;
        for (const bool is_cavity : {true, false}) {
            std::set<std::uint32_t> distinct;
            for (std::size_t volume = 0; volume < owners.size(); ++volume) {
                if (owners[volume] == volume && is_cavity_[volume] == is_cavity)
                    distinct.insert(mesh_.volumes[volume].group);
            }
            const std::vector groups(distinct.begin(), distinct.end());
            if (groups.empty()) continue;
            ways.push_back((is_cavity ? "into the cavity " : "out of the solid ") +
                           list_some(groups.size(),
                                     [&](std::size_t i) { return excerpt(mesh_.group_names[groups[i]]); }));
        }
        std::string changes = turned > 0 ? fmt::format("; that turns {}", counted(turned, "face")) : "";
        if (surface_count_ > 0 && faces_.size() > surface_count_ && !mesh_.does_rest_block)
            changes += fmt::format("; the boundary has {} in no group, as in {}",
                                   counted(faces_.size() - surface_count_, "face"),
                                   excerpt(name_of_unnamed(groups_.back())));
        builder_.warnings.push_back(
            fmt::format("faces look {}, {}{}; --cavity=NAMES or --cavity=none says which volumes are gas",
                        fmt::join(ways, " and "), reason, changes));
    }

    void use_object(const std::string& name) {
        if (builder_.mesh.objects.back() != name) builder_.set_object(name);
    }

    void add_polygons_before(std::size_t face) {
        for (; polygons_added_ < mesh_.polygons.size(); ++polygons_added_) {
            const ElementMesh::Polygon& polygon = mesh_.polygons[polygons_added_];
            if (face < surface_count_ && polygon.place > places_[face]) return;
            use_object(mesh_.group_names[polygon.group]);
            builder_.add_face(polygon.corners);
        }
    }

    void add_face(std::size_t i, int steps) {
        use_object(i < surface_count_ ? mesh_.group_names[groups_[i]] : name_of_unnamed(groups_[i]));
        std::size_t face = builder_.mesh.face_sizes.size();
        add_element_face(faces_[i], steps, builder_);
        for (; mesh_.does_rest_block && i >= surface_count_ && face < builder_.mesh.face_sizes.size(); ++face)
            builder_.blocker_faces.push_back(to_index(face));
    }

    const std::filesystem::path& file_;
    ElementMesh mesh_;
    MeshBuilder& builder_;
    std::vector<std::size_t> group_sizes_;
    std::vector<bool> is_flipped_;
    bool keeps_winding_;
    Overlaps surface_overlaps_;
    std::vector<ElementFace> faces_;  // The surface elements, then the rest of the boundary.
    std::vector<std::uint32_t> groups_;
    std::size_t surface_count_ = 0;
    std::vector<std::uint32_t> places_;  // Of those faces among the mesh's surfaces.
    std::size_t polygons_added_ = 0;
    std::vector<Side> sides_;
    std::vector<std::uint8_t>
        uses_;  // For the first side of each key: a bit for each winding that a surface has.
    std::vector<bool> is_cavity_;  // For each volume.
};

}  // namespace

void add_boundary(const std::filesystem::path& file, ElementMesh mesh, MeshBuilder& builder) {
    Boundary(file, std::move(mesh), builder).add();
}

}  // namespace nusselt::io
