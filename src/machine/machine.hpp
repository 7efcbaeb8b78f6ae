// Runs a build's machine code on all inputs at once. At a branch the inputs part, each set with a
// state of its own, and where their paths meet the states merge again.
#pragma once

#include "machine/block_order.hpp"

namespace everyn::machine {

/// A state, and the instruction that it goes on with.
struct Edge {
  u64 to = 0;
  State state;
};

class Machine {
 public:
  /// Stands in for a function, and gives its result. With nothing, the real code runs after all.
  using Hook = std::function<std::optional<Datum>(State&)>;

  Machine(const code_proofs::Build& build, FreeChoice free_choice);

  Process process;
  std::unordered_map<u64, Hook> hooks;

  /// Hooks that only report undefined behaviour.
  std::set<u64> reports;

  /// Gives the result of a system call.
  std::function<Datum(State&)> system_call;

  /// Hooks each function for whose name `hook_for` gives one.
  void hook(const std::function<Hook(std::string_view)>& hook_for, bool only_in_library = false);

  /// Runs from where the image has stopped, until no input is left.
  void run(State state);

  /// Leaves the inputs that return in the state.
  Datum call(State& state, u64 function, std::initializer_list<Datum> arguments);

  /// In a hook.
  static Datum argument(const State& state, std::size_t place);

  /// For each way that a condition has come out, the inputs for which it first did.
  [[nodiscard]] const std::map<std::pair<u64, bool>, Word>& outcomes() const { return outcomes_; }

 private:
  friend class Frame;

  /// Where a block's inputs go. Those in `returned` have left the function.
  struct Exits {
    std::vector<Edge> edges;
    std::vector<State> returned;
  };

  Block& block_at(u64 address);
  State run_function(u64 entry, State state, u64 back);
  void run_block(u64 address, u64 stop, State state, BlockOrder& order, Exits& exits);
  bool run_hook(u64 address, State& state, Exits& exits);
  void run_step(const Step& step, Block& block, State& state);
  void access(const Step& step, Block& block, State& state);
  void branch(const Step& step, const Block& block, State& state, Exits& exits);
  void end_block(const Block& block, State state, BlockOrder& order, Exits& exits);
  void go_back(State state, const Datum& target, Exits& exits);
  void go(u64 to, State state, Exits& exits);
  void leave_scopes(u64 to, State& state);
  std::vector<Edge> targets(State state, const Datum& target);
  void note_outcome(const State& state, const Word& condition);
  bool leads_to_report(u64 address);

  std::unordered_map<u64, Block> blocks_;
  std::unordered_map<u64, BlockOrder> orders_;
  std::map<std::pair<u64, bool>, Word> outcomes_;
  std::multimap<u64, Scope> scopes_;  // by their last address
};

}  // namespace everyn::machine
