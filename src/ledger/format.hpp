// A ledger as text: a line with the version, one record a line, and a checksum. This file frames
// and dispatches the records; docs/reference/ledger-format.md describes each.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "ledger/ledger.hpp"

namespace everyn {

inline constexpr std::string_view kLedgerMagic = "everyn ledger ";
inline constexpr unsigned kLedgerVersion = 3;

/// The text was a ledger once, but none of it can be trusted now.
class DamagedLedger : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::string ledger_text(const Ledger& ledger);

/// Reads any released version. The result has not been consolidated.
/// Throws DamagedLedger, or BadInput, naming `name`, for text that is no ledger of a known version.
Ledger parse_ledger(std::string text, std::string_view name);

}  // namespace everyn
