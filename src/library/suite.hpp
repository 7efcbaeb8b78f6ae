// Runs the checks of one command, each in every rounding mode that was asked for, and gives them
// one summary and one exit code. A library program and `everyn equal` both end here.
#pragma once

#include "functions/pair.hpp"
#include "run/sweep_run.hpp"

namespace everyn {

/// Throws BadInput for a check that is not sound.
using PairFactory = std::function<FunctionPair(const FunctionRequest&)>;

ClaimFactory claim_factory(PairFactory make_pair);

/// By a sweep, or by the sample or search that the options ask for.
Summary run_as_asked(const PairFactory& make_pair, const SweepOptions& options,
                     RemoteWorkers& remote, const Deadline& deadline);

struct SuiteCheck {
  std::string name;      ///< Also a part of its ledger's name, if there are several.
  std::string selector;  ///< The options that run it alone, each after a space.
  PairFactory make_pair;
  std::function<Summary(const SweepOptions&)> run;
};

class Suite {
 public:
  /// Throws BadInput.
  Suite(std::string name, const std::vector<SuiteCheck>& checks, const SweepOptions& options,
        std::optional<Path> junit, RemoteWorkers& remote);

  [[nodiscard]] bool has_several() const { return parts_.size() > 1; }
  [[nodiscard]] ExitCode estimate() const;

  /// Prints the results as they come.
  std::vector<Summary> run(const Deadline& deadline);

 private:
  struct Part {
    SuiteCheck check;
    SweepOptions options;
  };

  void refuse_what_is_for_one(const SweepOptions& options) const;
  void plan_all() const;

  std::string name_;
  std::vector<Part> parts_;
  std::optional<Path> junit_;
  RemoteWorkers& remote_;
};

}  // namespace everyn
