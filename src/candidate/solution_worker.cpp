#include "candidate/solution_worker.hpp"

#include "base/bits.hpp"
#include "candidate/diagnosis.hpp"
#include "candidate/played_batch.hpp"
#include "text/names.hpp"

namespace everyn::candidate {
namespace {

// Below this size a new process costs little, and shows what a function carries between calls.
constexpr std::size_t kReuseProcessFrom = 4096;

// Past this, further wrong answers of a batch are counted without being tried alone.
constexpr Seconds kTimeToConfirm{1};

[[noreturn]] void refuse_unsteady(u64 n, std::string_view symptom, u64 earlier_calls) {
  throw AuditFailure(
      "the solution went wrong near N = {} ({}){} but not when asked again in a new process; its "
      "answers vary from run to run",
      n, symptom,
      earlier_calls > 0 ? fmt::format(" after {},", counted(earlier_calls, "call")) : "");
}

class SolutionWorker final : public Worker {
 public:
  SolutionWorker(const Solution& solution, Experience& experience, const counter::Kernel& kernel,
                 const Inputs& inputs)
      : solution_(solution),
        experience_(experience),
        played_(kernel, inputs),
        runner_(solution, experience) {}

  // A quick function takes many batches at once, so that the queue costs nothing.
  [[nodiscard]] WorkSize wanted() const override {
    const std::size_t batch = experience_.batch_size();
    const bool quick = !solution_.is_program && batch == kMaxBatch &&
                       experience_.start_time() < Seconds(0.01) &&
                       experience_.time_for(32 * batch) < experience_.batch_time();
    return {batch, quick ? 32 * batch : batch};
  }

  void work(const Assignment& assignment, WorkDone& done, const StopToken& stop) override {
    Diagnoser diagnoser(runner_, solution_, experience_, stop);
    troubled_ = false;
    try {
      // After any trouble the rest goes back to the queue, to come again in batches that suit.
      for_each_aligned_piece(assignment.indices, kPageBits, [&](Range indices) {
        if (troubled_) return;
        stop.poll();
        played_.play(indices, assignment.tile_level);
        if (indices.size() == 1) {
          judge_one(diagnoser, done);
        } else {
          judge_batch(diagnoser, done, stop);
        }
      });
    } catch (const Abandoned&) {
      done.left_in_doubt = troubled_ || runner_.is_overdue();
      throw;
    }
  }

 private:
  void judge_one(Diagnoser& diagnoser, WorkDone& done) {
    const u64 n = played_.batch().at(0);
    auto fault = diagnoser.alone(n);
    if (!fault && n == 1) fault = diagnoser.one_among_others();
    if (!fault) {
      played_.record(done.finished, played_.winners());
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

  void judge_batch(Diagnoser& diagnoser, WorkDone& done, const StopToken& stop) {
    const Batch& batch = played_.batch();
    const Answers answers = runner_.run_to_count(batch, batch.size < kReuseProcessFrom, stop);
    if (answers.breakdown) {
      judge_breakdown(*answers.breakdown, answers.earlier_calls, diagnoser, done);
    } else if (std::ranges::equal(answers.winners.words(), played_.winners().words())) {
      played_.record(done.finished, answers.winners);
    } else {
      judge_wrong_answers(answers, diagnoser, done);
    }
  }

  void judge_breakdown(const Breakdown& breakdown, u64 earlier_calls, Diagnoser& diagnoser,
                       WorkDone& done) {
    const Batch& batch = played_.batch();
    const u64 suspect = batch.at(breakdown.suspect);
    Diagnosis diagnosis;
    doubt(done, suspect, breakdown.detail,
          [&] { diagnosis = diagnoser.of_breakdown(batch, breakdown); });
    if (act_on(diagnosis, done)) return;
    if (breakdown.kind != MismatchKind::hang)
      refuse_unsteady(suspect, breakdown.detail, earlier_calls);
    experience_.note_too_slow(batch.size);  // two runs were late, and none hangs when given time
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
    for (std::size_t place = 0; place < batch.size && watch.elapsed() < kTimeToConfirm; ++place) {
      if (answers.winners.at(place) == played_.winners().at(place)) continue;
      const u64 n = batch.at(place);
      if (!experience_.enters_list(n, done.finished.list_capacity())) break;
      if (diagnoser.alone(n)) continue;
      if (answers.earlier_calls > 0) {
        details[place] =
            fmt::format("{}: wrong after {} in one process, and right alone", kOnlyAfterCalls,
                        counted(answers.earlier_calls + place, "call"));
        continue;
      }
      troubled_ = true;
      if (act_on(diagnoser.of_last_in_batch(batch.part(0, place + 1)), done)) return true;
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
      const bool is_news = !experience_.limits_batches();
      experience_.note_too_many(limit->games);
      if (is_news) {
        done.remarks.push_back(fmt::format(
            "The solution cannot take {} games at once ({}). The puzzle asks for at most {}, so it "
            "was given smaller batches.",
            grouped(limit->games), limit->symptom, kPuzzleMaxGames));
      }
    }
    return !std::holds_alternative<NoFault>(diagnosis);
  }

  // Looks into a breakdown. If a stop cuts that short, the report still says what was seen.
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
  Experience& experience_;
  PlayedBatch played_;
  TimedRunner runner_;
  bool troubled_ = false;
};

}  // namespace

std::unique_ptr<Worker> solution_worker(const Solution& solution, Experience& experience,
                                        const counter::Kernel& kernel, const Inputs& inputs) {
  return std::make_unique<SolutionWorker>(solution, experience, kernel, inputs);
}

}  // namespace everyn::candidate
