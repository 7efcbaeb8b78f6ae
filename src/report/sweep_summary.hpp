// From a ledger to the summary of a sweep. This is the only way in which a sweep gets a verdict,
// whether it has just run or is read from files.
#pragma once

#include "report/summary.hpp"

namespace everyn {

/// How the user would go on with the job, so that a report can print the next command.
struct Resumption {
  std::string command = "everyn sweep";  ///< Ready for a shell.
  std::string ledger{};                  ///< Empty if there is none.
  std::string first_step{};              ///< A command that makes that ledger, if it takes one.
};

/// Speaks of the ledger's part if it has one, else of the whole job. `ledger` is consolidated.
Summary summarise(const Ledger& ledger, std::size_t max_listed, const Resumption& resumption = {});

}  // namespace everyn
