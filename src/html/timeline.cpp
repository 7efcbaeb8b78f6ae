#include "html/timeline.hpp"

#include <array>
#include <map>

#include "html/html.hpp"
#include "text/duration.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

constexpr double kAxisLeft = 170;
constexpr double kAxisWidth = 782;
constexpr double kRateHeight = 110;
constexpr double kLaneHeight = 18;
constexpr std::size_t kMostLanes = 48;
constexpr std::size_t kRateBars = 196;

struct Period {
  Date start;
  Date end;
};

std::optional<Period> period_of(const Leg& leg) {
  const auto start = read_date(leg.origin.started);
  if (!start) return std::nullopt;
  // The seconds of folded legs may have passed side by side.
  const auto end = leg.runs > 1 ? read_date(leg.ended) : std::nullopt;
  return Period{*start, std::max(end.value_or(*start + leg.seconds), *start + Seconds(1e-3))};
}

class TimeAxis {
 public:
  explicit TimeAxis(Period whole) : whole_(whole) {}

  [[nodiscard]] Seconds length() const { return whole_.end - whole_.start; }
  [[nodiscard]] double share(Date date) const {
    return std::clamp((date - whole_.start) / length(), 0.0, 1.0);
  }
  [[nodiscard]] double x(Date date) const { return kAxisLeft + kAxisWidth * share(date); }

  [[nodiscard]] std::string ticks(double bottom) const {
    std::string html;
    for (int tick = 0; tick <= 4; ++tick) {
      const Date date = whole_.start + length() * tick / 4;
      const std::string text = date_text(date);
      const char* const anchor = tick == 4 ? "end" : "middle";
      html += fmt::format(
          R"x(<path d="M{0:.1f} 10V{1}" stroke="var(--line)"/><text x="{0:.1f}" y="{2}" text-anchor="{3}">{4}<tspan x="{0:.1f}" dy="14">{5}</tspan></text>)x"
          "\n",
          x(date), bottom, bottom + 16, anchor, text.substr(text.find('T') + 1, 8),
          text.substr(0, text.find('T')));
    }
    return html;
  }

 private:
  Period whole_;
};

// Spreads each stretch of a leg's work over the bars that it overlaps.
void add_work(std::array<double, kRateBars>& bars, const TimeAxis& axis, const Leg& leg,
              Period period) {
  std::vector<ProgressPoint> points = leg.progress;
  // A sliver at the end would show only the grain of the blocks.
  if (!points.empty() && leg.seconds - points.back().elapsed < points.front().elapsed / 2)
    points.pop_back();
  points.push_back({period.end - period.start, leg.checked});
  ProgressPoint before;
  for (const ProgressPoint& point : points) {
    const double from = kRateBars * axis.share(period.start + before.elapsed);
    const double to = kRateBars * axis.share(period.start + point.elapsed);
    if (to <= from || point.checked < before.checked) continue;
    const double rate = static_cast<double>(point.checked - before.checked) /
                        (point.elapsed - before.elapsed).count();
    for (auto bar = static_cast<std::size_t>(from); bar < kRateBars; ++bar) {
      const auto left = static_cast<double>(bar);
      bars[bar] += rate * std::max(0.0, std::min(to, left + 1) - std::max(from, left));
    }
    before = point;
  }
}

std::string rate_chart(const std::vector<Leg>& legs, const TimeAxis& axis) {
  std::array<double, kRateBars> bars{};
  for (const Leg& leg : legs) {
    if (const auto period = period_of(leg)) add_work(bars, axis, leg, *period);
  }
  const double peak = std::ranges::max(bars);
  if (peak <= 0) return "";
  std::string html;
  for (const double share : {0.0, 1.0}) {
    html += fmt::format(R"(<text x="{}" y="{}" text-anchor="end">{} N/s</text>)", kAxisLeft - 8,
                        14 + kRateHeight * (1 - share), rate_text(peak * share));
  }
  html += fmt::format(R"x(<path fill="var(--blue)" opacity=".8" d="M{} {})x", kAxisLeft,
                      10 + kRateHeight);
  for (const double rate : bars)
    html +=
        fmt::format("V{:.1f}h{:.3f}", 10 + kRateHeight * (1 - rate / peak), kAxisWidth / kRateBars);
  return html + fmt::format("V{}z\"/>\n", 10 + kRateHeight);
}

struct Lane {
  const HostSummary* host;
  double y;
};

// Hosts that need a look come first, and are the last to be left out.
std::map<std::string, Lane> lanes_for(const std::vector<HostSummary>& hosts) {
  std::map<std::string, Lane> lanes;
  for (const bool suspect : {true, false}) {
    for (const HostSummary& host : hosts) {
      if (host.needs_a_look() != suspect || lanes.size() == kMostLanes) continue;
      const double y = 30 + kRateHeight + kLaneHeight * static_cast<double>(lanes.size());
      lanes.emplace(host.work.host, Lane{&host, y});
    }
  }
  return lanes;
}

const char* colour_of(const HostSummary& host) {
  if (host.outvoted || host.dropped) return "var(--violet)";
  return host.slow ? "var(--amber)" : "var(--blue)";
}

std::string lane_markup(const History& history, const std::map<std::string, Lane>& lanes,
                        const TimeAxis& axis) {
  std::string html;
  for (const auto& [name, lane] : lanes) {
    html += fmt::format(R"(<text x="{}" y="{}" text-anchor="end">{}</text>)", kAxisLeft - 8,
                        lane.y + 11, html_text(name.substr(0, 24)));
  }
  for (const Leg& leg : history.legs) {
    const auto period = period_of(leg);
    for (const HostWork& work : leg.work_by_host()) {
      const auto lane = lanes.find(work.host);
      if (!period || lane == lanes.end()) continue;
      html += fmt::format(
          R"x(<rect x="{:.1f}" y="{}" width="{:.1f}" height="14" rx="2" fill="{}" opacity="{}"><title>{}: {} in {}</title></rect>)x"
          "\n",
          axis.x(period->start), lane->second.y,
          std::max(2.0, axis.x(period->end) - axis.x(period->start) - 1),
          colour_of(*lane->second.host), leg.runs > 1 ? 0.4 : 0.8, html_text(work.host),
          counted(work.checked, "value"), duration_text(work.seconds));
    }
  }
  for (const HostFault& fault : history.faults) {
    const auto lane = lanes.find(fault.host);
    const auto date = read_date(fault.time);
    if (!date || lane == lanes.end()) continue;
    html += fmt::format(
        R"x(<path d="M{:.1f} {}l7 14h-14z" fill="var(--bad)" stroke="var(--paper)"><title>{}</title></path>)x"
        "\n",
        axis.x(*date), lane->second.y, html_text(fault.message));
  }
  return html;
}

}  // namespace

std::string timeline(const History& history) {
  std::optional<Period> whole;
  for (const Leg& leg : history.legs) {
    const auto period = period_of(leg);
    if (!period) continue;
    whole = Period{std::min(whole.value_or(*period).start, period->start),
                   std::max(whole.value_or(*period).end, period->end)};
  }
  if (!whole) return "";
  const TimeAxis axis(*whole);
  const auto lanes = lanes_for(history.hosts);
  const double bottom = 32 + kRateHeight + kLaneHeight * static_cast<double>(lanes.size());
  return fmt::format(
      R"(<h2>When it ran</h2>
<p>The rate of all hosts together, and below it each host's legs{}, over {} in UTC. A red triangle is a fault. An amber host is slow, and a violet one is not trusted. A pale bar stands for many old legs.</p>
<svg viewBox="0 0 960 {}" role="img" aria-label="Hosts and throughput over time">
{}{}{}</svg>
)",
      lanes.size() < history.hosts.size()
          ? fmt::format(" (for {} of {} hosts)", lanes.size(), grouped(history.hosts.size()))
          : "",
      duration_text(axis.length()), bottom + 38, axis.ticks(bottom), rate_chart(history.legs, axis),
      lane_markup(history, lanes, axis));
}

}  // namespace everyn
