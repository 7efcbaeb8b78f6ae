// The tables of a report, shared by its text and HTML forms. Every cell is printable text.
#pragma once

#include <span>

#include "report/summary.hpp"

namespace everyn {

/// The first row holds the headings.
using TextTable = std::vector<std::vector<std::string>>;

TextTable mismatch_table(const Summary& summary);
TextTable region_table(const Summary& summary);

/// The histogram of errors, without its empty buckets.
TextTable error_table(const Summary& summary);

/// Its rows can be pasted into a file for --inputs-from.
TextTable worst_table(const Summary& summary);

/// Open disputes come first.
TextTable dispute_table(const Job& job, std::span<const Dispute> disputes);

/// The newest come first.
TextTable fault_table(std::span<const HostFault> faults);

/// Hosts that need a look come first.
TextTable host_table(std::span<const HostSummary> hosts);
TextTable leg_table(std::span<const Leg> legs);

}  // namespace everyn
