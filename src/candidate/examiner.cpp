#include "candidate/examiner.hpp"

#include "base/errors.hpp"
#include "text/text.hpp"
#include "counter/rules.hpp"

namespace everyn::candidate {
namespace {

constexpr Seconds kBriefLimit{0.15};

// The least length in `least`..`most` for which `faulty` is true, given that it is for `most`.
std::size_t shortest_faulty(std::size_t least, std::size_t most,
                            const std::function<bool(std::size_t)>& faulty) {
  while (least < most) {
    const std::size_t middle = least + (most - least) / 2;
    if (faulty(middle)) {
      most = middle;
    } else {
      least = middle + 1;
    }
  }
  return most;
}

}  // namespace

std::string symptom_of(const Mismatch& fault) {
  return fault.detail.empty() ? fmt::format("the answer for N = {} is wrong", fault.n)
                              : fault.detail;
}

u64 true_winner(u64 n) { return counter::answer(counter::Question::winner, counter::simulate(n)); }

Answers Examiner::timed_run(const Batch& batch, bool fresh, Patience patience,
                            const StopToken& stop) {
  const auto size = static_cast<double>(batch.size);
  Seconds limit{};
  const Stopwatch watch;
  Answers answers = runner_->run(batch, fresh, [&](Seconds waited) {
    stop.poll();
    limit = 3 * (size - 1) * per_value_ + (patience == Patience::full
                                               ? kHangLimit + 3 * start_time_.get()
                                               : kBriefLimit + 2 * start_time_.get());
    return waited > limit;
  });
  solution_.require_unchanged();
  if (!answers.breakdown) {
    if (!answers.from_used_process) start_time_.note(watch.elapsed());
    per_value_ = std::max(Seconds::zero(), watch.elapsed() - start_time_.get()) / size;
  } else if (answers.breakdown->kind == MismatchKind::hang) {
    answers.breakdown->detail = fmt::format("no answer within {:.0f} s", limit.count());
  } else if (answers.breakdown->not_runnable && !start_time_.known()) {
    throw BadInput("the solution could not be started ({}); check the command",
                   answers.breakdown->detail);
  }
  return answers;
}

Answers Examiner::run(const Batch& batch, bool fresh, const StopToken& stop) {
  return timed_run(batch, fresh, Patience::brief, stop);
}

std::optional<Mismatch> Examiner::fault_from(std::size_t start, const Batch& batch,
                                             Patience patience, const StopToken& stop) {
  const Answers answers = timed_run(batch, true, patience, stop);
  for (std::size_t i = start; i < batch.size; ++i) {
    const u64 n = batch.at(i);
    const u64 expected = true_winner(n);
    if (const auto& broke = answers.breakdown)
      return Mismatch{n, expected, std::nullopt, broke->kind, broke->detail};
    if (answers.winners.at(i) != expected) return Mismatch{n, expected, answers.winners.at(i)};
  }
  return std::nullopt;
}

std::optional<Mismatch> Examiner::alone(u64 n, const StopToken& stop) {
  return fault_at_end({n, {}, 1}, Patience::full, stop);
}

std::optional<Mismatch> Examiner::pin_breakdown(const Batch& batch, const Breakdown& breakdown,
                                                const StopToken& stop) {
  if (auto fault = alone(batch.at(breakdown.suspect), stop)) return fault;
  // Buffered output hides how far a program got, so look for the shortest start that breaks down.
  const std::size_t length = shortest_faulty(1, batch.size, [&](std::size_t count) {
    return run(batch.part(0, count), true, stop).breakdown.has_value();
  });
  if (auto fault = alone(batch.at(length - 1), stop)) return fault;
  return pin_to_earlier(batch.part(0, length), stop);
}

std::optional<Mismatch> Examiner::pin_to_earlier(const Batch& batch, const StopToken& stop) {
  if (batch.size < 2) return std::nullopt;
  const auto last_values = [&](std::size_t count) { return batch.part(batch.size - count, count); };
  auto fault = fault_at_end(batch, Patience::full, stop);
  if (!fault) return std::nullopt;
  const Batch window = last_values(shortest_faulty(2, batch.size, [&](std::size_t count) {
    const auto again = fault_at_end(last_values(count), Patience::brief, stop);
    return again && again->kind == fault->kind;
  }));
  // Many slow answers add up to a long wait without any hang, so the time must go to the last one.
  if (fault->kind == MismatchKind::hang &&
      (run(window.part(0, window.size - 1), true, stop).breakdown ||
       !fault_at_end(window, Patience::full, stop))) {
    return std::nullopt;
  }
  const u64 n = window.at(0);
  return Mismatch{.n = n,
                  .expected = true_winner(n),
                  .kind = fault->kind,
                  .detail = fmt::format("{}: {} after this N, {}", kOnlyInBatch,
                                        counted(window.size - 1, "value"), symptom_of(*fault))};
}

}  // namespace everyn::candidate
