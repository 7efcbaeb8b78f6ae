// Chooses the strongest method that fits two functions and the options.
#pragma once

#include "equal/named_pair.hpp"
#include "options/sweep_options.hpp"
#include "os/deadline.hpp"
#include "report/summary.hpp"

namespace everyn::equal {

enum class Method : std::uint8_t { automatic, sweep, proof };

constexpr auto names_of(Method /*tag*/) {
  return std::to_array<std::string_view>({"auto", "sweep", "proof"});
}

struct Comparison {
  Method method = Method::automatic;  ///< `sweep` also stands for the samples that are asked for.
  std::optional<Path> smt_file{};
  std::optional<std::string> only_file{};  ///< If one file was named for both functions.
  const process::ScratchFolder& scratch;
  const Deadline& deadline;
};

Summary compare(const BuiltPair& built, const SweepOptions& options, const Comparison& how);

}  // namespace everyn::equal
