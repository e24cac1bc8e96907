#include "backends/raster/raster_backend.hpp"

#include "backends/embree/embree_backend.hpp"
#include "backends/raster/image_pipeline.hpp"
#include "backends/raster/tile_renderer.hpp"
#include "job/sampling/weights.hpp"

#include <numeric>

namespace nusselt::raster {

namespace {

constexpr std::size_t default_sum_budget = 1024 * mebibyte;
constexpr int max_passes = 3;
// In pixels. A longer sliver would take many tiles that are all but empty.
constexpr double max_target_length = 8192;

// The targets of one size of pixel.
class TilePass : NonCopyable {
public:
    TilePass(ImagePath& path, const Job& job, std::size_t batch_divisor, std::span<const Target> targets,
             std::span<const std::size_t> members, double pixel_size)
        : path_(path),
          job_(job),
          members_(members),
          pixel_size_(pixel_size),
          hold_(path.context()),
          columns_{to_index(members.size())} {
        const Geometry& geometry = job.geometry();
        std::vector<std::uint32_t> cell_ids(geometry.cells.size(), columns_.blocked_id());
        for (const std::size_t member : members) {
            cell_ids[targets[member].place] = to_index(area_vectors_.size());
            area_vectors_.push_back(job.cell_of(targets[member]).area_vector());
        }
        std::vector<SideIds> ids(geometry.mesh.triangles.size(),
                                 {columns_.blocked_id(), columns_.blocked_id()});
        std::vector<bool> wanted(ids.size());
        for_each_side(geometry, [&](std::size_t triangle, bool is_back, std::size_t cell) {
            (is_back ? ids[triangle].back : ids[triangle].front) = cell_ids[cell];
            if (cell_ids[cell] < columns_.count) wanted[triangle] = true;
        });
        tiling_.emplace(geometry, wanted, pixel_size, job.scene().up_vector());

        const gl::Scope scope(path.context());
        const int side = tiling_->side();
        const double all_tiles =
            tiling_->tiles_each() * static_cast<double>(job.shade().sources.directions.size());
        const auto layers = static_cast<std::size_t>(
            std::min<double>(path.batch_size(side, side, columns_.slots(), 0), all_tiles));
        const ImageShape shape{side, side, std::max(static_cast<int>(layers / batch_divisor), 1)};
        path.prepare(shape, std::vector<std::uint32_t>(shape.pixels(), pixel_weight()), columns_.slots());
        // If this throws, the program must go while the context is current.
        gl::Program program = gl::link_tile_program(path.encoding());
        renderer_ = std::make_unique<gl::TileRenderer>(program_, path.images(), geometry, ids, pixel_size);
        program_ = std::move(program);
    }
    ~TilePass() {
        gl::clean_up_in(path_.context(), [this] {
            renderer_.reset();
            program_ = {};
        });
    }

    // A source is a row here, and a target a column.
    void run(std::span<Insolation> received, const Progress& progress, Report& report) const {
        const Sources& sources = job_.shade().sources;
        const auto tiles_of = [&](std::size_t source) {
            RowRandom random(job_.options().seed, source);
            std::vector<Tile> tiles;
            for (const Vec& towards : std::span(sources.directions)
                                          .subspan(sources.list[source].first, sources.list[source].count))
                tiling_->add_tiles(towards, random, tiles);
            return tiles;
        };
        RowAssembler assembler(
            columns_, columns_.slots(), [&](const Row& row) { count(row, received); }, pixel_weight());
        ImagePipeline<Tile>(
            path_, tiling_->cost_of_tile(), {sources.list.size(), tiles_of},
            [&](std::span<const Tile> tiles) { renderer_->draw(tiles, path_.next_stamp()); },
            require_valid_pixels, assembler, report)
            .run(tiling_->tiles_each() * static_cast<double>(sources.directions.size()), progress);
    }

private:
    [[nodiscard]] std::uint32_t pixel_weight() const {
        return unit_weight / (tiling_->side() * tiling_->side());
    }

    void count(const Row& pixels, std::span<Insolation> received) const {
        const Sources::Source& source = job_.shade().sources.list[pixels.index];
        const Vec towards = job_.shade().sources.directions[source.first];
        const std::size_t bins = job_.shade().sources.bin_count();
#pragma omp parallel for if (pixels.columns.size() > 32768)
        for (std::size_t i = 0; i < pixels.columns.size(); ++i) {
            const Vec& area_vector = area_vectors_[pixels.columns[i]];
            const double seen =
                pixels.factors[i] * pixel_size_ * pixel_size_ / static_cast<double>(source.count);
            Insolation& sum = received[members_[pixels.columns[i]] * bins + source.bin];
            sum.add({source.weight.factor, source.weight.energy, 0}, seen / glm::length(area_vector));
            // Seen almost edge on, one pixel would count for far too much.
            if (source.weight.hours > 0)
                sum.hours += source.weight.hours * seen /
                             std::max(glm::dot(area_vector, towards), pixel_size_ * pixel_size_ / 100);
        }
    }

    ImagePath& path_;
    const Job& job_;
    std::span<const std::size_t> members_;
    double pixel_size_;
    gl::Hold hold_;
    Columns columns_;
    std::vector<Vec> area_vectors_;
    std::optional<Tiling> tiling_;
    gl::Program program_;
    std::unique_ptr<gl::TileRenderer> renderer_;
};

class RasterShade {
public:
    RasterShade(ImagePath& path, const Task& task) : path_(path), task_(task), job_(task.job) {}

    // The size of the pixels follows from all targets of a block, so a task that resumes has the same blocks.
    void run(const RowSink& sink, Report& report) {
        const std::size_t bins = job_.shade().sources.bin_count();
        const std::size_t budget =
            path_.route().memory_budget.value_or(default_sum_budget) / task_.batch_divisor;
        const std::size_t block_size = std::max<std::size_t>(budget / (sizeof(Insolation) * bins), 1);
        const std::span<const Target> all = job_.targets();
        ShadeRowAssembler assembler(bins, task_.rows.first, sink);
        for (std::size_t first = 0; first < all.size(); first += block_size) {
            const auto block = all.subspan(first, std::min(block_size, all.size() - first));
            if (block.back().row < task_.rows.first) continue;
            const auto progress = [&](double share) {
                task_.progress((static_cast<double>(first) + share * static_cast<double>(block.size())) /
                               static_cast<double>(all.size()));
            };
            const std::vector<Insolation> received = find(block, progress, report);
            for (std::size_t i = 0; i < block.size(); ++i)
                assembler.add(block[i], std::span(received).subspan(i * bins, bins));
        }
        assembler.finish_rows_before(job_.row_count());
    }

private:
    // Each pass takes the faces that its pixels suit, and leaves the smaller to the next.
    std::vector<Insolation> find(std::span<const Target> targets, const Progress& progress, Report& report) {
        std::vector<Insolation> received(targets.size() * job_.shade().sources.bin_count());
        std::vector<std::size_t> left(targets.size());
        std::iota(left.begin(), left.end(), 0);
        const auto share_done = [&] {
            return 1 - static_cast<double>(left.size()) / static_cast<double>(targets.size());
        };
        for (int pass = 0; pass < max_passes && 20 * left.size() > targets.size(); ++pass) {
            const double before = share_done();
            const auto [pixel_size, members] = take_largest(targets, left);
            if (members.empty()) break;
            TilePass(path_, job_, task_.batch_divisor, targets, members, pixel_size)
                .run(
                    received, [&](double share) { progress(glm::mix(before, share_done(), share)); }, report);
        }
        const double before = share_done();
        trace(
            targets, left, received, [&](double share) { progress(glm::mix(before, 1.0, share)); }, report);
        return received;
    }

    std::pair<double, std::vector<std::size_t>> take_largest(std::span<const Target> targets,
                                                             std::vector<std::size_t>& left) const {
        double area = 0;
        for (const std::size_t i : left) area += job_.cell_of(targets[i]).area();
        const double pixels = pixels_for(job_, left.size());
        // A float cannot place a finer one in the picture.
        const double pixel_size = std::max(std::sqrt(area / pixels), 1e-6 * job_.geometry().size);
        const double min_pixels = std::min(pixels / static_cast<double>(left.size()) / 4, 256.0);
        const auto first = std::stable_partition(left.begin(), left.end(), [&](std::size_t i) {
            const Cell cell = job_.cell_of(targets[i]);
            return cell.area() < min_pixels * pixel_size * pixel_size ||
                   longest_edge(cell.first_half()) > max_target_length * pixel_size;
        });
        // GCC 14 gives a false warning if the vector is constructed from the range.
        std::pair taken(pixel_size, std::vector<std::size_t>());
        std::copy(first, left.end(), std::back_inserter(taken.second));
        left.erase(first, left.end());
        return taken;
    }

    void trace(std::span<const Target> targets, std::span<const std::size_t> left,
               std::span<Insolation> received, const Progress& progress, Report& report) {
        if (left.empty()) return;
        if (!rays_) rays_ = embree::make_shade_tracer(embree::Device(), task_, path_.route().memory_budget);
        std::vector<Target> rest;
        for (const std::size_t i : left) rest.push_back(targets[i]);
        const auto keep = [&](const Target& target, std::span<const Insolation> bins) {
            std::copy(bins.begin(), bins.end(), &received[left[&target - rest.data()] * bins.size()]);
        };
        rays_->run(rest, keep, progress, report.seconds);

        std::erase(report.fallbacks, note_);
        traced_count_ += left.size();
        note_ = fmt::format("{} of {} pieces of faces are too small for pixels, and were traced in Embree",
                            traced_count_, job_.targets().size());
        report.fallbacks.push_back(note_);
    }

    ImagePath& path_;
    const Task& task_;
    const Job& job_;
    std::unique_ptr<rays::ShadeTracer> rays_;
    std::size_t traced_count_ = 0;
    std::string note_;
};

}  // namespace

double pixels_for(const Job& job, std::size_t targets) {
    const std::optional<int> samples = job.options().samples;
    return std::max(samples.value_or(16) * static_cast<double>(targets), samples ? 1024.0 : 32768.0);
}

void draw_shade(ImagePath& path, const Task& task, const RowSink& sink, Report& report) {
    RasterShade(path, task).run(sink, report);
}

}  // namespace nusselt::raster
