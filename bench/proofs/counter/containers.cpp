#include <algorithm>
#include <string>
#include <vector>

std::string counterGame(unsigned long n) {
  std::vector<unsigned long> powers;
  for (int i = 0; i < 64; i++) powers.push_back(1UL << i);
  int moves = 0;
  for (; n > 1; moves++) {
    unsigned long top = *(std::upper_bound(powers.begin(), powers.end(), n) - 1);
    n = n == top ? n / 2 : n - top;
  }
  return moves % 2 ? "Louise" : "Richard";
}
