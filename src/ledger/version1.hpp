// Reads a version 1 ledger as today's. It merged blocks without limit, so they become oversized
// tiles, and their hosts come from the legs that covered them. Nothing is guessed: where it did not
// keep the places of a block's mismatches, the tile says that they are unknown.
#pragma once

#include <span>
#include <string_view>

#include "ledger/ledger.hpp"

namespace everyn {

/// One line of a ledger.
struct Record {
  std::string_view name;
  std::string_view value;
};

/// `records` starts with `job` and `state`. Throws std::exception on a bad record.
Ledger read_version1(std::span<const Record> records);

}  // namespace everyn
