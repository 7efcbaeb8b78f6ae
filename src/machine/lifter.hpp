// Turns machine code into short lists of simple steps, by way of what libVEX makes of it.
#pragma once

#include "machine/operations.hpp"

namespace everyn::machine {

/// A place in Block::values.
using Temporary = unsigned;

struct Step {
  enum class Kind : std::uint8_t {
    instruction,   ///< The one at `number` starts.
    get,           ///< From the register at `number`.
    put,           ///< To it.
    load,          ///< From an address, which must be a multiple of `number`.
    store,         ///< The same. A load or a store with a third input happens only if that is 1.
    move,          ///< An operation that only copies bits.
    compute,       ///< Any other operation.
    decide,        ///< One whose result is a condition.
    unknown,       ///< Its result is undefined.
    forget_flags,  ///< Those in the mask `number`.
    branch,        ///< To `number`, if its input is 1.
    crash,         ///< If its input is 1.
    refuse,
  };

  Kind kind = Kind::refuse;
  u64 number = 0;
  std::vector<Temporary> inputs{};
  Temporary output = 0;
  unsigned width = 0;  ///< Of the output.
  const Operation* operation = nullptr;
};

/// Instructions up to the first jump.
struct Block {
  enum class End : std::uint8_t { jump, call, back, system_call, trap, unknown };

  std::vector<Step> steps;
  End how = End::unknown;
  Temporary target = 0;
  u64 end = 0;  ///< The address after its last instruction.

  /// Its constants, and room for all that it computes. A block is never run twice at once.
  std::vector<Datum> values;

  /// Where it goes on in the same function, if that is known beforehand.
  [[nodiscard]] std::optional<u64> next() const;
};

Block lift(const Process& process, u64 address);

}  // namespace everyn::machine
