// For the doctor: the self-tests that otherwise run only before a job that needs their kernels.
#include "app_support.hpp"
#include "backends/contour/contour_backend.hpp"
#include "backends/embree/embree_backend.hpp"
#include "backends/raster/raster_backend.hpp"
#include "backends/ray/device_matrix.hpp"
#include "backends/ray/ray_backend.hpp"
#include "base/fault.hpp"
#include "engine/backend_chooser.hpp"

namespace nusselt {

namespace {

void test_stored_matrix(const EngineOptions& options) {
    ocl::DeviceMatrix matrix(ocl::guarded([&] { return ocl::choose_device(options.device, false); }), 2);
    matrix.add({.starts = {0, 2, 3}, .entries = {{0, 0.5F}, {1, 0.25F}, {0, 1}}});
    const std::array<glm::vec4, 2> x{{{2, 4, 6, 0}, {8, 0, 4, 0}}};
    std::array<glm::vec4, 2> y{};
    matrix.multiply(x, y);
    if (glm::vec3(y[0]) != glm::vec3(3, 2, 4) || glm::vec3(y[1]) != glm::vec3(2, 4, 6))
        fail(FaultKind::unfit, "the self-test got a wrong product of a stored matrix");
}

}  // namespace

std::vector<std::string> further_kernels(EngineKind engine) {
    if (engine == EngineKind::raster) return {"shade"};
    if (engine == EngineKind::embree) return {"shade", "specular", "pairs"};
    return {"shade", "specular", "pairs", "product", "matrix"};
}

void test_kernels(const EngineOptions& options, std::string_view name) {
    if (name == "matrix") return test_stored_matrix(options);
    const bool is_opencl = options.engine == EngineKind::ray;
    if (name == "pairs") {
        const BackendType& pairs = is_opencl ? contour::opencl_backend : contour::openmp_backend;
        return self_test(*pairs.start({options}), JobKind::contours, 1);
    }
    const BackendType& type = options.engine == EngineKind::raster ? raster::backend
                              : is_opencl                          ? ocl::ray_backend
                                                                   : embree::backend;
    const JobKind kind = name == "shade"     ? JobKind::shade
                         : name == "product" ? JobKind::product
                                             : JobKind::specular;
    const std::unique_ptr<Backend> backend = type.start({options});
    if (kind == JobKind::product && !backend->multiplies())
        fail(ErrorCode::path_unavailable, "the device has no double precision, so the host multiplies");
    self_test(*backend, kind, 1);
}

}  // namespace nusselt
