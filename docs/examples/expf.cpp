// How far is the C library's expf from the truth, on each of the 2^32 floats?
#include <cmath>
#include <everyn/everyn.hpp>

int main(int argc, char** argv) {
  const auto in_double = [](double x) { return std::exp(x); };
  const auto in_float = [](float x) { return std::exp(x); };
  everyn::Check check("expf", everyn::all<float>(), in_double, in_float);
  return everyn::main(argc, argv, check.within_ulps(1));
}
