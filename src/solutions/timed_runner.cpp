#include "solutions/timed_runner.hpp"

#include "base/errors.hpp"
#include "counter/rules.hpp"
#include "text/duration.hpp"
#include "text/text.hpp"

namespace everyn::solutions {
namespace {

constexpr Seconds kBriefLimit{0.15};

// Until a run has answered, it stands for the time to start.
constexpr Seconds kGuessedStart{1};

// The longest that a solution may take to start, or a machine to recover from a stall.
constexpr Seconds kLongestStart{30};

// For a run that is still going when a second run of the same batch has long answered.
constexpr Seconds kLastChance{10};

[[noreturn]] void refuse_second_run(u64 n) {
  throw AuditFailure(
      "two runs of the solution gave different results near N = {}; its answers vary from run to "
      "run",
      n);
}

// Does not wait at all.
bool at_once() { return true; }

}  // namespace

// Counts only the time in which everyn itself was running, so a job that is suspended, or a laptop
// that sleeps, does not wake to find a hang.
class TimedRunner::Timer {
 public:
  explicit Timer(const StopToken& stop) : stop_(stop) {}

  Seconds waited() {
    constexpr Seconds kLongestTick{0.25};
    waited_ += std::min(std::exchange(tick_, Stopwatch()).elapsed(), kLongestTick);
    return waited_;
  }

  bool passed(Seconds limit) {
    stop_.poll();
    return waited() > limit;
  }

  GiveUp after(Seconds limit) {
    return [this, limit] { return passed(limit); };
  }

 private:
  const StopToken& stop_;
  Stopwatch tick_;
  Seconds waited_{};
};

u64 true_winner(u64 n) { return counter::answer(counter::Question::winner, counter::simulate(n)); }

Runner& TimedRunner::spare() {
  if (!spare_) spare_ = solution_.make_runner();
  return *spare_;
}

Seconds TimedRunner::brief_limit(const Batch& batch) const {
  return kBriefLimit + 2 * profile_.start_time().value_or(kGuessedStart) +
         3 * profile_.time_for(batch.size);
}

Answers TimedRunner::run_briefly(const Batch& batch, const StopToken& stop) {
  Timer timer(stop);
  runner_->start(batch, true);
  auto answers = runner_->wait(timer.after(brief_limit(batch)));
  return conclude(batch, answers ? std::move(*answers) : runner_->cut_off(), timer.waited(), stop);
}

Answers TimedRunner::run_to_count(const Batch& batch, const StopToken& stop) {
  const Seconds limit = brief_limit(batch);
  Timer timer(stop);
  counting_->start(batch, false);
  // A function that goes on answering is only slow, and must keep its process.
  Seconds last_moved{};
  auto answers = counting_->wait([&, progress = std::size_t{0}]() mutable {
    if (const std::size_t now = counting_->progress(); std::exchange(progress, now) != now)
      last_moved = timer.waited();
    return timer.passed(last_moved + (solution_.is_program ? limit : kHangLimit + limit));
  });
  if (answers) return conclude(batch, std::move(*answers), timer.waited(), stop);

  overdue_ = true;
  const Seconds late_at = timer.waited();
  spare().start(batch, true);
  std::optional<Answers> second;
  answers = counting_->wait([&] {
    second = spare().wait(at_once);
    return second || timer.passed(late_at + limit);
  });
  const std::optional<RunFailure> second_hang = second ? std::nullopt : spare().cut_off().failure;
  if (second) answers = counting_->wait(timer.after(timer.waited() + kLastChance + limit));
  overdue_ = false;
  if (answers && second && !answers->failure && answers->earlier_calls == 0 &&
      (second->failure || !std::ranges::equal(answers->winners.words(), second->winners.words()))) {
    refuse_second_run(batch.at(0));
  }
  if (answers) return conclude(batch, std::move(*answers), timer.waited(), stop);
  Answers hung = counting_->cut_off();
  if (!second) {
    // No slow machine holds two processes of a function at the very same value.
    if (hung.failure && second_hang)
      hung.failure->is_sure =
          !solution_.is_program && hung.failure->suspect == second_hang->suspect;
    return conclude(batch, std::move(hung), timer.waited(), stop);
  }
  if (hung.failure && hung.earlier_calls > 0) {
    hung.failure->is_sure = true;
    return conclude(batch, std::move(hung), timer.waited(), stop);
  }
  throw AuditFailure(
      "the solution gave no answer near N = {} within {}, but did at once when asked again; its "
      "answers vary from run to run",
      batch.at(hung.failure ? hung.failure->suspect : 0), duration_text(timer.waited()));
}

// Runs a value that is known to be quick, or no value at all, and returns how long that took. It
// stops early if the late run ends meanwhile.
Seconds TimedRunner::time_a_control(std::optional<Answers>& answers, const StopToken& stop) {
  const auto quick = profile_.answered_rightly();
  Timer timer(stop);
  spare().start(quick ? Batch{*quick, {}, 1} : Batch{}, true);
  std::optional<Answers> control;
  answers = runner_->wait([&] {
    control = spare().wait(at_once);
    // Some programs never end on a count of 0, so another worker's answer serves as well.
    return control || timer.passed(kLongestStart) || (!quick && profile_.answered_rightly());
  });
  if (!control) spare().cut_off();
  if (control && quick && (control->failure || control->winners.at(0) != true_winner(*quick)))
    refuse_second_run(*quick);
  return timer.waited() > kLongestStart ? Seconds() : timer.waited();
}

Answers TimedRunner::run_patiently(const Batch& batch, const StopToken& stop) {
  const Seconds for_values = 3 * profile_.time_for(batch.size - 1);
  const auto limit_for = [&](Seconds start) { return kHangLimit + 3 * start + for_values; };
  Timer timer(stop);
  runner_->start(batch, true);
  auto answers = runner_->wait(
      [&] { return timer.passed(limit_for(profile_.start_time().value_or(Seconds()))); });
  if (answers) return conclude(batch, std::move(*answers), timer.waited(), stop);

  overdue_ = true;
  Seconds waited = timer.waited();
  const Stopwatch watch;
  const Seconds start = time_a_control(answers, stop);
  waited += watch.elapsed();
  Timer rest(stop);
  if (!answers) answers = runner_->wait(rest.after(limit_for(start) - waited));
  overdue_ = false;
  return conclude(batch, answers ? std::move(*answers) : runner_->cut_off(), waited + rest.waited(),
                  stop);
}

Answers TimedRunner::conclude(const Batch& batch, Answers answers, Seconds took,
                              const StopToken& stop) {
  if (answers.not_runnable && answers.failure && !profile_.start_time()) {
    throw BadInput("the solution could not be started ({}); check the command",
                   answers.failure->detail);
  }
  require_reading(batch, answers, stop);
  if (!answers.failure) {
    profile_.note_run(batch.size, took, answers.earlier_calls == 0);
    if (answers.earlier_calls == 0 && answers.winners.at(0) == true_winner(batch.at(0)))
      profile_.note_right(batch.at(0));
  } else if (answers.failure->kind == MismatchKind::hang) {
    answers.failure->detail =
        fmt::format("no answer within {:.{}f} s", took.count(), took < Seconds(1) ? 1 : 0);
  }
  return answers;
}

// A program that opens /dev/stdin leaves no sign of its reading, so the test is whether another
// input changes what it prints.
void TimedRunner::require_reading(const Batch& batch, const Answers& answers,
                                  const StopToken& stop) {
  if (!answers.unprompted_output || profile_.reads_input()) return;
  Timer timer(stop);
  spare().start({2, {}, batch.size == 3 ? 2U : 3U}, true);
  const auto other = spare().wait(timer.after(kLongestStart));
  if (!other) spare().cut_off();
  if (!other || other->unprompted_output != answers.unprompted_output) {
    profile_.note_reads_input();
    return;
  }
  if (answers.failure && answers.failure->kind == MismatchKind::crash) {
    throw BadInput("the solution fails before it reads its input ({}); run it by hand first",
                   answers.failure->detail);
  }
  throw BadInput(
      "the solution never reads its input: it prints {} whatever it is given. A program must read "
      "a count T and then T values from standard input",
      answers.unprompted_output->empty() ? "nothing" : quote(trimmed(*answers.unprompted_output)));
}

}  // namespace everyn::solutions
