#include "solutions/diagnosis.hpp"

#include <fmt/format.h>

#include "text/text.hpp"

namespace everyn::solutions {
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
    if (const auto& broke = answers.failure)
      return Mismatch{n, expected, std::nullopt, broke->kind, broke->detail};
    if (answers.winners.at(i) != expected) return Mismatch{n, expected, answers.winners.at(i)};
  }
  return std::nullopt;
}

std::optional<Blamed> first_fault_but_lateness(const Batch& batch, const Answers& answers) {
  const auto& broke = answers.failure;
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

std::optional<Mismatch> Diagnoser::fault_in(const Batch& batch, std::size_t from) {
  return fault_from(from, batch, runner_.run_patiently(batch, stop_));
}

std::optional<Mismatch> Diagnoser::alone(u64 n) { return fault_in({n, {}, 1}); }

std::optional<Mismatch> Diagnoser::one_among_others() {
  static constexpr std::array<u64, 5> kWithOne{2, 3, 1, 2, 3};
  static constexpr std::array<u64, 4> kWithout{2, 3, 2, 3};
  const auto fault = fault_in(Batch::of(kWithOne));
  if (!fault || fault_in(Batch::of(kWithout))) return std::nullopt;
  return only_in_batch(1, *fault, "in 2 3 1 2 3");
}

Diagnosis Diagnoser::of_failure(const Batch& batch, const RunFailure& failure) {
  if (auto fault = alone(batch.at(failure.suspect))) return Blamed{failure.suspect, *fault};
  // Buffered output hides how far a program got, so look for the shortest start that breaks down.
  std::optional<Blamed> seen_on_the_way;
  const std::size_t length = shortest_faulty(1, batch.size, [&](std::size_t count) {
    const Answers answers = runner_.run_briefly(batch.part(0, count), stop_);
    if (!seen_on_the_way) seen_on_the_way = first_fault_but_lateness(batch.part(0, count), answers);
    return answers.failure.has_value();
  });
  if (auto fault = alone(batch.at(length - 1))) return Blamed{length - 1, *fault};
  Diagnosis diagnosis = of_end_of(batch.part(0, length), length - 1);
  // Slowness is no fault, but it does not excuse what else the search has met.
  if (std::holds_alternative<NoFault>(diagnosis) && seen_on_the_way) return *seen_on_the_way;
  return diagnosis;
}

// A program that answers after it has read everything may spoil an answer with a later game.
Diagnosis Diagnoser::of_wrong_answer(const Batch& batch, std::size_t place) {
  const auto goes_wrong = [&](std::size_t count) {
    return fault_in(batch.part(0, count), place).has_value();
  };
  const bool needs_later_games = !goes_wrong(place + 1);
  return of_end_of(
      batch.part(
          0, needs_later_games ? shortest_faulty(place + 1, batch.size, goes_wrong) : place + 1),
      place);
}

Diagnosis Diagnoser::of_end_of(const Batch& batch, std::size_t place) {
  const std::size_t tail = batch.size - place;
  const auto last_values = [&](std::size_t count) { return batch.part(batch.size - count, count); };
  const auto fault = batch.size > 1 ? fault_in(batch, place) : std::nullopt;
  if (!fault) return NoFault();
  const Batch window = last_values(
      shortest_faulty(std::max<std::size_t>(tail, 2), batch.size, [&](std::size_t count) {
        const Batch part = last_values(count);
        const auto again = fault_from(count - tail, part, runner_.run_briefly(part, stop_));
        return again && again->kind == fault->kind;
      }));
  // Many slow answers add up to a long wait without any hang, so the time must go to the last one.
  if (fault->kind == MismatchKind::hang &&
      (runner_.run_briefly(window.part(0, window.size - 1), stop_).failure ||
       !fault_in(window, window.size - tail))) {
    return NoFault();
  }

  // A program is at fault only for an input that the puzzle allows. The two ends of the window are
  // what made it fail, so they are tried as one.
  if (solution_.is_program && window.size > kPuzzleMaxGames) {
    std::array<u64, kPuzzleMaxGames> ends{};
    for (std::size_t i = 0; i < ends.size(); ++i)
      ends[i] = window.at(i < ends.size() / 2 ? i : window.size - ends.size() + i);
    if (!fault_in(Batch::of(ends))) return TooManyGames{window.size, symptom_of(*fault)};
  }
  return Blamed{
      batch.size - window.size,
      only_in_batch(window.at(0), *fault, counted(window.size - 1, "value") + " after this N")};
}

}  // namespace everyn::solutions
