#pragma once

#include "arguments.hpp"
#include "inspector.hpp"
#include "survey.hpp"

#include <glm/vec3.hpp>

#include <condition_variable>
#include <mutex>
#include <thread>

struct GLFWwindow;

namespace nusselt::view {

/// How far each object that has been dragged is from its place in the file.
using Shifts = std::map<std::uint32_t, glm::dvec3>;

/// A solution, with what it takes to draw it.
struct Lit {
    Solution solution;
    DisplayMesh mesh;
    Shifts shifts;  ///< Those that the mesh has.
    double exposure;
    Camera camera;     ///< The first one for this scene.
    int scene_number;  ///< It rises with each scene that is opened.
    bool is_preview;
};

/// What the worker has done so far.
struct Status {
    std::string name;
    std::string activity = "no scene";
    bool is_busy = false;
    double progress = 0;
    std::string error;
    std::shared_ptr<const Lit> lit;
    std::shared_ptr<const Inspection> inspection;
    std::shared_ptr<const Survey> survey{};                  ///< With a weather file, in place of the light.
    std::shared_ptr<const std::vector<LitPatch>> patches{};  ///< While the light is live, they lag a little.
    std::shared_ptr<const LiveStep> step{};                  ///< The latest since `lit` was solved.
    std::string saved{};                                     ///< The name of the last bake.
};

/// Does all that takes time on a thread of its own. Of requests that wait, only the latest of each kind
/// counts.
class Worker {
public:
    /// `wake` is called, on the worker's thread, when the status has changed.
    /// The display must outlive it. Make it on the main thread.
    Worker(cli::Arguments arguments, LightDisplay& display, std::function<void()> wake);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker();

    void open(std::vector<std::filesystem::path> files);
    void relight(Lighting lighting);
    void move(Shifts shifts);
    void bake();
    void inspect(std::uint32_t patch, Reduce reduce);

    [[nodiscard]] Status status() const;

private:
    struct Requests {
        std::vector<std::filesystem::path> files;
        std::optional<Lighting> lighting;
        std::optional<std::pair<std::uint32_t, Reduce>> patch;
        std::optional<Shifts> shifts;
        bool bake = false;

        [[nodiscard]] bool any() const { return !files.empty() || lighting || patch || shifts || bake; }
    };

    void ask(const std::function<void(Requests&)>& change);
    void update(const std::function<void(Status&)>& change);
    void serve(const std::stop_token& closing);
    void carry_out(const Requests& requests, const std::stop_token& stop);
    void load(const std::vector<std::filesystem::path>& files, const std::stop_token& stop);
    void survey(const Scene& scene, const std::stop_token& stop);
    Solution solve(bool is_preview);
    void shift_objects(const Shifts& shifts);
    void step();
    void save_bake();
    void publish(const Solution& solution, bool is_preview);

    cli::Arguments arguments_;
    LightDisplay& display_;
    std::function<void()> wake_;
    GLFWwindow* hidden_window_;  // For its context. It ends with GLFW.

    // Only the worker's thread uses these.
    std::optional<Radiosity> radiosity_;
    std::optional<Camera> camera_;
    int scene_number_ = 0;
    Shifts shifts_;
    bool is_live_ = false;
    double seconds_since_patches_ = 0;
    std::unique_ptr<Inspector> inspector_;

    mutable std::mutex lock_;
    std::condition_variable_any asked_;
    Requests requests_;
    std::stop_source stop_;  // For the work on the present scene.
    Status status_;
    std::jthread thread_;
};

}  // namespace nusselt::view
