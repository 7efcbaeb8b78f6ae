static int mover_wins(unsigned long n) {
  if (n == 1) return 0;
  unsigned long top = 1UL << (63 - __builtin_clzl(n));
  return !mover_wins(n == top ? n / 2 : n - top);
}

const char* counterGame(unsigned long n) { return mover_wins(n) ? "Louise" : "Richard"; }
