#include "ranks.hpp"

#include <mpi.h>

#include <algorithm>

namespace nusselt::cli {

namespace {

// MPI counts in int.
constexpr std::size_t max_message_bytes = std::size_t{1} << 30U;

std::size_t ask(int (*question)(MPI_Comm, int*), MPI_Comm group) {
    int answer = 0;
    question(group, &answer);
    return answer;
}

}  // namespace

Ranks::Ranks() : started_(is_one_of_several()) {
    if (!started_) return;
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    count_ = ask(MPI_Comm_size, MPI_COMM_WORLD);
    own_ = ask(MPI_Comm_rank, MPI_COMM_WORLD);
    MPI_Comm machine{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    own_on_machine_ = ask(MPI_Comm_rank, machine);
    MPI_Comm_free(&machine);
}

Ranks::~Ranks() {
    if (started_) MPI_Finalize();
}

void Ranks::send_to_first(std::span<const std::byte> bytes) {
    for (std::size_t sent = 0; sent < bytes.size(); sent += max_message_bytes) {
        const auto size = static_cast<int>(std::min(bytes.size() - sent, max_message_bytes));
        MPI_Send(&bytes[sent], size, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    }
}

void Ranks::receive(std::size_t from, std::span<std::byte> bytes) {
    for (std::size_t received = 0; received < bytes.size(); received += max_message_bytes) {
        const auto size = static_cast<int>(std::min(bytes.size() - received, max_message_bytes));
        MPI_Recv(&bytes[received], size, MPI_BYTE, static_cast<int>(from), 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    }
}

void Ranks::abandon(int status) const {
    if (count_ > 1) MPI_Abort(MPI_COMM_WORLD, status);
}

}  // namespace nusselt::cli
