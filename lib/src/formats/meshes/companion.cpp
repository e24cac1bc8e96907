#include "formats/meshes/companion.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace nusselt::io {

namespace fs = std::filesystem;

namespace {

bool lies_in(const fs::path& file, const fs::path& folder) {
    return !folder.empty() &&
           std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first == folder.end();
}

}  // namespace

fs::path locate_companion(const fs::path& naming, std::string name) {
    std::replace(name.begin(), name.end(), '\\', '/');
    std::erase(name, '"');
    std::error_code error;
    const fs::path folder = fs::absolute(naming, error).parent_path();
    // Exporters write the paths of their own machine, and users then put the files side by side.
    const fs::path found = fs::canonical(folder / name, error);
    return error ? fs::canonical(folder / fs::path(name).filename(), error) : found;
}

fs::path find_companion(const fs::path& scene, const fs::path& naming, const std::string& name) {
    const std::string shown = to_utf8(name.substr(0, 200));
    if (name.find("://") != std::string::npos)
        fail(ErrorCode::bad_input, "{} is an address, and only files are read", shown);
    fs::path found = locate_companion(naming, name);
    if (found.empty()) fail(ErrorCode::bad_input, "{} is missing", shown);
    std::error_code error;
    if (!lies_in(found, fs::canonical(fs::absolute(scene, error).parent_path(), error)) &&
        !lies_in(found, fs::canonical(scene, error).parent_path())) {
        fail(ErrorCode::bad_input, "{} is outside the scene's folder, and is not read", shown);
    }
    if (!fs::is_regular_file(found, error)) fail(ErrorCode::bad_input, "{} is not an ordinary file", shown);
    return found;
}

}  // namespace nusselt::io
