static unsigned char ones[256];

const char* counterGame(unsigned long n) {
  if (!ones[1])
    for (int i = 1; i < 256; i++) ones[i] = ones[i / 2] + i % 2;
  int moves = 0;
  for (n--; n; n >>= 8) moves += ones[n & 255];
  return moves % 2 ? "Louise" : "Richard";
}
