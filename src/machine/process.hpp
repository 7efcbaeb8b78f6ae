// One build under proof: its image, the instruction that it is at, and the inputs that have failed.
#pragma once

#include "machine/state.hpp"
#include "symbolic/cases.hpp"

namespace everyn::machine {

using symbolic::Case;

using code_proofs::kThrown;

struct Fault {
  std::optional<MismatchKind> kind;  ///< Nothing if it is not known what these inputs do.
  std::string what;
  Place place;
  Word inputs;
  bool in_checked_build = false;
  std::vector<u64> calls{};  ///< For an exception, as they decide whether it is caught.

  /// With its place.
  [[nodiscard]] std::string text() const;
};

/// Gives a condition that may be true or false, whatever the input is.
using FreeChoice = std::function<Word()>;

/// Each function that notes a fault also takes its inputs out of the state's guard.
class Process {
 public:
  Process(const code_proofs::Build& build, FreeChoice choose_freely);

  Image image;
  Layout layout;

  /// Whether this is the build with sanitizers, which is run to find undefined behaviour.
  const bool is_checked;
  const FreeChoice free_choice;

  u64 at = 0;
  bool in_library = false;
  std::vector<u64> returns;  ///< Of the calls in progress.

  /// A trial run notes no faults.
  bool is_trial = false;

  /// Whether code may look at addresses. The C library must, and is trusted not to let it show.
  /// The sanitizers must too, and it is the other build that shows what the result depends on.
  [[nodiscard]] bool may_see_addresses() const { return in_library || is_checked; }

  /// Whether the first lies below the second, which may be either way in another run.
  Word lies_below(const Region& a, const Region& b);

  void fail(State& state, const Word& when, MismatchKind kind, std::string_view what);

  /// For what is not modelled.
  void refuse(State& state, const Word& when, std::string_view what);

  /// For what the language forbids. Optimised code is not bound by that, so there it is refused.
  void misuse(State& state, const Word& when, std::string_view what);

  /// Its value, for the inputs that remain.
  Word defined(State& state, const Datum& datum);

  /// The same, for what is used as a number and so must not be an address.
  Word number(State& state, const Datum& datum);

  /// An address's bits that may differ between runs become undefined.
  [[nodiscard]] Datum without_drift(const Datum& datum) const;

  /// For the state's inputs.
  std::vector<Case> cases(State& state, const Word& word);

  /// The innermost line of the user's. `origin`, unless 0, is an earlier instruction that is more
  /// to blame than this one.
  [[nodiscard]] Place place(u64 origin, bool or_offset) const;

  [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }

 private:
  void note(State& state, const Word& when, std::optional<MismatchKind> kind,
            const std::function<std::string()>& what, u64 origin = 0);
  [[nodiscard]] std::string doubt_text(Doubt doubt) const;

  std::map<std::pair<u64, u64>, Word> orders_;
  std::vector<Fault> faults_;
};

}  // namespace everyn::machine
