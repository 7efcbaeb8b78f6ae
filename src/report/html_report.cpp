#include "report/html_report.hpp"

#include "text/names.hpp"
#include "report/html.hpp"

namespace everyn {
namespace {

constexpr u64 kMapColumns = 64;
constexpr u64 kMapCells = kMapColumns * 12;

// The cells that hold a listed mismatch, and those in a block that has more than are listed.
struct Marks {
  RangeSet listed;
  RangeSet possible;
};

Marks mismatch_marks(const Summary& summary, const Coverage& coverage) {
  Marks marks;
  if (summary.counts_in_n()) {
    for (const Mismatch& mismatch : coverage.mismatches().items())
      marks.listed.add(Range{mismatch.n, mismatch.n});
  }
  for (const auto& [block, tally] : coverage.blocks()) {
    if (tally.mismatches > RangeSet(block.range()).within(marks.listed).count())
      marks.possible.add(block.range());
  }
  return marks;
}

std::string map_cell(u64 cell, Range indices, const Summary& summary, const Marks& marks) {
  const Count done = RangeSet(indices).without(summary.gaps).count();
  const std::string place = fmt::format(R"(x="{}" y="{}" width="13")", 15 * (cell % kMapColumns),
                                        15 * (cell / kMapColumns));
  const bool listed = marks.listed.overlaps(indices);
  std::string html = fmt::format(
      R"x(<g><title>{}: {} checked{}</title><rect {} height="13" fill="var(--line)"/>)x",
      range_text(indices), share_text(done, indices.size()), listed ? ", with a mismatch" : "",
      place);
  if (done > 0) {
    const char* const clean = marks.possible.overlaps(indices) ? "warn" : "good";
    const double height =
        listed
            ? 13
            : std::max(2.0, 13 * static_cast<double>(done) / static_cast<double>(indices.size()));
    html += fmt::format(R"x(<rect {} height="{:.1f}" fill="var(--{})"/>)x", place, height,
                        listed ? "bad" : clean);
  }
  if (listed) {
    html +=
        fmt::format(R"x(<path d="M{} {}l7 7m0-7l-7 7" stroke="var(--paper)" stroke-width="1.5"/>)x",
                    15 * (cell % kMapColumns) + 3, 15 * (cell / kMapColumns) + 3);
  }
  return html + "</g>\n";
}

std::string coverage_map(const Summary& summary, const Coverage& coverage) {
  const RangeSet whole(summary.job.inputs.indices);
  const auto cells = static_cast<u64>(std::min<Count>(kMapCells, whole.count()));
  const Marks marks = mismatch_marks(summary, coverage);
  std::string html = fmt::format(
      R"(<h2>Coverage</h2>
<p>{}, in reading order, about {} to a cell. <b class="holds">Green</b> is checked and clean, grey is not checked,
<b class="fails">a red cross</b> holds a listed mismatch, and <b class="incomplete">amber</b> lies in a block with a mismatch whose place is not known.</p>
<svg viewBox="0 0 {} {}" role="img" aria-label="Coverage map">
)",
      summary.counts_in_n() ? "The range" : "The inputs in the order of their visit",
      counted(whole.count() / cells, "value"), 15 * kMapColumns,
      15 * ((cells - 1) / kMapColumns + 1));
  for (u64 cell = 0; cell < cells; ++cell) {
    if (const auto indices = Shard{cell + 1, cells}.share_of(whole))
      html += map_cell(cell, *indices, summary, marks);
  }
  return html + "</svg>\n";
}

struct Stretch {
  Seconds start;
  Seconds end;
  double rate;
  std::size_t leg;
};

std::vector<Stretch> stretches_of(const std::vector<Leg>& legs) {
  std::vector<Stretch> stretches;
  Seconds offset{};
  for (std::size_t i = 0; i < legs.size(); ++i) {
    std::vector<ProgressPoint> points = legs[i].progress;
    // A sliver at the end would show only the grain of the blocks.
    if (!points.empty() && legs[i].seconds - points.back().elapsed < points.front().elapsed / 2)
      points.pop_back();
    points.push_back({legs[i].seconds, legs[i].checked});
    ProgressPoint before;
    for (const ProgressPoint& point : points) {
      if (point.elapsed <= before.elapsed) continue;
      const double rate = static_cast<double>(point.checked - before.checked) /
                          (point.elapsed - before.elapsed).count();
      stretches.push_back({offset + before.elapsed, offset + point.elapsed, rate, i});
      before = point;
    }
    offset += legs[i].seconds;
  }
  return stretches;
}

std::string throughput_chart(const std::vector<Leg>& legs) {
  const std::vector<Stretch> stretches = stretches_of(legs);
  const double peak = stretches.empty() ? 0 : std::ranges::max(stretches, {}, &Stretch::rate).rate;
  if (peak == 0) return "";
  constexpr double kLeft = 80;
  constexpr double kWidth = 870;
  constexpr double kTop = 10;
  constexpr double kHeight = 160;
  const Seconds total = stretches.back().end;
  std::string html = R"(<h2>Throughput</h2>
<p>N per second over running time, with the legs laid end to end in alternating shades.</p>
<svg viewBox="0 0 960 195" role="img" aria-label="Throughput over time">
)";
  for (const double share : {0.0, 0.5, 1.0}) {
    html += fmt::format(
        R"x(<path d="M{} {}h{}" stroke="var(--line)"/><text x="{}" y="{}" text-anchor="end">{}</text>)x",
        kLeft, kTop + kHeight * (1 - share), kWidth, kLeft - 8, kTop + kHeight * (1 - share) + 4,
        rate_text(peak * share));
    html += fmt::format(R"(<text x="{}" y="190" text-anchor="end">{}</text>)"
                        "\n",
                        kLeft + kWidth * share, share == 0 ? "" : duration_text(total * share));
  }
  for (const Stretch& s : stretches) {
    const double height = kHeight * s.rate / peak;
    html += fmt::format(
        R"x(<rect x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}" fill="var(--blue)" opacity="{}" shape-rendering="crispEdges"><title>{}: {} N/s</title></rect>)x"
        "\n",
        kLeft + kWidth * (s.start / total), kTop + kHeight - height,
        kWidth * ((s.end - s.start) / total), height, s.leg % 2 == 0 ? 0.85 : 0.55,
        html_text(legs[s.leg].origin.host), rate_text(s.rate));
  }
  return html + "</svg>\n";
}

}  // namespace

std::string html_report(const Summary& summary, const Coverage& coverage) {
  const std::string title = claim_title(summary.job.claim);
  const std::string_view verdict = name_of(summary.verdict());
  std::string body = fmt::format("<h1>{0}: <span class=\"{1}\">{1}</span></h1>\n<p>{2}</p>\n",
                                 html_text(title), verdict, html_text(headline(summary)));
  body += html_facts(facts(summary)) + coverage_map(summary, coverage);
  if (!summary.mismatches.empty())
    body += "<h2>Smallest mismatches</h2>\n" + html_table(mismatch_table(summary));
  body += throughput_chart(summary.legs);
  if (!summary.legs.empty()) body += "<h2>Legs</h2>\n" + html_table(leg_table(summary.legs));
  return html_page(fmt::format("everyn: {} {}", title, verdict), body);
}

}  // namespace everyn
