// The records of a ledger's coverage: its hosts, its tiles and its listed mismatches. There are
// thousands of tiles, so they are written as bare fields and name their hosts by number.
#pragma once

#include <string>
#include <string_view>

#include "ledger/ledger.hpp"

namespace everyn {

/// Appends the lines `hosts`, `tile` and `mismatch`.
void write_coverage(const Ledger& ledger, std::string& text);

/// Reads those lines, in that order, into the ledger. Throws std::exception on a bad one.
class CoverageReader {
 public:
  explicit CoverageReader(Ledger& ledger) : ledger_(ledger) {}

  void read_hosts(std::string_view record);
  void read_tile(std::string_view record);
  void read_listed(std::string_view record);

 private:
  [[nodiscard]] HostSet hosts_from(std::string_view field) const;

  Ledger& ledger_;
  std::vector<Host> hosts_;
  Count next_index_ = 0;
};

}  // namespace everyn
