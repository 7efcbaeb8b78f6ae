// A solution of the Counter game that plays it out, for `everyn check` and `everyn prove --code`.
const char* counter_game(unsigned long long n) {
  int moves = 0;
  for (; n > 1; ++moves) {
    const unsigned long long top = 1ULL << (63 - __builtin_clzll(n));
    n = n == top ? n / 2 : n - top;
  }
  return moves % 2 == 1 ? "Louise" : "Richard";
}
