#include "text/duration.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <ctime>
#include <optional>
#include <utility>

#include "base/errors.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

constexpr double kMinute = 60;
constexpr double kHour = 60 * kMinute;
constexpr double kDay = 24 * kHour;
constexpr double kYear = 365.25 * kDay;

// Slurm's forms: MM:SS, HH:MM:SS and D-HH:MM:SS.
std::optional<double> read_clock(std::string_view text) {
  const auto halves = split(text, '-');
  const auto fields = split(halves.back(), ':');
  const bool has_days = halves.size() == 2;
  if (halves.size() > 2 || fields.size() > 3 || (has_days && fields.size() != 3)) {
    return std::nullopt;
  }
  double seconds = 0;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto field = read_decimal(fields[i]);
    if (!field || (i > 0 && *field >= 60)) return std::nullopt;
    seconds = seconds * 60 + static_cast<double>(*field);
  }
  const auto days = has_days ? read_decimal(halves.front()) : Count{0};
  return days ? std::optional{seconds + static_cast<double>(*days) * kDay} : std::nullopt;
}

std::optional<double> read_units(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 6> kUnits{
      {{"ms", 0.001}, {"min", kMinute}, {"d", kDay}, {"h", kHour}, {"m", kMinute}, {"s", 1}}};
  double seconds = 0;
  double previous_unit = INFINITY;
  while (!text.empty()) {
    double amount = 0;
    const char* const begin = std::to_address(text.begin());
    const auto [end, error] =
        std::from_chars(begin, std::to_address(text.end()), amount, std::chars_format::fixed);
    if (error != std::errc{} || amount < 0) return std::nullopt;
    text = trimmed(text.substr(static_cast<std::size_t>(end - begin)));
    if (text.empty() && std::isinf(previous_unit)) return amount;
    const auto* const unit =
        std::ranges::find_if(kUnits, [&](const auto& u) { return text.starts_with(u.first); });
    if (unit == kUnits.end() || unit->second >= previous_unit) return std::nullopt;
    seconds += amount * unit->second;
    previous_unit = unit->second;
    text = trimmed(text.substr(unit->first.size()));
  }
  return seconds;
}

}  // namespace

Seconds parse_duration(std::string_view text, std::string_view what) {
  const std::string_view bare = trimmed(text);
  const auto seconds =
      bare.find(':') != std::string_view::npos ? read_clock(bare) : read_units(bare);
  if (!seconds || !(*seconds > 0 && *seconds <= 100 * kYear)) {
    throw BadInput(
        "{} {}: not a duration above zero and up to 100 years; write 90s, 1.5h, 1h30m, 2d or "
        "08:00:00",
        what, quote(text));
  }
  return Seconds(*seconds);
}

std::string date_text(Date date) {
  const auto seconds = static_cast<std::time_t>(date.time_since_epoch().count());
  std::tm parts{};
  ::gmtime_r(&seconds, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", &parts)};
}

std::optional<Date> read_date(const std::string& text) {
  std::tm parts{};
  const char* rest = ::strptime(text.c_str(), "%Y-%m-%d", &parts);
  if (rest != nullptr && (*rest == 'T' || *rest == ' ')) rest = ::strptime(rest + 1, "%T", &parts);
  if (rest != nullptr && *rest == '.') rest += 1 + std::strspn(rest + 1, "0123456789");
  if (rest != nullptr && *rest != '\0') rest = ::strptime(rest, "%z", &parts);
  if (rest == nullptr || *rest != '\0') return std::nullopt;
  const std::time_t offset = parts.tm_gmtoff;  // timegm() clears it
  return Date(Seconds(static_cast<double>(::timegm(&parts) - offset)));
}

Date parse_until(const std::string& text, std::string_view what, Date now) {
  const bool has_offset = text.find_first_of("Z+-", std::size("2026-12-25")) != std::string::npos;
  if (const auto date = has_offset ? read_date(text) : std::nullopt) return *date;
  const auto start = static_cast<std::time_t>(now.time_since_epoch().count());
  for (int days = 0;; ++days) {
    std::tm parts{};
    ::localtime_r(&start, &parts);
    parts.tm_sec = 0;
    const char* rest = ::strptime(text.c_str(), "%H:%M", &parts);
    if (rest != nullptr && *rest == ':') rest = ::strptime(rest, ":%S", &parts);
    if (rest == nullptr || *rest != '\0') {
      throw BadInput("{} {}: not a time of day; write 07:00, 19:30 or 2026-12-25T07:00:00+01:00",
                     what, quote(text));
    }
    parts.tm_mday += days;
    parts.tm_isdst = -1;  // the clocks may change in the night
    if (const std::time_t then = ::mktime(&parts); then > start)
      return Date(Seconds(static_cast<double>(then)));
  }
}

std::string duration_text(Seconds duration) {
  const double s = duration.count();
  if (s < 0.9995) return fmt::format("{:.3g} ms", s * 1000);
  if (s < kMinute) return fmt::format("{:.3g} s", s);
  const auto two_units = [s](double large, double small, const char* large_name,
                             const char* small_name) {
    return fmt::format("{:.0f} {} {:02.0f} {}", std::floor(s / large), large_name,
                       std::floor(std::fmod(s, large) / small), small_name);
  };
  if (s < kHour) return two_units(kMinute, 1, "min", "s");
  if (s < 2 * kDay) return two_units(kHour, kMinute, "h", "min");
  if (s < kYear) return fmt::format("{:.3g} days", s / kDay);
  return fmt::format("{} years", rounded_text(s / kYear));
}

}  // namespace everyn
