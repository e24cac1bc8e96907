#pragma once

#include <cstddef>
#include <cstdlib>
#include <span>

namespace nusselt::cli {

/// The processes that mpirun started together; without it, this one alone.
class Ranks {
public:
    /// Throws Error if there are several, and the program was built without MPI.
    Ranks();
    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;
    ~Ranks();  // NOLINT(performance-trivially-destructible): only without MPI

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::size_t own() const { return own_; }
    [[nodiscard]] std::size_t own_on_machine() const { return own_on_machine_; }

    static void send_to_first(std::span<const std::byte> bytes);
    static void receive(std::size_t from, std::span<std::byte> bytes);

    /// Ends all ranks, so that none waits for one that has failed. Returns if this one is alone.
    void abandon(int status) const;

private:
    /// Starting MPI takes time, so it is left alone unless a launcher asks for several ranks.
    static bool is_one_of_several() {
        for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
            if (const char* size = secure_getenv(name)) return std::strtol(size, nullptr, 10) > 1;
        }
        return secure_getenv("PMIX_RANK") != nullptr;
    }

    bool started_ = false;
    std::size_t count_ = 1;
    std::size_t own_ = 0;
    std::size_t own_on_machine_ = 0;
};

}  // namespace nusselt::cli
