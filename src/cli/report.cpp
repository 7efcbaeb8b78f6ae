// `everyn report`: what ledgers hold together, without changing them.
#include <unistd.h>

#include <thread>

#include "cli/commands.hpp"
#include "cli/ledgers.hpp"
#include "cli/output_file.hpp"
#include "html/html_report.hpp"
#include "os/console.hpp"
#include "os/replace_file.hpp"
#include "os/signals.hpp"
#include "report/text_report.hpp"

namespace everyn::cli {
namespace {

constexpr const char* kClearScreen = "\033[H\033[2J";

// A campaign also goes on while its tasks wait in the queue, which no ledger shows.
bool names_active_campaign(const Arguments& arguments) {
  return std::ranges::any_of(arguments.all("LEDGER"), [](const std::string& name) {
    std::error_code ignored;
    return std::filesystem::exists(Path(name) / "active", ignored) &&
           std::filesystem::exists(Path(name) / "sweep-options", ignored);
  });
}

// Nothing if they cannot be read, as when the sweep has only just been started. If that lasts, the
// final report says why.
std::optional<JoinedLedgers> look_at_ledgers(const Arguments& arguments) {
  try {
    return join_named_ledgers(arguments);
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

// Thousands of ledgers take a while to read, and the file system is shared.
void pause_after(const Stopwatch& look) {
  const Seconds next = std::max(Seconds(1), 10 * look.elapsed());
  while (look.elapsed() < next && !stop_signal()) std::this_thread::sleep_for(Seconds(0.05));
}

void watch_until_idle(const Arguments& arguments, const std::optional<Path>& page) {
  constexpr Seconds kLogEvery{60};
  constexpr int kIdleLooks = 3;  // one leg may follow another
  catch_stop_signals();
  const bool redraws = is_terminal(STDOUT_FILENO);
  const std::string heading = redraws ? kClearScreen : "";
  Stopwatch since_print;
  std::optional<Verdict> printed;
  for (int idle = 0; idle < kIdleLooks && !stop_signal();) {
    const Stopwatch look;
    const auto joined = look_at_ledgers(arguments);
    const bool runs =
        joined && std::get<SweepEvidence>(joined->summary.evidence).history.running_legs > 0;
    idle = runs || names_active_campaign(arguments) ? 0 : idle + 1;
    if (joined && idle == 0) {
      const Summary& summary = joined->summary;
      if (page) replace_file(*page, html_report(summary, &joined->ledger.coverage, true));
      const bool is_due =
          redraws || printed != summary.verdict() || since_print.elapsed() > kLogEvery;
      if (is_due && !arguments.has("--json")) {
        since_print = {};
        printed = summary.verdict();
        if (!print(heading + text_report(summary, use_colour()) + '\n')) return;
      }
    }
    pause_after(look);
  }
  if (redraws && printed) print(kClearScreen);
}

}  // namespace

Command report_command() {
  std::vector<Option> options = ledger_options();
  options.push_back(html_option());
  options.push_back({"--watch", "", "Keep the report and the page current until the job ends"});
  return {"report",
          "Show what ledgers hold of their whole job, while it runs or after",
          std::move(options),
          {"everyn report night.ledger", "everyn report shards/ --watch --html coverage.html"},
          [](const Arguments& arguments) {
            const auto page = output_path(arguments, "--html");
            if (arguments.has("--watch")) watch_until_idle(arguments, page);
            const auto [ledger, summary] = join_named_ledgers(arguments);
            if (page) replace_file(*page, html_report(summary, &ledger.coverage));
            return print_summary(summary, arguments.has("--json"));
          }};
}

}  // namespace everyn::cli
