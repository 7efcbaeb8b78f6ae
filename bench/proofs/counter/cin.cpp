#include <bitset>
#include <iostream>

int main() {
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  int games;
  std::cin >> games;
  for (unsigned long long n; games-- > 0 && std::cin >> n;)
    std::cout << (std::bitset<64>(n - 1).count() % 2 ? "Louise" : "Richard") << std::endl;
}
