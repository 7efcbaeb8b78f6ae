#include "report/text_report.hpp"

#include "text/names.hpp"

namespace everyn {
namespace {

std::string verdict_word(Verdict verdict, bool colour) {
  constexpr std::array kColours{32, 31, 33, 35};
  if (!colour) return std::string(name_of(verdict));
  return fmt::format("\033[1;{}m{}\033[0m", kColours[static_cast<std::size_t>(verdict)],
                     name_of(verdict));
}

std::string legs_text(std::span<const Leg> legs) {
  constexpr std::size_t kMostShown = 20;
  const std::string title = legs.size() > kMostShown
                                ? fmt::format("The last {} of {} legs (--json has them all)",
                                              kMostShown, grouped(legs.size()))
                                : "Legs";
  return fmt::format("\n{}:\n{}", title,
                     aligned_text(leg_table(legs.last(std::min(legs.size(), kMostShown)))));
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
  if (!summary.mismatches.empty()) {
    text += fmt::format("\nSmallest mismatches{}:\n{}",
                        summary.gaps.empty() && summary.stages.empty() ? "" : " found",
                        aligned_text(mismatch_table(summary)));
  }
  if (summary.from_ledger && !summary.legs.empty()) text += legs_text(summary.legs);
  if (!summary.appendix.empty()) text += '\n' + summary.appendix;
  if (!summary.hints.empty() || !summary.notes.empty()) text += '\n';
  for (const std::string& hint : summary.hints) text += fmt::format("Hint: {}\n", hint);
  for (const std::string& note : summary.notes) text += note + '\n';
  return text;
}

}  // namespace everyn
