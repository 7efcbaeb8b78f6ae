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
    const auto name_input = [&](std::size_t place) {
      return "input " + input_text(column.n(from + place), side().pair.info);
    };
    auto failure = caller().call([&] { map_(call); }, std::cref(name_input));
    const std::size_t end = failure ? from + failure->place : to;
    return {end, std::move(failure)};
  }

  detail::Map map_;
};

}  // namespace

std::optional<std::string> Evaluator::remark() const {
  if (!caller_.changes_modes()) return std::nullopt;
  return "Warning: " + side_.role +
         " leaves the floating-point modes or registers changed. They were set again before each "
         "call, which other callers may not do.";
}

std::unique_ptr<Evaluator> make_scalar_evaluator(Side& side, detail::Map map) {
  return std::make_unique<ScalarEvaluator>(side, std::move(map));
}

}  // namespace everyn
