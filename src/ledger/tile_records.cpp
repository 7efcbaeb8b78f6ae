#include "ledger/tile_records.hpp"

#include <fmt/compile.h>

#include <cmath>
#include <map>

#include "inputs/error_buckets.hpp"
#include "ledger/fields.hpp"
#include "ledger/records.hpp"

namespace everyn {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";

// As "0,4-7", or where that is longer, as "x" and one hexadecimal digit for each four hosts.
std::string hosts_field(const HostSet& hosts, const HostSet& all) {
  if (hosts.empty()) return "-";
  RangeSet numbers;
  for (const Host host : hosts) {
    const auto number = static_cast<u64>(std::ranges::lower_bound(all, host) - all.begin());
    numbers.add(Range{number, number});
  }
  std::string list = array_text(numbers);
  const std::size_t digits = numbers.ranges().back().last / 4 + 1;
  if (list.size() <= digits + 1) return list;
  std::vector<unsigned> bits(digits);
  for (const Range range : numbers.ranges())
    for_each_value(range, [&](u64 number) { bits[number / 4] |= 1U << (number % 4); });
  std::string map = "x";
  for (const unsigned digit : bits) map += kHexDigits[digit];
  return map;
}

// The level of a block, or else "+" and the number of indices.
std::string size_field(Range indices) {
  const Block block = Block::starting(indices);
  return block.range() == indices ? std::to_string(block.level)
                                  : fmt::format("+{}", indices.size());
}

Range indices_from(Count first, std::string_view size_field) {
  const bool is_block = !size_field.starts_with('+');
  const Count size =
      is_block ? Count{1} << stored::number(size_field, 64) : stored::number(size_field.substr(1));
  stored::require(first <= kMaxU64 && size > 0 && first + size <= kWholeDomain &&
                      (!is_block || first % size == 0),
                  "a tile is not a run of indices");
  return {static_cast<u64>(first), static_cast<u64>(first + size - 1)};
}

// What most tiles do not have.
Json rare_fields(const Tile& tile, const InputSpec& inputs) {
  const Tally& tally = tile.tally;
  Json fields;
  if (tally.mismatches > 0 && tally.failing.known) {
    fields["failing"] =
        Json::array({decimal(tally.failing.smallest), decimal(tally.failing.largest),
                     fmt::format("{:x}", tally.failing.checksum)});
  }
  if (tile.first) fields["first"] = mismatch_record(*tile.first, inputs);
  for (const Maximum& error : tally.worst) {
    // As bits, because JSON has no infinity.
    fields["maximum"].push_back(fmt::format("{:x}", std::bit_cast<u64>(error.value)));
    fields["maximum"].push_back(decimal(error.n));
  }
  if (const u64 digest = tally.candidate_digest.value(); digest != 0)
    fields["candidate"] = fmt::format("{:x}", digest);
  for (const Count count : tally.histogram) fields["histogram"].push_back(decimal(count));
  return fields;
}

void read_rare_fields(const Json& fields, const Job& job, Tile& tile) {
  Tally& tally = tile.tally;
  if (fields.contains("failing")) {
    const Json& failing = fields.at("failing");
    const Range values = stored::range(failing);
    stored::require(tally.mismatches > 0 && job.inputs.range.contains(values),
                    "a tile's mismatches lie outside its job");
    tally.failing = {values.first, values.last, stored::hexadecimal(stored::text(failing.at(2)))};
  }
  if (fields.contains("first")) {
    tile.first = std::make_shared<Mismatch>(read_mismatch(fields.at("first"), job.inputs));
    stored::require(tally.mismatches > 0 &&
                        (!tally.failing.known || tile.first->n == tally.failing.smallest) &&
                        tile.indices.contains(tile.first->index.value_or(tile.indices.first)),
                    "a tile names a mismatch that it does not count");
  }
  const std::optional<Tolerance>& tolerance = job.claim.tolerance;
  if (fields.contains("maximum")) {
    tally.has_only_maximum = tolerance && tolerance->by_older_rules;
    const Json& worst = fields.at("maximum");
    for (std::size_t i = 0; i < worst.size(); i += 2) {
      tally.offer_maximum({std::bit_cast<double>(stored::hexadecimal(stored::text(worst.at(i)))),
                           stored::number_in(worst.at(i + 1))});
    }
  }
  if (fields.contains("candidate"))
    tally.candidate_digest = Digest(stored::hexadecimal(stored::text(fields.at("candidate"))));
  std::size_t bucket = 0;
  for (const Json& count : fields.value("histogram", Json::array())) {
    stored::require(tolerance && bucket < error_bounds(tolerance->unit).size(),
                    "a histogram has too many buckets");
    tally.count_in_bucket(bucket++, stored::count(stored::text(count)));
  }
}

}  // namespace

void write_coverage(const Ledger& ledger, std::string& text) {
  const std::vector<ListedMismatch> listed = ledger.coverage.listed();
  HostSet all;
  for (const Tile& tile : ledger.coverage.tiles()) all.add(tile.hosts);
  for (const ListedMismatch& entry : listed) all.add(entry.hosts);
  const auto out = std::back_inserter(text);
  fmt::format_to(out, "hosts {}\n", json_line(all.names()));

  std::optional<Count> next_index;
  for (const Tile& tile : ledger.coverage.tiles()) {
    const Tally& tally = tile.tally;
    fmt::format_to(out, FMT_COMPILE("tile {} {} {} {:x} {:x} {}"),
                   tile.indices.first == next_index ? "+" : std::to_string(tile.indices.first),
                   size_field(tile.indices), hosts_field(tile.hosts, all), tile.legs.value(),
                   tally.digest.value(), tally.mismatches);
    for (std::size_t i = 0; i < ledger.job.claim.totals.size(); ++i)
      fmt::format_to(out, FMT_COMPILE(" {}"), tally.totals[i]);
    if (const Json rare = rare_fields(tile, ledger.job.inputs); !rare.is_null())
      text += ' ' + json_line(rare);
    text += '\n';
    next_index = Count{tile.indices.last} + 1;
  }
  for (const ListedMismatch& entry : listed) {
    Json record = mismatch_record(entry.mismatch, ledger.job.inputs);
    record["index"] = decimal_or_null(entry.near);
    if (entry.replayed) record["replayed"] = true;
    record["hosts"] = hosts_field(entry.hosts, all);
    fmt::format_to(out, "mismatch {}\n", json_line(record));
  }
}

void CoverageReader::read_hosts(std::string_view record) {
  for (const Json& name : stored::record(record)) hosts_.emplace_back(stored::text(name));
}

HostSet CoverageReader::hosts_from(std::string_view field) const {
  HostSet hosts;
  const auto add = [&](u64 number) {
    stored::require(number < hosts_.size(), "a tile names an unknown host");
    hosts.add(hosts_[number]);
  };
  if (field == "-") return hosts;
  if (field.starts_with('x')) {
    for (std::size_t digit = 0; digit + 1 < field.size(); ++digit) {
      for (u64 bits = stored::hexadecimal(field.substr(digit + 1, 1)); bits != 0; bits &= bits - 1)
        add(4 * digit + static_cast<u64>(std::countr_zero(bits)));
    }
    return hosts;
  }
  for (const std::string_view span : split(field, ',')) {
    const std::size_t dash = span.find('-');
    const u64 first = stored::number(span.substr(0, dash));
    const u64 last = dash == std::string_view::npos ? first : stored::number(span.substr(dash + 1));
    stored::require(first <= last, "a range runs backwards");
    for_each_value({first, last}, add);
  }
  return hosts;
}

void CoverageReader::read_tile(std::string_view record) {
  const auto next_field = [&] {
    const std::string_view field = record.substr(0, record.find(' '));
    record.remove_prefix(std::min(record.size(), field.size() + 1));
    return field;
  };
  const Job& job = ledger_.job;
  const std::string_view first_field = next_field();
  const Count first = first_field == "+" ? next_index_ : stored::count(first_field);
  Tile tile{.indices = indices_from(first, next_field())};
  stored::require(job.inputs.indices.contains(tile.indices), "a tile lies outside its job");
  next_index_ = Count{tile.indices.last} + 1;

  tile.hosts = hosts_from(next_field());
  tile.legs = LegChecksum(stored::hexadecimal(next_field()));
  Tally& tally = tile.tally;
  tally.digest = Digest(stored::hexadecimal(next_field()));
  tally.mismatches = stored::count(next_field());
  stored::require(tally.mismatches <= tile.indices.size(),
                  "a tile has more mismatches than values");
  tally.failing.known = tally.mismatches == 0;
  for (std::size_t i = 0; i < job.claim.totals.size(); ++i)
    tally.totals[i] = stored::count(next_field());
  if (!record.empty()) {
    stored::require(record.front() == '{', "a tile has too many fields");
    read_rare_fields(stored::record(record), job, tile);
  }
  ledger_.coverage.add(std::move(tile));
}

void CoverageReader::read_listed(std::string_view record) {
  const Json json = stored::record(record);
  ListedMismatch listed;
  listed.mismatch = read_mismatch(json, ledger_.job.inputs);
  listed.near =
      listed.mismatch.index ? listed.mismatch.index : stored::optional_number(json, "index");
  listed.replayed = json.contains("replayed");
  listed.hosts = hosts_from(stored::text(json.at("hosts")));
  ledger_.coverage.add(std::move(listed));
}

}  // namespace everyn
