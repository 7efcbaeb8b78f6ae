// How a proof gives up. It needs no BuDDy, so that a build without that can name it.
#pragma once

#include <stdexcept>

namespace everyn::symbolic {

/// The most nodes that decision diagrams may have.
inline constexpr int kMaxNodes = 4'000'000;

/// Nothing was decided.
class TooHard : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace everyn::symbolic
