// Builds a circuit of logic gates in a normal form: constants folded and equal gates shared. So a
// mask or a shift costs nothing, and a value that is known to be small stays narrow.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "base/types.hpp"

namespace everyn::formula {

/// The output of a gate, by the gate's place.
using Wire = std::uint16_t;

enum class GateKind : std::uint8_t {
  given,  ///< A constant or a bit of N.
  both,
  either,
  differ,
  first_only,
  choice,  ///< The second input where the first is set, and the third elsewhere.
  sum,     ///< A full adder's low bit. The gate after it is always its carry.
  carry,
  adder,  ///< Those two as one, when a circuit is run.
};

struct Gate {
  GateKind kind = GateKind::given;
  std::array<Wire, 3> inputs{};  ///< Those that it does not use are kZero.
};

inline constexpr Wire kZero = 0;
inline constexpr Wire kOne = 1;
inline constexpr Wire kFirstBitOfN = 2;
inline constexpr std::size_t kGivenWires = kFirstBitOfN + 64;

class Gates {
 public:
  /// Far more than would be quick to run.
  static constexpr std::size_t kMaxGates = 8192;

  struct Added {
    Wire sum;
    Wire carry;
  };

  Wire inverse(Wire a) { return differ(a, kOne); }
  Wire both(Wire a, Wire b);
  Wire either(Wire a, Wire b);
  Wire differ(Wire a, Wire b);
  Wire first_only(Wire a, Wire b) { return both(a, inverse(b)); }
  Wire choice(Wire condition, Wire yes, Wire no);
  Added add(Wire a, Wire b, Wire c);

  /// If so, the wires that it has returned mean nothing.
  [[nodiscard]] bool overflowed() const { return gates_.size() >= kMaxGates; }
  [[nodiscard]] const std::vector<Gate>& all() const { return gates_; }

 private:
  Wire intern(GateKind kind, Wire a, Wire b, Wire c = kZero);
  [[nodiscard]] std::optional<Wire> inverted_by(Wire wire) const;

  std::vector<Gate> gates_{kGivenWires};
  std::unordered_map<u64, Wire> known_;
};

}  // namespace everyn::formula
