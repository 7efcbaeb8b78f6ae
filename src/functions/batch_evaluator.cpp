#include "functions/batch_evaluator.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "functions/batch.hpp"
#include "inputs/input_text.hpp"

namespace everyn {
namespace {

constexpr std::size_t kMargin = 4 * Batch::kAlignment;

// What a function writes this far past its output is noticed, or at least harms nothing else.
struct alignas(Batch::kAlignment) BatchBuffer {
  std::array<std::byte, 2 * (kMargin + Batch::kMostLength * Results::kMostBytes)> bytes{};

  std::byte* start(std::size_t offset) { return &bytes[kMargin + offset]; }
};

bool margin_holds_only(const std::byte* margin, std::byte unwritten) {
  return margin[0] == unwritten && std::memcmp(margin, margin + 1, kMargin - 1) == 0;
}

class BatchEvaluator final : public Evaluator {
 public:
  BatchEvaluator(Side& side, detail::Map map)
      : Evaluator(side),
        map_(std::move(map)),
        domain_(side.pair.info.domain),
        input_bytes_(Results::bytes_of(side.function.parameters.front())),
        output_bytes_(Results::bytes_of(side.function.result)) {}

  Reach run(const Column& column, std::size_t from, std::size_t to) override {
    for (std::size_t place = from; place < to;) {
      const u64 n = column.n(place);
      const Batch batch = evaluated_batch(n);
      const auto failure = failures_.lower_bound(n);
      if (failure != failures_.end() && failure->first == n) return {place, failure->second};
      const u64 last = failure != failures_.end() ? failure->first - 1 : batch.own.last;
      const std::size_t count = column.counts_up() ? std::min(last - n, to - place - 1) + 1 : 1;
      std::memcpy(result_at(place), own_result(batch, n), count * output_bytes_);
      place += count;
    }
    return {to};
  }

  [[nodiscard]] unsigned layouts() const override { return Batch::layouts_for(domain_); }

  void use_layout(unsigned layout) override {
    if (std::exchange(layout_, layout) != layout) batch_.reset();
  }

  [[nodiscard]] std::string circumstances(u64 n) const override {
    const Batch batch = Batch::holding(n, domain_, layout_);
    return fmt::format("element {} of {}", batch.first_place + (n - batch.own.first),
                       shape_of(batch));
  }

 private:
  Batch evaluated_batch(u64 n) {
    if (batch_ && batch_->own.contains(n)) return *batch_;
    batch_.reset();
    const Batch batch = Batch::holding(n, domain_, layout_);
    evaluate(batch);
    batch_ = batch;
    return batch;
  }

  [[nodiscard]] std::string shape_of(const Batch& batch) const {
    return fmt::format("a batch of {}, with input and output {} and {} bytes past alignment",
                       batch.length, batch.input_offset(input_bytes_),
                       batch.output_offset(output_bytes_));
  }

  std::byte* own_result(const Batch& batch, u64 n) {
    return &own_results_[(n - batch.own.first) * output_bytes_];
  }

  std::byte* output_of(const Batch& batch) {
    return output_.start(batch.output_offset(output_bytes_));
  }

  void fill_arguments(const Batch& batch) {
    const Axes& axes = side().pair.axes;
    if (!batch.is_run()) {
      for (std::size_t place = 0; place < batch.length; ++place)
        bits_[place] = axes.front().bits_at(batch.member(place, domain_));
      return;
    }
    write_arguments(axes, batch.own, {bits_.data()});
  }

  std::optional<CallFailure> call(const Batch& batch) {
    fill_arguments(batch);
    std::byte* const output = output_of(batch);
    const std::size_t bytes = batch.length * output_bytes_;
    const std::byte unwritten = batch.unwritten(&side().function == &side().pair.reference);
    std::fill_n(output - kMargin, bytes + 2 * kMargin, unwritten);
    const u64* const arguments = bits_.data();
    const detail::Call call{&arguments, batch.length, output, nullptr,
                            input_.start(batch.input_offset(input_bytes_))};
    const auto name_batch = [&](std::size_t /*place*/) {
      return "the batch of input " + input_text(batch.own.first, side().pair.info);
    };
    auto failure = caller().call([&] { map_(call); }, std::cref(name_batch));
    if (!failure && !(margin_holds_only(output - kMargin, unwritten) &&
                      margin_holds_only(output + bytes, unwritten)))
      failure = CallFailure{MismatchKind::output, caller().role() + " wrote outside its output"};
    return failure;
  }

  // Fills own_results_ and failures_.
  void evaluate(const Batch& batch) {
    failures_.clear();
    if (has_known_culprit(batch)) {
      evaluate_one_by_one(batch);
      return;
    }
    std::optional<CallFailure> failure = call(batch);
    if (!failure) {
      std::memcpy(own_result(batch, batch.own.first),
                  output_of(batch) + batch.first_place * output_bytes_,
                  static_cast<std::size_t>(batch.own.size()) * output_bytes_);
      return;
    }
    if (!failure->ends_run && failure->kind != MismatchKind::output) {
      evaluate_one_by_one(batch);
      if (!failures_.empty() || a_filler_is_to_blame(batch)) return;
    }
    // No input is to blame, so the batch's length or alignment is, and none of it has a result.
    failure->detail += " in " + shape_of(batch);
    for_each_value(batch.own, [&](u64 n) { failures_.emplace(n, *failure); });
  }

  [[nodiscard]] bool has_known_culprit(const Batch& batch) const {
    const SharedRecord<CallFailure>& culprits = side().culprits;
    if (culprits.size() == 0 || batch.is_run()) return culprits.has_any_in(batch.own);
    for (std::size_t place = 0; place < batch.length; ++place) {
      if (culprits.at(batch.member(place, domain_))) return true;
    }
    return false;
  }

  void evaluate_one_by_one(const Batch& batch) {
    for_each_value(batch.own, [&](u64 n) {
      const Batch alone{{n, n}};
      auto failure = side().culprits.at(n);
      if (!failure) failure = call(alone);
      std::memcpy(own_result(batch, n), output_of(alone), output_bytes_);
      if (!failure) return;
      note_culprit(n, *failure);
      failures_.emplace(n, *failure);
    });
  }

  // True if one fails alone and also in its own batch, so that it will be reported for itself.
  bool a_filler_is_to_blame(const Batch& batch) {
    for (std::size_t place = 0; place < batch.length; ++place) {
      const u64 filler = batch.member(place, domain_);
      if (batch.own.contains(filler)) continue;
      const auto failure = call({{filler, filler}});
      if (failure && call(Batch::holding(filler, domain_))) {
        note_culprit(filler, *failure);
        return true;
      }
    }
    return false;
  }

  void note_culprit(u64 n, const CallFailure& failure) {
    if (failure.is_incident()) side().culprits.add(n, failure);
    if (failure.kind == MismatchKind::hang) side().watchdog.note_hang();
  }

  detail::Map map_;
  Range domain_;
  unsigned layout_ = 0;
  std::size_t input_bytes_;
  std::size_t output_bytes_;
  std::array<u64, Batch::kMostLength> bits_{};
  BatchBuffer input_;
  BatchBuffer output_;

  // Of the last batch, which the next column may go on with.
  std::optional<Batch> batch_;
  std::array<std::byte, Batch::kMostLength * Results::kMostBytes> own_results_{};
  std::map<u64, CallFailure> failures_;
};

}  // namespace

std::unique_ptr<Evaluator> make_batch_evaluator(Side& side, detail::Map map) {
  return std::make_unique<BatchEvaluator>(side, std::move(map));
}

}  // namespace everyn
