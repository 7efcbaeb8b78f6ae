#include <stdio.h>

int main(void) {
  int games;
  scanf("%d", &games);
  while (games--) {
    unsigned long long n;
    int moves = 0;
    scanf("%llu", &n);
    for (; n > 1; moves++) n -= n & (n - 1) ? 1ULL << (63 - __builtin_clzll(n)) : n / 2;
    printf("%s\n", moves % 2 ? "Louise" : "Richard");
  }
}
