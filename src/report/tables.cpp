#include "report/tables.hpp"

#include <ranges>

#include "inputs/error_buckets.hpp"
#include "report/code_report.hpp"
#include "report/values.hpp"
#include "text/duration.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

std::string answer_text(std::optional<u64> bits, const ClaimInfo& claim) {
  if (!bits) return "-";
  return *bits < claim.value_names.size() ? printable(claim.value_names[*bits])
                                          : value_text(*bits, claim.value_format);
}

std::string actual_text(const Mismatch& m, const ClaimInfo& claim) {
  return m.actual && claim.actual_format ? value_text(*m.actual, *claim.actual_format)
                                         : answer_text(m.actual, claim);
}

std::string remark_on(const Mismatch& m, const ClaimInfo& claim) {
  std::vector<std::string> remarks;
  if (claim.input_format != ValueFormat::number)
    remarks.push_back("input " + input_text(m.n, claim));
  for (const Annotation& annotation : m.annotations) {
    if (!annotation.text.empty()) remarks.push_back(printable(annotation.text));
  }
  if (!m.detail.empty()) remarks.push_back(printable(m.detail));
  return joined(remarks, "; ");
}

std::string first_mismatch_text(const std::optional<Mismatch>& first, const ClaimInfo& claim) {
  if (!first) return "not listed in its version 1 ledger";
  const std::string where = claim.input_format != ValueFormat::number
                                ? "input " + input_text(first->n, claim) + ": "
                                : "";
  if (!first->actual) return where + std::string(name_of(first->kind));
  return fmt::format("{}expected {}, actual {}", where, answer_text(first->expected, claim),
                     actual_text(*first, claim));
}

std::string marks_of(const HostSummary& host) {
  std::vector<std::string> marks;
  if (host.outvoted) marks.emplace_back("outvoted");
  if (host.dropped) marks.emplace_back("dropped");
  if (host.slow) marks.emplace_back("slow");
  return joined(marks, ", ");
}

std::string ending_of(const Leg& leg) {
  if (!leg.stopped_by.empty()) return printable(leg.stopped_by);
  if (leg.ended.empty()) return "-";
  return leg.seems_to_run() ? "running" : "killed";
}

}  // namespace

TextTable mismatch_table(const Summary& s) {
  const ClaimInfo& claim = s.job.claim;
  const bool typed = !claim.axes.empty();
  TextTable table{{"N", "hex", "near"}};
  if (typed) table = {{"input"}};
  table.front().insert(table.front().end(), {"expected", "actual", "kind", ""});
  const auto* const sweep = std::get_if<SweepEvidence>(&s.evidence);
  const bool names_hosts = sweep != nullptr && sweep->history.hosts.size() > 1;
  if (names_hosts) table.front().insert(table.front().end() - 1, "seen by");
  for (const Mismatch& m : s.failures.smallest) {
    std::vector<std::string>& row = table.emplace_back();
    if (typed) {
      row = {mismatch_input_text(m, claim)};
    } else {
      row = {std::to_string(m.n), fmt::format("0x{:X}", m.n), near_power_text(m.n).value_or("-")};
    }
    row.insert(row.end(), {answer_text(m.expected, claim), actual_text(m, claim),
                           std::string(name_of(m.kind)), remark_on(m, claim)});
    if (names_hosts) row.insert(row.end() - 1, host_names(s.failures.hosts_of(m)));
  }
  return table;
}

TextTable region_table(const Summary& s) {
  TextTable table{{"from", "to", "mismatches", "the first"}};
  for (const Region& region : s.failures.regions) {
    table.push_back({input_bound_text(region.values.first, s.job.claim),
                     input_bound_text(region.values.last, s.job.claim), grouped(region.mismatches),
                     first_mismatch_text(region.first, s.job.claim)});
  }
  return table;
}

TextTable worst_table(const Summary& s) {
  TextTable table{{"# input", "  error"}};
  const Tolerance tolerance = s.job.claim.tolerance.value_or(Tolerance());
  for (const Peak& peak : s.worst) {
    if (peak.value == 0) break;
    table.push_back({joined(argument_texts(peak.input, s.job.claim), ", "),
                     "# " + error_text(peak.value, tolerance.unit, tolerance.digits)});
  }
  return table;
}

TextTable error_table(const Summary& s) {
  TextTable table{{"error", "results"}};
  const ClaimInfo& claim = s.job.claim;
  if (!claim.tolerance || s.tally() == nullptr) return table;
  const Tally& tally = *s.tally();
  const ErrorUnit unit = claim.tolerance->unit;
  const auto bounds = error_bounds(unit);
  for (std::size_t i = 0; i < tally.histogram.size(); ++i) {
    if (tally.histogram[i] == 0) continue;
    std::string size = "up to " + error_text(bounds[i], unit);
    if (i + 1 == bounds.size()) {
      size = "above " + error_text(bounds[i - 1], unit);
    } else if (i > 0) {
      size = fmt::format("above {}, {}", bounds[i - 1], size);
    }
    table.push_back({size, grouped(tally.histogram[i])});
  }
  return table;
}

TextTable dispute_table(const Job& job, std::span<const Dispute> disputes) {
  TextTable table{{"tile", "hosts", "outvoted"}};
  for (const bool settled : {false, true}) {
    for (const Dispute& dispute : disputes) {
      if (dispute.settled != settled) continue;
      table.push_back({indices_text(dispute.indices, job), host_names(dispute.hosts),
                       settled ? host_names(dispute.outvoted) : "not settled"});
    }
  }
  return table;
}

TextTable fault_table(std::span<const HostFault> faults) {
  TextTable table{{"time", "host", "core", "what happened"}};
  for (const HostFault& fault : faults | std::views::reverse)
    table.push_back({printable(fault.time), printable(fault.host),
                     fault.core ? std::to_string(*fault.core) : "-", printable(fault.message)});
  return table;
}

TextTable host_table(std::span<const HostSummary> hosts) {
  TextTable table{{"host", "checked", "time", "N/s", "N/s a thread", "faults", ""}};
  for (const bool suspect : {true, false}) {
    for (const HostSummary& host : hosts) {
      if (host.needs_a_look() != suspect) continue;
      table.push_back({printable(host.work.host), grouped(host.work.checked),
                       duration_text(host.work.seconds), rate_text(host.per_second()),
                       rate_text(host.per_thread()), grouped(host.faults), marks_of(host)});
    }
  }
  return table;
}

TextTable leg_table(std::span<const Leg> legs) {
  TextTable table{{"started", "host", "shard", "job", "kernel", "threads", "time", "checked", "N/s",
                   "ended by", "build"}};
  for (const Leg& leg : legs) {
    const Origin& origin = leg.origin;
    table.push_back(
        {printable(origin.started) + (leg.runs > 1 ? fmt::format(" ({} runs)", leg.runs) : ""),
         leg.hosts.size() > 1 ? counted(leg.hosts.size(), "host") : printable(origin.host),
         leg.shard ? fmt::format("{}/{}", leg.shard->number, leg.shard->count) : "",
         printable(leg.job_id), printable(leg.kernel), std::to_string(leg.threads),
         duration_text(leg.seconds), grouped(leg.checked), rate_text(leg.rate()), ending_of(leg),
         printable(
             fmt::format("{} {} {}", origin.version, origin.commit, origin.build.substr(0, 8)))});
  }
  // Most runs have neither a shard nor a scheduler's job.
  for (const std::size_t column : {3U, 2U}) {
    if (std::ranges::any_of(table | std::views::drop(1),
                            [&](const auto& row) { return !row[column].empty(); })) {
      continue;
    }
    for (auto& row : table) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
  }
  return table;
}

}  // namespace everyn
