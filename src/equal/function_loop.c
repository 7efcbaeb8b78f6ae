/* Calls one side of `everyn equal` on a batch. It is compiled after the user's text, so every name
 * has a prefix. It calls through a pointer, so the function that runs is the one that other files
 * would call. The mailbox's layout is that of hosted_evaluator.cpp, which explains it. */
struct everyn_mailbox {
  unsigned long everyn_size, everyn_mask;
  volatile unsigned long everyn_in_hand;
  unsigned long everyn_step, everyn_padding[4], everyn_arguments[8][65536];
  EVERYN_RESULT everyn_results[65536];
};

/* The first bytes of the argument's bits, as a value of that type. */
#define EVERYN_ARGUMENT(everyn_type, everyn_place)                           \
  __extension__({                                                            \
    const unsigned long everyn_bits =                                        \
        everyn_box->everyn_arguments[everyn_place][everyn_i & everyn_mask] + \
        (everyn_place == EVERYN_LAST ? everyn_offset : 0);                   \
    everyn_type everyn_value;                                                \
    __builtin_memcpy(&everyn_value, &everyn_bits, sizeof everyn_value);      \
    everyn_value;                                                            \
  })

EVERYN_EXTERN unsigned long everyn_address(void) { return (unsigned long)everyn_function; }

EVERYN_EXTERN __attribute__((no_sanitize("undefined"))) void everyn_serve(void* everyn_memory) {
  struct everyn_mailbox* const everyn_box = (struct everyn_mailbox*)everyn_memory;
  const unsigned long everyn_size = everyn_box->everyn_size, everyn_mask = everyn_box->everyn_mask;
  const unsigned long everyn_step = everyn_box->everyn_step;
  unsigned long everyn_i = 0, everyn_offset = 0;
  for (; everyn_i < everyn_size; ++everyn_i, everyn_offset += everyn_step) {
    everyn_box->everyn_in_hand = everyn_i;
    EVERYN_CALL(everyn_box->everyn_results[everyn_i])
  }
  __asm__ __volatile__("" : : : "memory");
  everyn_box->everyn_in_hand = everyn_size;
}
