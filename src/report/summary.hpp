// The one form in which sweep, prove, check and report give their results.
#pragma once

#include <string>
#include <vector>

#include "base/errors.hpp"
#include "ledger/ledger.hpp"

namespace everyn {

enum class Method : std::uint8_t { sweep, proof };

constexpr auto names_of(Method /*tag*/) {
  return std::to_array<std::string_view>({"sweep", "proof"});
}

enum class Verdict : std::uint8_t { holds, fails, incomplete, error };

constexpr auto names_of(Verdict /*tag*/) {
  return std::to_array<std::string_view>({"holds", "fails", "incomplete", "error"});
}

/// One of the things that a proof sets out to show.
struct Statement {
  std::string text;
  Verdict verdict = Verdict::incomplete;
};

/// One of the sweeps that `check` makes.
struct Stage {
  std::string name;
  Count planned = 0;
  Count checked = 0;
  Count mismatches = 0;
};

struct Summary {
  Job job;
  Method method = Method::sweep;
  Scope scope = Scope::exhaustive;
  std::optional<Shard> shard{};
  std::optional<Range>
      indices{};  ///< Those that the verdict speaks of; nothing for an empty shard.
  RangeSet gaps{};
  Count checked = 0;
  Tally tally{};
  std::vector<Mismatch> mismatches{};
  bool undecided = false;  ///< Something went wrong, but was not pinned to an N in time.
  std::string error{};     ///< Why the run cannot be trusted or saved.

  Seconds seconds{};
  unsigned threads = 0;
  std::string kernel{};
  Origin origin{};

  std::optional<Count> checked_now{};
  std::vector<Count> checked_by_rank{};

  bool from_ledger = false;
  std::vector<Leg> legs{};
  Count double_checked = 0;
  u64 shards = 0;  ///< The cut for which unfinished shards are named; 0 for none.

  std::vector<Statement> statements{};
  std::vector<Stage> stages{};
  std::vector<std::string> hints{};
  std::vector<std::string> notes{};
  std::string appendix{};  ///< Lines to end the text report with.

  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] ExitCode exit_code() const;
  [[nodiscard]] Count asked() const { return indices ? indices->size() : 0; }
  [[nodiscard]] bool counts_in_n() const { return job.inputs.kind == InputKind::range; }

  /// The bounds on N; nothing for an empty shard of a range.
  [[nodiscard]] std::optional<Range> range() const {
    return counts_in_n() ? indices : job.inputs.range;
  }

  /// The N from the start of a plain range that are settled, with no gap and no mismatch.
  [[nodiscard]] std::optional<Range> verified_prefix() const;
  [[nodiscard]] double rate() const;

  /// At the rate of the last leg that did any work.
  [[nodiscard]] std::optional<Seconds> time_left() const;
  [[nodiscard]] RangeSet unfinished_shards() const;
};

/// Speaks of the ledger's part if it has one, else of the whole job.
Summary summarise(const Ledger& ledger, std::size_t max_listed);

}  // namespace everyn
