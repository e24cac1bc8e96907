#include "worker.hpp"

#include "saving.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cmath>
#include <utility>

namespace nusselt::view {

namespace {

// Live light rests after so many rays from each patch, unless the options ask for others.
constexpr int default_resolution = 32;
constexpr double frame_seconds = 0.012;
// The CPU takes longer steps, since it shares its time with the drawing.
constexpr double cpu_step_seconds = 0.05;
constexpr double seconds_between_patches = 0.3;

// On NVIDIA, no context of EGL can be made current beside the window's, which is of GLX.
GLFWwindow* open_hidden_window() {
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SAMPLES, 0);
    return glfwCreateWindow(16, 16, "", nullptr, nullptr);
}

EngineOptions in_current_context(EngineOptions options) {
    const bool rasterises = options.engine == EngineKind::raster ||
                            options.transport != Transport::automatic ||
                            options.reduce != Reduce::automatic || options.ids != IdEncoding::automatic;
    if (rasterises && options.context != GlContext::egl) options.context = GlContext::current;
    return options;
}

}  // namespace

Worker::Worker(cli::Arguments arguments, LightDisplay& display, std::function<void()> wake)
    : arguments_(std::move(arguments)),
      display_(display),
      wake_(std::move(wake)),
      hidden_window_(open_hidden_window()),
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
        requests = {std::move(files), {}, {}, {}};
        std::exchange(stop_, {}).request_stop();
    });
}

void Worker::relight(Lighting lighting) {
    ask([&](Requests& requests) { requests.lighting = std::move(lighting); });
}

void Worker::move(Shifts shifts) {
    ask([&](Requests& requests) { requests.shifts = std::move(shifts); });
}

void Worker::bake() {
    ask([](Requests& requests) { requests.bake = true; });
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
    // The window comes first. The threads that this one starts inherit that.
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + 5);
    glfwMakeContextCurrent(hidden_window_);
    arguments_.engine = in_current_context(arguments_.engine);
    std::unique_lock guard(lock_);
    while (asked_.wait(guard, closing, [this] { return requests_.any() || is_live_; }) &&
           !closing.stop_requested()) {
        const Requests requests = std::exchange(requests_, {});
        const std::stop_token stop = stop_.get_token();
        if (requests.any()) status_.error.clear();
        guard.unlock();
        try {
            carry_out(requests, stop);
        } catch (const std::exception& error) {
            is_live_ = false;
            if (!stop.stop_requested()) update([&](Status& status) { status.error = error.what(); });
        }
        guard.lock();
        status_.is_busy = requests_.any() || is_live_;
        wake_();
    }
    // They use this thread's context.
    guard.unlock();
    inspector_.reset();
    radiosity_.reset();
    glfwMakeContextCurrent(nullptr);
}

// What was asked of the last scene means nothing in the next.
void Worker::carry_out(const Requests& requests, const std::stop_token& stop) {
    if (!requests.files.empty()) return load(requests.files, stop);
    if (!radiosity_) return;
    if (requests.lighting) radiosity_->lighting() = *requests.lighting;
    if (requests.shifts) shift_objects(*requests.shifts);
    is_live_ = is_live_ || requests.lighting || requests.shifts;
    if (is_live_) step();
    if (requests.bake) return save_bake();
    if (!requests.patch) return;
    if (!inspector_) inspector_ = std::make_unique<Inspector>();
    const Solution solution =
        shifts_ == status().lit->shifts ? status().lit->solution : radiosity_->solution();
    const auto inspection = std::make_shared<Inspection>(
        inspector_->inspect(solution.refined_scene(), requests.patch->first, requests.patch->second));
    update([&](Status& status) { status.inspection = inspection; });
}

// A rough solution comes first, so that there is soon something to look at.
void Worker::load(const std::vector<std::filesystem::path>& files, const std::stop_token& stop) {
    const Scene scene = Scene::load(files, arguments_.scene);
    radiosity_.reset();
    camera_.reset();
    shifts_.clear();
    is_live_ = false;
    ++scene_number_;
    update([&](Status& status) {
        status = {files.front().filename().string(), "cutting patches", true, 0, {}, {}, {}};
    });
    if (is_survey(arguments_)) return survey(scene, stop);
    RadiosityOptions options = cli::radiosity_options(arguments_, scene);
    // A true mirror would be drawn black.
    options.matte_mirrors |= !arguments_.light.mirrors;
    options.stop = stop;
    RadiosityOptions rough = options;
    rough.resolution = 6;
    rough.samples = 1;
    rough.refinement = 0;
    radiosity_.emplace(scene, rough,
                       EngineOptions{.engine = EngineKind::embree, .threads = arguments_.engine.threads});
    solve(true);

    options.progress = [this](double share) {
        update([&](Status& status) {
            std::tie(status.activity, status.progress) = std::pair("form factors", share);
        });
    };
    radiosity_.emplace(scene, options, arguments_.engine);
    display_.attach(*radiosity_);
    solve(false);
}

void Worker::survey(const Scene& scene, const std::stop_token& stop) {
    cli::Arguments arguments = arguments_;
    arguments.factors.progress = [this](double share) {
        update([&](Status& status) {
            std::tie(status.activity, status.progress) = std::pair("sun and sky", share);
        });
    };
    const auto done = std::make_shared<Survey>(make_survey(arguments, scene, stop));
    arguments_.picture.camera = arguments_.picture.look_at = std::nullopt;
    update([&](Status& status) { std::tie(status.activity, status.survey) = std::pair("done", done); });
}

Solution Worker::solve(bool is_preview) {
    Solution solution = radiosity_.value().solve([&](const Solution& so_far) {
        update([&](Status& status) {
            status.activity =
                fmt::format("step {}, residual {:.1e}", so_far.report().iterations, so_far.report().residual);
        });
    });
    is_live_ = false;
    publish(solution, is_preview);
    update([&](Status& status) {
        status.activity = is_preview ? "refining patches" : "converged";
        status.step.reset();
    });
    return solution;
}

void Worker::shift_objects(const Shifts& shifts) {
    const std::shared_ptr<const Lit> lit = status().lit;
    for (const auto& [object, by] : shifts) {
        if (shifts_.contains(object) && shifts_[object] == by) continue;
        radiosity_.value().set_transform(lit->mesh.objects.at(object),
                                         {1, 0, 0, by.x, 0, 1, 0, by.y, 0, 0, 1, by.z, 0, 0, 0, 1});
    }
    shifts_ = shifts;
}

void Worker::step() {
    Radiosity& radiosity = radiosity_.value();
    const std::shared_ptr<const LiveStep> last = status().step;
    const auto done = std::make_shared<LiveStep>(
        radiosity.step(last && last->report.engine == "embree" ? cpu_step_seconds : frame_seconds));
    if (done->has_new_patches) publish(radiosity.solution(), false);
    display_.show(radiosity);

    const double enough = 3 * std::pow(arguments_.factors.resolution.value_or(default_resolution), 2) *
                          arguments_.factors.samples.value_or(1);
    is_live_ = done->rays < enough;
    seconds_since_patches_ += done->report.seconds.at("total");
    std::shared_ptr<const std::vector<LitPatch>> patches;
    if (!is_live_ || seconds_since_patches_ > seconds_between_patches) {
        patches = std::make_shared<std::vector<LitPatch>>(radiosity.patches());
        seconds_since_patches_ = 0;
    }
    update([&](Status& status) {
        status.step = done;
        status.progress = std::min(done->rays / enough, 1.0);
        status.activity = is_live_ ? fmt::format("{:.0f} rays a patch", done->rays) : "converged";
        if (patches) status.patches = patches;
    });
}

void Worker::save_bake() {
    update([](Status& status) { status.activity = "baking"; });
    const Solution solution = solve(false);
    const std::string name = unused_name(".glb");
    save_glb(solution, name, {arguments_.picture.lightmap, arguments_.picture.exposure});
    update([&](Status& status) { status.saved = name; });
}

void Worker::publish(const Solution& solution, bool is_preview) {
    if (!camera_) {
        camera_ = cli::camera_for(solution, arguments_.picture);
        // The flags were meant for the first scene.
        arguments_.picture.camera = arguments_.picture.look_at = std::nullopt;
    }
    const auto lit = std::make_shared<Lit>(Lit{solution, display_mesh(solution), shifts_,
                                               exposure_for(solution), *camera_, scene_number_, is_preview});
    const auto patches =
        std::make_shared<std::vector<LitPatch>>(solution.patches().begin(), solution.patches().end());
    display_.show(solution);
    update([&](Status& status) {
        status.lit = lit;
        status.patches = patches;
        status.inspection.reset();
    });
}

}  // namespace nusselt::view
