/* Calls two functions on the inputs in a file, and writes their results beside them. It is compiled
 * after the user's file and its two wrappers, so every name has a prefix. EVERYN_CALL(f) calls f on
 * the arguments in everyn_row. The file is mapped, so after a crash it still says how far this
 * came. Its layout is that of pair_runner.cpp. */
#include <fcntl.h>
#include <sys/mman.h>

typedef unsigned long long everyn_word;

/* The first bytes of a word, as a value of any type. */
#define EVERYN_ARGUMENT(everyn_type, everyn_i)                                   \
  ({                                                                             \
    everyn_type everyn_value;                                                    \
    __builtin_memcpy(&everyn_value, everyn_row + everyn_i, sizeof everyn_value); \
    everyn_value;                                                                \
  })

#define EVERYN_KEEP(everyn_f, everyn_place)                                            \
  {                                                                                    \
    __typeof__(EVERYN_CALL(everyn_f)) everyn_result = EVERYN_CALL(everyn_f);           \
    __builtin_memcpy(everyn_row + everyn_place, &everyn_result, sizeof everyn_result); \
    __asm__ volatile("" ::: "memory");                                                 \
    everyn_file[1]++;                                                                  \
  }

int main(int everyn_argc, char** everyn_argv) {
  if (everyn_argc != 2) return 2;
  void* const everyn_memory = mmap(0, EVERYN_MOST_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED,
                                   open(everyn_argv[1], O_RDWR), 0);
  if (everyn_memory == MAP_FAILED) return 2;
  /* The number of inputs, and of the calls that are done. */
  volatile everyn_word* const everyn_file = (everyn_word*)everyn_memory;
  for (everyn_word everyn_i = 0; everyn_i < everyn_file[0]; ++everyn_i) {
    everyn_word* const everyn_row = (everyn_word*)everyn_memory + 2 + everyn_i * (EVERYN_ARITY + 4);
    EVERYN_KEEP(everyn_reference, EVERYN_ARITY)
    EVERYN_KEEP(everyn_candidate, EVERYN_ARITY + 2)
  }
  return 0;
}
