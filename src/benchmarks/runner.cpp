#include "benchmarks/runner.hpp"

#include <sys/resource.h>

#include <csignal>

#include "base/stop.hpp"
#include "benchmarks/loose_json.hpp"
#include "text/decoder.hpp"
#include "text/text.hpp"

namespace everyn::benchmarks {
namespace {

// The new command breaks where the baseline works. That is a finding and not bad input.
class NewlyBroken : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Child::wait() looks at intervals of 3% of the time so far, which is as much as a gate is to
// detect. This wakes on the signal. It must be made after the child, which would inherit its mask.
class ChildSignal {
 public:
  ChildSignal() {
    ::sigemptyset(&signal_);
    ::sigaddset(&signal_, SIGCHLD);
    ::pthread_sigmask(SIG_BLOCK, &signal_, &mask_before_);
  }
  ChildSignal(const ChildSignal&) = delete;
  ChildSignal& operator=(const ChildSignal&) = delete;
  ~ChildSignal() { ::pthread_sigmask(SIG_SETMASK, &mask_before_, nullptr); }

  void wait_briefly() const {
    const timespec longest{.tv_sec = 0, .tv_nsec = 10'000'000};
    ::sigtimedwait(&signal_, nullptr, &longest);
  }

 private:
  sigset_t signal_{};
  sigset_t mask_before_{};
};

// A shell reports the signal that ended its command as 128 plus its number.
bool crashed(const process::Ending& ending) {
  return ending.signal != 0 || (ending.status > 128 && ending.status < 128 + NSIG);
}

Seconds cpu_time_of_children() {
  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  return std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         std::chrono::microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

Run run_to_end(const process::Launch& launch, const std::function<void()>& meanwhile) {
  const Stopwatch watch;
  const process::Child child(launch);
  const ChildSignal signal;
  for (;; signal.wait_briefly()) {
    const auto ending = child.ending();
    const Seconds elapsed = watch.elapsed();
    poll_deadline();  // a stop signal may have reached the child too, and is not its fault
    meanwhile();
    if (ending) return {.ending = *ending, .wall_time = elapsed};
  }
}

}  // namespace

bool Run::worked() const {
  if (ending.clean()) return true;
  return !crashed(ending) && results &&
         std::ranges::any_of(results->benchmarks,
                             [](const Benchmark& b) { return !b.failures.empty(); });
}

Run Runner::attempt(const Contender& contender, std::vector<std::string> wrapper,
                    const std::function<void()>& meanwhile) const {
  std::ranges::copy(process::shell_command(contender.command), std::back_inserter(wrapper));
  // Fresh files, because truncating the last command's output would be charged to this one.
  const process::ScratchFolder streams(folder());
  process::Launch launch;
  launch.command = std::move(wrapper);
  launch.environment["TMPDIR"] = folder();
  launch.output = streams.path() / "output";
  launch.errors = streams.path() / "errors";
  const Seconds cpu_before = cpu_time_of_children();
  Run run = run_to_end(launch, [&] {
    if (process::size_of_file(launch.output) + process::size_of_file(launch.errors) >
        kMaxResultBytes) {
      throw BadInput("command {} prints more than {} bytes", quote(contender.command),
                     grouped(kMaxResultBytes));
    }
    meanwhile();
  });
  run.cpu_time = cpu_time_of_children() - cpu_before;
  run.output =
      decoded_text(process::file_head(launch.output, kMaxResultBytes), "the command's output");
  run.errors = process::file_head(launch.errors, 8192);
  // Google Benchmark then exits 0, and only its start would be measured.
  if (run.errors.find("Failed to match any benchmarks against regex") != std::string::npos) {
    throw BadInput("command {} runs no benchmark; check its --benchmark_filter",
                   quote(contender.command));
  }
  // A command that dies may leave its results half printed, and then its death is the news.
  if (mentions_results(run.output) && (run.ending.clean() || trimmed(run.output).ends_with('}'))) {
    try {
      run.results =
          read_results(run.output, "the output of " + quote(contender.command), rules_.cpu_time);
    } catch (const BadInput&) {
      if (!crashed(run.ending)) throw;
    }
  }
  return run;
}

Run Runner::run(const Contender& contender) const {
  Run run = attempt(contender, {}, [] {});
  if (run.worked()) return run;
  std::string message =
      fmt::format("command {} ended with {}", quote(contender.command), run.ending.text());
  if (!trimmed(run.errors).empty()) message += ": " + quote(trimmed(run.errors));
  if (contender.is_new && !run.ending.not_runnable()) throw NewlyBroken(message);
  throw BadInput("{}", message);
}

Comparison run_gate(Mode mode, const Rules& rules, const Deadline& deadline,
                    const std::function<void(const Runner&, Comparison&)>& measure) {
  Comparison comparison;
  comparison.rules = rules;
  comparison.mode = mode;
  try {
    measure(Runner(rules), comparison);
  } catch (const NewlyBroken& broken) {
    std::erase_if(comparison.rows, [](const Row& row) { return row.name == "command"; });
    comparison.rows.push_back(
        {.name = "command", .finding = Finding::failed, .note = broken.what()});
  } catch (const Abandoned&) {
    if (comparison.rows.empty())
      comparison.rows.push_back({.name = "command", .note = "stopped before both had run once"});
  }
  comparison.seconds = deadline.elapsed();
  return comparison;
}

}  // namespace everyn::benchmarks
