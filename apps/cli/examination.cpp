#include "examination.hpp"

#include "app_support.hpp"
#include "option_names.hpp"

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

// Each has its own time to compile. One that is not on offer, as pairs without doubles, spoils no path.
void test_further_kernels(Json& path, const EngineOptions& options, double timeout) {
    for (const std::string& name : further_kernels(options.engine)) {
        const auto test = [&] {
            test_kernels(options, name);
            return Json::object();
        };
        const Json found = run_in_child(test, timeout);
        path["kernels"][name] = found["status"];
        if (found["status"] == "ok") continue;
        const std::string reason = name + ": " + found.value("reason", "");
        if (found["status"] == "unavailable" || path["status"] != "ok") {
            path["notes"].push_back(reason);
        } else {
            path.update({{"status", found["status"]}, {"reason", reason}});
        }
    }
}

}  // namespace

Json examine_machine(double timeout) {
    Json opencl = list(opencl_devices, timeout);
    opencl["broken_drivers"] = run_in_child(
                                   [] {
                                       return Json{{"lines", broken_opencl_drivers()}};
                                   },
                                   timeout)
                                   .value("lines", Json::array());
    Json opengl;
    Json paths = Json::array();
    const auto test = [&](Json path, const EngineOptions& options) {
        path.update(run_in_child([&] { return test_path(options); }, timeout));
        // What is drawn does not depend on where it goes.
        if (path["status"] == "ok" && options.reduce != Reduce::opencl)
            test_further_kernels(path, options, timeout);
        paths.push_back(std::move(path));
    };

    test({{"engine", name_of(EngineKind::embree)}, {"device", "the CPU"}}, {.engine = EngineKind::embree});
    const Json& devices = opencl["devices"];
    for (std::size_t i = 0; i < devices.size(); ++i)
        test({{"engine", name_of(EngineKind::ray)}, {"device", devices[i]["name"]}},
             {.engine = EngineKind::ray, .device = std::to_string(i)});

    for (const GlContext context : {GlContext::egl, GlContext::glfw}) {
        const Json& drawers = opengl[std::string(name_of(context))] =
            list([&] { return opengl_devices(context); }, timeout);
        if (drawers["devices"].empty()) continue;
        const auto describe = [&](Transport transport, Reduce reduce, const Json& device) {
            return Json{{"engine", name_of(EngineKind::raster)},     {"context", name_of(context)},
                        {"transport", name_of(transport)},           {"reduce", name_of(reduce)},
                        {"renderer", drawers["devices"][0]["name"]}, {"device", device}};
        };
        EngineOptions options{.engine = EngineKind::raster, .reduce = Reduce::openmp, .context = context};
        test(describe(Transport::host, Reduce::openmp, "the CPU"), options);
        options.reduce = Reduce::opencl;
        for (std::size_t i = 0; i < devices.size(); ++i) {
            options.device = std::to_string(i);
            for (const Transport transport :
                 {Transport::gl_sharing, Transport::external_memory, Transport::host}) {
                options.transport = transport;
                test(describe(transport, Reduce::opencl, devices[i]["name"]), options);
            }
        }
    }
    return {{"version", findings_version}, {"opengl", opengl}, {"opencl", opencl}, {"paths", paths}};
}

}  // namespace nusselt::cli
