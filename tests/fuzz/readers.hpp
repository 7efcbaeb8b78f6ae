// What must hold of everything that reads a user's input, for any bytes: they give a sound result
// or refuse with BadInput.
#pragma once

#include <cmath>
#include <stdexcept>

#include "base/errors.hpp"
#include "benchmarks/results.hpp"
#include "formula/formula.hpp"
#include "html/html_report.hpp"
#include "inputs/input_line.hpp"
#include "inputs/input_reader.hpp"
#include "inputs/input_text.hpp"
#include "ledger/format.hpp"
#include "ledger/join.hpp"
#include "os/fingerprint.hpp"
#include "report/json_report.hpp"
#include "report/sweep_summary.hpp"
#include "report/text_report.hpp"
#include "text/duration.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::test {

/// Throws anything but BadInput if a property is broken. Returns how many parsers accepted it.
inline int exercise_parsers(std::string_view text) {
  int accepted = 0;
  const auto require = [&](const char* property, auto check) {
    try {
      if (!check()) throw std::logic_error(property);
      ++accepted;
    } catch (const BadInput& refusal) {
      for (const std::string_view line : split(refusal.what(), '\n')) {
        if (printable(line) != line) throw std::logic_error("a message holds control characters");
      }
    }
  };
  require("a number reads back", [&] {
    const u64 value = parse_number(text, "N");
    return parse_number(bound_text(value), "N") == value;
  });
  require("a duration is positive and finite",
          [&] { return std::isnormal(parse_duration(text, "T").count()); });
  const Axis floats{ValueFormat::float32, 32, {0, low_mask(32)}};
  const Axis shorts{ValueFormat::signed_number, 16, {5, 60'000}};
  for (const Axes& axes : {Axes{floats}, Axes{shorts, floats}}) {
    require("a typed input reads back", [&] {
      const ClaimInfo claim{.domain = domain_of(axes).value_or(Range{}), .axes = axes};
      const auto keys = read_input(input_of_line(std::string(text), axes.size()), "input", claim);
      return keys && claim.domain.contains(n_at(axes, *keys)) &&
             read_input(joined(argument_texts(*keys, claim), " "), "input", claim) == keys;
    });
  }
  require("both evaluators agree", [&] {
    const formula::Formula formula{std::string(text)};
    const std::array<u64, 3> values{0, 12345, kMaxU64};
    return std::ranges::equal(formula.evaluator()->values(values), values, {}, {},
                              [&](u64 n) { return formula.value({&n, 1}); });
  });
  return accepted;
}

/// The text gets a right checksum, or no input would ever pass it. Returns 1 if it was accepted.
inline int exercise_ledger(std::string_view body) {
  const auto read = [](std::string text) {
    LedgerJoin join;
    join.add("fuzzed", parse_ledger(std::move(text), "fuzzed"));
    return join.finish();
  };
  std::optional<Ledger> ledger;
  try {
    ledger = read(fmt::format("{}checksum {}\n", body, fingerprint(body)));
  } catch (const BadInput&) {
    return 0;
  } catch (const DamagedLedger&) {
    return 0;
  }
  const Summary summary = summarise(*ledger, kDefaultListed, {.ledger = "fuzzed"});
  if (summary.verdict() == Verdict::holds &&
      ledger->coverage.covered() != RangeSet(ledger->job.inputs.indices)) {
    throw std::logic_error("a ledger with a gap holds");
  }
  const std::string text = text_report(summary, false);
  for (const std::string_view line : split(text, '\n')) {
    if (printable(line) != line) throw std::logic_error("a report holds control characters");
  }
  json_report(summary);
  // The maps of other inputs take a million steps each.
  if (summary.counts_in_n() &&
      html_report(summary, &ledger->coverage).find("<script") != std::string::npos)
    throw std::logic_error("a page holds a script");
  const Summary again = summarise(read(ledger_text(*ledger)), kDefaultListed);
  if (summary.verdict() != Verdict::holds && again.verdict() == Verdict::holds)
    throw std::logic_error("saving a ledger makes it hold");
  return 1;
}

/// Returns 1 if it was accepted.
inline int exercise_results(std::string_view text) {
  try {
    for (const benchmarks::Benchmark& benchmark :
         benchmarks::read_results(std::string(text), "fuzzed", text.size() % 2 == 0).benchmarks) {
      if (!std::ranges::all_of(benchmark.seconds,
                               [](double time) { return time > 0 && std::isfinite(time); }))
        throw std::logic_error("a time is not positive and finite");
    }
    return 1;
  } catch (const BadInput& refusal) {
    if (printable(refusal.what()) != refusal.what())
      throw std::logic_error("a message holds control characters");
    return 0;
  }
}

inline int exercise(std::string_view target, std::string_view text) {
  if (target == "ledger") return exercise_ledger(text);
  return target == "results" ? exercise_results(text) : exercise_parsers(text);
}

}  // namespace everyn::test
