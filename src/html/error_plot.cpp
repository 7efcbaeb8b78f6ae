#include "html/error_plot.hpp"

#include <cmath>

#include "html/html.hpp"
#include "inputs/error_buckets.hpp"
#include "inputs/input_text.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

constexpr double kBarWidth = 3;
constexpr double kPlotLeft = 80;
constexpr double kPlotWidth = kErrorBars * kBarWidth;
constexpr double kPlotTop = 30;
constexpr double kPlotHeight = 200;
constexpr double kPlotBottom = kPlotTop + kPlotHeight;

using Bars = std::vector<Maximum>;

/// Linear from zero, unless some error is so far past the tolerance that the rest would vanish.
class ErrorScale {
 public:
  ErrorScale(const Bars& bars, double limit) {
    double largest = limit;
    double smallest = limit > 0 ? limit : HUGE_VAL;
    for (const Maximum& bar : bars) {
      if (!std::isfinite(bar.value) || bar.value <= 0) continue;
      largest = std::max(largest, bar.value);
      smallest = std::min(smallest, bar.value);
    }
    largest = std::clamp(largest > 0 ? largest : 1, 1e-300, 1e300);
    const double usual = std::clamp(limit > 0 ? limit : smallest, 1e-300, largest);
    logarithmic_ = largest > 30 * usual;
    if (logarithmic_) {
      low_ = std::floor(std::log10(usual)) - 1;
      step_ = std::ceil((std::log10(largest) - low_) / 5);
    } else {
      step_ = std::pow(10, std::floor(std::log10(largest / 2)));
      for (const double factor : {2.0, 2.5, 2.0}) step_ *= largest / step_ > 6 ? factor : 1;
    }
    steps_ = static_cast<unsigned>(std::ceil((position(largest) - low_) / step_));
  }

  [[nodiscard]] bool logarithmic() const { return logarithmic_; }

  [[nodiscard]] double y_of(double error) const {
    return kPlotBottom -
           kPlotHeight * std::clamp((position(error) - low_) / (step_ * steps_), 0.0, 1.0);
  }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    for (unsigned i = 0; i <= steps_; ++i)
      values.push_back(logarithmic_ ? std::pow(10, low_ + i * step_) : i * step_);
    return values;
  }

 private:
  [[nodiscard]] double position(double error) const {
    return logarithmic_ ? std::log10(error) : error;
  }

  bool logarithmic_ = false;
  double low_ = 0;
  double step_ = 1;
  unsigned steps_ = 1;
};

std::string level_line(double y, std::string_view style) {
  return fmt::format(R"(<path d="M{} {:.1f}h{}" {}/>)", kPlotLeft, y, kPlotWidth, style);
}

std::string error_axis(const ErrorScale& scale) {
  std::string svg;
  for (const double tick : scale.ticks()) {
    svg += level_line(scale.y_of(tick), R"x(stroke="var(--line)")x");
    svg += fmt::format(R"(<text x="{}" y="{:.1f}" text-anchor="end">{:.3g}</text>)", kPlotLeft - 8,
                       scale.y_of(tick) + 4, tick);
  }
  return svg + '\n';
}

std::string input_axis(const Job& job) {
  constexpr std::size_t kLongestCloseLabel = 15;
  const Range range = job.inputs.range;
  const auto n_at_share = [&](unsigned part, unsigned parts) {
    return range.first + static_cast<u64>(std::min(range.size() * part / parts, range.size() - 1));
  };
  std::size_t longest = 0;
  for (unsigned part = 0; part <= 8; ++part)
    longest = std::max(longest, short_input_text(n_at_share(part, 8), job.claim).size());
  unsigned parts = longest <= kLongestCloseLabel ? 8 : 4;
  if (longest > 2 * kLongestCloseLabel) parts = 1;
  std::string svg;
  for (unsigned part = 0; part <= parts; ++part) {
    const double x = kPlotLeft + kPlotWidth * part / parts;
    std::string_view anchor = "middle";
    if (longest > kLongestCloseLabel && part % parts == 0) anchor = part == 0 ? "start" : "end";
    svg += fmt::format(
        R"x(<path d="M{0} {1}v5" stroke="var(--soft)"/><text x="{0}" y="{2}" text-anchor="{3}">{4}</text>)x",
        x, kPlotBottom, kPlotBottom + 19, anchor,
        html_text(short_input_text(n_at_share(part, parts), job.claim)));
  }
  return svg + '\n';
}

std::string bar_markup(std::size_t place, Maximum maximum, const ErrorScale& scale,
                       const ClaimInfo& claim, Tolerance tolerance) {
  // Even an error of zero gets a mark, to tell it from inputs that were not checked.
  const double height = std::max(kPlotBottom - scale.y_of(maximum.value), 1.5);
  return fmt::format(
      R"x(<rect x="{}" y="{:.1f}" width="{}" height="{:.1f}" fill="var(--{})"><title>{} at {}</title></rect>)x"
      "\n",
      kPlotLeft + kBarWidth * static_cast<double>(place), kPlotBottom - height, kBarWidth, height,
      maximum.value > tolerance.limit ? "bad" : "blue",
      error_text(maximum.value, tolerance.unit, std::min(6, tolerance.digits)),
      html_text(input_text(maximum.n, claim)));
}

}  // namespace

std::string error_plot(const Summary& summary) {
  Job job = summary.job;
  std::string_view caption =
      job.inputs.kind == InputKind::range
          ? "Each bar is the largest error among an equal share of the inputs, in ascending order."
          : "The inputs are scattered, so only the largest errors of each tile are drawn, at their "
            "inputs.";
  if (std::holds_alternative<SampleEvidence>(summary.evidence)) {
    job.claim.axes = {job.claim.arguments().front()};
    job.inputs.range = job.claim.axes.front().keys;
    caption =
        "Each bar is the largest error that was found in an equal share of the first argument's "
        "values, and so a lower bound.";
  }
  if (!job.claim.tolerance) return "";
  const Tolerance tolerance = *job.claim.tolerance;
  const Bars& bars = summary.profile;
  const ErrorScale scale(bars, tolerance.limit);
  std::string marks;
  for (std::size_t place = 0; place < bars.size(); ++place) {
    if (bars[place].value >= 0)
      marks += bar_markup(place, bars[place], scale, job.claim, tolerance);
  }
  if (marks.empty()) return "";
  return fmt::format(
      R"(<h2>The largest error across the domain</h2>
<p>{} The dashed line is the tolerance, and bars above it are red. An infinite error reaches the top.</p>
<svg viewBox="0 0 960 {}" role="img" aria-label="Largest error by input">
<text x="{}" y="14">{}{}</text>{}<g shape-rendering="crispEdges">{}</g>{}{}</svg>
)",
      caption, kPlotBottom + 28, kPlotLeft,
      tolerance.unit == ErrorUnit::ulp ? "ULP" : fmt::format("{} error", name_of(tolerance.unit)),
      scale.logarithmic() ? ", on a logarithmic scale" : "", error_axis(scale), marks,
      level_line(scale.y_of(tolerance.limit), R"x(stroke="var(--ink)" stroke-dasharray="5 4")x"),
      input_axis(job));
}

}  // namespace everyn
