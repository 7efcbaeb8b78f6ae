#include "library/sample_run.hpp"

#include "functions/search.hpp"
#include "inputs/input_file.hpp"
#include "inputs/input_text.hpp"
#include "inputs/sample_inputs.hpp"
#include "inputs/typed_samples.hpp"
#include "os/console.hpp"
#include "os/signals.hpp"
#include "run/notifier.hpp"

namespace everyn {
namespace {

constexpr std::size_t kUnaskedInputs = 3'000'000;
constexpr Seconds kUnaskedTime{10};

TrialLimits limits_of(const SweepOptions& options, Seconds time) {
  return {time, options.max_listed, options.claim.hang_limit, options.threads, options.fail_fast};
}

void refuse_options_of_sweeps(const ClaimInfo& claim, const SweepOptions& options) {
  const bool is_search = options.inputs == InputKind::search;
  if (is_search && !claim.tolerance)
    throw BadInput(
        "--inputs search looks for the largest error, so {} needs a tolerance such as --ulps 1",
        quote(claim.name));
  if (options.inputs == InputKind::range || options.inputs == InputKind::spread) {
    throw BadInput(
        "a sweep takes at most 2^64 inputs, and the domain of {} has more; narrow it with --range, "
        "or take --inputs random, edges or search",
        quote(claim.name));
  }
  const std::initializer_list<std::pair<const char*, bool>> typed{
      {"--ledger", options.ledger.has_value()},
      {"--shard", options.shard.has_value()},
      {"--gaps-of", options.gaps_of.has_value()},
      {"--recheck", options.recheck.has_value()},
      {"--redo-host", !options.redo_hosts.empty()},
      {"--revision", options.revision.has_value()},
      {"--estimate", options.estimate},
      {"--device", options.claim.devices.value_or("cpu") != "cpu"}};
  for (const auto& [name, is_typed] : typed) {
    if (!is_typed) continue;
    throw BadInput("{} is for a sweep, {}", name,
                   is_search ? "and not a search; to go on with one, give its worst inputs to "
                               "--inputs-from, with another --seed"
                             : "which takes at most 2^64 inputs, and these functions have more; "
                               "narrow them with --range");
  }
}

Summary summary_of(const Trial& trial, InputSpec inputs, bool is_all_that_was_asked) {
  const ClaimInfo& claim = trial.pair().info;
  const TrialResult& result = trial.result();
  inputs.range = claim.domain;
  SampleEvidence evidence{is_all_that_was_asked, result.tally, trial.threads()};
  if (inputs.kind == InputKind::search) evidence.tally.reset();
  Summary summary{.job = {claim, std::move(inputs)},
                  .extent = {.checked = result.tried},
                  .failures = {.count = result.tally.mismatches},
                  .evidence = std::move(evidence),
                  .worst = result.worst,
                  .profile = result.profile,
                  .excluded = claim.has_condition() ? fmt::to_string(result.excluded) : "",
                  .seconds = trial.elapsed(),
                  .origin = current_origin(),
                  .notes = {result.remarks.begin(), result.remarks.end()}};
  for (const auto& [input, mismatch] : result.smallest)
    summary.failures.smallest.push_back(placed_at(input, mismatch, claim));
  if (result.incidents >= kMostIncidents)
    summary.notes.emplace_back("Stopped by crashes or hangs.");
  if (result.was_stopped && !is_all_that_was_asked)
    summary.notes.emplace_back("The sample was stopped early.");
  return summary;
}

// A search keeps no ledger, so a log must have what it has found if the process is killed.
std::function<void()> progress_of(const Trial& trial) {
  return [&trial, told = 0.0, next = Seconds(2)]() mutable {
    const std::vector<Peak>& worst = trial.result().worst;
    if (trial.elapsed() < next || worst.empty() || worst.front().value <= told) return;
    const ClaimInfo& claim = trial.pair().info;
    const Tolerance tolerance = claim.tolerance.value_or(Tolerance());
    told = worst.front().value;
    next = trial.elapsed() + Seconds(2);
    inform(fmt::format("after {}: {} at {}", duration_text(trial.elapsed()),
                       error_text(told, tolerance.unit, tolerance.digits),
                       joined(argument_texts(worst.front().input, claim), ", ")));
  };
}

Summary searched(const FunctionPair& pair, const SweepOptions& options) {
  const Stopwatch watch;
  const bool is_timed = options.time_limit && !options.samples;
  SearchPlan plan{is_timed ? kWholeDomain : options.samples.value_or(kDefaultSearchCalls),
                  options.seed};
  if (options.inputs_from) plan.starts = read_input_keys(*options.inputs_from, pair.info);
  // It ends a little before the deadline. A call that the deadline cuts off may be one that hangs.
  Seconds time = options.time_limit.value_or(Seconds::max());
  if (is_timed) time -= watch.elapsed() + std::min(time / 10, Seconds(1));
  Trial trial(pair, limits_of(options, time));
  const bool finished = search(trial, plan, options.quiet ? nullptr : progress_of(trial));
  const bool has_had_its_time = is_timed && !stop_signal() && !trial.result().was_stopped &&
                                trial.result().tried >= plan.starts.size();
  return summary_of(
      trial,
      {.kind = InputKind::search, .seed = options.seed, .file = options.inputs_from.value_or("")},
      finished || has_had_its_time);
}

Summary sampled(const FunctionPair& pair, const SweepOptions& options) {
  InputSpec inputs{
      .kind = options.inputs, .seed = options.seed, .file = options.inputs_from.value_or("")};
  const std::vector<Keys> listed =
      options.inputs_from ? read_input_keys(*options.inputs_from, pair.info) : std::vector<Keys>();
  const EdgeCombinations edges(pair.axes);
  u64 count = static_cast<u64>(std::min<Count>(options.samples.value_or(kDefaultDraws), kMaxU64));
  if (inputs.kind != InputKind::random)
    count = inputs.kind == InputKind::edges ? edges.size() : listed.size();
  inputs.indices = {0, count - 1};
  const auto input_at = [&](u64 index) {
    if (inputs.kind == InputKind::random)
      return drawn_keys(pair.axes, mix(mix(inputs.seed) + index));
    return inputs.kind == InputKind::edges ? edges.at(index) : listed[index];
  };
  Trial trial(pair, limits_of(options, Seconds::max()));
  const bool finished =
      trial.run(count, [&](u64 first, std::span<Keys> piece, const Trial::Preview& /*preview*/) {
        for (Keys& input : piece) input = input_at(first++);
      });
  return summary_of(trial, inputs, finished);
}

}  // namespace

bool asks_for_sample(const ClaimInfo& claim, const SweepOptions& options) {
  return options.inputs == InputKind::search || !claim.has_numbered_inputs();
}

FunctionPair within_bounds(FunctionPair pair, const Bounds& bounds) {
  if (!bounds.from && !bounds.to && !bounds.count) return pair;
  if (pair.axes.size() > 1)
    throw BadInput(
        "with several arguments, --from, --to and --count are for a sweep; give --range for each");
  ClaimInfo& info = pair.info;
  info.domain = pair.axes.front().keys = bounds.resolve(info, info.domain);
  if (!info.axes.empty()) info.axes = pair.axes;
  info.is_narrowed = true;
  return pair;
}

Summary run_sample(FunctionPair pair, const SweepOptions& options) {
  refuse_options_of_sweeps(pair.info, options);
  pair = within_bounds(std::move(pair), options.bounds);
  Summary summary =
      options.inputs == InputKind::search ? searched(pair, options) : sampled(pair, options);
  Notifier notifier(options.notify);
  for (const Event event : troubles_in(summary)) notifier.tell(event, summary);
  notifier.tell(Event::end, summary);
  return summary;
}

Summary run_unasked_sample(const FunctionPair& pair, const SweepOptions& options) {
  const Seconds time = std::min(kUnaskedTime, options.time_limit.value_or(kUnaskedTime));
  if (pair.info.tolerance) {
    Trial trial(pair, limits_of(options, time));
    search(trial, {kDefaultSearchCalls, options.seed});
    return summary_of(trial, {.kind = InputKind::search, .seed = options.seed}, false);
  }
  // Choosing the inputs takes about a quarter of the time, and cannot be cut short. On a slow
  // machine it must still leave time to try them.
  const Stopwatch choosing;
  const auto inputs = sample_inputs(
      pair.axes, static_cast<std::size_t>(kUnaskedInputs * std::max(time / kUnaskedTime, 0.0)));
  Trial trial(pair, limits_of(options, std::max(time - choosing.elapsed(), time / 2)));
  trial.run(inputs);
  Summary summary = summary_of(trial, {}, false);
  if (pair.info.has_numbered_inputs())
    summary.extent = {pair.info.domain, RangeSet(pair.info.domain), summary.extent.checked};
  return summary;
}

}  // namespace everyn
