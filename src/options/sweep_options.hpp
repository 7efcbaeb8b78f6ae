// The options of `sweep`, as typed. What they leave open comes from the ledger or the claim.
#pragma once

#include "claim/claim.hpp"
#include "coverage/shard.hpp"
#include "options/command_line.hpp"
#include "os/files.hpp"

namespace everyn {

/// They stay text until the claim is known, because its type says how they are read.
struct Bounds {
  std::optional<std::string> from{};
  std::optional<std::string> to{};
  std::optional<Count> count{};

  /// The N of --from. Throws BadInput unless it lies in the claim's domain.
  [[nodiscard]] std::optional<u64> first(const ClaimInfo& claim) const;

  /// Throws BadInput unless the range lies in the claim's domain. An end that was not typed is
  /// `otherwise`'s, cut to `default_size` values.
  [[nodiscard]] Range resolve(const ClaimInfo& claim, Range otherwise,
                              Count default_size = kWholeDomain) const;
};

inline constexpr Count kDefaultDraws = 1'000'000;

struct SweepOptions {
  ClaimRequest claim;
  Bounds bounds;
  InputKind inputs = InputKind::range;
  std::optional<Count> samples;
  u64 seed = 1;
  std::optional<Path> inputs_from;

  /// False if nothing of the above was typed but the kernel and the user's code, which a ledger
  /// never supplies. A ledger's job is then taken as it is.
  bool describes_job = false;

  bool all_roundings = false;
  unsigned threads = 1;
  std::size_t max_listed = kDefaultListed;
  bool fail_fast = false;
  bool estimate = false;
  std::optional<Path> ledger;
  std::optional<std::string> revision;
  std::optional<Seconds> time_limit;  ///< The sooner of --time-limit and --until.
  std::optional<std::string> notify;
  std::optional<Shard> shard;
  std::optional<Path> gaps_of;
  std::optional<double> recheck;  ///< A share, above 0 and up to 1.
  std::vector<std::string> redo_hosts;
  bool json = false;
  bool quiet = false;

  /// How the user starts this sweep, for a report that prints the next command.
  std::string command = "everyn sweep";
};

/// Options that several commands share.
Option json_option();
Option max_listed_option();
Option threads_option();
Option device_option();
Option parameter_option();
std::vector<Option> bound_options();

/// Those of `sweep` that apply to every claim.
std::vector<Option> common_sweep_options();

// The readers throw BadInput.
std::size_t read_max_listed(const Arguments& arguments);
unsigned read_threads(const Arguments& arguments);
Bounds read_bounds(const Arguments& arguments);
ClaimRequest read_claim_request(const Arguments& arguments);
SweepOptions read_sweep_options(const Arguments& arguments);

}  // namespace everyn
