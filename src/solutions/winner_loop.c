/* Calls a solution's function on a batch. It is compiled after the user's text, with
 * EVERYN_FUNCTION naming the function, so every name has a prefix and no header is included. The
 * mailbox's layout is that of function_runner.cpp. */
typedef unsigned long everyn_word;

enum { everyn_block = 1024, everyn_unanswered = 2 };

/* Each call costs one store: its answer, as a byte of `recent`. That also shows how far a block got
 * if the function crashes. A finished block is packed into `winners`, and `reached` moves past it.
 */
struct everyn_mailbox {
  everyn_word everyn_first, everyn_size, everyn_is_list;
  volatile everyn_word everyn_reached;
  char everyn_unreadable[96];
  unsigned char everyn_recent[everyn_block];
  everyn_word everyn_winners[131072];
  everyn_word everyn_list[65536];
};

/* 1 for Louise and 0 for Richard. Anything else is kept for the report, and gives 2. */
static inline everyn_word everyn_winner(struct everyn_mailbox* everyn_box,
                                        const char* everyn_name) {
  if (everyn_name && __builtin_strcmp(everyn_name, "Louise") == 0) return 1;
  if (everyn_name && __builtin_strcmp(everyn_name, "Richard") == 0) return 0;
  if (everyn_name && __builtin_strcmp(everyn_name, "Louise\n") == 0) return 1;
  if (everyn_name && __builtin_strcmp(everyn_name, "Richard\n") == 0) return 0;
  __builtin_strncpy(everyn_box->everyn_unreadable, everyn_name ? everyn_name : "(null)", 95);
  return 2;
}

#ifdef __cplusplus
template<class everyn_string> static inline auto everyn_winner(everyn_mailbox* everyn_box,
                                                               const everyn_string& everyn_name)
    -> decltype(everyn_name.data(), everyn_word()) {
  if (everyn_name.size() == 6 && __builtin_memcmp(everyn_name.data(), "Louise", 6) == 0) return 1;
  if (everyn_name.size() == 7 && __builtin_memcmp(everyn_name.data(), "Richard", 7) == 0) return 0;
  char everyn_copy[96] = "";
  everyn_name.copy(everyn_copy, 95);
  return everyn_winner(everyn_box, static_cast<const char*>(everyn_copy));
}
#endif

/* Gathers the lowest bits of sixteen bytes. */
static inline unsigned short everyn_lowest_bits(const unsigned char* everyn_bytes) {
#ifdef __SSE2__
  everyn_word __attribute__((vector_size(16))) everyn_words;
  __builtin_memcpy(&everyn_words, everyn_bytes, 16);
  return (unsigned short)__builtin_ia32_pmovmskb128(
      (char __attribute__((vector_size(16))))(everyn_words << 7));
#else
  /* The multiplication moves those of eight bytes into the top byte. */
  everyn_word everyn_words[2];
  __builtin_memcpy(everyn_words, everyn_bytes, 16);
  return (unsigned short)((everyn_words[0] & 0x0101010101010101) * 0x0102040810204080 >> 56 |
                          (everyn_words[1] & 0x0101010101010101) * 0x0102040810204080 >> 56 << 8);
#endif
}

static void everyn_pack(struct everyn_mailbox* everyn_box, everyn_word everyn_start) {
  unsigned char* const everyn_out = (unsigned char*)everyn_box->everyn_winners + everyn_start / 8;
#pragma GCC unroll 8
  for (everyn_word everyn_i = 0; everyn_i < everyn_block / 16; ++everyn_i) {
    const unsigned short everyn_bits =
        everyn_lowest_bits(everyn_box->everyn_recent + 16 * everyn_i);
    __builtin_memcpy(everyn_out + 2 * everyn_i, &everyn_bits, 2);
  }
  __builtin_memset(everyn_box->everyn_recent, everyn_unanswered, everyn_block);
  __asm__ __volatile__("" : : : "memory");
}

static inline __attribute__((always_inline)) void everyn_answer(struct everyn_mailbox* everyn_box,
                                                                int everyn_is_list) {
  const everyn_word everyn_first = everyn_box->everyn_first;
  const everyn_word everyn_size = everyn_box->everyn_size;
  volatile unsigned char* const everyn_recent = everyn_box->everyn_recent;
  for (everyn_word everyn_start = 0; everyn_start < everyn_size;) {
    everyn_word everyn_count = everyn_size - everyn_start;
    if (everyn_count > everyn_block) everyn_count = everyn_block;
#pragma GCC unroll 4
    for (everyn_word everyn_i = 0; everyn_i < everyn_count; ++everyn_i) {
      unsigned long long everyn_n = everyn_is_list
                                        ? everyn_box->everyn_list[everyn_start + everyn_i]
                                        : everyn_first + everyn_start + everyn_i;
      const everyn_word everyn_result = everyn_winner(everyn_box, EVERYN_FUNCTION(everyn_n));
      if (everyn_result > 1) return;
      everyn_recent[everyn_i] = (unsigned char)everyn_result;
    }
    everyn_pack(everyn_box, everyn_start);
    everyn_start += everyn_count;
    everyn_box->everyn_reached = everyn_start;
  }
}

#ifdef __cplusplus
extern "C"
#endif
    void everyn_serve(void* everyn_memory) {
  struct everyn_mailbox* const everyn_box = (struct everyn_mailbox*)everyn_memory;
  if (everyn_box->everyn_is_list) {
    everyn_answer(everyn_box, 1);
  } else {
    everyn_answer(everyn_box, 0);
  }
}
