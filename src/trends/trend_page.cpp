// Each benchmark's history as a chart: its runs, its levels and its changes.
#include <cmath>
#include <set>

#include "benchmarks/cells.hpp"
#include "text/names.hpp"
#include "trends/trend_report.hpp"

namespace everyn::trends {
namespace {

constexpr double kLeft = 72;
constexpr double kRight = kChartWidth - 10;
constexpr double kTop = 22;
constexpr double kBottom = 122;

class Axes {
 public:
  // One blip must not flatten the levels, and a flat history must look flat beside the threshold.
  Axes(const Track& track, const Trend& trend) : runs_(trend.history.runs.size()) {
    std::vector<double> values;
    for (const Stretch& stretch : track.stretches) {
      for (const Point& point : stretch.fit.series.steady) values.push_back(point.value);
    }
    const auto [low, high] = std::ranges::minmax(values);
    const double margin =
        std::max({(high - low) / 8, trend.rules.threshold - (high - low) / 2, 1e-3});
    values_ = {low - margin, high + margin};
  }

  [[nodiscard]] double x(std::size_t run) const {
    return std::lerp(kLeft, kRight, (static_cast<double>(run) + 0.5) / static_cast<double>(runs_));
  }
  [[nodiscard]] double before(std::size_t run) const { return x(run) - (x(0) - kLeft); }
  [[nodiscard]] double y(double value) const {
    const double share = (value - values_.low) / (values_.high - values_.low);
    return std::lerp(kBottom, kTop, std::clamp(share, 0.0, 1.0));
  }

  [[nodiscard]] std::string grid() const {
    std::string svg;
    for (const double share : {0.0, 0.5, 1.0}) {
      const double value = std::lerp(values_.low, values_.high, share);
      svg += fmt::format(
          R"x(<path d="M{} {:.0f}H{}" stroke="var(--line)"/><text x="{}" y="{:.0f}" text-anchor="end">{}</text>)x",
          kLeft, y(value), kRight, kLeft - 6, y(value) + 4, benchmarks::time_text(std::exp(value)));
    }
    return svg + '\n';
  }

 private:
  std::size_t runs_;
  benchmarks::Interval values_;
};

std::string run_labels(const RunHistory& history, const Axes& axes) {
  constexpr std::size_t kLongestLabel = 30;
  const std::size_t last = history.runs.size() - 1;
  std::string svg;
  for (const std::size_t run : std::set{std::size_t{0}, last / 2, last}) {
    const char* const at_end = run == 0 ? "start" : "end";
    svg += fmt::format(R"(<text x="{:.0f}" y="{}" text-anchor="{}">{}</text>)", axes.x(run),
                       kBottom + 17, run == 0 || run == last ? at_end : "middle",
                       html_text(history.runs[run].file.substr(0, kLongestLabel)));
  }
  return svg + '\n';
}

std::string stretch_markup(const Stretch& stretch, const Axes& axes) {
  std::array<std::string, 2> dots;  // steady runs and blips
  for (const auto [run, value] : stretch.points) {
    const bool is_blip = std::ranges::binary_search(stretch.fit.series.blips, run, {}, &Point::run);
    dots.at(is_blip ? 1 : 0) += fmt::format("M{:.0f} {:.0f}h0", axes.x(run), axes.y(value));
  }
  std::string levels;
  for (const Level& level : stretch.fit.levels) {
    levels += fmt::format("M{:.0f} {:.1f}L{:.0f} {:.1f}", axes.x(level.first),
                          axes.y(level.at(level.first).size), axes.x(level.last),
                          axes.y(level.at(level.last).size));
  }
  constexpr std::size_t kCrowded = 200;
  return fmt::format(
      R"x(<g stroke-linecap="round" stroke-width="{}"><path d="{}" stroke="var(--blue)" opacity=".55"/><path d="{}" stroke="var(--amber)"/></g><path d="{}" stroke="var(--ink)" stroke-width="1.5"/>)x"
      "\n",
      stretch.points.size() > kCrowded ? 3 : 5, dots[0], dots[1], levels);
}

std::string marker(double x, std::string_view colour, std::string_view label,
                   std::string_view tip) {
  const bool is_late = x > kRight - 100;
  return fmt::format(
      R"x(<g><title>{}</title><path d="M{:.0f} 4V{}" stroke="var(--{})" stroke-dasharray="4 3"/><text x="{:.0f}" y="14" text-anchor="{}" style="fill:var(--{})">{}</text></g>)x"
      "\n",
      html_text(tip), x, kBottom, colour, is_late ? x - 4 : x + 4, is_late ? "end" : "start",
      colour, html_text(label));
}

Chart chart_of(const Track& track, const Trend& trend) {
  const RunHistory& history = trend.history;
  const Axes axes(track, trend);
  std::string svg = axes.grid() + run_labels(history, axes);
  for (const SetUp& set_up : std::span(history.set_ups).subspan(1))
    svg += marker(axes.before(set_up.first), "violet", "",
                  "A new set-up from " + history.runs[set_up.first].file);
  for (const Stretch& stretch : track.stretches) svg += stretch_markup(stretch, axes);
  constexpr double kLabelWidth = 90;
  double free_from = 0;
  for (const Change& change : track.changes) {
    const double x = axes.before(change.run);
    const std::string label =
        fmt::format("{} {}", name_of(change.kind), benchmarks::change_text(change.size));
    svg += marker(x, change.size > 0 ? "bad" : "good", x >= free_from ? label : "",
                  fmt::format("{} from {}", label, history.runs[change.run].file));
    if (x >= free_from) free_from = x + kLabelWidth;
  }
  Words caption{std::string(name_of(track.course))};
  if (track.slowdown > 0.0)
    caption.push_back(benchmarks::change_text(track.slowdown) + " against its best");
  if (!track.note.empty()) caption.push_back(track.note);
  return {track.name, joined(caption, ", "), svg, static_cast<int>(kBottom) + 24,
          track.course >= Course::steady && track.changes.empty()};
}

}  // namespace

std::string page_of(const Trend& trend) {
  std::vector<Chart> charts;
  for (const Track& track : trend.tracks) {
    if (!track.stretches.empty()) charts.push_back(chart_of(track, trend));
  }
  return bulletin_page(
      bulletin_of(trend),
      "Each dot is a run, and higher is slower. The solid lines are the levels. An "
      "amber dot is a blip, and lies on the edge if it is off the scale. A violet "
      "line marks a new set-up.",
      charts);
}

}  // namespace everyn::trends
