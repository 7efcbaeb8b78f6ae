#include "solutions/solution_worker.hpp"

#include "base/bits.hpp"
#include "solutions/diagnosis.hpp"
#include "solutions/played_batch.hpp"
#include "text/names.hpp"

namespace everyn::solutions {
namespace {

// Past this, further wrong answers of a batch are counted without being tried alone.
constexpr Seconds kTimeToConfirm{1};

// Waking the solution's process costs as much as thousands of quick calls, so a function answers as
// many pages at once as take about this long.
constexpr Seconds kRunTime{0.004};

// What a run of whole pages says of the page at `start`, as if that had been asked by itself.
Answers page_of(const Answers& run, std::size_t start) {
  Answers page;
  page.winners = Winners(run.winners.words().subspan(start / 64), kMaxBatch);
  page.earlier_calls = run.earlier_calls + start;
  if (run.failure && run.failure->suspect < start + kMaxBatch) {
    page.failure = run.failure;
    page.failure->suspect -= start;
  }
  return page;
}

[[noreturn]] void refuse_unsteady(u64 n, std::string_view symptom, u64 earlier_calls) {
  throw AuditFailure(
      "the solution went wrong near N = {} ({}){} but not when asked again in a new process; its "
      "answers vary from run to run",
      n, symptom,
      earlier_calls > 0 ? fmt::format(" after {},", counted(earlier_calls, "call")) : "");
}

class SolutionWorker final : public Worker {
 public:
  SolutionWorker(const Solution& solution, Profile& profile, const counter::Kernel& kernel,
                 const Inputs& inputs)
      : solution_(solution),
        profile_(profile),
        long_runs_(inputs.spec().kind == InputKind::range && !solution.is_program),
        played_(kernel, inputs),
        runner_(solution, profile) {}

  // A quick function takes many batches at once, so that the queue costs nothing.
  [[nodiscard]] WorkSize wanted() const override {
    const std::size_t batch = profile_.batch_size();
    const bool quick = !solution_.is_program && batch == kMaxBatch &&
                       (long_runs_ || profile_.start_time() < Seconds(0.01));
    return {batch, quick ? pages_in(profile_.batch_time(), kMaxRun) * kMaxBatch : batch};
  }

  void work(const Assignment& assignment, WorkDone& done, const StopToken& stop) override {
    Diagnoser diagnoser(runner_, solution_, stop);
    troubled_ = false;
    try {
      // After any trouble the rest goes back to the queue, to come again in batches that suit.
      for (u64 first = assignment.indices.first; !troubled_;) {
        stop.poll();
        const Range run = next_run({first, assignment.indices.last});
        if (run.size() > kMaxBatch) {
          judge_pages(run, assignment.tile_level, diagnoser, done, stop);
        } else {
          judge_page(run, assignment.tile_level, diagnoser, done, stop);
        }
        if (run.last == assignment.indices.last) break;
        first = run.last + 1;
      }
    } catch (const Abandoned&) {
      done.left_in_doubt = troubled_ || runner_.is_overdue();
      throw;
    }
  }

 private:
  // As many as the solution answers in that time: at least one, and no more than `values` fill.
  [[nodiscard]] u64 pages_in(Seconds time, Count values) const {
    const Count most = std::min<Count>(values, kMaxRun) / kMaxBatch;
    const double in_time = time / std::max(profile_.time_for(kMaxBatch), Seconds(1e-6));
    return static_cast<u64>(std::clamp(in_time, 1.0, static_cast<double>(most)));
  }

  // Part of one page, or several whole ones.
  [[nodiscard]] Range next_run(Range rest) const {
    const bool may_be_long = long_runs_ && rest.first % kMaxBatch == 0 && rest.size() > kMaxBatch;
    if (!may_be_long) return {rest.first, std::min(rest.first | low_mask(kPageBits), rest.last)};
    return {rest.first, rest.first + (pages_in(kRunTime, rest.size()) * kMaxBatch - 1)};
  }

  void judge_page(Range indices, unsigned tile_level, Diagnoser& diagnoser, WorkDone& done,
                  const StopToken& stop) {
    played_.play(indices, tile_level);
    const Batch& batch = played_.batch();
    // A first value alone shows how long a function takes to start. It gets no new process after
    // that.
    if (batch.size == 1 && (solution_.is_program || !std::exchange(has_called_, true))) {
      judge_one(diagnoser, done, stop);
    } else {
      judge_batch(runner_.run_to_count(batch, stop), diagnoser, done);
    }
  }

  void judge_pages(Range run, unsigned tile_level, Diagnoser& diagnoser, WorkDone& done,
                   const StopToken& stop) {
    const auto size = static_cast<std::size_t>(run.size());
    // Every page that was answered is judged, even after trouble, so that no answer is dropped.
    const Answers answers = runner_.run_to_count({run.first, {}, size}, stop);
    const std::size_t last_asked = answers.failure ? answers.failure->suspect : size - 1;
    for (std::size_t start = 0; start <= last_asked; start += kMaxBatch) {
      played_.play({run.first + start, run.first + start + (kMaxBatch - 1)}, tile_level);
      judge_batch(page_of(answers, start), diagnoser, done);
    }
  }

  void judge_one(Diagnoser& diagnoser, WorkDone& done, const StopToken& stop) {
    const u64 n = played_.batch().at(0);
    auto fault = diagnoser.alone(n);
    if (!fault && n == 1) fault = diagnoser.one_among_others();
    if (!fault) {
      // A function's own process must see this call too.
      judge_batch(solution_.is_program ? Answers{played_.winners()}
                                       : runner_.run_to_count(played_.batch(), stop),
                  diagnoser, done);
      return;
    }
    // A crash may be the machine's doing, as when memory runs out, so it must come again.
    if (fault->kind == MismatchKind::crash && !fault->detail.starts_with(kOnlyInBatch)) {
      doubt(done, n, fault->detail, [&] {
        if (!diagnoser.alone(n)) refuse_unsteady(n, fault->detail, 0);
      });
    }
    played_.record_one(done.finished, 0, *fault);
  }

  void judge_batch(const Answers& answers, Diagnoser& diagnoser, WorkDone& done) {
    if (answers.failure) {
      judge_failure(*answers.failure, answers.earlier_calls, diagnoser, done);
    } else if (std::ranges::equal(answers.winners.words(), played_.winners().words())) {
      played_.record(done.finished, answers.winners);
    } else {
      judge_wrong_answers(answers, diagnoser, done);
    }
  }

  void judge_failure(const RunFailure& failure, u64 earlier_calls, Diagnoser& diagnoser,
                     WorkDone& done) {
    const Batch& batch = played_.batch();
    const u64 suspect = batch.at(failure.suspect);
    Diagnosis diagnosis;
    doubt(done, suspect, failure.detail, [&] { diagnosis = diagnoser.of_failure(batch, failure); });
    if (act_on(diagnosis, done)) return;
    if (failure.kind == MismatchKind::hang && solution_.is_program) {
      profile_.note_too_slow(batch.size);  // two runs were late, and none hangs when given time
      return;
    }
    const bool is_in_doubt = failure.kind == MismatchKind::hang && !failure.is_sure;
    if (failure.from_outside)
      throw OutsideKill("the solution was ended near N = {}, perhaps from outside: {}", suspect,
                        failure.detail);
    if (earlier_calls == 0 || is_in_doubt) refuse_unsteady(suspect, failure.detail, earlier_calls);
    // No replay has the same calls before it, so it is recorded as it was seen.
    played_.record_one(
        done.finished, failure.suspect,
        {.n = suspect,
         .expected = true_winner(suspect),
         .kind = failure.kind,
         .detail =
             fmt::format("{}: {}, after {} in one process, and not in a new one", kOnlyAfterCalls,
                         failure.detail, counted(earlier_calls + failure.suspect, "call"))});
  }

  // The wrong answers were really given, so they are recorded however their confirmation ends,
  // unless it finds the N that caused them.
  void judge_wrong_answers(const Answers& answers, Diagnoser& diagnoser, WorkDone& done) {
    std::map<std::size_t, std::string> details;
    try {
      if (confirm_wrong_answers(answers, diagnoser, details, done)) return;
    } catch (...) {
      played_.record(done.finished, answers.winners, details);
      throw;
    }
    played_.record(done.finished, answers.winners, details);
  }

  // True if a diagnosis has taken the place of the answers.
  bool confirm_wrong_answers(const Answers& answers, Diagnoser& diagnoser,
                             std::map<std::size_t, std::string>& details, WorkDone& done) {
    const Batch& batch = played_.batch();
    const Stopwatch watch;
    bool is_first = true;
    for (std::size_t place = 0; place < batch.size && watch.elapsed() < kTimeToConfirm; ++place) {
      if (answers.winners.at(place) == played_.winners().at(place)) continue;
      const u64 n = batch.at(place);
      // A program's wrong answers count only if the puzzle's own limit on games does not excuse
      // them.
      const bool may_be_excused = solution_.is_program && std::exchange(is_first, false);
      if (!profile_.enters_list(n, done.finished.list_capacity()) && !may_be_excused) break;
      if (diagnoser.alone(n)) continue;
      if (answers.earlier_calls > 0) {
        details[place] =
            fmt::format("{}: wrong after {} in one process, and right alone", kOnlyAfterCalls,
                        counted(answers.earlier_calls + place, "call"));
        continue;
      }
      troubled_ = true;
      if (act_on(diagnoser.of_wrong_answer(batch, place), done)) return true;
      details[place] = "right when asked again";
      refuse_unsteady(n, "a wrong answer", 0);
    }
    return false;
  }

  // False if there is nothing to act on.
  bool act_on(const Diagnosis& diagnosis, WorkDone& done) {
    if (const auto* blamed = std::get_if<Blamed>(&diagnosis))
      played_.record_one(done.finished, blamed->place, blamed->mismatch);
    if (const auto* limit = std::get_if<TooManyGames>(&diagnosis)) {
      const bool is_news = !profile_.limits_batches();
      profile_.note_too_many(limit->games);
      if (is_news) {
        done.remarks.push_back(fmt::format(
            "The solution cannot take {} games at once ({}). The puzzle asks for at most {}, so it "
            "was given smaller batches.",
            grouped(limit->games), limit->symptom, kPuzzleMaxGames));
      }
    }
    return !std::holds_alternative<NoFault>(diagnosis);
  }

  // Looks into a failure. If a stop cuts that short, the report still says what was seen.
  template <class Inquiry>
  void doubt(WorkDone& done, u64 n, const std::string& symptom, Inquiry inquire) {
    troubled_ = true;
    try {
      inquire();
    } catch (const Abandoned&) {
      done.remarks.push_back(fmt::format(
          "A run was stopped while it looked into trouble near N = {} ({}).", n, symptom));
      throw;
    }
  }

  const Solution& solution_;
  Profile& profile_;
  bool long_runs_;  // only in a plain range, where an index is its N
  PlayedBatch played_;
  TimedRunner runner_;
  bool troubled_ = false;
  bool has_called_ = false;
};

}  // namespace

std::unique_ptr<Worker> solution_worker(const Solution& solution, Profile& profile,
                                        const counter::Kernel& kernel, const Inputs& inputs) {
  return std::make_unique<SolutionWorker>(solution, profile, kernel, inputs);
}

}  // namespace everyn::solutions
