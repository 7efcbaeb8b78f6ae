// Lets a hot loop use a newer CPU's instructions in a binary that still runs on an old one.
#pragma once

// Compiles a plain loop twice, for any x86-64 and for AVX2 with the bit-counting instructions. The
// loader picks one, so the binary still starts on an old CPU.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#define EVERYN_FOR_EACH_CPU __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define EVERYN_FOR_EACH_CPU
#endif
