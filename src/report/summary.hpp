// The one form in which sweep, prove, check and report give their results.
//
// A verdict is never set. It is derived, and `holds` needs positive evidence of one of five kinds
// for all that was asked. A summary that nobody filled in has none, and so is incomplete.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "base/errors.hpp"
#include "coverage/regions.hpp"
#include "report/history.hpp"

namespace everyn {

enum class Verdict : std::uint8_t { holds, fails, incomplete, error };

constexpr auto names_of(Verdict /*tag*/) {
  return std::to_array<std::string_view>({"holds", "fails", "incomplete", "error"});
}

constexpr ExitCode exit_code_of(Verdict verdict) {
  constexpr std::array kCodes{ExitCode::holds, ExitCode::fails, ExitCode::incomplete,
                              ExitCode::error};
  return kCodes[static_cast<std::size_t>(verdict)];
}

/// What was asked for, and how much of it is done.
struct Extent {
  std::optional<Range> indices{};  ///< Nothing for an empty shard.
  RangeSet gaps{};
  Count checked = 0;

  [[nodiscard]] Count asked() const { return indices ? indices->size() : 0; }
  [[nodiscard]] bool finished() const { return gaps.empty() && checked >= asked(); }
};

struct Failures {
  Count count = 0;
  std::vector<Mismatch> smallest{};
  std::vector<Region> regions{};
  std::map<u64, HostSet> seen_by{};  ///< For each N that is named above, if it was swept.

  [[nodiscard]] HostSet hosts_of(const Mismatch& mismatch) const {
    const auto found = seen_by.find(mismatch.n);
    return found != seen_by.end() ? found->second : HostSet();
  }
};

/// What playing values has given, and how it was done.
struct Played {
  Tally tally{};
  unsigned threads = 0;
  std::string kernel{};
  double per_second = 0;
  std::optional<Seconds> cpu_seconds{};
};

struct SweepEvidence {
  Played played{};
  std::optional<Shard> shard{};
  History history{};

  /// The N from the start of a plain range that are settled, with no gap and no mismatch.
  std::optional<Range> verified_prefix{};

  bool from_ledger = false;
  std::optional<Count> checked_now{};
  std::vector<Count> checked_by_rank{};
  Count recheck_left = 0;  ///< Of a re-check that was begun.

  /// What to type to settle a dispute or to redo distrusted work.
  std::string next_command{};
};

/// One of the things that a proof sets out to show.
struct Statement {
  std::string text;
  Verdict verdict = Verdict::incomplete;
};

struct ProofEvidence {
  std::vector<Statement> statements{};  ///< None if the proof gave up.
};

/// One of the sweeps that `check` makes.
struct Stage {
  std::string name;
  Count planned = 0;
  Count checked = 0;
  Count mismatches = 0;
};

/// The extent is that of the first stage, which alone must finish.
struct CheckEvidence {
  Played played{};
  std::vector<Stage> stages{};
  bool in_doubt = false;  ///< Something went wrong, but was not pinned to an N in time.
  std::vector<std::string> hints{};
  std::string transcript{};  ///< The first failing game, played out.
};

/// The inputs at which code fails in one way at one line.
struct FailureCause {
  std::string what;
  std::string file;
  unsigned line = 0;  ///< 0 for a wrong answer, which has no line.
  std::string count;  ///< In decimal, as it may pass 2^128.
  Mismatch first;
};

/// Of a user's C or C++. The extent has no indices if there are more than 2^64 inputs.
struct CodeEvidence {
  std::vector<Statement> statements{};  ///< None if nothing was decided.
  std::string solver{};                 ///< Empty if diagrams decided.
  std::vector<FailureCause> causes{};
  bool counts_are_exact = true;  ///< Else they are lower bounds.
  Count replayed = 0;  ///< The inputs on which the user's own build agrees with the proof.
};

/// Of a user's code that was run on some inputs, with no ledger. The job's inputs say which.
struct SampleEvidence {
  /// These very inputs were asked for, and all were run. Else it stands in for a better method.
  bool is_all_that_was_asked = false;
  std::optional<Tally> tally{};  ///< Nothing for a search, whose counts say nothing of the domain.
  unsigned threads = 1;
};

using Evidence = std::variant<std::monostate, SweepEvidence, ProofEvidence, CheckEvidence,
                              CodeEvidence, SampleEvidence>;

struct Summary {
  Job job{};
  Scope scope = Scope::sample;
  Extent extent{};
  Failures failures{};
  Evidence evidence{};

  std::vector<Peak> worst{};  ///< The largest errors, if there is a tolerance.

  /// The largest error for each bar of a plot; negative where there is none. The bars share out the
  /// N of a sweep, or the first argument of a sample.
  std::vector<Maximum> profile{};

  /// How many of the checked inputs the condition has left out, in decimal. Empty if not known.
  std::string excluded{};

  Seconds seconds{};
  Origin origin{};
  std::vector<std::string> notes{};
  std::string error{};  ///< Why the run cannot be trusted or saved.

  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] bool is_only_consistent() const;

  /// The condition was false for every input, so nothing was compared.
  [[nodiscard]] bool is_vacuous() const;

  /// Null unless it has counted its errors.
  [[nodiscard]] const Tally* tally() const;

  /// Its notes, and then those on how the user's code was taken.
  [[nodiscard]] std::vector<std::string> all_notes() const;

  [[nodiscard]] ExitCode exit_code() const { return exit_code_of(verdict()); }
  [[nodiscard]] bool counts_in_n() const { return job.inputs.kind == InputKind::range; }

  /// The bounds on N; nothing for an empty shard of a range, or if the inputs have no N.
  [[nodiscard]] std::optional<Range> range() const {
    if (!job.claim.has_numbered_inputs()) return std::nullopt;
    return counts_in_n() ? extent.indices : job.inputs.range;
  }
};

/// Lets std::visit take one lambda for each kind of evidence.
template <class... Lambdas>
struct ForEachKind : Lambdas... {  // NOLINT(misc-multiple-inheritance): that is the idiom
  using Lambdas::operator()...;
};
template <class... Lambdas>
ForEachKind(Lambdas...) -> ForEachKind<Lambdas...>;

}  // namespace everyn
