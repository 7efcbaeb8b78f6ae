#include "library/suite.hpp"

#include "functions/pair_claim.hpp"
#include "library/sample_run.hpp"
#include "options/function_options.hpp"
#include "os/console.hpp"
#include "os/replace_file.hpp"
#include "report/suite_report.hpp"
#include "report/text_report.hpp"
#include "run/output_path.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

// "night.ledger" becomes "night.expf.ledger". Other bytes are escaped, so no two names meet.
Path ledger_of_check(const Path& typed, std::string_view check) {
  std::string name = typed.stem().string() + '.';
  for (const char c : check) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                       c == '-' || c == '_';
    name += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return typed.parent_path() / (name + typed.extension().string());
}

bool can_be_read_only_once(const Path& path) {
  std::error_code missing;
  return std::filesystem::is_other(path, missing);
}

}  // namespace

ClaimFactory claim_factory(PairFactory make_pair) {
  return [make_pair = std::move(make_pair)](const ClaimRequest& request) {
    FunctionPair pair = make_pair(request.functions);
    if (!pair.info.has_numbered_inputs()) {
      throw BadInput(
          "the domain of {} has more than 2^64 combinations; narrow it with between() or --range",
          quote(pair.info.name));
    }
    return pair_claim(std::move(pair), request.hang_limit);
  };
}

Summary run_as_asked(const PairFactory& make_pair, const SweepOptions& options,
                     RemoteWorkers& remote, const Deadline& deadline) {
  FunctionPair pair = make_pair(options.claim.functions);
  if (!asks_for_sample(pair.info, options))
    return sweep_to_summary(options, claim_factory(make_pair), remote, deadline);
  if (remote.exist())
    throw BadInput(
        "only a sweep of at most 2^64 inputs is shared among ranks; run this without MPI");
  return run_sample(std::move(pair), options);
}

Suite::Suite(std::string name, const std::vector<SuiteCheck>& checks, const SweepOptions& options,
             std::optional<Path> junit, RemoteWorkers& remote)
    : name_(std::move(name)), junit_(std::move(junit)), remote_(remote) {
  for (const SuiteCheck& check : checks) {
    for (std::size_t mode = 0; mode < (options.all_roundings ? kRoundingModes.size() : 1); ++mode) {
      SweepOptions own = options;
      if (own.ledger && checks.size() > 1) own.ledger = ledger_of_check(*own.ledger, check.name);
      if (options.all_roundings) {
        const auto rounding = static_cast<Rounding>(mode);
        own.claim.functions.rounding = rounding;
        if (own.ledger) own.ledger = ledger_of_check(*own.ledger, name_of(rounding));
      }
      own.command += check.selector + options_text(own.claim.functions);
      parts_.push_back({check, std::move(own)});
    }
  }
  if (has_several()) refuse_what_is_for_one(options);
}

void Suite::refuse_what_is_for_one(const SweepOptions& options) const {
  const std::string& selector = parts_.front().check.selector;
  const std::string advice = options.all_roundings
                                 ? "name one mode with --rounding"
                                 : "name one check with " + words_of(selector).front();
  if (options.gaps_of || options.estimate || remote_.exist()) {
    const std::string_view typed = options.gaps_of ? "--gaps-of" : "--estimate";
    throw BadInput("{} is for one check; {}", remote_.exist() ? "a run under MPI" : typed, advice);
  }
  if (options.inputs_from && can_be_read_only_once(*options.inputs_from)) {
    throw BadInput(
        "--inputs-from {}: each check reads the list again, which a pipe or a terminal does not "
        "allow; save it as a file, or {}",
        quote(options.inputs_from->string()), advice);
  }
}

ExitCode Suite::estimate() const {
  const auto& [check, options] = parts_.front();
  if (options.inputs == InputKind::search)
    throw BadInput("--estimate is for a sweep; a search ends with --samples or --time-limit");
  return run_sweep(options, claim_factory(check.make_pair), remote_);
}

// What is wrong with the last check should not show only after hours of the others.
void Suite::plan_all() const {
  for (const auto& [check, options] : parts_) {
    if (!asks_for_sample(check.make_pair(options.claim.functions).info, options))
      plan_without_writing(options, claim_factory(check.make_pair), remote_.hosts());
  }
}

std::vector<Summary> Suite::run(const Deadline& deadline) {
  std::vector<Summary> results(parts_.size());
  // If the process dies, the file tells how far it got, and no earlier one stands in for it.
  const auto save = [&] {
    if (junit_ && !is_stream(*junit_)) replace_file(*junit_, junit_report(name_, results));
  };
  for (std::size_t i = 0; i < parts_.size(); ++i)
    results[i].job.claim = {.name = parts_[i].check.name, .candidate = {CandidateKind::function}};
  save();
  if (has_several()) plan_all();
  const bool json = parts_.front().options.json;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    SweepOptions& options = parts_[i].options;
    // A search would take all the time there is.
    if (options.time_limit)
      options.time_limit =
          deadline.left() / (options.samples ? 1 : static_cast<double>(parts_.size() - i));
    results[i] = parts_[i].check.run(options);
    if (!has_several()) break;
    save();
    if (!results[i].error.empty()) inform(printable(results[i].error));
    if (!json) print(text_report(results[i], use_colour()) + '\n');
  }
  if (has_several()) {
    print(json ? suite_json(results) : suite_text(name_, results));
  } else {
    print_summary(results.front(), json);
  }
  if (junit_) replace_file(*junit_, junit_report(name_, results));
  return results;
}

}  // namespace everyn
