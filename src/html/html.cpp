#include "html/html.hpp"

#include "text/text.hpp"

namespace everyn {
namespace {

constexpr std::string_view kStyle = R"(
:root { color-scheme: light dark; --ink: #1c2330; --soft: #5b6575; --paper: #fff; --line: #dde2ea;
  --good: #17784c; --bad: #cf2e2e; --warn: #9a6700; --blue: #2563c9;
  --pale: #9fd8bb; --amber: #eab53c; --violet: #8b46c9; }
@media (prefers-color-scheme: dark) { :root { --ink: #e6e9ef; --soft: #9aa4b4; --paper: #14181f;
  --line: #323a47; --good: #4cc38a; --bad: #ff6b6b; --warn: #e3b341; --blue: #6ea8fe;
  --pale: #27604a; --amber: #b98a1e; --violet: #b982ec; } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; margin: 0; overflow-wrap: anywhere; }
h2 { font-size: 1.1rem; margin: 2rem 0 .4rem; }
p { margin: .3rem 0 .8rem; color: var(--soft); }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .15rem 1.5rem; }
dt { color: var(--soft); } dd { margin: 0; overflow-wrap: anywhere; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: .2rem 1rem .2rem 0; border-bottom: 1px solid var(--line); }
th { color: var(--soft); font-weight: 600; }
svg { width: 100%; height: auto; } svg text { fill: var(--soft); font-size: 12px; }
svg text.on { fill: var(--paper); font-size: 14px; font-weight: 700; }
figure { margin: 1rem 0; content-visibility: auto; contain-intrinsic-size: auto 10rem; }
figcaption { color: var(--soft); overflow-wrap: anywhere; } figcaption b { color: var(--ink); margin-right: .5em; }
td:first-child { white-space: nowrap; }
.key { white-space: nowrap; margin-right: 1rem; }
.key i { display: inline-block; width: .9em; height: .9em; margin-right: .35em; vertical-align: -.1em; }
pre { border: 1px solid var(--line); padding: .5rem .8rem; white-space: pre-wrap; overflow-wrap: anywhere; }
summary { color: var(--soft); cursor: pointer; margin: .4rem 0; }
.holds { color: var(--good); } .fails, .error { color: var(--bad); } .incomplete { color: var(--warn); }
)";

}  // namespace

std::string html_table(const TextTable& table) {
  std::string html = "<div class=\"scroll\"><table>\n";
  for (const auto& row : table) {
    html += "<tr>";
    for (const std::string& cell : row) {
      html += fmt::format("<{0}>{1}</{0}>", &row == &table.front() ? "th" : "td", html_text(cell));
    }
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

std::string html_facts(const std::vector<Fact>& facts) {
  std::string html = "<dl>\n";
  for (const Fact& fact : facts)
    html += fmt::format("<dt>{}</dt><dd>{}</dd>\n", html_text(fact.label), html_text(fact.text));
  return html + "</dl>\n";
}

std::string html_page(std::string_view title, std::string_view body, bool live) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{}<title>{}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     live ? "<meta http-equiv=\"refresh\" content=\"10\">\n" : "", html_text(title),
                     kStyle, body);
}

}  // namespace everyn
