#include "report/json_report.hpp"

#include "inputs/error_buckets.hpp"
#include "report/code_report.hpp"
#include "report/values.hpp"
#include "text/json.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

std::string input_field(u64 n, const ClaimInfo& claim) {
  return claim.axes.empty() ? input_text(n, claim) : joined(argument_texts(n, claim), ", ");
}

void add_arguments(Json& json, u64 n, const ClaimInfo& claim) {
  if (claim.axes.size() > 1) json["arguments"] = argument_texts(n, claim);
}

Json mismatch_json(const Mismatch& m, const ClaimInfo& claim) {
  const auto value = [](std::optional<u64> bits, ValueFormat format) {
    return bits ? Json(value_text(*bits, format)) : Json();
  };
  Json json{{"n", decimal(m.n)},
            {"expected", value(m.expected, claim.value_format)},
            {"actual", value(m.actual, claim.actual_format.value_or(claim.value_format))},
            {"kind", name_of(m.kind)}};
  if (claim.has_numbered_inputs()) {
    if (has_own_inputs(claim)) json["input"] = input_field(m.n, claim);
    add_arguments(json, m.n, claim);
  } else {
    json["n"] = nullptr;
  }
  if (!m.detail.empty()) json["detail"] = m.detail;
  for (const Annotation& note : m.annotations)
    json.emplace(note.key, note.is_list ? Json(note.values) : Json(note.values.front()));
  return json;
}

void add_end_inputs(Json& json, Range range, const ClaimInfo& claim) {
  if (claim.axes.empty() && !is_float(claim.input_format)) return;
  json["from_input"] = input_field(range.first, claim);
  json["to_input"] = input_field(range.last, claim);
}

void add_failures(Json& json, const Failures& failures, const ClaimInfo& claim) {
  json["mismatches"] = decimal(failures.count);
  const auto with_hosts = [&](const Mismatch& m) {
    Json entry = mismatch_json(m, claim);
    if (!failures.seen_by.empty()) entry["hosts"] = failures.hosts_of(m).names();
    return entry;
  };
  Json& smallest = json["first_mismatches"] = Json::array();
  for (const Mismatch& m : failures.smallest) smallest.push_back(with_hosts(m));
  Json& regions = json["regions"] = Json::array();
  for (const Region& region : failures.regions) {
    regions.push_back({{"from", decimal(region.values.first)},
                       {"to", decimal(region.values.last)},
                       {"mismatches", decimal(region.mismatches)},
                       {"first", region.first ? with_hosts(*region.first) : Json()}});
    add_end_inputs(regions.back(), region.values, claim);
  }
}

void add_job(Json& json, const Summary& s) {
  const ClaimInfo& claim = s.job.claim;
  if (!claim.parameters.empty()) json["parameters"] = claim.parameters;
  if (!claim.candidate.text.empty()) json[name_of(claim.candidate.kind)] = claim.candidate.text;
  for (const Judged& judged : claim.judged) {
    json["judged"].push_back({{"role", judged.role},
                              {"name", judged.name},
                              {"signature", judged.signature},
                              {"from", judged.from}});
  }
  if (claim.candidate.is_users_code() && !claim.revision.empty()) json["revision"] = claim.revision;
  if (s.job.inputs.kind == InputKind::random) {
    json["seed"] = decimal(s.job.inputs.seed);
    json["samples"] = decimal(s.job.inputs.indices.size());
  }
  if (s.job.inputs.kind == InputKind::search) json["seed"] = decimal(s.job.inputs.seed);
  if (!s.job.inputs.file.empty()) json["inputs_from"] = s.job.inputs.file;
  if (const auto range = s.range()) add_end_inputs(json, *range, claim);
  for (std::size_t i = 0; claim.axes.size() > 1 && i < claim.axes.size(); ++i) {
    const Axis& axis = claim.axes[i];
    json["ranges"].push_back(Json::array({exact_text(axis.bits_at(axis.keys.first), axis.format),
                                          exact_text(axis.bits_at(axis.keys.last), axis.format)}));
  }
  if (!s.excluded.empty()) json["excluded"] = s.excluded;
}

void add_errors(Json& json, const Summary& s, Tolerance tolerance) {
  const ClaimInfo& claim = s.job.claim;
  json["tolerance"] = {{"value", tolerance.limit}, {"unit", name_of(tolerance.unit)}};
  json["error_rule"] = tolerance.by_older_rules ? 1 : 2;
  json["error_digits"] = tolerance.digits;
  Json worst = Json::array();
  for (const Peak& peak : s.worst) {
    const Words arguments = argument_texts(peak.input, claim);
    // JSON has no infinity, and a script that compares the value with a limit needs a number.
    worst.push_back({{"value", std::min(peak.value, std::numeric_limits<double>::max())},
                     {"unit", name_of(tolerance.unit)},
                     {"input", joined(arguments, ", ")}});
    if (arguments.size() > 1) worst.back()["arguments"] = arguments;
  }
  json["max_error"] = worst.empty() ? Json() : worst.front();
  json["worst"] = std::move(worst);
  if (s.tally() == nullptr) return;
  const Tally& tally = *s.tally();
  json["misrounded"] = decimal(tally.totals[0]);
  const auto bounds = error_bounds(tolerance.unit);
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    json["error_histogram"][fmt::to_string(bounds[i])] =
        decimal(i < tally.histogram.size() ? tally.histogram[i] : 0);
  }
}

void add_played(Json& json, const Played& played, const ClaimInfo& claim) {
  const Tally& tally = played.tally;
  Json& totals = json["totals"] = Json::object();
  for (std::size_t i = 0; i < claim.totals.size(); ++i)
    totals[claim.totals[i]] = decimal(tally.totals[i]);
  json["digest"] = fmt::format("{:016x}", tally.digest.value());
  if (claim.tolerance && !claim.tolerance->by_older_rules)
    json["candidate_digest"] = fmt::format("{:016x}", tally.candidate_digest.value());
  json["per_second"] = played.per_second;
  if (played.cpu_seconds) json["cpu_seconds"] = played.cpu_seconds->count();
  json["threads"] = played.threads;
  json["kernel"] = played.kernel;
}

Json leg_json(const Leg& leg) {
  const auto text_or_null = [](const std::string& text) {
    return text.empty() ? Json() : Json(text);
  };
  Json json{{"runs", decimal(leg.runs)},      {"checked", decimal(leg.checked)},
            {"seconds", leg.seconds.count()}, {"per_second", leg.rate()},
            {"threads", leg.threads},         {"kernel", leg.kernel}};
  add_origin(json, leg.origin);
  json["ended"] = text_or_null(leg.ended);
  json["stopped_by"] = text_or_null(leg.stopped_by);
  json["shard"] =
      leg.shard ? Json(fmt::format("{}/{}", leg.shard->number, leg.shard->count)) : Json();
  json["job_id"] = text_or_null(leg.job_id);
  return json;
}

void add_trust(Json& json, const History& history) {
  Json& hosts = json["hosts"] = Json::array();
  for (const HostSummary& host : history.hosts) {
    hosts.push_back({{"host", host.work.host},
                     {"checked", decimal(host.work.checked)},
                     {"per_second", host.per_second()},
                     {"per_thread", host.per_thread()},
                     {"faults", decimal(host.faults)},
                     {"slow", host.slow},
                     {"trusted", !host.outvoted && !host.dropped}});
  }
  Json& faults = json["faults"] = Json::array();
  for (const HostFault& fault : history.faults) {
    faults.push_back({{"host", fault.host},
                      {"core", fault.core ? Json(*fault.core) : Json()},
                      {"device", fault.device.empty() ? Json() : Json(fault.device)},
                      {"time", fault.time},
                      {"message", fault.message}});
  }
  if (history.unchecked_hosts) json["unchecked_hosts"] = history.unchecked_hosts->names();
  Json& disputes = json["disputes"] = Json::array();
  for (const Dispute& dispute : history.disputes) {
    disputes.push_back({{"from", decimal(dispute.indices.first)},
                        {"to", decimal(dispute.indices.last)},
                        {"hosts", dispute.hosts.names()},
                        {"outvoted", dispute.outvoted.names()}});
  }
}

void add_history(Json& json, const History& history) {
  json["double_checked"] = decimal(history.double_checked);
  json["cross_checked"] = decimal(history.cross_checked);
  json["uncompared"] = decimal(history.uncompared);
  json["discounted"] = decimal(history.discounted);
  if (history.shards != 0) {
    json["shards"] = decimal(history.shards);
    json["unfinished_shards"] = array_text(history.unfinished_shards);
    json["running_shards"] = array_text(history.running_shards);
  }
  json["running_per_second"] = history.running_per_second;
  Json& legs = json["legs"] = Json::array();
  for (const Leg& leg : history.legs) legs.push_back(leg_json(leg));
}

void add_evidence(Json& /*json*/, const Summary& /*summary*/, std::monostate /*none*/) {}

void add_evidence(Json& json, const Summary& s, const SweepEvidence& sweep) {
  json["method"] = "sweep";
  if (sweep.shard) json["shard"] = fmt::format("{}/{}", sweep.shard->number, sweep.shard->count);
  add_played(json, sweep.played, s.job.claim);
  if (sweep.checked_now) json["checked_now"] = decimal(*sweep.checked_now);
  for (const Count checked : sweep.checked_by_rank)
    json["checked_by_rank"].push_back(decimal(checked));
  const Extent& extent = s.extent;
  json["share_covered"] =
      extent.indices ? static_cast<double>(extent.checked) / static_cast<double>(extent.asked())
                     : 1.0;
  if (s.counts_in_n())
    json["verified_prefix"] = sweep.verified_prefix ? decimal_pair(*sweep.verified_prefix) : Json();
  if (sweep.history.time_left) json["seconds_left"] = sweep.history.time_left->count();
  if (sweep.recheck_left > 0) json["recheck_left"] = decimal(sweep.recheck_left);
  add_trust(json, sweep.history);
  if (!sweep.next_command.empty()) json["next_command"] = sweep.next_command;
  if (sweep.from_ledger) add_history(json, sweep.history);
}

void add_statements(Json& json, const std::vector<Statement>& statements) {
  for (const Statement& statement : statements) {
    json["statements"].push_back(
        {{"statement", statement.text}, {"verdict", name_of(statement.verdict)}});
  }
}

void add_evidence(Json& json, const Summary& /*summary*/, const ProofEvidence& proof) {
  json["method"] = "proof";
  add_statements(json, proof.statements);
}

void add_evidence(Json& json, const Summary& s, const CodeEvidence& code) {
  add_code_counts(json, s, code);
  add_statements(json, code.statements);
  for (const FailureCause& cause : code.causes) {
    Json& entry = json["causes"].emplace_back(
        Json{{"kind", name_of(cause.first.kind)}, {"mismatches", cause.count}});
    if (!cause.what.empty()) entry["what"] = cause.what;
    if (cause.line != 0) entry.update({{"file", cause.file}, {"line", cause.line}});
    entry["first"] = mismatch_json(cause.first, s.job.claim);
  }
}

void add_evidence(Json& json, const Summary& /*summary*/, const SampleEvidence& sample) {
  json["method"] = "sample";
  json["threads"] = sample.threads;
}

void add_evidence(Json& json, const Summary& s, const CheckEvidence& check) {
  json["method"] = "sweep";
  add_played(json, check.played, s.job.claim);
  for (const Stage& stage : check.stages) {
    json["stages"].push_back({{"name", stage.name},
                              {"planned", decimal(stage.planned)},
                              {"checked", decimal(stage.checked)},
                              {"mismatches", decimal(stage.mismatches)}});
  }
  if (!check.hints.empty()) json["hints"] = check.hints;
}

}  // namespace

std::string json_report(const Summary& summary) { return json_document(summary_json(summary)); }

Json summary_json(const Summary& s) {
  const auto range = s.range();
  Json json{{"schema", kJsonSchema},
            {"claim", s.job.claim.name},
            {"method", Json()},
            {"inputs", name_of(s.job.inputs.kind)},
            {"scope", name_of(s.scope)},
            {"verdict", name_of(s.verdict())},
            {"from", range ? decimal(range->first) : Json()},
            {"to", range ? decimal(range->last) : Json()},
            {"checked", decimal(s.extent.checked)}};
  add_failures(json, s.failures, s.job.claim);
  json[s.counts_in_n() ? "gaps" : "index_gaps"] = decimal_pairs(s.extent.gaps);
  if (!s.error.empty()) json["error"] = s.error;
  add_job(json, s);
  if (const auto& tolerance = s.job.claim.tolerance) add_errors(json, s, *tolerance);
  json["seconds"] = s.seconds.count();
  std::visit([&](const auto& evidence) { add_evidence(json, s, evidence); }, s.evidence);
  json["notes"] = s.all_notes();
  add_origin(json, s.origin);
  return json;
}

}  // namespace everyn
