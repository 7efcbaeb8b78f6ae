#include "proofs/counter_proof.hpp"

#include "counter/kernel.hpp"

namespace everyn::proofs {
namespace {

using counter::kCountPlanes;
using counter::Question;
using symbolic::ternary;

// Speed does not matter here, and forced inlining of diagram operations is slow to compile.
#pragma push_macro("EVERYN_INLINE")
#undef EVERYN_INLINE
#define EVERYN_INLINE inline
#include "counter/sliced-inl.hpp"
#pragma pop_macro("EVERYN_INLINE")

template <class Counting, class Network>
KernelWords kernel_words(const Word& n) {
  AnyBelow<Bit> scratch;
  Planes<Bit> planes;
  std::ranges::copy(n.bits(), planes.begin());
  const auto played = play_sliced<Counting, Network>(planes, scratch, [] {});
  return {resized(Word::of(played.simulated), 64), resized(Word::of(played.closed_form), 64)};
}

template <class Network>
KernelWords run_network(Question question, const Word& n) {
  return question == Question::moves ? kernel_words<CountBits, Network>(n)
                                     : kernel_words<CountParity, Network>(n);
}

template <class... Network>
std::vector<SymbolicKernel> kernels_of(NetworkList<Network...> /*networks*/) {
  return {run_network<Network>...};
}

// No bound on the number of moves is assumed: play goes on until no game is left. A game that
// meets an earlier counter again (Brent's method) never ends; it is noted and taken off the board.
class CycleWatch {
 public:
  explicit CycleWatch(const CounterCode& code) : code_(code) {}

  Word move(const Word& counter) {
    Word next = code_.move(counter);
    if (++moves_ < kWatchFrom) return next;
    if (std::has_single_bit(moves_)) remembered_ = counter;
    endless_ = endless_ | (counter != Word(1) && next == remembered_);
    return choose(endless_, Word(1), next);
  }

  [[nodiscard]] const Word& endless() const { return endless_; }

 private:
  // Watching is costly, and a cycle is still there later.
  static constexpr u64 kWatchFrom = 128;

  const CounterCode& code_;
  u64 moves_ = 0;
  Word remembered_{0};
  Word endless_;
};

Word claimed_answer(Question question, const Request& request, const Word& n) {
  if (!request.formula) return counter::answer(question, counter::closed_form(n));
  return counter::formula_answer(question, formula::evaluate(*request.formula, n));
}

}  // namespace

std::vector<SymbolicKernel> sliced_kernels() { return kernels_of(ProvedNetworks()); }

Result prove_counter_code(Question question, const Request& request, const CounterCode& code) {
  const symbolic::Diagrams diagrams(request.max_nodes);
  const Input input(request.range);
  const Word& n = input.n;

  CycleWatch watch(code);
  const Word simulated = counter::answer(
      question, counter::simulate(n, [&](const Word& counter) { return watch.move(counter); }));
  const Word closed_form = counter::answer(question, counter::closed_form(n));

  // Where any kernel goes wrong, and one of the wrong values that it gives there.
  Word any_kernel_wrong;
  Word wrong_value(0);
  const auto require_equal = [&](const Word& played, const Word& right) {
    const Word wrong = played != right;
    any_kernel_wrong = any_kernel_wrong | wrong;
    wrong_value = choose(wrong, played, wrong_value);
  };
  for (const SymbolicKernel& run : code.kernels) {
    const KernelWords kernel = run(question, n);
    require_equal(kernel.closed_form, closed_form);
    require_equal(kernel.simulated, simulated);
  }

  const Word endless = watch.endless() & input.in_range;
  const Word ending = input.in_range & ~endless;
  const Word claim_wrong = ending & (simulated != claimed_answer(question, request, n));
  const Word kernel_wrong = ending & any_kernel_wrong;
  const Word failing = endless | claim_wrong | kernel_wrong;

  const auto describe = [&](u64 value) -> Mismatch {
    if (value_at(endless, value) == 1)
      return {.n = value, .kind = MismatchKind::hang, .detail = "the game never ends"};
    if (value_at(claim_wrong, value) == 1) return code.confirm(value);
    return {.n = value,
            .expected = value_at(simulated, value),
            .actual = value_at(wrong_value, value),
            .detail = "in the bit-sliced kernel"};
  };
  std::vector<Conclusion> conclusions{
      {"every game ends", !ever(endless)},
      {request.formula ? "the move-by-move simulator equals the formula"
                       : "the move-by-move simulator equals the closed form",
       !ever(claim_wrong)},
      {"the bit-sliced kernel equals the simulator", !ever(kernel_wrong)}};
  return result_of(std::move(conclusions), failing, request, describe);
}

}  // namespace everyn::proofs
