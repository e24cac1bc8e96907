#include "app_support.hpp"
#include "base/access.hpp"
#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "formats/solvers/writers.hpp"
#include "scene/scene_data.hpp"

namespace nusselt {

namespace {

using Solver = SolverListing::Solver;

std::optional<Solver> solver_of(const std::filesystem::path& file) {
    const std::string extension = io::extension_of(file);
    if (file.filename() == "F") return Solver::openfoam;
    if (extension == ".vwf") return Solver::calculix;
    if (extension == ".dat") return Solver::elmer;
    if (extension == ".idf") return Solver::energyplus;
    return {};
}

void check_square(const SparseMatrix& matrix, std::size_t size) {
    const std::vector<std::size_t>& starts = matrix.row_starts;
    bool is_sound = matrix.column_count == size && starts.size() == size + 1 &&
                    std::ranges::is_sorted(starts) && starts.back() == matrix.values.size() &&
                    starts.back() == matrix.columns.size();
    for (std::size_t row = 0; row < size && is_sound; ++row) {
        for (std::size_t i = starts[row]; i < starts[row + 1]; ++i)
            is_sound &=
                matrix.columns[i] < size && (i == starts[row] || matrix.columns[i - 1] < matrix.columns[i]);
    }
    if (!is_sound)
        fail(ErrorCode::bad_input,
             "a solver needs the whole matrix of {0} x {0} factors, with ascending columns", size);
}

}  // namespace

bool is_for_solver(const std::filesystem::path& file) {
    return solver_of(file).has_value();
}

void check_solver_output(const Scene& scene, GroupBy by, const std::filesystem::path& file) {
    const std::optional<Solver> solver = solver_of(file);
    if (!solver) io::reject(file, "a solver's file must be called F, or end in .vwf, .dat or .idf");
    if (solver == Solver::energyplus) return io::check_idf(file, scene.surfaces(by));
    const SceneData& data = *detail::Access::data_of(scene);
    const std::map<Solver, std::string_view> sources{
        {Solver::calculix, "a CalculiX deck with cavity radiation, as in R1CR under *RADIATE"},
        {Solver::openfoam, "a polyMesh with patches in the group viewFactorWall"},
        {Solver::elmer, "Elmer's mesh.boundary"}};
    if (data.listing.solver != solver)
        io::reject(file, "the order of its faces must come from {}, as the scene", sources.at(*solver));
    const std::size_t rows = scene.surface_count(by);
    if (rows != scene.surface_count(GroupBy::face) || std::ranges::any_of(data.roles, &FaceRole::two_sided) ||
        (solver != Solver::elmer && rows != data.listing.cavities.size()))
        io::reject(
            file,
            "the rows must be just the solver's faces; use --by face, and add no backs or other surfaces");
    if (solver == Solver::calculix) io::check_vwf_size(file, data.listing);
}

void save_for_solver(const SparseMatrix& matrix, const Scene& scene, GroupBy by,
                     const std::filesystem::path& file, const std::string& calculix_version) {
    check_solver_output(scene, by, file);
    check_square(matrix, scene.surface_count(by));
    const SolverListing& listing = detail::Access::data_of(scene)->listing;
    const std::optional<Solver> solver = solver_of(file);
    if (solver == Solver::openfoam) return io::save_foam_factors(matrix, listing, file);
    io::write_file(file, [&](std::ostream& out) {
        if (solver == Solver::calculix) io::write_vwf(matrix, listing, calculix_version, out);
        if (solver == Solver::elmer) io::write_elmer_factors(matrix, out);
        if (solver == Solver::energyplus)
            io::write_idf(matrix, scene.surfaces(by), file.stem().string(), out);
    });
}

}  // namespace nusselt
