#include "worker.hpp"

#include <fmt/core.h>

#include <chrono>
#include <utility>

namespace nusselt::view {

Worker::Worker(cli::Arguments arguments, std::function<void()> wake)
    : arguments_(std::move(arguments)),
      wake_(std::move(wake)),
      thread_([this](const std::stop_token& closing) { serve(closing); }) {}

Worker::~Worker() {
    const std::scoped_lock guard(lock_);
    requests_ = {};
    stop_.request_stop();
}

void Worker::ask(const std::function<void(Requests&)>& change) {
    const std::scoped_lock guard(lock_);
    change(requests_);
    status_.is_busy = true;
    asked_.notify_one();
}

void Worker::open(std::vector<std::filesystem::path> files) {
    ask([&](Requests& requests) {
        requests = {std::move(files), {}, {}};
        std::exchange(stop_, {}).request_stop();
    });
}

void Worker::relight(Lighting lighting) {
    ask([&](Requests& requests) { requests.lighting = std::move(lighting); });
}

void Worker::inspect(std::uint32_t patch, Reduce reduce) {
    ask([&](Requests& requests) { requests.patch = {patch, reduce}; });
}

Status Worker::status() const {
    const std::scoped_lock guard(lock_);
    return status_;
}

void Worker::update(const std::function<void(Status&)>& change) {
    const std::scoped_lock guard(lock_);
    change(status_);
    wake_();
}

void Worker::serve(const std::stop_token& closing) {
    std::unique_lock guard(lock_);
    while (asked_.wait(guard, closing, [this] { return requests_.any(); })) {
        const Requests requests = std::exchange(requests_, {});
        const std::stop_token stop = stop_.get_token();
        status_.error.clear();
        guard.unlock();
        try {
            carry_out(requests, stop);
        } catch (const std::exception& error) {
            if (!stop.stop_requested()) update([&](Status& status) { status.error = error.what(); });
        }
        guard.lock();
        status_.is_busy = requests_.any();
        wake_();
    }
    // Their contexts were made on this thread.
    guard.unlock();
    inspector_.reset();
    radiosity_.reset();
}

// What was asked of the last scene means nothing in the next.
void Worker::carry_out(const Requests& requests, const std::stop_token& stop) {
    if (!requests.files.empty()) return load(requests.files, stop);
    if (!radiosity_) return;
    if (requests.lighting) {
        radiosity_->lighting() = *requests.lighting;
        solve(false, false);
    }
    if (!requests.patch) return;
    if (!inspector_) inspector_ = std::make_unique<Inspector>();
    const auto inspection = std::make_shared<Inspection>(inspector_->inspect(
        status().lit->solution.refined_scene(), requests.patch->first, requests.patch->second));
    update([&](Status& status) { status.inspection = inspection; });
}

// A rough solution comes first, so that there is soon something to look at.
void Worker::load(const std::vector<std::filesystem::path>& files, const std::stop_token& stop) {
    const Scene scene = Scene::load(files, arguments_.scene);
    radiosity_.reset();
    camera_.reset();
    ++scene_number_;
    update([&](Status& status) {
        status = {files.front().filename().string(), "cutting patches", true, 0, {}, {}, {}};
    });
    if (arguments_.solar.epw) return survey(scene, stop);
    RadiosityOptions options = cli::radiosity_options(arguments_, scene);
    options.stop = stop;
    RadiosityOptions rough = options;
    rough.resolution = 6;
    rough.samples = 1;
    rough.refinement = 0;
    radiosity_.emplace(scene, rough,
                       EngineOptions{.engine = EngineKind::embree, .threads = arguments_.engine.threads});
    solve(true, true);

    options.progress = [this](double share) {
        update([&](Status& status) {
            std::tie(status.activity, status.progress) = std::pair("form factors", share);
        });
    };
    radiosity_.emplace(scene, options, arguments_.engine);
    solve(false, false);
}

void Worker::survey(const Scene& scene, const std::stop_token& stop) {
    SolarOptions options = cli::solar_options(arguments_, scene);
    options.stop = stop;
    options.progress = [this](double share) {
        update([&](Status& status) {
            std::tie(status.activity, status.progress) = std::pair("sun and sky", share);
        });
    };
    Engine engine(arguments_.engine);
    SolarExposure exposure = solar_exposure(engine, scene, cli::weather_for(arguments_), options);
    const ValueMap map = cli::map_of(exposure, cli::Quantity::total, scene, options);
    const Camera camera = cli::complete_camera(arguments_.picture, [&](double aspect, double field_of_view) {
        return frame(map, aspect, field_of_view);
    });
    arguments_.picture.camera = arguments_.picture.look_at = std::nullopt;
    const auto done = std::make_shared<Survey>(Survey{std::move(exposure), mesh_of(map), camera, scene.up()});
    update([&](Status& status) { std::tie(status.activity, status.survey) = std::pair("done", done); });
}

void Worker::solve(bool is_preview, bool shows_every_step) {
    using Clock = std::chrono::steady_clock;
    Clock::time_point due = Clock::now() + std::chrono::milliseconds(shows_every_step ? 0 : 500);
    const Solution solution = radiosity_->solve([&](const Solution& so_far) {
        const Clock::time_point start = Clock::now();
        if (start < due) return;
        update([&](Status& status) {
            status.activity =
                fmt::format("step {}, residual {:.1e}", so_far.report().iterations, so_far.report().residual);
        });
        publish(so_far, is_preview);
        // Showing takes at most half of the time.
        due = Clock::now() + (Clock::now() - start);
    });
    publish(solution, is_preview);
    update([&](Status& status) { status.activity = is_preview ? "refining patches" : "converged"; });
}

void Worker::publish(const Solution& solution, bool is_preview) {
    if (!camera_) {
        camera_ = cli::camera_for(solution, arguments_.picture);
        // The flags were meant for the first scene.
        arguments_.picture.camera = arguments_.picture.look_at = std::nullopt;
    }
    const auto lit = std::make_shared<Lit>(
        Lit{solution, solution.mesh(), exposure_for(solution), *camera_, scene_number_, is_preview});
    update([&](Status& status) { status.lit = lit; });
}

}  // namespace nusselt::view
