const char* counterGame(unsigned long n) {
  int moves = 0;
  while (n != 1) {
    unsigned long p = 1;
    while (p <= n / 2) p *= 2;
    n = n == p ? n / 2 : n - p;
    moves++;
  }
  return moves & 1 ? "Louise" : "Richard";
}
