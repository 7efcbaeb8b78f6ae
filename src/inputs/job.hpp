// What was asked, whole. A ledger stores all of it, so `report` can read a claim that it has
// never heard of. Threads, kernel and shard are not here: they select how, and which part.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "inputs/axes.hpp"
#include "os/loaded_code.hpp"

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
  std::string fingerprint{};  ///< Of what a formula means. Two are the same if this is.

  /// Whether it is the user's own code, which a ledger cannot hold.
  [[nodiscard]] bool is_users_code() const { return kind >= CandidateKind::code; }
};

/// A function or a program of the user's, as a report names it.
struct Judged {
  std::string role{};  ///< "reference", "candidate", "function" or "program".
  std::string name{};  ///< Empty for a function of a library check.
  std::string signature{};
  std::string from{};                ///< The file that defines it.
  std::vector<std::string> notes{};  ///< What was added to it, left out or assumed.
};

/// Which ranges a clean sweep settles. A check one move deep settles only a set that no move
/// leaves.
enum class ScopeRule : std::uint8_t { any_range, prefix, power_of_two_prefix, whole_domain };

constexpr auto names_of(ScopeRule /*tag*/) {
  return std::to_array<std::string_view>(
      {"any-range", "prefix", "power-of-two-prefix", "whole-domain"});
}

enum class ErrorUnit : std::uint8_t { ulp, relative, absolute };

constexpr auto names_of(ErrorUnit /*tag*/) {
  return std::to_array<std::string_view>({"ulp", "relative", "absolute"});
}

/// How far a result may be from the reference.
struct Tolerance {
  ErrorUnit unit = ErrorUnit::ulp;
  double limit = 0;

  /// How many digits of an error the reference's precision can vouch for.
  int digits = 8;

  /// Ledgers of versions 1 and 2 were measured by other rules. docs/reference/floats.md has both.
  bool by_older_rules = false;

  friend bool operator==(const Tolerance&, const Tolerance&) = default;
};

inline constexpr Count kUsualCount = Count{1} << 32U;
inline constexpr Count kWholeDomain = Count{1} << 64U;

struct ClaimInfo {
  std::string name{};
  /// Changes when results from before must not be mixed with new ones. For a user's code it is the
  /// user's word, and if it is empty, `code` stands in for it.
  std::string revision = "1";
  Parameters parameters{};  ///< Resolved: defaults filled in, numbers in decimal.
  Candidate candidate{};
  Range domain{};
  ScopeRule scope_rule = ScopeRule::any_range;
  std::vector<std::string> totals{};  ///< The names of the sums in each tally.

  /// With one, each tally also has the largest error and a histogram, and its first total counts
  /// the misrounded results.
  std::optional<Tolerance> tolerance{};

  Axes axes{};  ///< Those of a typed domain.

  // An older ledger may say that N is the bits of a float or a signed number.
  ValueFormat input_format = ValueFormat::number;
  unsigned input_bits = 64;  ///< Where a signed input has its sign.
  ValueFormat value_format = ValueFormat::number;
  std::vector<std::string> value_names{};  ///< What people call the values 0, 1 and so on.

  /// How many values a sweep with no bounds takes at most. A ledger holds its own bounds, so it
  /// does not store this.
  Count default_count = kUsualCount;

  /// The candidate's, where it is not the reference's: one may be signed and the other not.
  std::optional<ValueFormat> actual_format{};

  /// The user's code has processes of its own, whose cores are not known. This is not stored.
  bool runs_elsewhere = false;

  /// --range has cut the domain down, so a list may hold inputs outside it. This is not stored.
  bool is_narrowed = false;

  std::vector<Judged> judged{};
  std::vector<CodeFile> code{};

  /// Whether only some inputs count. The last total is then the number of the others.
  [[nodiscard]] bool has_condition() const { return parameters.contains("where"); }

  /// False if there are more than 2^64 inputs. `domain` then means nothing.
  [[nodiscard]] bool has_numbered_inputs() const { return axes.empty() || domain_of(axes); }

  /// Those that give the arguments. A plain N is one unsigned argument.
  [[nodiscard]] Axes arguments() const { return axes.empty() ? Axes{{.keys = domain}} : axes; }
};

enum class InputKind : std::uint8_t { range, spread, edges, random, file, search };

constexpr auto names_of(InputKind /*tag*/) {
  return std::to_array<std::string_view>({"range", "spread", "edges", "random", "file", "search"});
}

struct InputSpec {
  InputKind kind = InputKind::range;
  Range range{};    ///< Every N lies in it.
  Range indices{};  ///< What work, shards and ledgers count in. For `range` and `spread`, `range`.
  u64 seed = 0;

  /// Whether edges and random draws follow the type of the claim's inputs, as they do for floats.
  bool by_type = false;

  std::string file{};         ///< As typed. Only the fingerprint tells two lists apart.
  std::string fingerprint{};  ///< Of the file's distinct values.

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

/// Adds the files that `known` lacks, as late ones.
void add_late_code(std::vector<CodeFile>& known, const std::vector<CodeFile>& more);

/// `asked`, with the late files of `held` as they are now.
ClaimInfo with_late_code_of(const ClaimInfo& held, ClaimInfo asked);

/// The same as difference(), for the claims alone.
std::optional<std::string> claim_difference(const ClaimInfo& held, const ClaimInfo& asked);

/// The first thing in which two jobs differ, as "seed 1, not 2"; nothing if they are the same job.
std::optional<std::string> difference(const Job& held, const Job& asked);

/// "counter", "nim (heaps=3 misere=0 size=256)".
std::string claim_title(const ClaimInfo& claim);

/// "the closed form", "formula 'n & 1'".
std::string candidate_title(const Candidate& candidate);

}  // namespace everyn
