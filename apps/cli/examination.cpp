#include "examination.hpp"

#include <nusselt/nusselt.hpp>

namespace nusselt::cli {

namespace {

constexpr int findings_version = 1;

Json list(const std::function<std::vector<Device>()>& find, double timeout) {
    Json found = run_in_child(
        [&] {
            Json devices = Json::array();
            for (const Device& device : find())
                devices.push_back({{"name", device.name}, {"driver", device.driver}, {"gpu", device.is_gpu}});
            return Json{{"devices", devices}};
        },
        timeout);
    found.emplace("devices", Json::array());
    return found;
}

// A raster path is tried with both kinds of IDs. The order of channels is that of the colours.
Json test_path(EngineOptions options) {
    if (options.engine != EngineKind::raster) {
        const Report report = Engine(options).self_test();
        return {{"device", report.device}, {"notes", report.fallbacks}};
    }
    Json result{{"ids", Json::array()}, {"notes", Json::array()}};
    for (const IdEncoding ids : {IdEncoding::r32ui, IdEncoding::rgba8}) {
        options.ids = ids;
        try {
            const Report report = Engine(options).self_test();
            result.update({{"renderer", report.renderer},
                           {"channel_order", report.channel_order},
                           {"reported_channel_order", report.reported_channel_order}});
            result["ids"].push_back(report.ids);
            for (const std::string& note : report.fallbacks) result["notes"].push_back(note);
        } catch (const Error& error) {
            if (ids == IdEncoding::rgba8 && result["ids"].empty()) throw;
            result["notes"].push_back(error.what());
        }
    }
    return result;
}

}  // namespace

Json examine_machine(double timeout) {
    const Json opencl = list(opencl_devices, timeout);
    Json opengl;
    Json paths = Json::array();
    const auto test = [&](Json path, const EngineOptions& options) {
        path.update(run_in_child([&] { return test_path(options); }, timeout));
        paths.push_back(std::move(path));
    };

    test({{"engine", "embree"}, {"device", "the CPU"}}, {.engine = EngineKind::embree});
    const Json& devices = opencl["devices"];
    for (std::size_t i = 0; i < devices.size(); ++i)
        test({{"engine", "ray"}, {"device", devices[i]["name"]}},
             {.engine = EngineKind::ray, .device = std::to_string(i)});

    for (const auto& kind : {std::pair("egl", GlContext::egl), std::pair("glfw", GlContext::glfw)}) {
        const Json& drawers = opengl[kind.first] = list([&] { return opengl_devices(kind.second); }, timeout);
        if (drawers["devices"].empty()) continue;
        const auto describe = [&](const char* transport, const char* reduce, const Json& device) {
            return Json{{"engine", "raster"},
                        {"context", kind.first},
                        {"transport", transport},
                        {"reduce", reduce},
                        {"renderer", drawers["devices"][0]["name"]},
                        {"device", device}};
        };
        EngineOptions options{.engine = EngineKind::raster, .reduce = Reduce::openmp, .context = kind.second};
        test(describe("host", "openmp", "the CPU"), options);
        options.reduce = Reduce::opencl;
        for (std::size_t i = 0; i < devices.size(); ++i) {
            options.device = std::to_string(i);
            for (const auto& [name, transport] : {std::pair("gl-sharing", Transport::gl_sharing),
                                                  std::pair("external-memory", Transport::external_memory),
                                                  std::pair("host", Transport::host)}) {
                options.transport = transport;
                test(describe(name, "opencl", devices[i]["name"]), options);
            }
        }
    }
    return {{"version", findings_version}, {"opengl", opengl}, {"opencl", opencl}, {"paths", paths}};
}

}  // namespace nusselt::cli
