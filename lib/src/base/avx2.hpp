#pragma once

// A function with this is compiled twice, and the processor decides. Neither form fuses a multiply with an
// add, so both give the same bits.
#if defined(__x86_64__) && defined(__GLIBC__)
#define NUSSELT_ALSO_FOR_AVX2 __attribute__((target_clones("avx2", "default")))
#else
#define NUSSELT_ALSO_FOR_AVX2
#endif
