# Script mode: wraps the kernel file INPUT in the header OUTPUT, as nusselt::kernels::NAME.
file(READ ${INPUT} text)
file(WRITE ${OUTPUT} "#pragma once\n#include <string_view>\nnamespace nusselt::kernels {\n"
    "inline constexpr std::string_view ${NAME} = R\"kernel(${text})kernel\";\n}\n")
