// Runs what a question is about on its arguments, and finds the inputs that fail.
#pragma once

#include <deque>
#include <span>

#include "interpreter/machine.hpp"
#include "source_proofs/protocol.hpp"

namespace everyn::interpreter {

/// Two values that should be equal, wide enough for any 64-bit integer of either sign.
struct Comparison {
  Value expected;
  Value actual;
};

class Run {
 public:
  /// Throws NotModelled and proofs::TooHard.
  Run(std::span<const Ir> modules, const source_proofs::Question& question,
      const std::vector<Value>& arguments);

  [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }

  /// The inputs without a fault. The comparisons speak of these.
  [[nodiscard]] const Value& answered() const { return answered_; }
  [[nodiscard]] const std::vector<Comparison>& comparisons() const { return comparisons_; }
  [[nodiscard]] bool takes_n_as_signed() const { return takes_n_as_signed_; }

  /// So far each function was called once, in a new process. This shows that every later call
  /// gives the same, whatever came before it, or else throws NotModelled.
  void require_later_calls_alike();

 private:
  struct Callee {
    Callee(const Ir& ir, Flow& flow) : machine(ir, flow) {}

    Machine machine;
    Memory::Snapshot at_start;
    std::string symbol;
    Value result;
  };

  void run_program(const Ir& ir);
  Value run_function(std::span<const Ir> modules, const source_proofs::Function& function);
  Value call(Callee& callee);
  void note_sign(Machine& machine, const std::string& variable);

  Flow flow_;
  std::vector<Datum> arguments_;
  std::deque<Callee> callees_;
  std::vector<Fault> faults_;
  Value answered_;
  std::vector<Comparison> comparisons_;
  bool takes_n_as_signed_ = false;
};

}  // namespace everyn::interpreter
