/* Pairs of functions that agree: NAME_plain says what is meant, and NAME is the trick. */
#include <stdint.h>
typedef uint64_t u64;
typedef uint32_t u32;
typedef int64_t i64;

int popcount_plain(u64 x) {
  int count = 0;
  for (; x; x >>= 1) count += x & 1;
  return count;
}
int popcount(u64 x) {
  x -= x >> 1 & 0x5555555555555555;
  x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
  return ((x + (x >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
}

int parity_plain(u64 x) { return popcount_plain(x) % 2; }
int parity(u64 x) {
  for (int by = 32; by > 2; by /= 2) x ^= x >> by;
  return 0x6996 >> (x & 15) & 1;
}

u64 reverse_plain(u64 x) {
  u64 reversed = 0;
  for (int i = 0; i < 64; i++) reversed = reversed << 1 | (x >> i & 1);
  return reversed;
}
u64 reverse(u64 x) {
  x = (x >> 1 & 0x5555555555555555) | (x & 0x5555555555555555) << 1;
  x = (x >> 2 & 0x3333333333333333) | (x & 0x3333333333333333) << 2;
  x = (x >> 4 & 0x0F0F0F0F0F0F0F0F) | (x & 0x0F0F0F0F0F0F0F0F) << 4;
  return __builtin_bswap64(x);
}

int de_bruijn_plain(u64 x) { return x ? __builtin_ctzll(x) : 0; }
int de_bruijn(u64 x) {
  static unsigned char place[64];
  const u64 sequence = 0x03F79D71B4CB0A89;
  if (!place[63])
    for (int i = 0; i < 64; i++) place[sequence << i >> 58] = i;
  return place[(x & -x) * sequence >> 58];
}

u64 xorshift_plain(u64 x) { return x; }
u64 xorshift(u64 x) {
  x ^= x << 13;
  x ^= x >> 7;
  x ^= x << 17;
  for (int by = 17; by < 64; by *= 2) x ^= x << by;
  for (int by = 7; by < 64; by *= 2) x ^= x >> by;
  for (int by = 13; by < 64; by *= 2) x ^= x << by;
  return x;
}

u64 morton_plain(u32 x, u32 y) {
  u64 code = 0;
  for (int i = 0; i < 32; i++)
    code |= (u64)(x >> i & 1) << 2 * i | (u64)(y >> i & 1) << (2 * i + 1);
  return code;
}
static u64 spread(u64 x) {
  x = (x | x << 16) & 0x0000FFFF0000FFFF;
  x = (x | x << 8) & 0x00FF00FF00FF00FF;
  x = (x | x << 4) & 0x0F0F0F0F0F0F0F0F;
  x = (x | x << 2) & 0x3333333333333333;
  return (x | x << 1) & 0x5555555555555555;
}
u64 morton(u32 x, u32 y) { return spread(x) | spread(y) << 1; }

u64 saturating_add_plain(u64 a, u64 b) { return a > UINT64_MAX - b ? UINT64_MAX : a + b; }
u64 saturating_add(u64 a, u64 b) { return (a + b) | -(u64)(a + b < a); }

u64 average_plain(u64 a, u64 b) { return ((unsigned __int128)a + b) / 2; }
u64 average(u64 a, u64 b) { return (a & b) + ((a ^ b) >> 1); }

i64 minimum_plain(i64 a, i64 b) { return a < b ? a : b; }
i64 minimum(i64 a, i64 b) { return b ^ ((a ^ b) & -(i64)(a < b)); }

u64 magnitude_plain(i64 x) { return x < 0 ? -(u64)x : (u64)x; }
u64 magnitude(i64 x) { return ((u64)x ^ (u64)(x >> 63)) - (u64)(x >> 63); }

u64 next_power_plain(u64 x) {
  u64 power = 1;
  while (power && power < x) power *= 2;
  return power;
}
u64 next_power(u64 x) {
  x -= x != 0;
  for (int by = 1; by < 64; by *= 2) x |= x >> by;
  return x + 1;
}

int zero_byte_plain(u64 x) {
  for (int i = 0; i < 64; i += 8)
    if ((x >> i & 255) == 0) return 1;
  return 0;
}
int zero_byte(u64 x) { return ((x - 0x0101010101010101) & ~x & 0x8080808080808080) != 0; }

u64 gray_plain(u64 x) { return x; }
u64 gray(u64 x) {
  x ^= x >> 1;
  for (int by = 1; by < 64; by *= 2) x ^= x >> by;
  return x;
}

u64 zigzag_plain(i64 x) { return x < 0 ? 2 * (u64)(-(x + 1)) + 1 : 2 * (u64)x; }
u64 zigzag(i64 x) { return (u64)x << 1 ^ (u64)(x >> 63); }

int digits_plain(u64 x) {
  int digits = 1;
  for (u64 power = 10; digits < 20 && x >= power; power *= 10) digits++;
  return digits;
}
int digits(u64 x) {
  u64 powers[20] = {1};
  for (int i = 1; i < 20; i++) powers[i] = 10 * powers[i - 1];
  int guess = (64 - __builtin_clzll(x | 1)) * 1233 >> 12;
  return guess + ((x | 1) >= powers[guess]);
}

/* These are hard for diagrams. */

u32 divide32_plain(u32 x) { return x / 10; }
u32 divide32(u32 x) { return x * 0xCCCCCCCDULL >> 35; }

u32 root32_plain(u32 x) {
  u32 root = 0;
  for (u32 bit = 1 << 15; bit; bit >>= 1)
    if ((root | bit) * (root | bit) <= x) root |= bit;
  return root;
}
u32 root32(u32 x) {
  u32 root = 0;
  for (u32 bit = 1 << 30; bit; bit >>= 2) {
    if (x >= root + bit) {
      x -= root + bit;
      root = (root >> 1) + bit;
    } else {
      root >>= 1;
    }
  }
  return root;
}

u64 divide64_plain(u64 x) { return x / 10; }
u64 divide64(u64 x) { return (unsigned __int128)x * 0xCCCCCCCCCCCCCCCD >> 67; }
