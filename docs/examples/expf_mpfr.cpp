// For which floats is expf not correctly rounded? With no tolerance, each result must be the exact
// one, rounded.
#include <cmath>
#include <everyn/everyn.hpp>

int main(int argc, char** argv) {
  const everyn::Check check("expf-rounding", everyn::all<float>(), everyn::mpfr("exp"),
                            [](float x) { return std::exp(x); });
  return everyn::main(argc, argv, check);
}
