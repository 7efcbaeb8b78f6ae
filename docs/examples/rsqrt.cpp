// The inverse square root from the constant 0x5f3759df, with one Newton step. Its relative error
// repeats whenever x grows fourfold, so [1, 4) has all of it.
#include <bit>
#include <cmath>
#include <everyn/everyn.hpp>

int main(int argc, char** argv) {
  const auto exact = [](double x) { return 1 / std::sqrt(x); };
  const auto fast = [](float x) {
    const auto guess = std::bit_cast<float>(0x5f3759dfU - (std::bit_cast<std::uint32_t>(x) >> 1U));
    return guess * (1.5F - 0.5F * x * guess * guess);
  };
  everyn::Check check("rsqrt", everyn::between(1.0F, std::nextafter(4.0F, 0.0F)), exact, fast);
  return everyn::main(argc, argv, check.within_relative(1.76e-3));
}
