#include "equal/hosted_evaluator.hpp"

#include <cstring>

#include "base/errors.hpp"
#include "base/stop.hpp"
#include "inputs/block.hpp"
#include "inputs/input_text.hpp"
#include "os/deadline.hpp"

namespace everyn::equal {
namespace {

constexpr std::size_t kPage = std::size_t{1} << kPageBits;

// Input i has the arguments at place `i & mask` of the lists, with `i * step` added to the last. So
// inputs that count up need no list, which would only push the results out of the cache.
struct Mailbox {
  u64 size;
  u64 mask;
  std::atomic<u64> in_hand;  // `size` once all are done
  u64 step;
  u64 rounding;
  u64 changed_rounding;
  alignas(64) std::array<std::array<u64, kPage>, kMaxAxes> arguments;
  std::array<Effects, kPage> effects;
  std::array<std::byte, kPage * Results::kMostBytes> results;
};

// Waking a process costs as much as a thousand quick calls, so it asks for a whole page at once and
// hands out the results column by column.
class HostedEvaluator final : public Evaluator {
 public:
  HostedEvaluator(Side& side, const toolchain::Runnable& runnable)
      : Evaluator(side), host_(runnable, sizeof(Mailbox)), box_(host_.mailbox<Mailbox>()) {
    box_.rounding = static_cast<u64>(mode_of(side.pair.rounding));
  }

  void expect(std::optional<Range> values) override {
    ahead_ = values;
    asked_.reset();
  }

  Reach run(const Column& column, std::size_t from, std::size_t to) override {
    const u64 first = column.n(from);
    if (!column.counts_up()) {
      ask_for_list(column, from, to);
    } else if (const Range wanted{first, column.n(to - 1)};
               !asked_ || !asked_->contains(wanted) || first - asked_->first > answered_) {
      ask_for_range(ahead_ && ahead_->contains(wanted) ? Range{first, ahead_->last} : wanted);
    }
    const std::size_t start = asked_ ? first - asked_->first : 0;
    const std::size_t count = std::min(to - from, answered_ - start);
    const std::size_t bytes = Results::bytes_of(side().function.result);
    std::memcpy(result_at(from), &box_.results[start * bytes], count * bytes);
    if (side().pair.also.effects()) std::copy_n(&box_.effects[start], count, effects_at(from));
    if (count == to - from) return {to};
    expect(std::nullopt);
    return {from + count, failure_};
  }

  [[nodiscard]] bool changes_modes() const override { return box_.changed_rounding != 0; }

 private:
  void ask_for_list(const Column& column, std::size_t from, std::size_t to) {
    asked_.reset();
    const auto lists = column.arguments_from(from);
    for (std::size_t i = 0; i < side().pair.axes.size(); ++i)
      std::copy_n(lists[i], to - from, box_.arguments[i].begin());
    ask(to - from, kMaxU64, 0);
  }

  void ask_for_range(Range values) {
    asked_.reset();
    const Axes& axes = side().pair.axes;
    const auto size = static_cast<std::size_t>(values.size());
    std::optional<u64> step;
    for_each_row(axes, values, [&](const Keys& keys, u64 count) {
      if (count == size) step = step_of(axes, keys, axes.size() - 1);
    });
    std::array<u64*, kMaxAxes> lists{};
    for (std::size_t i = 0; i < axes.size(); ++i) lists[i] = box_.arguments[i].data();
    write_arguments(axes, step ? Range{values.first, values.first} : values, lists);
    ask(size, step ? 0 : kMaxU64, step.value_or(0));
    asked_ = values;
  }

  void ask(std::size_t size, u64 mask, u64 step) {
    box_.size = size;
    box_.mask = mask;
    box_.step = step;
    box_.in_hand = 0;
    host_.ring();
    // The watchdog sees the other process's progress as if it were this thread's.
    bool done = false;
    const auto wait = [&] {
      for (bool moved = false; !(done = host_.is_done()) && !(moved && deadline_has_come());) {
        const u64 place = box_.in_hand;
        moved = caller().in_hand().exchange(place) != place;
      }
    };
    const auto name = [&](std::size_t place) { return name_of_input(std::min(place, size - 1)); };
    failure_ = caller().call(std::cref(wait), std::cref(name));
    if (failure_ || !done) host_.end();
    if (!failure_ && !done) throw Abandoned();
    const auto death = failure_ ? std::nullopt : host_.finish();
    answered_ = std::min<std::size_t>(failure_ ? failure_->place : box_.in_hand.load(), size);
    if (!failure_ && !death && answered_ == size) return;
    answered_ = std::min(answered_, size - 1);
    if (!failure_)
      failure_ =
          failure_of(death.value_or(toolchain::Death{MismatchKind::crash, "it left its loop"}));
  }

  [[nodiscard]] std::string name_of_input(std::size_t place) const {
    const Axes& axes = side().pair.axes;
    Words texts;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const u64 offset = i + 1 == axes.size() ? place * box_.step : 0;
      texts.push_back(exact_text(box_.arguments[i][place & box_.mask] + offset, axes[i].format));
    }
    return "input " + joined(texts, ", ");
  }

  CallFailure failure_of(const toolchain::Death& death) {
    const std::string& role = side().role;
    if (death.from_outside)
      throw OutsideKill("{} was ended at {}, perhaps from outside: {}", role,
                        name_of_input(answered_), death.detail);
    if (death.kind == MismatchKind::exception) return {death.kind, role + ' ' + death.detail};
    if (death.kind == MismatchKind::undefined)
      return {death.kind, fmt::format("{} has undefined behaviour at {}", role, death.detail)};
    return {MismatchKind::crash, fmt::format("{} crashed: {}", role, death.detail)};
  }

  toolchain::Host host_;
  Mailbox& box_;
  std::optional<Range> ahead_;
  std::optional<Range> asked_;  // nothing after a list
  std::size_t answered_ = 0;    // the failure is at the next input, if they are not all
  std::optional<CallFailure> failure_;
};

}  // namespace

std::unique_ptr<Evaluator> make_hosted_evaluator(Side& side, const toolchain::Runnable& runnable) {
  return std::make_unique<HostedEvaluator>(side, runnable);
}

toolchain::Mailbox one_call(detail::Type result) {
  toolchain::Mailbox call{.bytes = sizeof(Mailbox),
                          .settings = {{offsetof(Mailbox, size), 1}},
                          .answered = offsetof(Mailbox, in_hand),
                          .result = offsetof(Mailbox, results),
                          .result_bits = std::max<unsigned>(result.bits, 8),
                          .is_signed = result.format == detail::Format::signed_integer};
  for (std::size_t i = 0; i < kMaxAxes; ++i)
    call.arguments.push_back(offsetof(Mailbox, arguments) + i * sizeof(Mailbox::arguments[0]));
  return call;
}

}  // namespace everyn::equal
