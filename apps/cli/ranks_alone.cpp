// Stands in for ranks_mpi.cpp in a build without MPI, where there is never anyone to talk to.
#include "ranks.hpp"

#include <nusselt/error.hpp>

namespace nusselt::cli {

Ranks::Ranks() : started_(is_one_of_several()) {
    if (started_)
        throw Error(ErrorCode::path_unavailable,
                    "this nusselt was built without MPI; share the work with --rows instead");
}

Ranks::~Ranks() = default;
void Ranks::send_to_first(std::span<const std::byte> /*bytes*/) {}
void Ranks::receive(std::size_t /*from*/, std::span<std::byte> /*bytes*/) {}
void Ranks::abandon(int /*status*/) const {}

}  // namespace nusselt::cli
