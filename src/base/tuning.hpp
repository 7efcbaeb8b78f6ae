// Lets a hot loop use a newer CPU's instructions in a binary that still runs on an old one.
#pragma once

// Compiles a plain loop twice, for any x86-64 and for AVX2 with the bit-counting instructions. The
// loader picks one, so the binary still starts on an old CPU. ThreadSanitizer would instrument the
// code that picks, which runs before the sanitizer is ready, and the program would crash at once.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 && \
    !defined(__SANITIZE_THREAD__)
#define EVERYN_FOR_EACH_CPU __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
// The same with a third copy for AVX-512, for loops that run between the calls of a kernel.
#define EVERYN_FOR_WIDEST_VECTORS \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#else
#define EVERYN_FOR_EACH_CPU
#define EVERYN_FOR_WIDEST_VECTORS
#endif

// Says that no round of the next loop reads what another writes, so that it can become vectors.
#ifdef __clang__
#define EVERYN_INDEPENDENT_ROUNDS
#else
#define EVERYN_INDEPENDENT_ROUNDS _Pragma("GCC ivdep")
#endif
