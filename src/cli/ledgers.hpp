// What `report` and `merge` share: finding the ledgers that were named, and joining them.
#pragma once

#include "ledger/file.hpp"
#include "options/command_line.hpp"
#include "report/summary.hpp"

namespace everyn::cli {

std::vector<Option> ledger_options();

struct JoinedLedgers {
  Ledger ledger;
  Summary summary;
};

/// `saved_as` is the file that will hold the result, if any will. Throws BadInput.
JoinedLedgers join_named_ledgers(const Arguments& arguments, const std::string& saved_as = "");

}  // namespace everyn::cli
