#pragma once

#include "base/non_copyable.hpp"
#include "c_api/boundary.hpp"

namespace nusselt::c {

Mesh mesh_from(const nusselt_mesh& given);

/// A mesh as arrays that C can read. It must have its sizes, objects and materials filled in.
class ShownMesh : NonCopyable {
public:
    explicit ShownMesh(Mesh mesh);

    [[nodiscard]] const nusselt_mesh& shown() const { return shown_; }

private:
    Mesh mesh_;
    std::vector<const char*> objects_, materials_;
    std::vector<Rgb> reflectance_, emission_, specular_, transmittance_, glass_;
    std::vector<std::uint32_t> hole_faces_, hole_sizes_, hole_corners_;
    nusselt_mesh shown_{};
};

}  // namespace nusselt::c
