/* The hardest hang to pin down: it comes last among the core edges, behind buffered output. */
#include <stdio.h>

int main(void) {
  unsigned long long n = 0;
  for (scanf("%llu", &n); scanf("%llu", &n) == 1;) {
    for (volatile int stuck = n > 1ULL << 63; stuck;) continue;
    puts(__builtin_parityll(n - 1) ? "Louise" : "Richard");
  }
}
