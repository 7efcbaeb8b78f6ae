#include "trends/outliers.hpp"

#include <cmath>
#include <numbers>
#include <set>

#include "benchmarks/moments.hpp"
#include "text/text.hpp"

namespace everyn::trends {
namespace {

using benchmarks::Benchmark;
using benchmarks::kLeastDeviation;
using benchmarks::quantile_of;
using benchmarks::SavedRun;

void report(Machine& machine, Standing standing, const std::string& benchmark, std::string note,
            std::optional<double> slowdown = std::nullopt) {
  if (standing == Standing::slower) machine.slower_in.push_back(benchmark);
  if (standing > machine.standing || (standing == machine.standing && slowdown <= machine.slowdown))
    return;
  machine.standing = standing;
  machine.benchmark = benchmark;
  machine.slowdown = slowdown;
  machine.note = std::move(note);
}

// For each setting, the value that most machines have.
benchmarks::Settings usual_of(const std::vector<benchmarks::Settings>& all) {
  std::map<std::string, std::map<std::string, std::size_t>> votes;
  for (const benchmarks::Settings& settings : all) {
    for (const auto& [key, value] : settings) ++votes[key][value];
  }
  benchmarks::Settings usual;
  for (const auto& [key, counts] : votes)
    usual[key] =
        std::ranges::max_element(counts, {}, [](const auto& vote) { return vote.second; })->first;
  return usual;
}

// A machine with another CPU or fewer cores is compared like any other, since that may be the
// fault.
void compare_set_ups(Survey& survey, const std::vector<SavedRun>& runs) {
  std::vector<benchmarks::Settings> set_ups;
  std::vector<benchmarks::Settings> jobs;
  std::vector<benchmarks::Settings> answers;
  for (const auto& [file, results] : runs) {
    set_ups.push_back(results.context);
    jobs.push_back(results.sweep ? results.sweep->job : benchmarks::Settings());
    answers.emplace_back().insert(set_ups.back().extract("signature"));
    if (results.sweep) answers.back()["result"] = results.sweep->outcome;
  }
  const std::array usual{usual_of(set_ups), usual_of(jobs), usual_of(answers)};
  for (std::size_t i = 0; i < runs.size(); ++i) {
    Machine& machine = survey.machines[i];
    const auto unusual = [](const benchmarks::Settings& most, const benchmarks::Settings& own) {
      Words differences;
      for (const auto& [key, value] : own) {
        if (value != most.at(key))
          differences.push_back(key == "caches" ? "other caches"
                                                : fmt::format("{} {}, not {}", key, quote(value),
                                                              quote(most.at(key))));
      }
      return differences;
    };
    machine.differences = unusual(usual[0], set_ups[i]);
    if (const Words job = unusual(usual[1], jobs[i]); !job.empty()) {
      report(machine, Standing::inconclusive, "", "it ran another job: " + joined(job, "; "));
    } else if (const Words answer = unusual(usual[2], answers[i]); !answer.empty()) {
      report(machine, Standing::failed, "", joined(answer, "; "));
    }
  }
}

struct Entry {
  std::size_t run;
  const Benchmark* benchmark;
};

benchmarks::Deviation deviation_of(const Field& field) {
  std::vector<double> values;
  for (const Placing& placing : field.placings) values.push_back(placing.excess);
  benchmarks::Deviation deviation = benchmarks::robust_deviation(std::move(values));
  deviation.size = std::max(deviation.size, kLeastDeviation);
  return deviation;
}

void add_field(Survey& survey, const std::string& name, const std::vector<Entry>& entries) {
  Field field{name};
  std::vector<double> values;
  for (const auto [run, benchmark] : entries) {
    if (const auto seconds = benchmark->typical()) {
      values.push_back(std::log(*seconds));
      field.placings.push_back({run, values.back()});
    }
  }
  for (const auto [run, benchmark] : entries) {
    if (benchmark->failures.empty()) continue;
    report(survey.machines[run], values.empty() ? Standing::inconclusive : Standing::failed, name,
           benchmark->failures.back());
  }
  const bool is_common = values.size() >= kFewestMachines;
  for (std::size_t run = 0; is_common && run < survey.machines.size(); ++run) {
    if (!std::ranges::binary_search(field.placings, run, {}, &Placing::run))
      report(survey.machines[run], Standing::inconclusive, name,
             "it has no time for this benchmark");
  }
  const double middle = values.empty() ? 0 : benchmarks::median(values);
  if (values.size() < kFewestMachines || benchmarks::is_zero(std::exp(middle))) {
    for (const Placing& placing : field.placings)
      report(survey.machines[placing.run], Standing::inconclusive, name,
             "too few peers have a time for this benchmark");
    return;
  }
  field.median_seconds = std::exp(middle);
  for (Placing& placing : field.placings) {
    placing.excess -= middle;
    placing.is_rounding = std::ranges::lower_bound(entries, placing.run, {}, &Entry::run)
                              ->benchmark->within_a_tick_of(field.median_seconds);
  }
  field.deviation = deviation_of(field);
  const double fast = middle - std::log1p(survey.rules.threshold);
  const auto faster = static_cast<std::size_t>(
      std::ranges::count_if(values, [&](double value) { return value < fast; }));
  if (faster >= std::max<std::size_t>(2, values.size() / 10)) {
    survey.doubts.push_back(
        fmt::format("In {}, {} machines are faster than the median by more than the threshold, so "
                    "all the others may be slow.",
                    quote(name), faster));
  }
  survey.fields.push_back(std::move(field));
}

// How many deviations noise reaches with a chance of `alpha`, if its upper tail goes on falling as
// it does from the median to the 90th percentile. Delays make that tail longer than a normal one.
double tail_reach(const std::vector<double>& scores, double alpha) {
  return quantile_of(scores, 0.9) * std::log(0.5 / alpha) / std::log(0.5 / 0.1);
}

void judge_fields(Survey& survey) {
  std::ptrdiff_t tests = 0;
  for (const Field& field : survey.fields) tests += std::ssize(field.placings);
  const double alpha = benchmarks::alpha_for_each(tests) / 2;
  std::vector<double> scores;
  for (const Field& field : survey.fields) {
    const auto [size, freedom] = field.deviation;
    // Machines that are plainly slow are no part of the noise.
    const double plain = 1.5 * benchmarks::critical_t(freedom, alpha);
    for (const Placing& placing : field.placings) {
      if (placing.excess < plain * size) scores.push_back(placing.excess / size);
    }
  }
  if (scores.empty()) return;
  constexpr double kAsNormal = 1e6;  // degrees of freedom
  const double longer_tail =
      tail_reach(scores, alpha) / benchmarks::critical_t(kAsNormal, 2 * alpha);
  const double threshold = std::log1p(survey.rules.threshold);
  for (Field& field : survey.fields) {
    const auto [size, freedom] = field.deviation;
    const double beyond_noise =
        size * benchmarks::critical_t(freedom, 2 * alpha) * std::max(1.0, longer_tail);
    const double error = size * benchmarks::critical_t(freedom, 2 * benchmarks::kAlpha);
    for (auto& [run, excess, is_rounding, standing] : field.placings) {
      std::string note;
      if (excess - error > threshold && excess > beyond_noise && !is_rounding) {
        standing = Standing::slower;
      } else if (excess + error > threshold) {
        standing = Standing::inconclusive;
        note = "the machines are too few, or vary too much, to tell";
      } else if (excess < -std::numbers::ln2) {
        standing = Standing::inconclusive;
        note = "it is so fast that it may not have done the work";
      }
      report(survey.machines[run], standing, field.name, note, std::expm1(excess));
    }
  }
}

}  // namespace

std::size_t Survey::count(Standing standing) const {
  return static_cast<std::size_t>(std::ranges::count(machines, standing, &Machine::standing));
}

ExitCode Survey::exit_code() const {
  if (count(Standing::failed) + count(Standing::slower) > 0) return ExitCode::fails;
  return count(Standing::inconclusive) == 0 && doubts.empty() ? ExitCode::holds
                                                              : ExitCode::incomplete;
}

Survey find_outliers(const benchmarks::Folder& folder, const benchmarks::Rules& rules) {
  Survey survey{.rules = rules, .notes = folder.notes};
  std::map<std::string, std::vector<Entry>> entries;
  for (const auto& [file, results] : folder.runs) {
    for (const Benchmark& benchmark : results.benchmarks)
      entries[benchmark.name].push_back({survey.machines.size(), &benchmark});
    survey.machines.push_back({file, results.provenance.host});
  }
  std::set<std::string_view> hosts;
  if (const auto repeats = std::ranges::count_if(survey.machines,
                                                 [&](const Machine& machine) {
                                                   return !machine.host.empty() &&
                                                          !hosts.insert(machine.host).second;
                                                 });
      repeats > 0) {
    survey.notes.push_back(
        fmt::format("Each file counts as a machine, but {} repeat the host of another.", repeats));
  }
  compare_set_ups(survey, folder.runs);
  for (const auto& [name, field] : entries) {
    if (!rules.ignores(name)) add_field(survey, name, field);
  }
  judge_fields(survey);
  if (survey.fields.empty())
    survey.doubts.push_back(
        fmt::format("No benchmark has a time on {} machines.", kFewestMachines));
  return survey;
}

}  // namespace everyn::trends
