// What was asked, whole. A ledger stores all of it, so `report` can read a claim that it has
// never heard of. Threads, kernel and shard are not here: they select how, and which part.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/types.hpp"

namespace everyn {

using Parameters = std::map<std::string, std::string>;

enum class CandidateKind : std::uint8_t { built_in, formula, code, program, function };

constexpr auto names_of(CandidateKind /*tag*/) {
  return std::to_array<std::string_view>({"built-in", "formula", "code", "program", "function"});
}

/// What the simulator is compared with.
struct Candidate {
  CandidateKind kind = CandidateKind::built_in;
  std::string text{};         ///< As typed: the formula, the file name or the command.
  std::string fingerprint{};  ///< Of what it means. Two candidates are the same if this is.

  /// Why the fingerprint may miss a change, if it may. Earlier results then cannot be inherited.
  std::string unpinned_by{};
};

/// Which ranges a clean sweep settles. A check one move deep settles only a set that no move
/// leaves.
enum class ScopeRule : std::uint8_t { any_range, prefix, power_of_two_prefix, whole_domain };

constexpr auto names_of(ScopeRule /*tag*/) {
  return std::to_array<std::string_view>(
      {"any-range", "prefix", "power-of-two-prefix", "whole-domain"});
}

/// How to show 64 stored bits.
enum class ValueFormat : std::uint8_t { number, signed_number, float16, float32, float64 };

constexpr auto names_of(ValueFormat /*tag*/) {
  return std::to_array<std::string_view>({"unsigned", "signed", "float16", "float32", "float64"});
}

constexpr bool is_float(ValueFormat format) { return format >= ValueFormat::float16; }

struct ClaimInfo {
  std::string name{};
  /// Changes when results from before must not be mixed with new ones.
  std::string revision = "1";
  Parameters parameters{};  ///< Resolved: defaults filled in, numbers in decimal.
  Candidate candidate{};
  Range domain{};
  ScopeRule scope_rule = ScopeRule::any_range;
  // The reductions that it keeps in each tally.
  std::vector<std::string> totals{};   ///< The names of its sums.
  std::string maximum{};               ///< The name of what it keeps the largest of, if anything.
  std::vector<std::string> buckets{};  ///< The names of its histogram's buckets.

  ValueFormat input_format = ValueFormat::number;
  unsigned input_bits = 64;  ///< Where a signed input has its sign.
  ValueFormat value_format = ValueFormat::number;
  std::vector<std::string> value_names{};  ///< What people call the values 0, 1 and so on.

  /// Whether a sweep with no bounds takes the whole domain, and not just 2^32 values. A ledger
  /// holds its own bounds, so it does not store this.
  bool whole_by_default = false;
};

enum class InputKind : std::uint8_t { range, spread, edges, random };

constexpr auto names_of(InputKind /*tag*/) {
  return std::to_array<std::string_view>({"range", "spread", "edges", "random"});
}

struct InputSpec {
  InputKind kind = InputKind::range;
  Range range{};    ///< Every N lies in it.
  Range indices{};  ///< What work, shards and ledgers count in. For `range` and `spread`, `range`.
  u64 seed = 0;

  friend bool operator==(const InputSpec&, const InputSpec&) = default;
};

struct Job {
  ClaimInfo claim;
  InputSpec inputs;
};

/// What `holds` is worth.
enum class Scope : std::uint8_t { exhaustive, sample, consistency };

constexpr auto names_of(Scope /*tag*/) {
  return std::to_array<std::string_view>({"exhaustive", "sample", "consistency"});
}

/// The scope of a check of every N in `range`.
Scope scope_of(const ClaimInfo& claim, Range range);

/// The same as difference(), for the claims alone.
std::optional<std::string> claim_difference(const ClaimInfo& held, const ClaimInfo& asked);

/// The first thing in which two jobs differ, as "seed 1, not 2"; nothing if they are the same job.
std::optional<std::string> difference(const Job& held, const Job& asked);

/// "counter", "nim (heaps=3 misere=0 size=256)".
std::string claim_title(const ClaimInfo& claim);

/// "the closed form", "formula 'n & 1'".
std::string candidate_title(const Candidate& candidate);

}  // namespace everyn
