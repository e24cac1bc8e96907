#include "backends/beams/specular_table.hpp"

namespace nusselt::rays {

std::span<const SpecularTriangle> specular_table(const Job& job) {
    const std::vector<Specular>& surfaces = job.scene().specular.of_patch;
    if (surfaces.empty()) return {};
    return job.prepared()->derived("specular table", [&] {
        const TriangleMesh& mesh = job.geometry().mesh;
        std::vector<SpecularTriangle> table;
        for (const Triangle& triangle : mesh.triangles) {
            double blur = 0;
            for (const Vec& point : mesh.points(triangle))
                blur = std::max(blur, FloatFrame::blur_at(job.frame().place(point)));
            const Specular& front = surfaces[triangle.front];
            table.push_back({front,
                             triangle.back == no_patch ? Specular{front.passed, 0} : surfaces[triangle.back],
                             static_cast<float>(2 * blur)});
        }
        return table;
    });
}

}  // namespace nusselt::rays
