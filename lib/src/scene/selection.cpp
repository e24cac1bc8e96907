#include "scene/selection.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "scene/surfaces.hpp"

namespace nusselt {

std::vector<std::uint32_t> faces_matching(const SceneData& scene, const std::string& pattern,
                                          std::string_view use) {
    std::vector<std::uint32_t> faces;
    const auto choose = [&](const auto& is_chosen) {
        for (std::uint32_t face = 0; face < scene.objects.of_face.size(); ++face) {
            if (is_chosen(face)) faces.push_back(face);
        }
        return !faces.empty();
    };
    for (const Labels* labels : {&scene.objects, &scene.materials}) {
        std::vector<bool> chosen;
        for (const std::string& name : labels->names) chosen.push_back(matches(pattern, name));
        if (choose([&](std::uint32_t face) { return static_cast<bool>(chosen[labels->of_face[face]]); }))
            return faces;
    }
    const FaceNames face_name(scene);
    if (choose([&](std::uint32_t face) { return matches(pattern, face_name(face)); })) return faces;
    fail(ErrorCode::bad_input, "{}: no object is called '{}'; the scene has {}", use, pattern,
         list_some(scene.objects.names.size(), [&](std::size_t i) { return scene.objects.names[i]; }));
}

}  // namespace nusselt
