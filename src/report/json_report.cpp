#include "report/json_report.hpp"

#include "ledger/json.hpp"
#include "text/names.hpp"
#include "report/wording.hpp"

namespace everyn {
namespace {

Json mismatch_json(const Mismatch& m, const ClaimInfo& claim) {
  const auto value = [&](std::optional<u64> bits) {
    return bits ? Json(value_text(*bits, claim.value_format)) : Json();
  };
  Json json{{"n", decimal(m.n)},
            {"expected", value(m.expected)},
            {"actual", value(m.actual)},
            {"kind", name_of(m.kind)}};
  if (claim.input_format != ValueFormat::number)
    json["input"] = value_text(m.n, claim.input_format);
  if (!m.detail.empty()) json["detail"] = m.detail;
  if (!m.position.empty()) json["position"] = decimals(m.position);
  if (m.solved) json["solved"] = decimal(*m.solved);
  return json;
}

void add_job(Json& json, const Summary& s) {
  const ClaimInfo& claim = s.job.claim;
  if (!claim.parameters.empty()) json["parameters"] = claim.parameters;
  if (!claim.candidate.text.empty()) json[name_of(claim.candidate.kind)] = claim.candidate.text;
  if (s.job.inputs.kind == InputKind::random) {
    json["seed"] = decimal(s.job.inputs.seed);
    json["samples"] = decimal(s.job.inputs.indices.size());
  }
  if (s.shard) json["shard"] = fmt::format("{}/{}", s.shard->number, s.shard->count);
}

void add_sweep(Json& json, const Summary& s) {
  Json& totals = json["totals"] = Json::object();
  for (std::size_t i = 0; i < s.job.claim.totals.size(); ++i)
    totals[s.job.claim.totals[i]] = decimal(s.tally.totals[i]);
  json["digest"] = fmt::format("{:016x}", s.tally.digest.value());
  json["per_second"] = s.rate();
  json["threads"] = s.threads;
  json["kernel"] = s.kernel;
  if (s.checked_now) json["checked_now"] = decimal(*s.checked_now);
  for (const Count checked : s.checked_by_rank) json["checked_by_rank"].push_back(decimal(checked));
  if (!s.stages.empty()) return;
  json["share_covered"] =
      s.indices ? static_cast<double>(s.checked) / static_cast<double>(s.asked()) : 1.0;
  if (const auto prefix = s.verified_prefix(); s.counts_in_n())
    json["verified_prefix"] = prefix ? decimal_pair(*prefix) : Json();
  if (const auto left = s.time_left(); left && !s.gaps.empty())
    json["seconds_left"] = left->count();
}

void add_history(Json& json, const Summary& s) {
  json["double_checked"] = decimal(s.double_checked);
  if (s.shards != 0) {
    json["shards"] = decimal(s.shards);
    json["unfinished_shards"] = array_text(s.unfinished_shards());
  }
  Json& legs = json["legs"] = Json::array();
  for (const Leg& leg : s.legs) {
    Json entry{{"runs", decimal(leg.runs)},      {"checked", decimal(leg.checked)},
               {"seconds", leg.seconds.count()}, {"per_second", leg.rate()},
               {"threads", leg.threads},         {"kernel", leg.kernel}};
    add_origin(entry, leg.origin);
    legs.push_back(std::move(entry));
  }
}

}  // namespace

std::string json_report(const Summary& s) {
  const auto range = s.range();
  Json json{{"schema", kJsonSchema},
            {"claim", s.job.claim.name},
            {"method", name_of(s.method)},
            {"inputs", name_of(s.job.inputs.kind)},
            {"scope", name_of(s.scope)},
            {"verdict", name_of(s.verdict())},
            {"from", range ? decimal(range->first) : Json()},
            {"to", range ? decimal(range->last) : Json()},
            {"checked", decimal(s.checked)},
            {"mismatches", decimal(s.tally.mismatches)},
            {"first_mismatches", Json::array()}};
  for (const Mismatch& m : s.mismatches)
    json["first_mismatches"].push_back(mismatch_json(m, s.job.claim));
  json[s.counts_in_n() ? "gaps" : "index_gaps"] = decimal_pairs(s.gaps);
  if (!s.error.empty()) json["error"] = s.error;
  add_job(json, s);
  json["seconds"] = s.seconds.count();
  if (s.method == Method::sweep) add_sweep(json, s);
  if (s.from_ledger) add_history(json, s);
  for (const Statement& statement : s.statements) {
    json["statements"].push_back(
        {{"statement", statement.text}, {"verdict", name_of(statement.verdict)}});
  }
  for (const Stage& stage : s.stages) {
    json["stages"].push_back({{"name", stage.name},
                              {"planned", decimal(stage.planned)},
                              {"checked", decimal(stage.checked)},
                              {"mismatches", decimal(stage.mismatches)}});
  }
  if (!s.hints.empty()) json["hints"] = s.hints;
  json["notes"] = s.notes;
  add_origin(json, s.origin);
  return json_document(json);
}

}  // namespace everyn
