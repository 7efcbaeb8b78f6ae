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
};

/// Which ranges a clean sweep settles. A check one move deep settles only a set that no move
/// leaves.
enum class ScopeRule : std::uint8_t { any_range, prefix, power_of_two_prefix, whole_domain };

constexpr auto names_of(ScopeRule /*tag*/) {
  return std::to_array<std::string_view>(
      {"any-range", "prefix", "power-of-two-prefix", "whole-domain"});
}

/// How to show 64 stored bits.
enum class ValueFormat : std::uint8_t { number, signed_number, winner, float32, float64 };

constexpr auto names_of(ValueFormat /*tag*/) {
  return std::to_array<std::string_view>({"unsigned", "signed", "winner", "float32", "float64"});
}

struct ClaimInfo {
  std::string name{};
  std::string revision =
      "1";                  ///< Changes when results from before must not be mixed with new ones.
  Parameters parameters{};  ///< Resolved: defaults filled in, numbers in decimal.
  Candidate candidate{};
  Range domain{};
  ScopeRule scope_rule = ScopeRule::any_range;
  std::vector<std::string> totals{};
  ValueFormat input_format = ValueFormat::number;
  ValueFormat value_format = ValueFormat::number;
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

/// The first thing in which two jobs differ, as "seed 1, not 2"; nothing if they are the same job.
std::optional<std::string> difference(const Job& held, const Job& asked);

/// "counter", "nim (heaps=3 misere=0 size=256)".
std::string claim_title(const ClaimInfo& claim);

/// "the closed form", "formula 'n & 1'".
std::string candidate_title(const Candidate& candidate);

}  // namespace everyn
