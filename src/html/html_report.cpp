#include "html/html_report.hpp"

#include "html/domain_map.hpp"
#include "html/error_plot.hpp"
#include "html/html.hpp"
#include "html/timeline.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

// Empty for a table with no rows. A long one is folded, so that it does not bury the rest.
std::string html_section(std::string_view title, const TextTable& table) {
  constexpr std::size_t kMostUnfolded = 20;
  const std::size_t rows = table.size() - 1;
  if (rows == 0) return "";
  if (rows <= kMostUnfolded) return fmt::format("<h2>{}</h2>\n{}", title, html_table(table));
  return fmt::format("<h2>{}</h2>\n{}<details><summary>All {}</summary>\n{}</details>\n", title,
                     html_table({table.begin(), table.begin() + kMostUnfolded / 2 + 1}),
                     grouped(rows), html_table(table));
}

}  // namespace

std::string html_report(const Summary& summary, const Coverage* coverage, bool live) {
  const SweepEvidence no_sweep;
  const auto* const swept = std::get_if<SweepEvidence>(&summary.evidence);
  const SweepEvidence& sweep = swept != nullptr ? *swept : no_sweep;
  const History& history = sweep.history;
  const std::string title = claim_title(summary.job.claim);
  const std::string_view verdict = name_of(summary.verdict());
  std::string body = fmt::format("<h1>{0}: <span class=\"{1}\">{1}</span></h1>\n<p>{2}</p>\n",
                                 html_text(title), verdict, html_text(headline(summary)));
  std::vector<Fact> all_facts = facts(summary);
  all_facts.push_back({"written", utc_now()});
  body += html_facts(all_facts);
  for (const std::string& note : summary.all_notes())
    body += fmt::format("<p>{}</p>\n", html_text(note));
  if (!sweep.next_command.empty())
    body += fmt::format("<pre>{}</pre>\n", html_text(sweep.next_command));
  body += html_section("Disputes", dispute_table(summary.job, history.disputes)) +
          html_section("Faults", fault_table(history.faults)) + error_plot(summary) +
          html_section("Errors", error_table(summary)) +
          html_section("Largest errors", worst_table(summary)) +
          (coverage != nullptr ? domain_map(summary, Consensus(*coverage)) : "") +
          html_section("Failing regions", region_table(summary)) +
          html_section("Smallest mismatches", mismatch_table(summary)) + timeline(history) +
          html_section("Hosts", host_table(history.hosts)) +
          html_section("Runs", leg_table(history.legs));
  return html_page(fmt::format("everyn: {} {}", title, verdict), body, live);
}

}  // namespace everyn
