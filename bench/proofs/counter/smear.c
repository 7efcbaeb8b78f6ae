const char* counterGame(unsigned long n) {
  int louise = 0;
  while (n != 1) {
    unsigned long p = n;
    for (int by = 1; by < 64; by *= 2) p |= p >> by;
    p -= p >> 1;
    n = n == p ? n >> 1 : n ^ p;
    louise = !louise;
  }
  return louise ? "Louise" : "Richard";
}
