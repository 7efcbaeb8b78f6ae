// Compilers divide by 10 with a multiplication and a shift. Is that exact for every 32-bit N?
#include <cstdint>
#include <everyn/everyn.hpp>

int main(int argc, char** argv) {
  const auto divide = [](std::uint32_t n) { return n / 10; };
  const auto multiply_and_shift = [](std::uint32_t n) { return n * 0xCCCCCCCDULL >> 35U; };
  const everyn::Check check("divide-by-10", {0, 0xFFFFFFFF}, divide, multiply_and_shift);
  return everyn::main(argc, argv, check);
}
