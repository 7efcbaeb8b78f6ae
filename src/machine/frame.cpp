// Runs one call of a function: it picks the block that is next, merges the states that wait there,
// and watches its loops. No bound on a loop is assumed. It runs until no input is left in it.
#include "machine/machine.hpp"

namespace everyn::machine {
namespace {

constexpr std::size_t kDeepestCall = 1000;
constexpr std::size_t kMostWaiting = 256;

// Most calls of the C library never branch on the input, so ordering their blocks would be a waste.
constexpr u64 kUnorderedBlocks = 500;

// Watching for an endless loop is costly, and such a loop is still there later.
constexpr u64 kWatchFrom = 128;
constexpr u64 kMostRounds = 1U << 20U;
constexpr u64 kMostPartings = 4096;
constexpr int kMostWidenings = 6;

Word unchanged_since(const State& before, const State& now) {
  std::vector<Word> differences;
  State::combined(std::array{&before, &now}, [&](u64 /*address*/, std::span<const Datum> data) {
    differences.push_back(any(difference(data[0], data[1])));
    return data[0];
  });
  // A counter that is a constant settles it without any work on diagrams.
  std::ranges::stable_partition(differences, &Word::is_constant);
  Word same = now.guard;
  for (const Word& differs : differences) {
    if (ever(same)) same = same & ~differs;
  }
  return same;
}

// Makes undefined each half of a slot that `next` has changed, and gives the inputs with no change.
Word widen(State& wide, const State& next) {
  Word covered = next.guard;
  wide = State::combined(std::array<const State*, 2>{&wide, &next},
                         [&](u64 /*address*/, std::span<const Datum> data) {
                           const Word changed = difference(data[0], data[1]) & ~data[0].undefined;
                           const auto half = [&](unsigned low) {
                             const Word differs = any(extract(changed, low, 32));
                             covered = covered & ~differs;
                             return spread(differs, 32);
                           };
                           return data[0].blurred(concat(half(32), half(0)), {});
                         });
  wide.guard = next.guard;
  return covered;
}

}  // namespace

class Frame {
 public:
  Frame(Machine& machine, BlockOrder& order) : machine_(machine), order_(order) {}

  /// The states that have returned.
  std::vector<State> run(u64 address, State state) {
    for (u64 blocks = 1;; ++blocks) {
      machine_.run_block(address, 0, std::move(state), order_, exits_);
      if (exits_.edges.size() != 1 || blocks == kUnorderedBlocks) break;
      address = exits_.edges.front().to;
      state = std::move(exits_.edges.front().state);
      exits_.edges.clear();
    }
    queue_edges(address);
    drain(std::nullopt);
    return std::move(exits_.returned);
  }

 private:
  struct Arrival {
    u64 address;
    bool is_next_round;

    auto operator<=>(const Arrival&) const = default;
  };

  struct Loop {
    u64 rounds = 0;
    u64 partings = 0;  // rounds in which some inputs left
    Word guard{};
    std::optional<State> earlier{};
  };

  void queue_edges(u64 from) {
    for (auto& [to, state] : exits_.edges) {
      std::vector<State>& list = waiting_[{to, order_.of(to).position <= order_.of(from).position}];
      if (list.size() == kMostWaiting) list = {merged(std::move(list))};
      list.push_back(std::move(state));
    }
    exits_.edges.clear();
  }

  unsigned turn_of(Arrival arrival) {
    const BlockOrder::Rank rank = order_.of(arrival.address);
    return arrival.is_next_round ? rank.latch : rank.position;
  }

  void run_block(u64 address, State state) {
    machine_.run_block(address, order_.of(address).stop, std::move(state), order_, exits_);
    queue_edges(address);
  }

  // Runs all that waits, or only the rest of one round of the loop with that head.
  void drain(std::optional<u64> head) {
    while (!waiting_.empty()) {
      const auto first = std::ranges::min_element(
          waiting_, {}, [&](const auto& entry) { return turn_of(entry.first); });
      const Arrival arrival = first->first;
      if (head && turn_of(arrival) >= order_.of(*head).latch) return;
      State state = merged(std::move(first->second));
      waiting_.erase(first);
      if (arrival.is_next_round) {
        watch(arrival.address, state);
      } else {
        loops_.erase(arrival.address);
      }
      if (ever(state.guard)) run_block(arrival.address, std::move(state));
    }
  }

  void watch(u64 head, State& state) {
    Process& process = machine_.process;
    Loop& loop = loops_[head];
    if (!loop.guard.identical(state.guard) &&
        (state.guard.is_term() || ever(loop.guard & ~state.guard)))
      ++loop.partings;
    loop.guard = state.guard;
    if (++loop.rounds < kWatchFrom) return;
    if (state.guard.is_term() && loop.partings + 1 >= kWatchFrom)
      throw NotModelled("a loop that depends on the input is not modelled");
    process.at = head;
    if (loop.rounds > kMostRounds)
      process.refuse(state, state.guard, "a loop of more than 1,048,576 rounds");
    if (loop.partings > kMostPartings)
      process.refuse(state, state.guard,
                     "a loop that inputs leave in more than 4,096 different rounds");
    // Brent's way to find a cycle: compare with the state at the last power of two.
    if (loop.earlier)
      process.fail(state, unchanged_since(*loop.earlier, state), MismatchKind::hang,
                   "an endless loop");
    if (!std::has_single_bit(loop.rounds) || !ever(state.guard)) return;
    loop.earlier = state;
    const Word endless = process.is_trial || state.guard.is_term() ? Word() : circling(head, state);
    process.at = head;
    process.fail(state, endless, MismatchKind::hang, "an endless loop");
  }

  // The inputs that go round again whatever the changing words hold. A counter cannot hide those.
  Word circling(u64 head, State wide) {
    machine_.process.is_trial = true;
    Word endless;
    for (int tries = 0; tries < kMostWidenings && !ever(endless); ++tries) {
      Frame trial(machine_, order_);
      trial.run_block(head, wide);
      trial.drain(head);
      std::vector<State>& again = trial.waiting_[{head, true}];
      if (again.empty()) break;
      endless = widen(wide, merged(std::move(again)));
    }
    machine_.process.is_trial = false;
    return endless;
  }

  Machine& machine_;
  BlockOrder& order_;
  Machine::Exits exits_;
  std::map<Arrival, std::vector<State>> waiting_;
  std::map<u64, Loop> loops_;
};

State Machine::run_function(u64 entry, State state, u64 back) {
  if (process.returns.size() > kDeepestCall) {
    if (state.guard.is_term())
      throw NotModelled("recursion that depends on the input is not modelled");
    process.refuse(state, state.guard, "a call more than 1,000 deep");
  }
  if (!ever(state.guard)) return state;
  const auto lift = [this](u64 address) -> const Block& { return block_at(address); };
  BlockOrder& order = orders_.try_emplace(entry, entry, lift).first->second;
  process.returns.push_back(back);
  std::vector<State> returned = Frame(*this, order).run(entry, std::move(state));
  process.returns.pop_back();
  return returned.empty() ? State(process.layout, Word()) : merged(std::move(returned));
}

}  // namespace everyn::machine
