const char* counterGame(unsigned long n) {
  int moves = 0;
  for (; n > 1; moves++) {
    unsigned long top = 1UL << (63 - __builtin_clzl(n));
    n = n == top ? n / 2 : n - top;
  }
  return moves % 2 ? "Louise" : "Richard";
}
