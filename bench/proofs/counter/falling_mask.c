const char* counterGame(unsigned long n) {
  unsigned long mask = 1UL << 63;
  int moves = 0;
  while (n > 1) {
    while (!(n & mask)) mask >>= 1;
    if (n & (n - 1))
      n -= mask;
    else
      n /= 2;
    moves++;
  }
  return moves & 1 ? "Louise" : "Richard";
}
