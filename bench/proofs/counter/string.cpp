#include <string>

std::string counterGame(unsigned long n) {
  std::string winner = "Richard";
  for (n--; n; n &= n - 1) winner = winner == "Louise" ? "Richard" : "Louise";
  return winner;
}
