#include "report/suite_report.hpp"

#include "report/json_report.hpp"
#include "report/text_report.hpp"
#include "report/wording.hpp"
#include "text/json.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

std::size_t count_with(std::span<const Summary> checks, Verdict verdict) {
  return static_cast<std::size_t>(std::ranges::count(checks, verdict, &Summary::verdict));
}

// XML has no way to write U+FFFE and U+FFFF, and html_text() escapes all else that it forbids.
std::string xml_text(std::string_view text) {
  std::string escaped = html_text(text);
  for (const std::string_view forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t at = 0; (at = escaped.find(forbidden, at)) != std::string::npos;)
      escaped.replace(at, forbidden.size(), "\xEF\xBF\xBD");
  }
  return escaped;
}

std::string junit_case(std::string_view suite, std::string_view name, const Summary& check) {
  const std::string report = text_report(check, false);
  std::vector<std::string> lines;
  for (const std::string_view line : split(report, '\n')) lines.push_back(xml_text(line));
  const Verdict verdict = check.verdict();
  const std::string body =
      verdict == Verdict::holds
          ? fmt::format("<system-out>{}</system-out>", joined(lines, "\n"))
          : fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                        verdict == Verdict::fails ? "failure" : "error", name_of(verdict),
                        xml_text(headline(check)), joined(lines, "\n"));
  return fmt::format("<testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n{}\n</testcase>\n",
                     xml_text(suite), xml_text(name), check.seconds.count(), body);
}

}  // namespace

Verdict suite_verdict(std::span<const Summary> checks) {
  for (const Verdict verdict : {Verdict::error, Verdict::fails, Verdict::incomplete}) {
    if (count_with(checks, verdict) > 0) return verdict;
  }
  return checks.empty() ? Verdict::incomplete : Verdict::holds;
}

std::string suite_text(std::string_view name, std::span<const Summary> checks) {
  TextTable rows;
  for (const Summary& check : checks) {
    rows.push_back(
        {std::string(name_of(check.verdict())), claim_title(check.job.claim), headline(check)});
  }
  return fmt::format("{}: {}: {} of {} hold\n\n{}", printable(name), name_of(suite_verdict(checks)),
                     count_with(checks, Verdict::holds), counted(checks.size(), "check"),
                     aligned_text(rows));
}

std::string suite_json(std::span<const Summary> checks) {
  Json json{{"schema", kJsonSchema}, {"verdict", name_of(suite_verdict(checks))}};
  for (const Summary& check : checks) json["checks"].push_back(summary_json(check));
  return json_document(json);
}

std::string junit_report(std::string_view name, std::span<const Summary> checks) {
  Seconds seconds{};
  std::string cases;
  for (const Summary& check : checks) {
    seconds += check.seconds;
    const ClaimInfo& claim = check.job.claim;
    const bool has_namesakes = std::ranges::count(checks, claim.name, [](const Summary& s) {
                                 return s.job.claim.name;
                               }) > 1;
    cases += junit_case(name, has_namesakes ? claim_title(claim) : claim.name, check);
  }
  return fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
<testsuite {0} skipped="0">
{1}</testsuite>
</testsuites>
)",
      fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}" time="{:.3f}")", xml_text(name),
                  checks.size(), count_with(checks, Verdict::fails),
                  count_with(checks, Verdict::error) + count_with(checks, Verdict::incomplete),
                  seconds.count()),
      cases);
}

}  // namespace everyn
