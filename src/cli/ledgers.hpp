// What `report` and `merge` share.
#pragma once

#include "ledger/file.hpp"
#include "report/summary.hpp"
#include "options/command_line.hpp"

namespace everyn::cli {

std::vector<Option> ledger_options();

struct JoinedLedgers {
  Ledger ledger;
  Summary summary;  ///< If the ledgers disagree it holds the error, and `ledger` only the job.
};

JoinedLedgers join_named_ledgers(const Arguments& arguments);

}  // namespace everyn::cli
