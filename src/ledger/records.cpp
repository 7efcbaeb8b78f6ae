#include "ledger/records.hpp"

#include <cmath>

#include "ledger/json.hpp"
#include "text/names.hpp"
#include "text/number.hpp"

namespace everyn {
namespace {

std::string text_at(const Json& object, const char* key) {
  return object.at(key).get<std::string>();
}
u64 u64_from(const Json& json) { return stored_u64(json.get<std::string>()); }

std::optional<u64> optional_at(const Json& object, const char* key) {
  return object.at(key).is_null() ? std::nullopt : std::optional{u64_from(object.at(key))};
}

template <class Enum>
Enum name_at(const Json& object, const char* key) {
  return parse_name<Enum>(text_at(object, key), key);
}

Range range_from(const Json& pair) {
  const Range range{u64_from(pair.at(0)), u64_from(pair.at(1))};
  if (range.first > range.last) throw std::invalid_argument("a range runs backwards");
  return range;
}

}  // namespace

Count stored_count(std::string_view digits) {
  const auto value = read_decimal(digits);
  if (!value) throw std::invalid_argument("a number is not decimal");
  return *value;
}

u64 stored_u64(std::string_view digits) {
  const Count value = stored_count(digits);
  if (value > kMaxU64) throw std::invalid_argument("a number is too large");
  return static_cast<u64>(value);
}

std::string job_record(const Job& job) {
  const ClaimInfo& claim = job.claim;
  return json_line({
      {"claim", claim.name},
      {"revision", claim.revision},
      {"parameters", claim.parameters},
      {"candidate", name_of(claim.candidate.kind)},
      {"text", claim.candidate.text},
      {"fingerprint", claim.candidate.fingerprint},
      {"domain", decimal_pair(claim.domain)},
      {"settles", name_of(claim.scope_rule)},
      {"totals", claim.totals},
      {"input_format", name_of(claim.input_format)},
      {"value_format", name_of(claim.value_format)},
      {"inputs", name_of(job.inputs.kind)},
      {"range", decimal_pair(job.inputs.range)},
      {"indices", decimal_pair(job.inputs.indices)},
      {"seed", decimal(job.inputs.seed)},
  });
}

// The nested types are named because GCC 12 destroys a bare braced member twice if a later one
// throws.
Job read_job(std::string_view record) {
  const Json json = Json::parse(record);
  if (json.at("totals").size() > kMaxTotals)
    throw std::invalid_argument("the claim has too many totals");
  return {.claim =
              ClaimInfo{.name = text_at(json, "claim"),
                        .revision = text_at(json, "revision"),
                        .parameters = json.at("parameters").get<Parameters>(),
                        .candidate = Candidate{name_at<CandidateKind>(json, "candidate"),
                                               text_at(json, "text"), text_at(json, "fingerprint")},
                        .domain = range_from(json.at("domain")),
                        .scope_rule = name_at<ScopeRule>(json, "settles"),
                        .totals = json.at("totals").get<std::vector<std::string>>(),
                        .input_format = name_at<ValueFormat>(json, "input_format"),
                        .value_format = name_at<ValueFormat>(json, "value_format")},
          .inputs = {.kind = name_at<InputKind>(json, "inputs"),
                     .range = range_from(json.at("range")),
                     .indices = range_from(json.at("indices")),
                     .seed = u64_from(json.at("seed"))}};
}

std::string state_record(const Ledger& ledger) {
  Json part;
  if (ledger.part) {
    part = {{"shard", decimal(ledger.part->shard.number)},
            {"of", decimal(ledger.part->shard.count)},
            {"indices", ledger.part->indices ? decimal_pair(*ledger.part->indices) : Json()}};
  }
  return json_line({{"part", part},
                    {"shards", decimal(ledger.shards)},
                    {"lists_at_most", decimal(ledger.coverage.mismatches().capacity())}});
}

std::size_t read_state(std::string_view record, Ledger& ledger) {
  const Json json = Json::parse(record);
  if (const Json& part = json.at("part"); !part.is_null()) {
    const Shard shard{u64_from(part.at("shard")), u64_from(part.at("of"))};
    const Json& stored = part.at("indices");
    const auto indices = stored.is_null() ? std::nullopt : std::optional{range_from(stored)};
    if (shard.number == 0 || shard.number > shard.count ||
        (indices && !ledger.job.inputs.indices.contains(*indices))) {
      throw std::invalid_argument("its shard is no part of its job");
    }
    ledger.part = {shard, indices};
  }
  ledger.shards = u64_from(json.at("shards"));
  return u64_from(json.at("lists_at_most"));
}

std::string leg_record(const Leg& leg) {
  Json json{{"id", leg.id}, {"runs", decimal(leg.runs)}};
  add_origin(json, leg.origin);
  json["kernel"] = leg.kernel;
  json["threads"] = leg.threads;
  json["seconds"] = leg.seconds.count();
  json["checked"] = decimal(leg.checked);
  json["indices"] = decimal_pairs(leg.indices);
  Json& progress = json["progress"] = Json::array();
  for (const ProgressPoint& point : leg.progress) {
    progress.push_back(
        Json::array({std::round(point.elapsed.count() * 1000) / 1000, decimal(point.checked)}));
  }
  return json_line(json);
}

Leg read_leg(std::string_view record) {
  const Json json = Json::parse(record);
  Leg leg;
  leg.id = text_at(json, "id");
  leg.runs = u64_from(json.at("runs"));
  for (const auto& [key, field] : kOriginFields) leg.origin.*field = text_at(json, key);
  leg.kernel = text_at(json, "kernel");
  leg.threads = json.at("threads").get<unsigned>();
  leg.seconds = Seconds(json.at("seconds").get<double>());
  leg.checked = stored_count(text_at(json, "checked"));
  for (const Json& pair : json.at("indices")) leg.indices.add(range_from(pair));
  for (const Json& point : json.at("progress")) {
    leg.progress.push_back(
        {Seconds(point.at(0).get<double>()), stored_count(point.at(1).get<std::string>())});
  }
  return leg;
}

std::string mismatch_record(const Mismatch& mismatch) {
  return json_line({{"n", decimal(mismatch.n)},
                    {"expected", decimal_or_null(mismatch.expected)},
                    {"actual", decimal_or_null(mismatch.actual)},
                    {"kind", name_of(mismatch.kind)},
                    {"detail", mismatch.detail},
                    {"position", decimals(mismatch.position)},
                    {"solved", decimal_or_null(mismatch.solved)}});
}

Mismatch read_mismatch(std::string_view record) {
  const Json json = Json::parse(record);
  Mismatch mismatch{.n = u64_from(json.at("n")),
                    .expected = optional_at(json, "expected"),
                    .actual = optional_at(json, "actual"),
                    .kind = name_at<MismatchKind>(json, "kind"),
                    .detail = text_at(json, "detail"),
                    .solved = optional_at(json, "solved")};
  for (const Json& heap : json.at("position")) mismatch.position.push_back(u64_from(heap));
  return mismatch;
}

}  // namespace everyn
