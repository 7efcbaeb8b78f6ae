// floor(|x| + 0.5) looks like rounding. On which of the 2^32 floats is it not?
#include <cmath>
#include <everyn/everyn.hpp>

int main(int argc, char** argv) {
  const auto exact = [](float x) { return std::round(x); };
  const auto shortcut = [](float x) { return std::copysign(std::floor(std::fabs(x) + 0.5F), x); };
  const everyn::Check check("round", everyn::all<float>(), exact, shortcut);
  return everyn::main(argc, argv, check);
}
