#pragma once

#include "arguments.hpp"
#include "live_display.hpp"

namespace nusselt::view {

/// Sun and sky on a scene, or daylight in plan, with what it takes to draw them.
struct Survey {
    struct Column {
        const char* title;
        std::vector<double> values;
    };

    std::vector<Surface> rows;
    std::vector<Column> columns;
    Report report;
    DisplayMesh mesh;  ///< Its patches are rows.
    Camera camera;
    UpAxis up;
};

/// Whether the flags ask for one, and which of its columns.
bool is_survey(const cli::Arguments& arguments);
std::size_t first_column(const cli::Arguments& arguments);

Survey make_survey(const cli::Arguments& arguments, const Scene& scene, const std::stop_token& stop);

}  // namespace nusselt::view
