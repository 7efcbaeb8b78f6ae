// The sweep on a device. kernel_text.cpp puts these before it:
//   WIDTH, Word     a word of WIDTH times 32 lanes, and one game in each lane
//   PLANES          how many bits of the count of moves are compared
//   play()          the gates of the game and of the closed form
//   formula()       a user's formula in place of the closed form, if HAS_FORMULA

#define LANE_BITS (WIDTH == 1 ? 5 : WIDTH == 4 ? 7 : 8)
#define GROUP_THREADS 64
#define GOLDEN 0x9E3779B97F4A7C15UL

typedef union {
  Word word;
  uint parts[WIDTH];
} Parts;

// The 16 lowest planes of one word of a page. Every game starts from these, so the compiler cannot
// know any gate's result before the loop.
typedef struct __attribute__((aligned(64))) {
  Word planes[16];
} Row;

typedef struct {
  ulong ticket, played, sum, louise_wins, digest, mismatches, smallest, largest, checksum;
} Result;

INLINE ulong mix_bits(ulong index) {
  ulong x = (index + 1) * GOLDEN;
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9UL;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EBUL;
  return x ^ (x >> 31);
}

// Modulo 2^64-1.
INLINE ulong add_around(ulong a, ulong b) { return a + b + (a + b < a ? 1 : 0); }

INLINE ulong sum_of_parts(Word word) {
  const Parts all = {word};
  ulong sum = 0;
  for (int part = 0; part < WIDTH; ++part) sum += all.parts[part];
  return sum;
}

// The lanes of N's word that lie in its span of 2^bits values.
INLINE Word lanes_of_span(ulong n, uint bits) {
  Parts used;
  const uint own = (uint)n & (32 * WIDTH - 1);
  for (uint part = 0; part < WIDTH; ++part) {
    const uint in_part = bits >= 5 ? ~0U : ((1U << (1U << bits)) - 1) << (own & 31);
    used.parts[part] = (32 * part ^ own) >> (bits >= 5 ? bits : 5) == 0 ? in_part : 0;
  }
  return used.word;
}

#if HAS_FORMULA
INLINE Word formula_mismatches(ulong first, const Word* simulated, uint flipped) {
  Parts planes[PLANES];
  UNROLL for (int k = 0; k < PLANES; ++k) planes[k].word = simulated[k];
  Parts wrong;
  for (uint part = 0; part < WIDTH; ++part) {
    uint lanes = 0;
    for (uint lane = 0; lane < 32; ++lane) {
      uint expected = flipped >> lane & 1;
      UNROLL for (int k = 0; k < PLANES; ++k) expected ^= (planes[k].parts[part] >> lane & 1) << k;
      const ulong value = formula(first + 32 * part + lane);
      lanes |= ((PLANES == 1 && value != 0 ? 1 : value) != expected ? 1U : 0U) << lane;
    }
    wrong.parts[part] = lanes;
  }
  return wrong.word;
}
#endif

INLINE void count_mismatches(ulong first, Word lanes, Result* result) {
  const Parts wrong = {lanes};
  for (uint part = 0; part < WIDTH; ++part) {
    for (uint rest = wrong.parts[part]; rest != 0; rest &= rest - 1) {
      const ulong n = first + 32 * part + popcount(~rest & (rest - 1));
      const ulong scrambled = (n + 1) * GOLDEN;
      ++result->mismatches;
      result->smallest = n < result->smallest ? n : result->smallest;
      result->largest = n;
      result->checksum += scrambled ^ scrambled >> 32;
    }
  }
}

// Plays the 2^bits values from N. Unless it `counts`, they fill whole words.
INLINE void play_span(GLOBAL const Row* rows, ulong n, uint bits, uint flipped, bool counts,
                      Result* result) {
  const Word used = counts ? lanes_of_span(n, bits) : (Word)(~0U);
  Word wins = (Word)(0);
  Word other_moves = (Word)(0);
  Word any_wrong = (Word)(0);
  ulong first = n >> LANE_BITS << LANE_BITS;
  GLOBAL const Row* next = rows + ((n & 0xFFFF) >> LANE_BITS);
  NO_UNROLL for (uint left = bits > LANE_BITS ? 1U << (bits - LANE_BITS) : 1; left != 0; --left) {
    const Row row = *next++;
    Word counter[64];
    UNROLL for (int k = 0; k < 16; ++k) counter[k] = row.planes[k];
    UNROLL for (int k = 16; k < 64; ++k)
      counter[k] = UNFORESEEN((Word)(0U - (uint)(n >> k & 1)), row.planes[0]);
    Word closed_form[PLANES];
    Word simulated[PLANES];
    play(counter, closed_form, simulated);

    wins += popcount(simulated[0] & used);
    UNROLL for (int k = 1; k < PLANES; ++k) other_moves += popcount(simulated[k] & used) << k;
#if HAS_FORMULA
    const Word wrong = formula_mismatches(first, simulated, flipped);
#else
    Word wrong = simulated[0] ^ closed_form[0] ^ flipped;
    UNROLL for (int k = 1; k < PLANES; ++k) wrong |= simulated[k] ^ closed_form[k];
#endif
    any_wrong |= wrong;
    if (counts) count_mismatches(first, wrong & used, result);
    first += 32 * WIDTH;
  }
  if (!counts) result->mismatches = sum_of_parts(popcount(any_wrong));
  result->played = 1UL << bits;
  result->louise_wins = sum_of_parts(wins);
  result->sum = result->louise_wins + sum_of_parts(other_moves);
  const ulong term = mix_bits(n >> 16);
  const ulong times = result->sum + result->played;
  result->digest = add_around(term * times, mul_hi(term, times));
}

// The arguments are those of a Launch. `long_stride` is the walk's stride for 2^15 pages, which
// keeps each product below 2^63.
#define SWEEP(name, counts)                                                                       \
  KERNEL void name(GLOBAL const Row* rows, GLOBAL Result* results, ulong first_page, ulong pages, \
                   ulong stride, ulong long_stride, ulong position, ulong offset, ulong spans,    \
                   ulong span_bits, ulong chunk_bits, ulong flipped, ulong ticket) {              \
    LOCAL Result of_group[GROUP_THREADS];                                                         \
    const ulong span = get_global_id(0);                                                          \
    const ulong place = offset + (span << span_bits);                                             \
    const ulong steps = (place >> 16 & 0x7FFF) * stride + (place >> 31) * long_stride;            \
    const ulong n = (first_page + (position + steps) % pages) << 16 | (place & 0xFFFF);           \
    Result own = {ticket, 0, 0, 0, 0, 0, ~0UL, 0, 0};                                             \
    if (span < spans) play_span(rows, n, (uint)span_bits, (uint)flipped, counts, &own);           \
    of_group[get_local_id(0)] = own;                                                              \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                 \
    const uint in_chunk = 1U << (chunk_bits - span_bits);                                         \
    if (span < spans && span % in_chunk == 0) {                                                   \
      for (uint other = 1; other < in_chunk; ++other)                                             \
        own = added(own, of_group[get_local_id(0) + other]);                                      \
      results[span / in_chunk] = own;                                                             \
    }                                                                                             \
  }

INLINE Result added(Result a, Result b) {
  a.played += b.played;
  a.sum += b.sum;
  a.louise_wins += b.louise_wins;
  a.digest = add_around(a.digest, b.digest);
  a.mismatches += b.mismatches;
  a.smallest = b.smallest < a.smallest ? b.smallest : a.smallest;
  a.largest = b.largest > a.largest ? b.largest : a.largest;
  a.checksum += b.checksum;
  return a;
}

SWEEP(count, true)
#if !HAS_FORMULA
SWEEP(scan, false)
#endif
