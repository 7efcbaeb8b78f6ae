// Builds a circuit of logic gates in a normal form: constants folded and equal gates shared. So a
// mask or a shift costs nothing, and a value that is known to be small stays narrow.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "base/types.hpp"

namespace everyn::formula {

/// A constant, a bit of N, or an output of a gate.
using Wire = std::uint16_t;

inline constexpr Wire kZero = 0;
inline constexpr Wire kOne = 1;
inline constexpr Wire kFirstBitOfN = 2;
inline constexpr std::size_t kWordBits = 64;
inline constexpr std::size_t kGivenWires = kFirstBitOfN + kWordBits;

/// Enough for a number from 0 to 64.
inline constexpr std::size_t kBitsOfACount = 7;

enum class GateKind : std::uint8_t {
  both,
  either,
  differ,
  first_only,
  choice,  ///< The second input where the first is set, and the third elsewhere.
  adder,   ///< Three bits in, their sum and its carry out.

  // A wide gate does the work of many small ones, and keeps what passes between them in registers.
  any,             ///< Whether any input is set.
  add,             ///< The bits of two numbers in turn, lowest first. Gives the sum and its carry.
  subtract,        ///< Likewise; gives the difference and its borrow.
  count_ones,      ///< Of 64 inputs.
  trailing_zeros,  ///< Of 64 inputs.
};

constexpr bool is_wide(GateKind kind) { return kind >= GateKind::any; }
constexpr bool ripples(GateKind kind) {
  return kind == GateKind::add || kind == GateKind::subtract;
}

struct Gate {
  GateKind kind;
  std::vector<Wire> inputs;
  Wire first_output;  ///< The others follow it.

  [[nodiscard]] std::size_t output_count() const;
};

class Gates {
 public:
  /// Far more than would be quick to run.
  static constexpr std::size_t kMaxWires = 8192;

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

  /// Adds a gate with nothing folded, unless it is there already. Returns its first output.
  Wire gate(GateKind kind, std::vector<Wire> inputs);

  /// If so, the wires that it has returned mean nothing.
  [[nodiscard]] bool overflowed() const { return wires_ >= kMaxWires; }
  [[nodiscard]] std::size_t wires() const { return wires_; }
  [[nodiscard]] const std::vector<Gate>& all() const { return gates_; }

 private:
  [[nodiscard]] std::optional<Wire> inverted_by(Wire wire) const;

  std::vector<Gate> gates_;
  std::size_t wires_ = kGivenWires;
  std::map<std::pair<GateKind, std::vector<Wire>>, Wire> known_;
  std::map<Wire, Wire> inverse_of_;
};

}  // namespace everyn::formula
