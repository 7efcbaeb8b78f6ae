// The operations that may have addresses as operands. Whatever could come out otherwise with the
// stack, the heap or a library at another place is undefined, so no proof can rest on one layout.
#pragma once

#include "machine/process.hpp"

namespace everyn::machine {

enum class Logic : std::uint8_t { bit_and, bit_or, bit_xor };

class Addresses {
 public:
  Addresses(Process& running, State& its_state) : process(running), state(its_state) {}

  Process& process;
  State& state;

  /// For an operand of a sum. Only a whole address, or its lower half, keeps its drift.
  [[nodiscard]] Datum term(const Datum& x) const;

  [[nodiscard]] Datum logic(Logic kind, const Datum& a, const Datum& b) const;
  [[nodiscard]] Datum shift_left(const Datum& x, const Datum& by) const;
  [[nodiscard]] Datum shift_right(const Datum& x, const Datum& by, bool is_signed) const;
  [[nodiscard]] Datum equal(const Datum& a, const Datum& b) const;
  [[nodiscard]] Datum less(const Datum& a, const Datum& b, bool is_signed = false) const;

  /// A stack pointer and a mask, as a function that needs more alignment combines them.
  [[nodiscard]] Datum realigned(const Datum& pointer, const Datum& mask) const;

 private:
  [[nodiscard]] Datum compared(const Datum& a, const Datum& b, Datum result, bool is_order) const;
  [[nodiscard]] Word is_ordinary(const Word& value, u64 drift) const;
};

}  // namespace everyn::machine
