// The registers and the memory of all the inputs that have come to one instruction. A copy shares
// all that it has not changed, so a branch costs little, and so does finding what differs later.
#pragma once

#include <functional>

#include "machine/layout.hpp"

namespace everyn::machine {

struct Tree;

/// The addresses below this are the registers, at the offsets that VEX gives them.
inline constexpr u64 kRegisterBytes = 2048;

/// It checks no address. For that, see memory.hpp.
class State {
 public:
  State(Layout& layout, Word inputs) : guard(std::move(inputs)), layout_(&layout) {}

  /// The inputs that it is the state of. For others its contents mean nothing.
  Word guard;

  [[nodiscard]] Datum read(u64 address, unsigned bytes = 8) const;
  void write(u64 address, const Datum& datum);

  /// Only for `inputs`.
  void write(u64 address, const Datum& datum, const Word& inputs);

  /// Makes bytes of the stack, the heap or the registers undefined.
  void forget(u64 first, u64 end);
  void forget_stack_below(u64 address);

  /// The first state, with what `combine` gives for each slot of 8 bytes in which they may differ.
  using Combine = std::function<Datum(u64 address, std::span<const Datum>)>;
  static State combined(std::span<const State* const> states, const Combine& combine);

 private:
  [[nodiscard]] Datum slot(u64 address) const;
  void set_slot(u64 address, std::optional<Datum> datum);
  [[nodiscard]] std::size_t index_of(u64 address) const;

  Layout* layout_;
  std::shared_ptr<Tree> registers_;
  std::shared_ptr<Tree> memory_;
  u64 lowest_stack_ = kMaxU64;
};

/// One state for the inputs of several, which have none in common. There is at least one.
State merged(std::vector<State> states);

}  // namespace everyn::machine
