// Joins the ledgers of one job, in any order, and checks them against each other.
#pragma once

#include <string>
#include <vector>

#include "ledger/ledger.hpp"

namespace everyn {

struct NamedLedger {
  std::string name;
  Ledger ledger;
};

/// Throws BadInput for different jobs, and RunError, naming the hosts, where results disagree.
/// `ledgers` must not be empty.
Ledger join_ledgers(std::vector<NamedLedger> ledgers);

}  // namespace everyn
