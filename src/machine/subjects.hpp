// Runs the builds that a question is about, one after another, and finds the inputs that fail. An
// input that fails in one build is not given to the next, so each is counted once.
#pragma once

#include <deque>

#include "machine/system.hpp"

namespace everyn::machine {

/// All that the code is given.
struct Givens {
  std::vector<Word> arguments;  ///< One for each parameter of the question.
  Games games{};                ///< For a program.
  FreeChoice free_choice{};
};

Word is_within(const Word& key, const Axis& axis);

/// As Axis::bits_at(), but at the axis's own width.
Word bits_at(const Word& key, const Axis& axis);

/// By the closed form, which `everyn prove counter-winner` proves equal to the game.
Word winner_of(const Word& n);

/// Two results that should be equal, wide enough for any 64-bit integer of either sign.
struct Comparison {
  Word expected;
  Word actual;
};

class Run {
 public:
  /// Both outlive it. Throws NotModelled.
  Run(const code_proofs::Question& question, const Givens& givens);

  [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }

  /// The inputs without a fault. The comparisons speak of these.
  [[nodiscard]] const Word& answered() const { return answered_; }
  [[nodiscard]] const Word& excluded() const { return excluded_; }
  [[nodiscard]] const std::vector<Comparison>& comparisons() const { return comparisons_; }

  /// Whether the diagrams outgrew their cap. The last fault then has the inputs that were left.
  [[nodiscard]] bool is_too_large() const { return is_too_large_; }
  [[nodiscard]] bool reads_n_as_signed() const {
    return sessions_.back().system.reads_n_as_signed();
  }

  /// Sets of inputs, one for each way that a condition has come out in a real build.
  [[nodiscard]] std::vector<Word> paths() const;

  /// So far each function was called once, in a new process. This adds a fault unless every later
  /// call gives the same, whatever came before it.
  void require_later_calls_alike();

 private:
  struct Session {
    Session(const code_proofs::Build& own, const Givens& givens, bool is_program);

    const code_proofs::Build& build;
    Machine machine;
    System system;
    std::optional<State> before;  // a function's first call
    std::optional<State> after;
    u64 heap_before = 0;
    Word result;
  };

  void run(Session& session);
  Word call(Session& session, State& state) const;
  void take_faults(const Session& session);

  const Givens& givens_;
  bool is_program_;
  std::deque<Session> sessions_;
  std::vector<Fault> faults_;
  std::vector<Fault> foreseen_;  // by the checked build, for the real one
  Word answered_ = Word::truth(true);
  Word excluded_;  // by the condition
  std::vector<Comparison> comparisons_;
  bool is_too_large_ = false;
};

}  // namespace everyn::machine
