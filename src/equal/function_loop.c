/* Calls one side of `everyn equal` on a batch. It is compiled after the user's text, so every name
 * has a prefix. It calls through a pointer, so the function that runs is the one that other files
 * would call. The mailbox's layout is that of hosted_evaluator.cpp, which explains it. */
struct everyn_mailbox {
  unsigned long everyn_size, everyn_mask;
  volatile unsigned long everyn_in_hand;
  unsigned long everyn_step, everyn_rounding, everyn_changed_rounding, everyn_padding[2],
      everyn_arguments[8][65536];
  int everyn_effects[65536][2];
  EVERYN_RESULT everyn_results[65536];
};

#define EVERYN_BITS(everyn_place)                                       \
  (everyn_box->everyn_arguments[everyn_place][everyn_i & everyn_mask] + \
   (everyn_place == EVERYN_LAST ? everyn_offset : 0))

/* The first bytes of the bits, as a value of that type. */
#define EVERYN_VALUE(everyn_type, everyn_given)                         \
  __extension__({                                                       \
    const unsigned long everyn_bits = everyn_given;                     \
    everyn_type everyn_value;                                           \
    __builtin_memcpy(&everyn_value, &everyn_bits, sizeof everyn_value); \
    everyn_value;                                                       \
  })

/* A float as a wider one. A cast alone would make a signalling NaN quiet. */
#define EVERYN_WIDENED(everyn_to, everyn_to_quiet, everyn_from, everyn_from_quiet, everyn_place)   \
  __extension__({                                                                                  \
    const unsigned long everyn_own = EVERYN_BITS(everyn_place),                                    \
                        everyn_quiet = 1UL << everyn_from_quiet;                                   \
    const unsigned long everyn_all = ~0UL >> (65 - 8 * sizeof(everyn_from));                       \
    const int everyn_signals =                                                                     \
        (everyn_own & everyn_all) - (everyn_all & ~(2 * everyn_quiet - 1)) - 1 < everyn_quiet - 1; \
    everyn_to everyn_wide =                                                                        \
        EVERYN_VALUE(everyn_from, everyn_signals ? everyn_own | everyn_quiet : everyn_own);        \
    if (everyn_signals)                                                                            \
      ((unsigned char*)&everyn_wide)[everyn_to_quiet / 8] ^= 1 << everyn_to_quiet % 8;             \
    everyn_wide;                                                                                   \
  })

#ifdef EVERYN_UNWRITTEN
/* Room for a result that comes through a pointer. If its neighbour changes, it was an array. */
#define EVERYN_ROOM(everyn_type, everyn_name) \
  everyn_type everyn_name[32];                \
  __builtin_memset(everyn_name, EVERYN_UNWRITTEN, 2 * sizeof *everyn_name);
#define EVERYN_REQUIRE_ONE(everyn_name)                                                  \
  __builtin_memset(everyn_name + 2, EVERYN_UNWRITTEN, sizeof *everyn_name);              \
  if (__builtin_memcmp(everyn_name + 1, everyn_name + 2, sizeof *everyn_name) != 0) {    \
    /* host.c's header has room for a message just before the mailbox. */                \
    __builtin_memcpy((char*)everyn_memory - 240, everyn_overrun, sizeof everyn_overrun); \
    return;                                                                              \
  }
static const char everyn_overrun[] = "wrote more than one value through a pointer";

/* long and long long have the same size, but C++ keeps pointers to them apart. */
#ifdef __cplusplus
struct everyn_pointer {
  explicit everyn_pointer(void* everyn_given) : everyn_to(everyn_given) {}
  template<class everyn_T> operator everyn_T*() const { return static_cast<everyn_T*>(everyn_to); }
  void* everyn_to;
};
#else
#define everyn_pointer(everyn_given) ((void*)(everyn_given))
#endif
#endif

#if defined EVERYN_SETS_ROUNDING || defined EVERYN_WATCHES
#include <errno.h>
#include <fenv.h>
#endif

#ifdef EVERYN_WATCHES
#define EVERYN_WATCHED(everyn_call)                \
  feclearexcept(FE_ALL_EXCEPT);                    \
  errno = 0;                                       \
  everyn_call;                                     \
  everyn_box->everyn_effects[everyn_i][1] = errno; \
  everyn_box->everyn_effects[everyn_i][0] = fetestexcept(FE_ALL_EXCEPT);
#else
#define EVERYN_WATCHED(everyn_call) everyn_call;
#endif

EVERYN_EXTERN unsigned long everyn_address(void) { return (unsigned long)everyn_function; }

EVERYN_EXTERN __attribute__((no_sanitize("undefined"))) void everyn_serve(void* everyn_memory) {
  struct everyn_mailbox* const everyn_box = (struct everyn_mailbox*)everyn_memory;
  const unsigned long everyn_size = everyn_box->everyn_size, everyn_mask = everyn_box->everyn_mask;
  const unsigned long everyn_step = everyn_box->everyn_step;
  unsigned long everyn_i = 0, everyn_offset = 0;
  for (; everyn_i < everyn_size; ++everyn_i, everyn_offset += everyn_step) {
    everyn_box->everyn_in_hand = everyn_i;
#ifdef EVERYN_SETS_ROUNDING
    fesetround((int)everyn_box->everyn_rounding);
#endif
    EVERYN_CALL(everyn_box->everyn_results[everyn_i])
#ifdef EVERYN_SETS_ROUNDING
    if (fegetround() != (int)everyn_box->everyn_rounding) everyn_box->everyn_changed_rounding = 1;
#endif
  }
  __asm__ __volatile__("" : : : "memory");
  everyn_box->everyn_in_hand = everyn_size;
}
