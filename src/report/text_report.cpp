#include "report/text_report.hpp"

#include "os/console.hpp"
#include "report/code_report.hpp"
#include "report/json_report.hpp"
#include "report/wording.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

std::string verdict_word(Verdict verdict, bool colour) {
  constexpr std::array kColours{32, 31, 33, 35};
  if (!colour) return std::string(name_of(verdict));
  return fmt::format("\033[1;{}m{}\033[0m", kColours[static_cast<std::size_t>(verdict)],
                     name_of(verdict));
}

constexpr std::size_t kMostRows = 20;

// Empty for a table with no rows.
std::string section(std::string_view title, TextTable table) {
  const std::size_t rows = table.size() - 1;
  if (rows == 0) return "";
  if (rows <= kMostRows) return fmt::format("\n{}:\n{}", title, aligned_text(table));
  table.resize(kMostRows + 1);
  return fmt::format("\n{}, {} of {} (--json has them all):\n{}", title, kMostRows, grouped(rows),
                     aligned_text(table));
}

std::string failures_text(const Summary& summary, bool searched_all) {
  const Failures& failures = summary.failures;
  std::string text;
  if (!failures.smallest.empty()) {
    text = fmt::format("\nSmallest mismatches{}:\n{}", searched_all ? "" : " found",
                       aligned_text(mismatch_table(summary)));
  }
  return text + section("Failing regions", region_table(summary));
}

std::string errors_text(const Summary& summary) {
  return section("Errors", error_table(summary)) + section("Largest errors", worst_table(summary));
}

std::string details(const Summary& /*summary*/, std::monostate /*none*/) { return ""; }

std::string details(const Summary& summary, const SweepEvidence& sweep) {
  const History& history = sweep.history;
  std::string text = errors_text(summary) + failures_text(summary, summary.extent.gaps.empty()) +
                     section("Disputes", dispute_table(summary.job, history.disputes)) +
                     section("Faults", fault_table(history.faults));
  if (history.hosts.size() > 1) text += section("Hosts", host_table(history.hosts));
  if (!sweep.from_ledger) return text;
  const std::span<const Leg> legs(history.legs);
  return text + section(legs.size() > kMostRows
                            ? fmt::format("The last {} of {} runs (--json has them all)", kMostRows,
                                          grouped(legs.size()))
                            : "Runs",
                        leg_table(legs.last(std::min(legs.size(), kMostRows))));
}

std::string details(const Summary& summary, const ProofEvidence& /*proof*/) {
  return failures_text(summary, true);
}

std::string details(const Summary& summary, const CodeEvidence& code) {
  return section("Failures", cause_table(summary, code)) +
         failures_text(summary, code.counts_are_exact);
}

std::string details(const Summary& summary, const SampleEvidence& /*sample*/) {
  return errors_text(summary) + failures_text(summary, false);
}

std::string details(const Summary& summary, const CheckEvidence& check) {
  std::string text = failures_text(summary, false);
  if (!check.transcript.empty()) text += '\n' + check.transcript;
  for (const std::string& hint : check.hints) text += fmt::format("\nHint: {}\n", hint);
  return text;
}

}  // namespace

std::string aligned_text(const TextTable& table) {
  std::vector<std::size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) line += fmt::format("  {:<{}}", row[i], widths[i]);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string text_report(const Summary& summary, bool colour) {
  std::string text = fmt::format("{}: {}: {}\n\n", claim_title(summary.job.claim),
                                 verdict_word(summary.verdict(), colour), headline(summary));
  TextTable rows;
  for (const Fact& fact : facts(summary)) rows.push_back({fact.label, fact.text});
  text += aligned_text(rows);
  text += std::visit([&](const auto& kind) { return details(summary, kind); }, summary.evidence);
  if (const auto notes = summary.all_notes(); !notes.empty())
    text += '\n' + joined(notes, "\n") + '\n';
  if (const auto* sweep = std::get_if<SweepEvidence>(&summary.evidence);
      sweep != nullptr && !sweep->next_command.empty()) {
    text += fmt::format("Next, on such a machine:\n  {}\n", sweep->next_command);
  }
  return text;
}

ExitCode print_summary(const Summary& summary, bool json) {
  if (!summary.error.empty()) inform(printable(summary.error));
  print(json ? json_report(summary) : text_report(summary, use_colour()));
  return summary.exit_code();
}

}  // namespace everyn
