// Lengths of time and dates, as people type and read them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/clock.hpp"

namespace everyn {

/// Reads 90, 90s, 1.5h, 1h30m, 2d, 08:00:00 or 1-12:00:00. Throws BadInput, naming `what`.
Seconds parse_duration(std::string_view text, std::string_view what);

/// "350 ms", "2 h 05 min", "117 years".
std::string duration_text(Seconds duration);

/// A moment by the calendar. Times from different machines can be compared, unlike a Stopwatch's.
using Date = std::chrono::time_point<std::chrono::system_clock, Seconds>;

/// "2026-12-25T06:41:16Z". Such texts sort by time.
std::string date_text(Date date);

/// The next moment after `now` at which the local clock shows "07:00" or "07:00:30". A date with
/// its offset stands for itself. Throws BadInput, naming `what`.
Date parse_until(const std::string& text, std::string_view what, Date now);

/// Reads ISO 8601, down to the day or the second. A time without an offset is taken for UTC.
std::optional<Date> read_date(const std::string& text);

}  // namespace everyn
