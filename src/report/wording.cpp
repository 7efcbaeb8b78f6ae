#include "report/wording.hpp"

#include <bit>

#include "text/names.hpp"

namespace everyn {
namespace {

std::string holds_headline(const Summary& s) {
  if (!s.indices) return "this shard is empty, so there was nothing to check";
  const std::string range = range_text(s.range().value_or(s.job.inputs.range));
  const bool all_of_range = s.counts_in_n() || (s.job.inputs.kind == InputKind::spread && !s.shard);
  switch (s.scope) {
    case Scope::sample:
      return fmt::format("no mismatch in a sample of {}; other N were not checked",
                         counted(s.checked, "value"));
    case Scope::consistency:
      return fmt::format(
          "consistent one move deep on {}; moves can leave that set, so a wrong formula could pass",
          all_of_range ? range : fmt::format("a sample of {}", counted(s.checked, "value")));
    case Scope::exhaustive: break;
  }
  return fmt::format("{} N in {}",
                     s.method == Method::proof ? "proved for every" : "no mismatch at any", range);
}

std::string ranges_text(const RangeSet& set) {
  constexpr std::size_t kMostShown = 4;
  std::vector<std::string> shown;
  for (const Range range : set.ranges()) {
    if (shown.size() == kMostShown) {
      shown.push_back(fmt::format("and {} more", grouped(set.ranges().size() - kMostShown)));
      break;
    }
    shown.push_back(range_text(range));
  }
  return joined(shown, "; ");
}

std::string inputs_text(const InputSpec& inputs) {
  switch (inputs.kind) {
    case InputKind::spread: return "spread: the range's pages of 65,536 values, in scattered order";
    case InputKind::edges: return fmt::format("edges: {}", counted(inputs.indices.size(), "value"));
    case InputKind::random:
      return fmt::format("random: {}, which may repeat, from seed {}",
                         counted(inputs.indices.size(), "draw"), inputs.seed);
    case InputKind::range: break;
  }
  return "range";
}

void add_job_facts(std::vector<Fact>& facts, const Summary& s) {
  facts.push_back({"against", candidate_title(s.job.claim.candidate)});
  if (!s.stages.empty()) return;
  if (const auto range = s.range()) facts.push_back({"range", range_text(*range)});
  if (!s.counts_in_n()) facts.push_back({"inputs", inputs_text(s.job.inputs)});
  if (s.shard)
    facts.push_back(
        {"shard", fmt::format("{} of {}", grouped(s.shard->number), grouped(s.shard->count))});
}

void add_coverage_facts(std::vector<Fact>& facts, const Summary& s) {
  const char* const unit = s.counts_in_n() ? "" : "indices ";
  facts.push_back({"checked", s.gaps.empty() ? counted(s.checked, "value")
                                             : fmt::format("{} of {} ({})", grouped(s.checked),
                                                           counted(s.asked(), "value"),
                                                           share_text(s.checked, s.asked()))});
  if (s.checked_now && *s.checked_now != s.checked)
    facts.push_back({"in this run", counted(*s.checked_now, "value")});
  if (const auto prefix = s.verified_prefix(); prefix && s.verdict() != Verdict::holds) {
    facts.push_back({"verified", fmt::format("{}, unbroken", range_text(*prefix))});
  }
  if (s.double_checked > 0) facts.push_back({"double-checked", counted(s.double_checked, "value")});
  if (s.gaps.empty()) return;
  facts.push_back({"gaps", unit + ranges_text(s.gaps)});
  if (s.shards != 0) {
    facts.push_back(
        {"run again", fmt::format("--array={} (of {})", array_text(s.unfinished_shards()),
                                  counted(s.shards, "shard"))});
  }
  if (const auto left = s.time_left())
    facts.push_back({"time left", fmt::format("about {} at the last rate", duration_text(*left))});
}

void add_sweep_facts(std::vector<Fact>& facts, const Summary& s) {
  const std::string how =
      s.legs.size() > 1
          ? fmt::format("over {}", counted(s.legs.size(), "leg"))
          : fmt::format("on {}, kernel {}", counted(s.threads, "thread"), printable(s.kernel));
  if (s.checked > 0)
    facts.push_back({"speed", fmt::format("{} N/s for {} {}", rate_text(s.rate()),
                                          duration_text(s.seconds), how)});
  for (std::size_t i = 0; i < s.job.claim.totals.size(); ++i) {
    facts.push_back({printable(s.job.claim.totals[i]), grouped(s.tally.totals[i])});
  }
  facts.push_back({"digest", fmt::format("{:016x}", s.tally.digest.value())});
}

std::string answer_text(std::optional<u64> bits, ValueFormat format) {
  if (!bits) return "-";
  if (format == ValueFormat::winner) return *bits != 0 ? "Louise" : "Richard";
  return value_text(*bits, format);
}

std::string remark_on(const Mismatch& m, const ClaimInfo& claim) {
  std::vector<std::string> remarks;
  if (claim.input_format != ValueFormat::number)
    remarks.push_back("input " + value_text(m.n, claim.input_format));
  if (!m.position.empty()) {
    std::vector<std::string> heaps;
    for (const u64 heap : m.position) heaps.push_back(std::to_string(heap));
    remarks.push_back(fmt::format("heaps ({})", joined(heaps, ", ")));
  }
  if (m.solved) remarks.push_back(fmt::format("the true value is {}", *m.solved));
  if (!m.detail.empty()) remarks.push_back(printable(m.detail));
  return joined(remarks, "; ");
}

}  // namespace

std::string value_text(u64 bits, ValueFormat format) {
  switch (format) {
    case ValueFormat::signed_number: return std::to_string(static_cast<std::int64_t>(bits));
    case ValueFormat::float32:
      return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    case ValueFormat::float64: return fmt::format("{}", std::bit_cast<double>(bits));
    case ValueFormat::number:
    case ValueFormat::winner: break;
  }
  return std::to_string(bits);
}

std::string headline(const Summary& s) {
  switch (s.verdict()) {
    case Verdict::holds: return holds_headline(s);
    case Verdict::fails:
      return fmt::format("{} in {}{}", counted(s.tally.mismatches, "mismatch"),
                         counted(s.checked, "value"),
                         s.gaps.empty() || !s.stages.empty() ? "" : " so far");
    case Verdict::incomplete:
      if (s.method == Method::proof || s.undecided) return "no decision";
      return fmt::format("no mismatch so far, with {} checked",
                         share_text(s.asked() - s.gaps.count(), s.asked()));
    case Verdict::error: break;
  }
  return printable(s.error);
}

std::vector<Fact> facts(const Summary& s) {
  std::vector<Fact> facts;
  add_job_facts(facts, s);
  for (const Statement& statement : s.statements) {
    constexpr std::array kLabels{"proved", "refuted", "not decided", "not decided"};
    facts.push_back({kLabels[static_cast<std::size_t>(statement.verdict)], statement.text});
  }
  for (const Stage& stage : s.stages) {
    const std::string part =
        stage.checked == stage.planned ? "all" : grouped(stage.checked) + " of";
    facts.push_back(
        {stage.name, stage.checked == 0
                         ? "not tried"
                         : fmt::format("{} {} tried, {}", part, counted(stage.planned, "value"),
                                       counted(stage.mismatches, "mismatch"))});
  }
  if (s.method == Method::sweep && s.stages.empty()) {
    add_coverage_facts(facts, s);
    add_sweep_facts(facts, s);
  } else {
    facts.push_back({"time", duration_text(s.seconds)});
  }
  return facts;
}

TextTable mismatch_table(const Summary& s) {
  const ClaimInfo& claim = s.job.claim;
  TextTable table{{"N", "hex", "near", "expected", "actual", "kind", ""}};
  for (const Mismatch& m : s.mismatches) {
    table.push_back(
        {std::to_string(m.n), fmt::format("0x{:X}", m.n), near_power_text(m.n).value_or("-"),
         answer_text(m.expected, claim.value_format), answer_text(m.actual, claim.value_format),
         std::string(name_of(m.kind)), remark_on(m, claim)});
  }
  return table;
}

TextTable leg_table(std::span<const Leg> legs) {
  TextTable table{{"started", "host", "kernel", "threads", "time", "checked", "N/s", "build"}};
  for (const Leg& leg : legs) {
    const Origin& origin = leg.origin;
    table.push_back(
        {printable(origin.started) + (leg.runs > 1 ? fmt::format(" ({} legs)", leg.runs) : ""),
         printable(origin.host), printable(leg.kernel), std::to_string(leg.threads),
         duration_text(leg.seconds), grouped(leg.checked), rate_text(leg.rate()),
         printable(
             fmt::format("{} {} {}", origin.version, origin.commit, origin.build.substr(0, 8)))});
  }
  return table;
}

}  // namespace everyn
