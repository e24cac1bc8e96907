#include <nusselt/files.hpp>

#include "base/output_file.hpp"
#include "formats/tables/writers.hpp"

#include <nlohmann/json.hpp>

#include <ostream>

namespace nusselt {

namespace {
constexpr int report_version = 1;
}

std::string io::report_json(const Report& report) {
    nlohmann::ordered_json json{{"version", report_version},
                                {"engine", report.engine},
                                {"choice", report.choice},
                                {"transport", report.transport},
                                {"reduce", report.reduce},
                                {"ids", report.ids},
                                {"context", report.context},
                                {"channel_order", report.channel_order},
                                {"reported_channel_order", report.reported_channel_order},
                                {"device", report.device},
                                {"renderer", report.renderer},
                                {"rasteriser", report.rasteriser},
                                {"patches", report.patches},
                                {"views", report.views},
                                {"resolution", report.resolution},
                                {"threads", report.threads},
                                {"resumed_rows", report.resumed_rows},
                                {"invalid_pixels", report.invalid_pixels},
                                {"seconds", report.seconds},
                                {"warnings", report.warnings},
                                {"fallbacks", report.fallbacks}};
    if (report.error_estimate) json["error_estimate"] = *report.error_estimate;
    if (const auto& done = report.enforcement) {
        const auto defects = [](const Defects& found) {
            return nlohmann::ordered_json{{"reciprocity", found.reciprocity}, {"closure", found.closure}};
        };
        json["enforcement"] = {{"before", defects(done->before)},
                               {"after", defects(done->after)},
                               {"largest_change", done->largest_change}};
    }
    if (!report.matrix.empty())
        json.update(
            {{"matrix", report.matrix}, {"iterations", report.iterations}, {"residual", report.residual}});
    // A file's name in a warning need not be UTF-8.
    return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace);
}

void save(const Report& report, const std::filesystem::path& file) {
    io::write_file(file, [&](std::ostream& out) { out << io::report_json(report) << '\n'; });
}

}  // namespace nusselt
