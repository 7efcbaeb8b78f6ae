/* Calls a user's C or C++ function on batches that everyn puts in shared memory. It is compiled
 * after the user's file, with EVERYN_FUNCTION naming the function, so every name has a prefix.
 * The layout of the mailbox is that of function_runner.cpp. */
#undef int /* contest code often makes it long long */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>

enum { everyn_block = 1024, everyn_unanswered = 2 };

/* Each call costs one store: its answer, as a byte of `recent`. That also shows how far a block got
 * if the function crashes. A finished block is packed into `winners`, and `reached` moves past it.
 */
struct everyn_mailbox {
  uint64_t everyn_first, everyn_size, everyn_is_list;
  volatile uint64_t everyn_reached;
  char everyn_unreadable[96];
  unsigned char everyn_recent[everyn_block];
  uint64_t everyn_winners[131072];
  uint64_t everyn_list[65536];
};

/* 1 for Louise and 0 for Richard. Anything else is kept for the report, and gives 2. */
static inline uint64_t everyn_winner(struct everyn_mailbox* everyn_box, const char* everyn_name) {
  if (everyn_name && strcmp(everyn_name, "Louise") == 0) return 1;
  if (everyn_name && strcmp(everyn_name, "Richard") == 0) return 0;
  if (everyn_name && strcmp(everyn_name, "Louise\n") == 0) return 1;
  if (everyn_name && strcmp(everyn_name, "Richard\n") == 0) return 0;
  strncpy(everyn_box->everyn_unreadable, everyn_name ? everyn_name : "(null)", 95);
  return 2;
}

#ifdef __cplusplus
template<class everyn_string> static inline auto everyn_winner(everyn_mailbox* everyn_box,
                                                               const everyn_string& everyn_name)
    -> decltype(everyn_name.data(), uint64_t()) {
  if (everyn_name.size() == 6 && memcmp(everyn_name.data(), "Louise", 6) == 0) return 1;
  if (everyn_name.size() == 7 && memcmp(everyn_name.data(), "Richard", 7) == 0) return 0;
  char everyn_copy[96] = "";
  everyn_name.copy(everyn_copy, 95);
  return everyn_winner(everyn_box, static_cast<const char*>(everyn_copy));
}
#endif

/* Gathers the lowest bits of sixteen bytes. */
static inline uint16_t everyn_lowest_bits(const unsigned char* everyn_bytes) {
#ifdef __SSE2__
  uint64_t __attribute__((vector_size(16))) everyn_words;
  memcpy(&everyn_words, everyn_bytes, 16);
  return (uint16_t)__builtin_ia32_pmovmskb128(
      (char __attribute__((vector_size(16))))(everyn_words << 7));
#else
  /* The multiplication moves those of eight bytes into the top byte. */
  uint64_t everyn_words[2];
  memcpy(everyn_words, everyn_bytes, 16);
  return (uint16_t)((everyn_words[0] & 0x0101010101010101) * 0x0102040810204080 >> 56 |
                    (everyn_words[1] & 0x0101010101010101) * 0x0102040810204080 >> 56 << 8);
#endif
}

static void everyn_pack(struct everyn_mailbox* everyn_box, uint64_t everyn_start) {
  unsigned char* const everyn_out = (unsigned char*)everyn_box->everyn_winners + everyn_start / 8;
#pragma GCC unroll 8
  for (uint64_t everyn_i = 0; everyn_i < everyn_block / 16; ++everyn_i) {
    const uint16_t everyn_bits = everyn_lowest_bits(everyn_box->everyn_recent + 16 * everyn_i);
    memcpy(everyn_out + 2 * everyn_i, &everyn_bits, 2);
  }
  memset(everyn_box->everyn_recent, everyn_unanswered, everyn_block);
  __asm__ __volatile__("" : : : "memory");
}

static inline __attribute__((always_inline)) void everyn_answer(struct everyn_mailbox* everyn_box,
                                                                int everyn_is_list) {
  const uint64_t everyn_first = everyn_box->everyn_first;
  const uint64_t everyn_size = everyn_box->everyn_size;
  volatile unsigned char* const everyn_recent = everyn_box->everyn_recent;
  for (uint64_t everyn_start = 0; everyn_start < everyn_size;) {
    uint64_t everyn_count = everyn_size - everyn_start;
    if (everyn_count > everyn_block) everyn_count = everyn_block;
#pragma GCC unroll 4
    for (uint64_t everyn_i = 0; everyn_i < everyn_count; ++everyn_i) {
      unsigned long long everyn_n = everyn_is_list
                                        ? everyn_box->everyn_list[everyn_start + everyn_i]
                                        : everyn_first + everyn_start + everyn_i;
      const uint64_t everyn_result = everyn_winner(everyn_box, EVERYN_FUNCTION(everyn_n));
      if (everyn_result > 1) return;
      everyn_recent[everyn_i] = (unsigned char)everyn_result;
    }
    everyn_pack(everyn_box, everyn_start);
    everyn_start += everyn_count;
    everyn_box->everyn_reached = everyn_start;
  }
}

static __attribute__((noinline)) void everyn_serve(struct everyn_mailbox* everyn_box) {
  if (everyn_box->everyn_is_list) {
    everyn_answer(everyn_box, 1);
  } else {
    everyn_answer(everyn_box, 0);
  }
}

/* Arguments: the descriptors of the mailbox and of a socket that carries one byte each way. */
int main(int everyn_argc, char** everyn_argv) {
  if (everyn_argc != 3) return 2;
  void* const everyn_memory = mmap(0, sizeof(struct everyn_mailbox), PROT_READ | PROT_WRITE,
                                   MAP_SHARED, atoi(everyn_argv[1]), 0);
  const int everyn_bell = atoi(everyn_argv[2]);
  char everyn_byte = 0;
  while (everyn_memory != MAP_FAILED && recv(everyn_bell, &everyn_byte, 1, 0) == 1) {
    everyn_serve((struct everyn_mailbox*)everyn_memory);
    send(everyn_bell, &everyn_byte, 1, 0);
  }
  return 2;
}
