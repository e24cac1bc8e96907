#include "results_stream.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <ext/stdio_filebuf.h>

#include <iostream>

namespace nusselt::cli {

std::ostream& results() {
    static std::ostream stream(std::cout.rdbuf());
    return stream;
}

void reserve_standard_output() {
    static __gnu_cxx::stdio_filebuf<char> original(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), std::ios::out);
    results().rdbuf(&original);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

}  // namespace nusselt::cli
