#include "ledger/format.hpp"

#include <fmt/format.h>

#include <charconv>

#include "text/names.hpp"
#include "text/number.hpp"
#include "ledger/records.hpp"

namespace everyn {
namespace {

constexpr std::string_view kChecksum = "checksum ";

std::string checksum_line(std::string_view body) {
  return fmt::format("{}{}\n", kChecksum, fingerprint(body));
}

// A cut or zeroed ledger must not be mistaken for somebody's other file, nor the other way round.
bool resembles_ledger(std::string_view text) {
  return text.starts_with(kLedgerMagic) || kLedgerMagic.starts_with(text) ||
         text.substr(0, 64).find("job {\"claim\"") != std::string_view::npos ||
         text.find_first_not_of('\0') == std::string_view::npos;
}

std::string_view checked_body(std::string_view text) {
  const std::size_t line_length = checksum_line("").size();
  if (text.size() < line_length || !text.substr(text.size() - line_length).starts_with(kChecksum)) {
    throw DamagedLedger(text.empty() ? "it is empty" : "its end is missing");
  }
  const std::string_view body = text.substr(0, text.size() - line_length);
  if (!text.ends_with(checksum_line(body))) throw DamagedLedger("its checksum is wrong");
  return body;
}

void read_block(std::string_view text, Ledger& ledger) {
  const auto fields = split(text, ' ');
  const std::size_t totals = ledger.job.claim.totals.size();
  if (fields.size() != 4 + totals) throw DamagedLedger("a block has the wrong number of fields");
  const Range range{stored_u64(fields[0]), stored_u64(fields[1])};
  if (range.first > range.last || Block::starting(range).range() != range ||
      !ledger.job.inputs.indices.contains(range)) {
    throw DamagedLedger("a block is not an aligned part of the job");
  }
  u64 digest = 0;
  const char* const digest_end = std::to_address(fields[3].end());
  if (std::from_chars(std::to_address(fields[3].begin()), digest_end, digest, 16).ptr !=
      digest_end) {
    throw DamagedLedger("a digest is not hexadecimal");
  }
  Tally tally{.mismatches = stored_count(fields[2]), .digest = Digest(digest)};
  for (std::size_t i = 0; i < totals; ++i) tally.totals[i] = stored_count(fields[4 + i]);
  ledger.coverage.add(Block::starting(range), tally);
}

Ledger read_records(std::span<const std::string_view> lines) {
  if (lines.size() < 2 || !lines[0].starts_with("job ") || !lines[1].starts_with("state ")) {
    throw DamagedLedger("it names no job");
  }
  const auto value_of = [](std::string_view line) { return line.substr(line.find(' ') + 1); };
  Ledger ledger{.job = read_job(value_of(lines[0]))};
  MismatchList mismatches(read_state(value_of(lines[1]), ledger));
  ledger.coverage = Coverage(mismatches.capacity());
  for (const std::string_view line : lines.subspan(2)) {
    if (line.starts_with("block ")) {
      read_block(value_of(line), ledger);
    } else if (line.starts_with("leg ")) {
      ledger.legs.push_back(read_leg(value_of(line)));
    } else if (line.starts_with("mismatch ")) {
      mismatches.add(read_mismatch(value_of(line)));
    } else {
      throw DamagedLedger("it holds an unknown record");
    }
  }
  if (mismatches.items().size() > ledger.coverage.tally().mismatches) {
    throw DamagedLedger("it lists more mismatches than it counts");
  }
  ledger.coverage.add(mismatches);
  return ledger;
}

}  // namespace

std::string ledger_text(const Ledger& ledger) {
  std::string text = fmt::format("{}{}\njob {}\nstate {}\n", kLedgerMagic, kLedgerVersion,
                                 job_record(ledger.job), state_record(ledger));
  const auto out = std::back_inserter(text);
  for (const Leg& leg : ledger.legs) fmt::format_to(out, "leg {}\n", leg_record(leg));
  for (const auto& [block, tally] : ledger.coverage.blocks()) {
    fmt::format_to(out, "block {} {} {} {:016x}", block.first, block.range().last, tally.mismatches,
                   tally.digest.value());
    for (std::size_t i = 0; i < ledger.job.claim.totals.size(); ++i)
      fmt::format_to(out, " {}", tally.totals[i]);
    text += '\n';
  }
  for (const Mismatch& mismatch : ledger.coverage.mismatches().items()) {
    fmt::format_to(out, "mismatch {}\n", mismatch_record(mismatch));
  }
  return text + checksum_line(text);
}

Ledger parse_ledger(std::string text, std::string_view name) {
  // A ledger that has been through Windows is still whole. JSON escapes any other CR.
  if (text.ends_with("\r\n")) std::erase(text, '\r');
  if (!resembles_ledger(text)) {
    throw BadInput("{} is not an everyn ledger and was left untouched; name another file",
                   quote(name));
  }
  const auto lines = split(trimmed(checked_body(text)), '\n');
  if (lines.front() != fmt::format("{}{}", kLedgerMagic, kLedgerVersion)) {
    throw BadInput("{} starts with {}, but this everyn reads version {}; use a newer one",
                   quote(name), quote(lines.front()), kLedgerVersion);
  }
  try {
    return read_records(std::span(lines).subspan(1));
  } catch (const std::exception& error) {
    throw DamagedLedger(error.what());
  }
}

}  // namespace everyn
