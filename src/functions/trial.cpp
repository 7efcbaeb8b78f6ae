#include "functions/trial.hpp"

#include <numeric>

#include "base/stop.hpp"
#include "functions/judge.hpp"
#include "inputs/error_buckets.hpp"
#include "os/deadline.hpp"

namespace everyn {
namespace {

// Below any error, so that the first takes its place.
constexpr Maximum kNoError{-1, 0};

void keep_if_smallest(std::map<Keys, Mismatch>& smallest, const Keys& input, Mismatch mismatch,
                      std::size_t most) {
  smallest.emplace(input, std::move(mismatch));
  if (smallest.size() > most) smallest.erase(std::prev(smallest.end()));
}

}  // namespace

/// One thread's part. It keeps what it finds until Trial::run() ends, apart from what stops a run.
class Trial::Runner {
 public:
  Runner(PairRun& run, std::size_t listed) : run_(run), listed_(listed) {}

  void run(u64 first, std::size_t size, const Fill& fill, const Look& look) {
    const std::span inputs = std::span(inputs_).first(size);
    fill(first, inputs, std::bind_front(&Runner::preview, this));
    std::fill_n(outcomes_.begin(), size, Outcome());
    places_.resize(size);
    std::iota(places_.begin(), places_.end(), 0);
    if (condition_) keep_admitted();
    fill_column();
    for (std::size_t from = 0; from < places_.size() && may_go_on();)
      from = judge_up_to_a_failure(from);
    if (look) look(first, inputs, std::span(outcomes_).first(size));
  }

  void hand_over_counts(TrialResult& all) {
    all.tried += std::exchange(found_.tried, 0);
    all.excluded += std::exchange(found_.excluded, 0);
    all.tally += std::exchange(found_.tally, {});
    all.incidents += std::exchange(found_.incidents, 0);
  }

  // Its own lists stay, as they say what is not worth describing.
  void hand_over_lists(TrialResult& all) const {
    for (const auto& [input, mismatch] : found_.smallest)
      keep_if_smallest(all.smallest, input, mismatch, listed_);
    for (const Peak& peak : found_.worst) keep_if_worst(all.worst, peak);
    all.profile.resize(kErrorBars, kNoError);
    for (std::size_t bar = 0; bar < kErrorBars; ++bar) {
      if (is_worse(found_.profile[bar], all.profile[bar])) all.profile[bar] = found_.profile[bar];
    }
    for (const Evaluator* evaluator : {reference_.get(), candidate_.get()}) {
      if (const auto remark = evaluator->remark()) all.remarks.insert(*remark);
    }
  }

 private:
  [[nodiscard]] bool may_go_on() const { return found_.incidents < kMostIncidents; }

  // A batched function finds its batch by N, which is the key of its one argument.
  void fill_column() {
    numbers_.resize(places_.size());
    for (std::size_t i = 0; i < places_.size(); ++i) numbers_[i] = inputs_[places_[i]].front();
    column_.fill(numbers_, [&](std::size_t i) -> const Keys& { return inputs_[places_[i]]; });
  }

  bool preview(std::span<const u64> keys, std::span<double> results) {
    poll_deadline();
    column_.fill(keys, [&](std::size_t i) { return std::span(keys).subspan(i, 1); });
    const auto runs = [&](Evaluator& function) {
      const Reach reach = function.run(column_, 0, keys.size());
      if (reach.failure) note_failure({keys[reach.end]}, *reach.failure);
      return !reach.failure;
    };
    if (!may_go_on() || (condition_ && !runs(*condition_))) return false;
    for (std::size_t i = 0; condition_ && i < keys.size(); ++i) {
      if (!condition_->is_true_at(i)) return false;
    }
    if (!runs(*candidate_)) return false;
    candidate_->results().with_floats([&](auto value_at) {
      for (std::size_t i = 0; i < keys.size(); ++i) results[i] = static_cast<double>(value_at(i));
    });
    return true;
  }

  void keep_admitted() {
    fill_column();
    std::vector<std::size_t> admitted;
    for (std::size_t from = 0; from < places_.size() && may_go_on();) {
      const Reach reach = condition_->run(column_, from, places_.size());
      for (; from < reach.end; ++from) {
        if (condition_->is_true_at(from)) {
          admitted.push_back(from);
        } else {
          ++found_.tried;
          ++found_.excluded;
        }
      }
      if (reach.failure) add_failure(inputs_[from++], *reach.failure);
    }
    places_ = std::move(admitted);
  }

  // Returns where to go on.
  std::size_t judge_up_to_a_failure(std::size_t from) {
    poll_deadline();
    if (from == 0 || reference_reach_.end < from)
      reference_reach_ = reference_->run(column_, from, places_.size());
    Reach reach = reference_reach_;
    if (reach.failure && reach.failure->ends_run) {
      add_failure(inputs_[places_[reach.end]], *reach.failure);
      return places_.size();
    }
    if (Reach own = reach.end > from ? candidate_->run(column_, from, reach.end) : Reach();
        own.failure)
      reach = std::move(own);
    judge_.measure(from, reach.end);
    for (std::size_t i = from; i < reach.end; ++i) add_measured(i - from, i);
    if (reach.failure) add_failure(inputs_[places_[reach.end]], *reach.failure);
    return reach.end + 1;
  }

  void add_measured(std::size_t measured_at, std::size_t in_column) {
    const std::size_t place = places_[in_column];
    const Measurements& measured = judge_.measured();
    const Keys& input = inputs_[place];
    const double error = measured.errors[measured_at];
    outcomes_[place] = {true, measured.expected[measured_at], error,
                        reference_->results().from(in_column)};
    ++found_.tried;
    if (judge_.fails_at(measured_at))
      add_mismatch(input, [&] { return judge_.mismatch_at(measured_at, input.front()); });
    const std::optional<Tolerance>& tolerance = run_.pair.info.tolerance;
    if (!tolerance) return;
    found_.tally.totals[0] +=
        measured.expected[measured_at] != measured.actual[measured_at] ? 1U : 0U;
    const auto bounds = error_bounds(tolerance->unit);
    std::size_t bucket = 0;
    while (error > bounds[bucket]) ++bucket;
    found_.tally.count_in_bucket(bucket);
    if (found_.worst.size() < kWorstKept || error >= found_.worst.back().value)
      keep_if_worst(found_.worst, {error, input});
    Maximum& bar = found_.profile[bar_of(input.front(), run_.pair.axes.front().keys)];
    if (const Maximum here{error, input.front()}; is_worse(here, bar)) bar = here;
  }

  template <class Describe>
  void add_mismatch(const Keys& input, Describe describe) {
    ++found_.tally.mismatches;
    const auto& smallest = found_.smallest;
    if (smallest.size() < listed_ || (listed_ > 0 && input < smallest.rbegin()->first))
      keep_if_smallest(found_.smallest, input, describe(), listed_);
  }

  void add_failure(const Keys& input, const CallFailure& failure) {
    ++found_.tried;
    note_failure(input, failure);
  }

  void note_failure(const Keys& input, const CallFailure& failure) {
    add_mismatch(input, [&] { return Mismatch{.kind = failure.kind, .detail = failure.detail}; });
    if (failure.is_incident())
      found_.incidents += failure.ends_run || failure.left_a_loop ? kMostIncidents : 1;
    if (failure.kind == MismatchKind::hang) run_.watchdog.note_hang();
  }

  PairRun& run_;
  std::size_t listed_;
  Column column_{run_.pair.axes};
  std::unique_ptr<Evaluator> reference_ = run_.reference.make_evaluator();
  std::unique_ptr<Evaluator> candidate_ = run_.candidate.make_evaluator();
  std::unique_ptr<Evaluator> condition_ = run_.condition_evaluator();
  Judge judge_{run_.pair, *reference_, *candidate_, Method::fastest};
  Reach reference_reach_;
  std::array<Keys, Column::kSize> inputs_{};
  std::array<Outcome, Column::kSize> outcomes_{};
  std::vector<std::size_t> places_;  // of the inputs that are in the column
  std::vector<u64> numbers_;
  TrialResult found_{.profile = std::vector<Maximum>(kErrorBars, kNoError)};
};

Trial::Trial(const FunctionPair& pair, const TrialLimits& limits)
    : limits_(limits), run_(pair, limits.hang_limit), crew_(limits.threads) {
  for (unsigned i = 0; i < crew_.size(); ++i)
    runners_.push_back(std::make_unique<Runner>(run_, limits.listed));
}

Trial::~Trial() = default;

bool Trial::has_ended() const {
  return result_.was_stopped || result_.incidents >= kMostIncidents || elapsed() >= limits_.time ||
         (limits_.fail_fast && result_.tally.mismatches > 0);
}

void Trial::work(Runner& runner, u64 count, const Fill& fill, const Look& look) {
  std::unique_lock lock(mutex_);
  while (next_ < count && !has_ended()) {
    // The first pieces are short, as one call may take long. Later, each thread should get some.
    const Count wanted =
        std::min<Count>(result_.tried, std::max<u64>(count / crew_.size() / 4, 256));
    const auto size = static_cast<std::size_t>(std::min<Count>(
        count - next_, std::clamp<Count>(wanted / kGrain * kGrain, kGrain, Column::kSize)));
    const u64 first = std::exchange(next_, next_ + size);
    lock.unlock();
    std::exception_ptr thrown;
    try {
      runner.run(first, size, fill, look);
    } catch (...) {
      thrown = std::current_exception();
    }
    lock.lock();
    runner.hand_over_counts(result_);
    result_.was_stopped |= thrown != nullptr;
    if (result_.was_stopped || result_.incidents >= kMostIncidents) run_.watchdog.call_off();
    if (thrown) std::rethrow_exception(thrown);
  }
}

bool Trial::run(u64 count, const Fill& fill, const Look& look) {
  next_ = 0;
  const Count before = result_.tried;
  crew_.run([&](unsigned member) {
    try {
      work(*runners_[member], count, fill, look);
    } catch (const Abandoned&) {
      return;  // the result says that it was stopped
    }
  });
  for (const auto& runner : runners_) runner->hand_over_lists(result_);
  return result_.tried - before == count;
}

bool Trial::run(std::span<const Keys> inputs, const Look& look) {
  const auto fill = [&](u64 first, std::span<Keys> piece, const Preview& /*preview*/) {
    std::ranges::copy(inputs.subspan(first, piece.size()), piece.begin());
  };
  return run(inputs.size(), fill, look);
}

}  // namespace everyn
