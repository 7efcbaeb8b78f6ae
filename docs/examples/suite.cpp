// Three checks in one program: two arguments, a property, and code that works on whole arrays.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <everyn/everyn.hpp>
#include <span>

namespace {

void halve_all(std::span<const float> in, std::span<float> out) {
  std::ranges::transform(in, out.begin(), [](float x) { return x * 0.5F; });
}

}  // namespace

int main(int argc, char** argv) {
  const everyn::Check average(
      "average", everyn::product(everyn::all<std::int8_t>(), everyn::all<std::int8_t>()),
      [](int a, int b) { return (a + b) / 2; },
      [](int a, int b) { return (a / 2) + (b / 2) + (a % 2 + b % 2) / 2; });
  const everyn::Check gray = everyn::property(
      "gray-code", everyn::between(0U, 100'000'000U),
      [](unsigned n) { return std::has_single_bit((n ^ n >> 1U) ^ ((n + 1) ^ (n + 1) >> 1U)); });
  const everyn::Check halve(
      "halve", everyn::between(1.0F, 100.0F), [](float x) { return x / 2; },
      everyn::batched<float, float>(halve_all));
  return everyn::main(argc, argv, {average, gray, halve});
}
