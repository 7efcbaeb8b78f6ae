#include "candidate/diagnosis.hpp"

#include <fmt/format.h>

#include "text/text.hpp"

namespace everyn::candidate {
namespace {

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

// What is wrong with the run as a whole, or with an answer from place `start` on.
std::optional<Mismatch> fault_from(std::size_t start, const Batch& batch, const Answers& answers) {
  for (std::size_t i = start; i < batch.size; ++i) {
    const u64 n = batch.at(i);
    const u64 expected = true_winner(n);
    if (const auto& broke = answers.breakdown)
      return Mismatch{n, expected, std::nullopt, broke->kind, broke->detail};
    if (answers.winners.at(i) != expected) return Mismatch{n, expected, answers.winners.at(i)};
  }
  return std::nullopt;
}

std::optional<Blamed> first_fault_but_lateness(const Batch& batch, const Answers& answers) {
  const auto& broke = answers.breakdown;
  if (broke && broke->kind == MismatchKind::hang) return std::nullopt;
  auto fault = fault_from(broke ? broke->suspect : 0, batch, answers);
  if (!fault) return std::nullopt;
  fault->detail += fault->detail.empty() ? "in one run of a batch" : ", in one run of a batch";
  std::size_t place = 0;
  while (batch.at(place) != fault->n) ++place;
  return Blamed{place, std::move(*fault)};
}

std::string symptom_of(const Mismatch& fault) {
  return fault.detail.empty() ? fmt::format("the answer for N = {} is wrong", fault.n)
                              : fault.detail;
}

Mismatch only_in_batch(u64 n, const Mismatch& fault, const std::string& where) {
  Mismatch blamed{.n = n, .expected = true_winner(n), .kind = fault.kind};
  blamed.detail = fmt::format("{}: {}, {}", kOnlyInBatch, where, symptom_of(fault));
  return blamed;
}

}  // namespace

std::optional<Mismatch> Diagnoser::alone(u64 n) {
  const Batch one{n, {}, 1};
  return fault_from(0, one, runner_.run_patiently(one, stop_));
}

std::optional<Mismatch> Diagnoser::one_among_others() {
  static constexpr std::array<u64, 5> kWithOne{2, 3, 1, 2, 3};
  static constexpr std::array<u64, 4> kWithout{2, 3, 2, 3};
  const auto fault_in = [&](const Batch& batch) {
    return fault_from(0, batch, runner_.run_patiently(batch, stop_));
  };
  const auto fault = fault_in(Batch::of(kWithOne));
  if (!fault || fault_in(Batch::of(kWithout))) return std::nullopt;
  return only_in_batch(1, *fault, "in 2 3 1 2 3");
}

Diagnosis Diagnoser::of_breakdown(const Batch& batch, const Breakdown& breakdown) {
  if (auto fault = alone(batch.at(breakdown.suspect))) return Blamed{breakdown.suspect, *fault};
  // Buffered output hides how far a program got, so look for the shortest start that breaks down.
  std::optional<Blamed> seen_on_the_way;
  const std::size_t length = shortest_faulty(1, batch.size, [&](std::size_t count) {
    const Answers answers = runner_.run_briefly(batch.part(0, count), stop_);
    if (!seen_on_the_way) seen_on_the_way = first_fault_but_lateness(batch.part(0, count), answers);
    return answers.breakdown.has_value();
  });
  if (auto fault = alone(batch.at(length - 1))) return Blamed{length - 1, *fault};
  Diagnosis diagnosis = of_last_in_batch(batch.part(0, length));
  // Slowness is no fault, but it does not excuse what else the search has met.
  if (std::holds_alternative<NoFault>(diagnosis) && seen_on_the_way) return *seen_on_the_way;
  return diagnosis;
}

Diagnosis Diagnoser::of_last_in_batch(const Batch& batch) {
  const auto last_values = [&](std::size_t count) { return batch.part(batch.size - count, count); };
  const auto fault_at_end = [&](const Batch& part) {
    return fault_from(part.size - 1, part, runner_.run_patiently(part, stop_));
  };
  const auto fault = batch.size > 1 ? fault_at_end(batch) : std::nullopt;
  if (!fault) return NoFault();
  const Batch window = last_values(shortest_faulty(2, batch.size, [&](std::size_t count) {
    const Batch part = last_values(count);
    const auto again = fault_from(count - 1, part, runner_.run_briefly(part, stop_));
    return again && again->kind == fault->kind;
  }));
  // Many slow answers add up to a long wait without any hang, so the time must go to the last one.
  if (fault->kind == MismatchKind::hang &&
      (runner_.run_briefly(window.part(0, window.size - 1), stop_).breakdown ||
       !fault_at_end(window))) {
    return NoFault();
  }

  // A wrong name is put down to the count only in a program that is already known to limit it.
  if (solution_.is_program && window.size > kPuzzleMaxGames &&
      (fault->kind != MismatchKind::wrong || experience_.limits_batches())) {
    // If many of the simplest games fail too, then no N is the cause. What an overflow does depends
    // on the values that overflow, so there are a few times as many.
    std::vector<u64> simple(std::min(4 * window.size, kMaxBatch));
    for (std::size_t i = 0; i < simple.size(); ++i) simple[i] = 2 + i % 3;
    const Batch control = Batch::of(simple);
    if (fault_from(0, control, runner_.run_patiently(control, stop_)))
      return TooManyGames{window.size, symptom_of(*fault)};
  }
  return Blamed{
      batch.size - window.size,
      only_in_batch(window.at(0), *fault, counted(window.size - 1, "value") + " after this N")};
}

}  // namespace everyn::candidate
