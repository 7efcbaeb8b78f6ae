// A typical solution: it plays the game.
#include <string>

inline std::string counter_game(unsigned long long n) {
  bool louise_moved_last = false;
  for (; n != 1; louise_moved_last = !louise_moved_last) {
    const unsigned long long top = 1ULL << (63 - __builtin_clzll(n));
    n = n == top ? n / 2 : n - top;
  }
  return louise_moved_last ? "Louise" : "Richard";
}
