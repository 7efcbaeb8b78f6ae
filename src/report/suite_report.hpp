// The results of several checks as one: for people, for scripts, and as JUnit XML for a CI server.
#pragma once

#include <span>

#include "report/summary.hpp"

namespace everyn {

/// The worst of them: an error, then a failure, then a check that is not finished.
Verdict suite_verdict(std::span<const Summary> checks);

/// One line for each check, after a line with the verdict of them all.
std::string suite_text(std::string_view name, std::span<const Summary> checks);
std::string suite_json(std::span<const Summary> checks);

/// A check that is not finished is an error there, because CI servers let a skipped test pass.
std::string junit_report(std::string_view name, std::span<const Summary> checks);

}  // namespace everyn
