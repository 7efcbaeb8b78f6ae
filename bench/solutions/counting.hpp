// The quickest kind of solution, on which any cost of the harness shows most.
inline const char* counter_game(unsigned long long n) {
  return __builtin_popcountll(n - 1) % 2 == 1 ? "Louise" : "Richard";
}
