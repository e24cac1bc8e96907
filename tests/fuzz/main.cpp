// For libFuzzer; scripts/fuzz builds and runs it. NUSSELT_FUZZ_TARGET names the parser.
#include "fuzz/targets.hpp"

#include <cstdint>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const char* target = secure_getenv("NUSSELT_FUZZ_TARGET");
    nusselt::fuzz::feed(target == nullptr ? "obj" : target, {reinterpret_cast<const char*>(bytes), size},
                        ".");
    return 0;
}
