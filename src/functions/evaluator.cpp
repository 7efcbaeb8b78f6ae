#include "functions/evaluator.hpp"

#include "inputs/input_text.hpp"

namespace everyn {
namespace {

class ScalarEvaluator final : public Evaluator {
 public:
  ScalarEvaluator(Side& side, detail::Map map) : Evaluator(side), map_(std::move(map)) {}

  // If a function leaves the modes changed, no call may follow another before they are set again.
  Reach run(const Column& column, std::size_t from, std::size_t to) override {
    Reach reach{from};
    if (!caller().changes_modes()) reach = run_together(column, from, to);
    if (!caller().changes_modes()) return reach;
    reach = {from};
    while (reach.end < to && !reach.failure) reach = run_together(column, reach.end, reach.end + 1);
    return reach;
  }

 private:
  Reach run_together(const Column& column, std::size_t from, std::size_t to) {
    const auto arguments = column.arguments_from(from);
    const detail::Call call{arguments.data(), to - from, result_at(from), &caller().in_hand()};
    if (!side().pair.also.effects()) return call_for(column, from, to, [&] { map_(call); });
    return call_for(column, from, to, [&] {
      for (std::size_t place = from; place < to; ++place) {
        caller().in_hand() = place - from;
        run_watched(column, place);
      }
    });
  }

  void run_watched(const Column& column, std::size_t place) {
    const auto arguments = column.arguments_from(place);
    std::atomic<std::size_t> unused;
    std::feclearexcept(FE_ALL_EXCEPT);
    errno = 0;
    map_({arguments.data(), 1, result_at(place), &unused});
    *effects_at(place) = {std::fetestexcept(FE_ALL_EXCEPT), errno};
  }

  detail::Map map_;
};

}  // namespace

Reach Evaluator::call_for(const Column& column, std::size_t from, std::size_t to,
                          const std::function<void()>& body) {
  const auto name_input = [&](std::size_t place) {
    return "input " + input_text(column.keys(from + place), side_.pair.info);
  };
  auto failure = caller_.call(body, std::cref(name_input));
  const std::size_t end = failure ? from + failure->place : to;
  return {end, std::move(failure)};
}

bool Evaluator::is_true_at(std::size_t place) const {
  const std::span bytes(results().from(place).data, Results::bytes_of(side_.function.result));
  return std::ranges::any_of(bytes, [](std::byte byte) { return byte != std::byte{0}; });
}

std::optional<std::string> Evaluator::remark() const {
  if (!changes_modes()) return std::nullopt;
  return "Warning: " + side_.role +
         " leaves the floating-point modes or registers changed. They were set again before each "
         "call, which other callers may not do.";
}

std::unique_ptr<Evaluator> make_scalar_evaluator(Side& side, detail::Map map) {
  return std::make_unique<ScalarEvaluator>(side, std::move(map));
}

}  // namespace everyn
