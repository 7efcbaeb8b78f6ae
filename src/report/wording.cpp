#include "report/wording.hpp"

#include "report/code_report.hpp"
#include "report/values.hpp"
#include "text/duration.hpp"
#include "text/names.hpp"
#include "text/number.hpp"

namespace everyn {
namespace {

using Facts = std::vector<Fact>;

// What a clean sweep has not found.
std::string fault_noun(const ClaimInfo& claim) {
  if (!claim.tolerance) return "mismatch";
  return "error above " + error_text(claim.tolerance->limit, claim.tolerance->unit);
}

// The inputs that a condition left out are no part of a sample.
Count compared_in(const Summary& s) {
  return s.extent.checked - read_decimal(s.excluded).value_or(0);
}

std::string passed_text(const Summary& s, std::string_view exhaustive) {
  const std::string_view input = s.job.claim.axes.empty() ? "N" : "input";
  if (!s.extent.indices) return "this shard is empty, so there was nothing to check";
  const std::string range = inputs_range_text(s.range().value_or(s.job.inputs.range), s.job.claim);
  const std::string sample = "a sample of " + counted(compared_in(s), "value");
  const bool all_of_range = s.counts_in_n() || (s.job.inputs.kind == InputKind::spread &&
                                                s.extent.indices == s.job.inputs.indices);
  switch (s.scope) {
    case Scope::sample:
      return fmt::format("no {} in {}; other {} were not checked", fault_noun(s.job.claim), sample,
                         s.job.claim.axes.empty() ? "N" : "inputs");
    case Scope::consistency:
      return fmt::format(
          "consistent one move deep on {}; moves can leave that set, so a wrong formula could pass",
          all_of_range ? range : sample);
    case Scope::exhaustive: break;
  }
  return fmt::format("{} {} in {}", exhaustive, input, range);
}

std::string failed_text(const Summary& s) {
  return fmt::format("{} in {}", counted(s.failures.count, "mismatch"),
                     counted(s.extent.checked, "value"));
}

std::string unfinished_text(const Extent& extent) {
  return fmt::format("no mismatch so far, with {} checked",
                     share_text(extent.asked() - extent.gaps.count(), extent.asked()));
}

std::string headline_of(const Summary& /*summary*/, std::monostate /*none*/) { return "no result"; }

std::string headline_of(const Summary& s, const SweepEvidence& sweep) {
  if (s.verdict() == Verdict::fails)
    return failed_text(s) + (s.extent.gaps.empty() ? "" : " so far");
  if (!s.extent.finished()) return unfinished_text(s.extent);
  if (!sweep.history.unsteady.empty()) return "no mismatch now, but the code went wrong once";
  if (s.verdict() == Verdict::incomplete && !s.is_only_consistent())
    return "no mismatch, but the re-check is not finished";
  const std::size_t faults = sweep.history.faults.size();
  return passed_text(s, fmt::format("no {} at any", fault_noun(s.job.claim))) +
         (faults > 0 ? fmt::format(", but see the {} below", counted(faults, "fault")) : "");
}

std::string headline_of(const Summary& s, const ProofEvidence& proof) {
  if (proof.statements.empty()) return "no decision";
  return s.verdict() == Verdict::fails ? failed_text(s) : passed_text(s, "proved for every");
}

std::string headline_of(const Summary& s, const CheckEvidence& check) {
  if (s.verdict() == Verdict::incomplete)
    return check.in_doubt ? "no decision" : unfinished_text(s.extent);
  return s.verdict() == Verdict::fails ? failed_text(s) : passed_text(s, "no mismatch at any");
}

std::string headline_of(const Summary& s, const CodeEvidence& code) {
  return code_headline(s, code);
}

std::string largest_error_text(const Summary& s) {
  const Tolerance tolerance = s.job.claim.tolerance.value_or(Tolerance());
  return (s.scope == Scope::sample ? "at least " : "") +
         error_text(s.worst.front().value, tolerance.unit, tolerance.digits);
}

std::string headline_of(const Summary& s, const SampleEvidence& /*sample*/) {
  const bool is_search = s.job.inputs.kind == InputKind::search;
  const std::string tried = is_search ? "a search of " + counted(compared_in(s), "call")
                                      : "a sample of " + counted(compared_in(s), "input");
  const ClaimInfo& claim = s.job.claim;
  if (s.failures.count == 0)
    return fmt::format("no {} in {}; other inputs were not checked", fault_noun(claim), tried);
  if (is_search && !s.worst.empty() && claim.tolerance &&
      s.worst.front().value > claim.tolerance->limit)
    return fmt::format("the largest error is {}, by {}", largest_error_text(s), tried);
  return fmt::format("{} in {}", counted(s.failures.count, "mismatch"), tried);
}

std::string ranges_text(const RangeSet& set, const Job& job) {
  constexpr std::size_t kMostShown = 4;
  std::vector<std::string> shown;
  for (const Range range : set.ranges()) {
    if (shown.size() == kMostShown) {
      shown.push_back(fmt::format("and {} more", grouped(set.ranges().size() - kMostShown)));
      break;
    }
    shown.push_back(bare_indices_text(range, job));
  }
  return joined(shown, "; ");
}

std::string inputs_text(const InputSpec& inputs) {
  switch (inputs.kind) {
    case InputKind::spread: return "spread: the range in scattered order, 65,536 values at a time";
    case InputKind::edges: return fmt::format("edges: {}", counted(inputs.indices.size(), "value"));
    case InputKind::random:
      return fmt::format("random: {}, which may repeat, from seed {}",
                         counted(inputs.indices.size(), "draw"), inputs.seed);
    case InputKind::file:
      return fmt::format("{} from {}", counted(inputs.indices.size(), "distinct value"),
                         quote(inputs.file));
    case InputKind::search:
      return fmt::format("a search for the largest error, from seed {}", inputs.seed);
    case InputKind::range: break;
  }
  return "range";
}

void add_range_fact(Facts& facts, const Summary& s) {
  const ClaimInfo& claim = s.job.claim;
  if (const auto range = s.range()) facts.push_back({"range", inputs_range_text(*range, claim)});
  for (std::size_t i = 0; claim.axes.size() > 1 && i < claim.axes.size(); ++i) {
    facts.push_back({fmt::format("argument {}", i + 1), axis_text(claim.axes[i])});
  }
}

void add_trust_facts(Facts& facts, const History& history) {
  if (history.cross_checked > 0) {
    facts.push_back({"cross-checked", counted(history.cross_checked, "value") +
                                          ", on which two different hosts agree"});
  }
  if (history.double_checked > history.cross_checked) {
    facts.push_back({"double-checked", counted(history.double_checked, "value") +
                                           (history.cross_checked > 0
                                                ? ", counting reruns on the same host"
                                                : ", but not by hosts that are known to differ")});
  }
  if (history.hosts.size() > 1 && history.unchecked_hosts && !history.unchecked_hosts->empty())
    facts.push_back({"not visited", host_names(*history.unchecked_hosts)});
  if (history.discounted > 0) {
    facts.push_back({"not counted", counted(history.discounted, "value") +
                                        ", checked only by hosts that are not trusted"});
  }
}

void add_gap_facts(Facts& facts, const Summary& s, const History& history) {
  facts.push_back(
      {"gaps", (s.counts_in_n() ? "" : "indices ") + ranges_text(s.extent.gaps, s.job)});
  if (history.running_legs > 0) {
    facts.push_back({"running", fmt::format("{} at {} N/s{}",
                                            history.running_shards.empty()
                                                ? counted(history.running_legs, "run")
                                                : "shards " + array_text(history.running_shards),
                                            rate_text(history.running_per_second),
                                            history.running_legs > 1 ? " together" : "")});
  }
  // A shard's own ledger knows nothing of a dispute or a vote, so running it again would not help.
  const bool needs_other_hosts = history.discounted > 0 || history.has_open_dispute();
  if (const RangeSet idle = history.unfinished_shards.without(history.running_shards);
      !idle.empty() && !needs_other_hosts) {
    facts.push_back({"run again", fmt::format("--array={} (of {}){}", array_text(idle),
                                              counted(history.shards, "shard"),
                                              history.running_legs > 0 ? ", unless queued" : "")});
  }
  if (history.time_left) {
    facts.push_back(
        {"time left", fmt::format("about {} at the {} rate", duration_text(*history.time_left),
                                  history.running_per_second > 0 ? "present" : "last")});
  }
}

void add_error_facts(Facts& facts, const Summary& s) {
  const ClaimInfo& claim = s.job.claim;
  if (!s.excluded.empty())
    facts.push_back(
        {"excluded", grouped_digits(s.excluded) + ", for which the condition is false"});
  if (!claim.tolerance) return;
  facts.push_back({"tolerance", error_text(claim.tolerance->limit, claim.tolerance->unit)});
  if (!s.worst.empty()) {
    facts.push_back({"largest error", fmt::format("{}, at {}", largest_error_text(s),
                                                  input_text(s.worst.front().input, claim))});
  }
}

void add_reduction_facts(Facts& facts, const ClaimInfo& claim, const Tally& tally) {
  for (std::size_t i = 0; i + (claim.has_condition() ? 1 : 0) < claim.totals.size(); ++i)
    facts.push_back({printable(claim.totals[i]), grouped(tally.totals[i])});
  facts.push_back({"digest", fmt::format("{:016x}", tally.digest.value())});
  if (claim.tolerance && !claim.tolerance->by_older_rules)
    facts.back().text +=
        fmt::format(", and of the candidate {:016x}", tally.candidate_digest.value());
}

void add_facts(Facts& /*facts*/, const Summary& /*summary*/, std::monostate /*none*/) {}

void add_facts(Facts& facts, const Summary& s, const SweepEvidence& sweep) {
  const Extent& extent = s.extent;
  add_range_fact(facts, s);
  if (!s.counts_in_n()) facts.push_back({"inputs", inputs_text(s.job.inputs)});
  if (sweep.shard) {
    facts.push_back({"shard", fmt::format("{} of {}", grouped(sweep.shard->number),
                                          grouped(sweep.shard->count))});
  }
  facts.push_back({"checked", extent.gaps.empty()
                                  ? counted(extent.checked, "value")
                                  : fmt::format("{} of {} ({})", grouped(extent.checked),
                                                counted(extent.asked(), "value"),
                                                share_text(extent.checked, extent.asked()))});
  if (sweep.checked_now && *sweep.checked_now != extent.checked)
    facts.push_back({"in this run", counted(*sweep.checked_now, "value")});
  if (sweep.verified_prefix && s.verdict() != Verdict::holds)
    facts.push_back({"verified", fmt::format("{}, unbroken",
                                             bare_indices_text(*sweep.verified_prefix, s.job))});
  add_trust_facts(facts, sweep.history);
  if (sweep.recheck_left > 0)
    facts.push_back({"re-check", counted(sweep.recheck_left, "value") + " still to run again"});
  if (!extent.gaps.empty()) add_gap_facts(facts, s, sweep.history);

  const Played& played = sweep.played;
  const std::size_t legs = sweep.history.legs.size();
  if (extent.checked > 0) {
    facts.push_back(
        {"speed",
         fmt::format("{} N/s for {} {}", rate_text(played.per_second), duration_text(s.seconds),
                     legs > 1 ? fmt::format("over {}", counted(legs, "run"))
                              : fmt::format("on {}, kernel {}", counted(played.threads, "thread"),
                                            printable(played.kernel)))});
  }
  add_error_facts(facts, s);
  add_reduction_facts(facts, s.job.claim, played.tally);
}

void add_facts(Facts& facts, const Summary& s, const ProofEvidence& proof) {
  add_range_fact(facts, s);
  std::ranges::copy(statement_facts(proof.statements), std::back_inserter(facts));
  facts.push_back({"time", duration_text(s.seconds)});
}

void add_facts(Facts& facts, const Summary& s, const CodeEvidence& code) {
  add_range_fact(facts, s);
  add_error_facts(facts, s);
  std::ranges::copy(code_facts(s, code), std::back_inserter(facts));
}

void add_facts(Facts& facts, const Summary& s, const SampleEvidence& sample) {
  add_range_fact(facts, s);
  facts.push_back({"method", s.counts_in_n() ? "a sample of edges and random inputs"
                                             : inputs_text(s.job.inputs)});
  add_error_facts(facts, s);
  if (sample.tally && s.job.claim.tolerance)
    facts.push_back({"misrounded", grouped(sample.tally->totals[0])});
  facts.push_back({"time", duration_text(s.seconds)});
}

void add_facts(Facts& facts, const Summary& s, const CheckEvidence& check) {
  for (const Stage& stage : check.stages) {
    const std::string part =
        stage.checked == stage.planned ? "all" : grouped(stage.checked) + " of";
    facts.push_back(
        {stage.name, stage.checked == 0
                         ? "not tried"
                         : fmt::format("{} {} tried, {}", part, counted(stage.planned, "value"),
                                       counted(stage.mismatches, "mismatch"))});
  }
  facts.push_back({"time", duration_text(s.seconds)});
}

}  // namespace

std::vector<Fact> statement_facts(const std::vector<Statement>& statements) {
  constexpr std::array kLabels{"proved", "refuted", "not decided", "not decided"};
  Facts facts;
  for (const Statement& statement : statements)
    facts.push_back({kLabels[static_cast<std::size_t>(statement.verdict)], statement.text});
  return facts;
}

std::string headline(const Summary& s) {
  if (!s.error.empty()) return printable(s.error);
  std::vector<std::string> named;
  for (const Judged& judged : s.job.claim.judged) {
    if (!judged.name.empty() && !judged.signature.empty() && judged.role != "condition")
      named.push_back(printable(judged.signature));
  }
  std::string text =
      std::visit([&](const auto& evidence) { return headline_of(s, evidence); }, s.evidence);
  const bool is_proof = std::holds_alternative<CodeEvidence>(s.evidence);
  if (s.is_vacuous() && s.extent.finished() && s.failures.count == 0 && !is_proof)
    text = "no decision, as the condition is true of no input that was tried";
  if (s.job.claim.has_condition() && s.verdict() == Verdict::holds && s.scope == Scope::exhaustive)
    text += " for which the condition is true";
  return text + (named.empty() ? "" : fmt::format(" [{}]", joined(named, "; ")));
}

std::vector<Fact> facts(const Summary& s) {
  const ClaimInfo& claim = s.job.claim;
  Facts facts;
  for (const Judged& judged : claim.judged) {
    const std::string from = judged.signature.empty() ? "" : judged.signature + ", from ";
    facts.push_back({printable(judged.role), printable(from + judged.from)});
  }
  if (facts.empty()) facts.push_back({"against", candidate_title(claim.candidate)});
  if (claim.candidate.is_users_code() && !claim.revision.empty())
    facts.push_back({"revision", printable(claim.revision)});
  std::visit([&](const auto& evidence) { add_facts(facts, s, evidence); }, s.evidence);
  return facts;
}

}  // namespace everyn
