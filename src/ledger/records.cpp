#include "ledger/records.hpp"

#include <cmath>

#include "inputs/input_text.hpp"
#include "ledger/fields.hpp"
#include "os/fingerprint.hpp"

namespace everyn {
namespace {

using Texts = std::vector<std::string>;

double to_the_millisecond(Seconds time) { return std::round(time.count() * 1000) / 1000; }

Shard read_shard(const Json& number, const Json& count) {
  const Shard shard{stored::number_in(number), stored::number_in(count)};
  stored::require(shard.number > 0 && shard.number <= shard.count, "a shard is no part of its cut");
  return shard;
}

// Of the fields that version 2 added, one that is empty is left out.
Json without_empty(Json record, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    const Json& value = record.at(key);
    if (value.is_string() ? value.get_ref<const std::string&>().empty() : value.empty())
      record.erase(key);
  }
  return record;
}

Json axes_record(const Axes& axes) {
  Json record = Json::array();
  for (const Axis& axis : axes) {
    record.push_back({{"format", name_of(axis.format)},
                      {"bits", decimal(axis.bits)},
                      {"keys", decimal_pair(axis.keys)}});
  }
  return record;
}

Axes read_axes(const Json& record, Range domain) {
  Axes axes;
  for (const Json& entry : record) {
    const Axis axis{stored::name<ValueFormat>(entry, "format"),
                    static_cast<unsigned>(stored::number_in(entry.at("bits"), 64)),
                    stored::range(entry.at("keys"))};
    stored::require(axis.bits > 0 && axis.keys.last <= low_mask(axis.bits) &&
                        (!is_float(axis.format) || axis.bits == float_width(axis.format)),
                    "an argument does not fit its type");
    axes.push_back(axis);
  }
  stored::require(axes.empty() || (axes.size() <= kMaxAxes && domain_of(axes) == domain),
                  "the arguments do not make up the domain");
  return axes;
}

Tolerance read_tolerance(const Json& record) {
  const Tolerance tolerance{stored::name<ErrorUnit>(record, "unit"),
                            record.at("limit").get<double>(),
                            static_cast<int>(stored::number(record.value("digits", "8"), 17)),
                            !record.contains("digits")};
  stored::require(tolerance.limit >= 0, "a tolerance is negative");
  return tolerance;
}

// For a reader that does not know `code`, so that it too tells two versions apart.
std::string fingerprint_of(const std::vector<CodeFile>& code) {
  std::string all;
  for (const CodeFile& file : code) all += file.late ? "" : file.fingerprint;
  return fingerprint(all);
}

// Before `code`, one fingerprint stood for all of it, in one of two fields.
void migrate_code(const Json& record, ClaimInfo& claim) {
  Candidate& candidate = claim.candidate;
  if (candidate.kind != CandidateKind::function) {
    claim.code = {{candidate.text, std::exchange(candidate.fingerprint, "")}};
    claim.revision.clear();
  } else if (claim.revision.starts_with("executable ")) {
    claim.code = {{"program", std::exchange(claim.revision, "")}};
  }
  if (!record.contains("unpinned_by")) return;
  claim.judged.push_back(
      {"program",
       candidate.text,
       "",
       candidate.text,
       {fmt::format("The command has {}, so it is not known that every run used the same code.",
                    stored::text(record.at("unpinned_by")))}});
}

void read_code(const Json& record, ClaimInfo& claim) {
  if (record.contains("code")) {
    claim.candidate.fingerprint.clear();
  } else {
    migrate_code(record, claim);
  }
  for (const Json& file : record.value("code", Json::array()))
    claim.code.push_back(
        {stored::text(file.at(0)), stored::text(file.at(1)), file.at(2).get<bool>()});
  for (const Json& j : record.value("judged", Json::array())) {
    const auto text = [&](std::size_t i) { return stored::text(j.at(i)); };
    claim.judged.push_back({text(0), text(1), text(2), text(3), j.at(4).get<Texts>()});
  }
}

}  // namespace

Json job_record(const Job& job) {
  const ClaimInfo& claim = job.claim;
  Json record{
      {"claim", claim.name},
      {"revision", claim.revision},
      {"parameters", claim.parameters},
      {"candidate", name_of(claim.candidate.kind)},
      {"text", claim.candidate.text},
      {"fingerprint",
       claim.code.empty() ? claim.candidate.fingerprint : fingerprint_of(claim.code)},
      {"domain", decimal_pair(claim.domain)},
      {"settles", name_of(claim.scope_rule)},
      {"totals", claim.totals},
      {"axes", axes_record(claim.axes)},
      {"input_format", name_of(claim.input_format)},

      {"value_format", name_of(claim.value_format)},
      {"value_names", claim.value_names},
      {"inputs", name_of(job.inputs.kind)},
      {"range", decimal_pair(job.inputs.range)},
      {"indices", decimal_pair(job.inputs.indices)},
      {"seed", decimal(job.inputs.seed)},
      {"file", job.inputs.file},
      {"file_fingerprint", job.inputs.fingerprint},
  };
  for (const Judged& j : claim.judged)
    record["judged"].push_back(Json::array({j.role, j.name, j.signature, j.from, j.notes}));
  if (claim.candidate.is_users_code()) record["code"] = Json::array();
  for (const CodeFile& file : claim.code)
    record["code"].push_back(Json::array({file.path, file.fingerprint, file.late}));
  if (claim.actual_format) record["actual_format"] = name_of(*claim.actual_format);
  if (job.inputs.by_type) record["by_type"] = true;
  if (claim.tolerance) {
    record["tolerance"] = {{"unit", name_of(claim.tolerance->unit)},
                           {"limit", claim.tolerance->limit}};
    if (!claim.tolerance->by_older_rules)
      record["tolerance"]["digits"] = std::to_string(claim.tolerance->digits);
  }
  if (claim.input_bits != 64) record["input_bits"] = decimal(claim.input_bits);
  return without_empty(std::move(record), {"axes", "value_names", "file", "file_fingerprint"});
}

Job read_job(const Json& record) {
  Job job;
  ClaimInfo& claim = job.claim;
  claim.name = stored::text(record.at("claim"));
  claim.revision = stored::text(record.at("revision"));
  claim.parameters = record.at("parameters").get<Parameters>();
  claim.candidate.kind = stored::name<CandidateKind>(record, "candidate");
  claim.candidate.text = stored::text(record.at("text"));
  claim.candidate.fingerprint = stored::text(record.at("fingerprint"));
  if (claim.candidate.is_users_code()) read_code(record, claim);
  claim.domain = stored::range(record.at("domain"));
  claim.scope_rule = stored::name<ScopeRule>(record, "settles");
  claim.totals = record.at("totals").get<Texts>();
  if (record.contains("tolerance")) claim.tolerance = read_tolerance(record.at("tolerance"));
  claim.axes = read_axes(record.value("axes", Json::array()), claim.domain);
  claim.input_format = stored::name<ValueFormat>(record, "input_format");
  claim.input_bits = static_cast<unsigned>(stored::number(record.value("input_bits", "64"), 64));
  claim.value_format = stored::name<ValueFormat>(record, "value_format");
  if (record.contains("actual_format"))
    claim.actual_format = stored::name<ValueFormat>(record, "actual_format");
  claim.value_names = record.value("value_names", Texts());
  stored::require(claim.totals.size() <= kMaxTotals, "the claim has too many totals");
  stored::require(!claim.has_condition() || !claim.totals.empty(),
                  "its excluded inputs are not counted");
  stored::require(claim.input_bits > 0, "an input has no bits");

  InputSpec& inputs = job.inputs;
  inputs = {.kind = stored::name<InputKind>(record, "inputs"),
            .range = stored::range(record.at("range")),
            .indices = stored::range(record.at("indices")),
            .seed = stored::number_in(record.at("seed")),
            .by_type = record.value("by_type", false)};
  inputs.file = record.value("file", "");
  inputs.fingerprint = record.value("file_fingerprint", "");
  stored::require(!inputs.by_type || has_own_inputs(claim), "its inputs have no type");
  const bool counts_in_n = inputs.kind == InputKind::range || inputs.kind == InputKind::spread;
  stored::require(inputs.kind != InputKind::search && claim.domain.contains(inputs.range) &&
                      (counts_in_n ? inputs.indices == inputs.range : inputs.indices.first == 0),
                  "its inputs do not fit its claim");
  return job;
}

Json state_record(const Ledger& ledger) {
  Json part;
  if (ledger.part) {
    part = {{"shard", decimal(ledger.part->shard.number)},
            {"of", decimal(ledger.part->shard.count)},
            {"indices", ledger.part->indices ? decimal_pair(*ledger.part->indices) : Json()}};
  }
  const Coverage& coverage = ledger.coverage;
  Json record{{"part", part},
              {"shards", decimal(ledger.shards)},
              {"lists_at_most", decimal(coverage.list_capacity())},
              {"double_checked", decimal_pairs(coverage.double_checked_before())},
              {"dropped_hosts", coverage.dropped_hosts().names()},
              {"kept_disputes", decimal_pairs(coverage.kept_disputes())}};
  if (ledger.recheck) {
    record["recheck"] = {{"share", ledger.recheck->share},
                         {"left", decimal_pairs(ledger.recheck->left)}};
  }
  return without_empty(std::move(record), {"double_checked", "dropped_hosts", "kept_disputes"});
}

void read_state(const Json& record, Ledger& ledger) {
  const RangeSet whole(ledger.job.inputs.indices);
  const auto part_of_job = [&](const Json& pairs) {
    RangeSet indices = stored::ranges(pairs);
    stored::require(whole.contains(indices), "it speaks of indices outside its job");
    return indices;
  };
  if (const Json& part = record.at("part"); !part.is_null()) {
    ledger.part = {read_shard(part.at("shard"), part.at("of")), std::nullopt};
    if (const Json& indices = part.at("indices"); !indices.is_null())
      ledger.part->indices = part_of_job(Json::array({indices})).ranges().front();
  }
  ledger.shards = stored::number_in(record.at("shards"));
  ledger.coverage = Coverage(stored::number_in(record.at("lists_at_most"), kMaxListed));
  ledger.coverage.note_double_checked(part_of_job(record.value("double_checked", Json::array())));
  HostSet dropped;
  for (const std::string& name : record.value("dropped_hosts", Texts())) dropped.add(Host(name));
  ledger.coverage.note_dropped(dropped, part_of_job(record.value("kept_disputes", Json::array())));
  if (record.contains("recheck")) {
    const Json& recheck = record.at("recheck");
    const auto share = recheck.at("share").get<double>();
    ledger.recheck = PendingRecheck{share, part_of_job(recheck.at("left"))};
  }
}

Json leg_record(const Leg& leg) {
  Json record{{"id", leg.id}, {"runs", decimal(leg.runs)}};
  add_origin(record, leg.origin);
  record["ended"] = leg.ended;
  record["stopped_by"] = leg.stopped_by;
  if (leg.shard)
    record["shard"] = Json::array({decimal(leg.shard->number), decimal(leg.shard->count)});
  record["job_id"] = leg.job_id;
  record["kernel"] = leg.kernel;
  record["threads"] = leg.threads;
  record["seconds"] = leg.seconds.count();
  if (leg.cpu_seconds) record["cpu_seconds"] = leg.cpu_seconds->count();
  record["checked"] = decimal(leg.checked);
  record["indices"] = decimal_pairs(leg.indices);
  Json& progress = record["progress"] = Json::array();
  for (const ProgressPoint& point : leg.progress)
    progress.push_back(Json::array({to_the_millisecond(point.elapsed), decimal(point.checked)}));
  for (const HostWork& work : leg.hosts) {
    record["hosts"].push_back(Json::array({work.host, work.cpu, work.kernel, decimal(work.checked),
                                           work.seconds.count(), work.thread_seconds.count()}));
  }
  return without_empty(std::move(record), {"ended", "stopped_by", "job_id"});
}

Leg read_leg(const Json& record) {
  Leg leg;
  leg.id = stored::text(record.at("id"));
  leg.runs = stored::number_in(record.at("runs"));
  for (const auto& [key, field] : kOriginFields) leg.origin.*field = stored::text(record.at(key));
  leg.ended = record.value("ended", "");
  leg.stopped_by = record.value("stopped_by", "");
  if (record.contains("shard"))
    leg.shard = read_shard(record.at("shard").at(0), record.at("shard").at(1));
  leg.job_id = record.value("job_id", "");
  leg.kernel = stored::text(record.at("kernel"));
  leg.threads = static_cast<unsigned>(stored::number(record.at("threads").dump(), UINT32_MAX));
  leg.seconds = stored::seconds(record.at("seconds"));
  if (record.contains("cpu_seconds")) leg.cpu_seconds = stored::seconds(record.at("cpu_seconds"));
  leg.checked = stored::count(stored::text(record.at("checked")));
  leg.indices = stored::ranges(record.at("indices"));
  for (const Json& point : record.at("progress"))
    leg.progress.push_back(
        {stored::seconds(point.at(0)), stored::count(stored::text(point.at(1)))});
  for (const Json& entry : record.value("hosts", Json::array())) {
    HostWork& work = leg.hosts.emplace_back();
    work.host = stored::text(entry.at(0));
    work.cpu = stored::text(entry.at(1));
    work.kernel = stored::text(entry.at(2));
    work.checked = stored::count(stored::text(entry.at(3)));
    work.seconds = stored::seconds(entry.at(4));
    work.thread_seconds = stored::seconds(entry.at(5));
  }
  return leg;
}

Json fault_record(const HostFault& fault) {
  Json record{{"host", fault.host}, {"time", fault.time}, {"message", fault.message}};
  if (fault.core) record["core"] = decimal(*fault.core);
  if (!fault.device.empty()) record["device"] = fault.device;
  if (fault.from_outside) record["from_outside"] = true;
  return record;
}

HostFault read_fault(const Json& record) {
  HostFault fault;
  fault.time = stored::text(record.at("time"));
  fault.host = stored::text(record.at("host"));
  fault.message = stored::text(record.at("message"));
  if (record.contains("core"))
    fault.core = static_cast<unsigned>(stored::number_in(record.at("core"), UINT32_MAX));
  fault.device = record.value("device", "");
  fault.from_outside = record.contains("from_outside");
  return fault;
}

// Each failing tile holds one of these, so what is usual is left out.
Json mismatch_record(const Mismatch& mismatch, const InputSpec& inputs) {
  Json record{{"n", decimal(mismatch.n)}};
  if (mismatch.index && inputs.kind != InputKind::range) record["at"] = decimal(*mismatch.index);
  if (mismatch.expected) record["expected"] = decimal(*mismatch.expected);
  if (mismatch.actual) record["actual"] = decimal(*mismatch.actual);
  if (mismatch.kind != MismatchKind::wrong) record["kind"] = name_of(mismatch.kind);
  if (!mismatch.detail.empty()) record["detail"] = mismatch.detail;
  for (const Annotation& note : mismatch.annotations) {
    record["annotations"].push_back(Json::array(
        {note.key, note.is_list ? Json(note.values) : Json(note.values[0]), note.text}));
  }
  return record;
}

Mismatch read_mismatch(const Json& record, const InputSpec& inputs) {
  Mismatch mismatch;
  mismatch.n = stored::number_in(record.at("n"));
  mismatch.index =
      inputs.kind == InputKind::range ? mismatch.n : stored::optional_number(record, "at");
  stored::require(!mismatch.index || inputs.indices.contains(*mismatch.index),
                  "a mismatch lies outside its job");
  mismatch.expected = stored::optional_number(record, "expected");
  mismatch.actual = stored::optional_number(record, "actual");
  if (record.contains("kind")) mismatch.kind = stored::name<MismatchKind>(record, "kind");
  mismatch.detail = record.value("detail", "");
  for (const Json& entry : record.value("annotations", Json::array())) {
    Annotation& note = mismatch.annotations.emplace_back();
    note.key = stored::text(entry.at(0));
    note.is_list = entry.at(1).is_array();
    note.values = note.is_list ? entry.at(1).get<Texts>() : Texts{stored::text(entry.at(1))};
    note.text = stored::text(entry.at(2));
  }
  return mismatch;
}

}  // namespace everyn
