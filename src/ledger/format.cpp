#include "ledger/format.hpp"

#include <fmt/format.h>

#include "ledger/fields.hpp"
#include "ledger/records.hpp"
#include "ledger/tile_records.hpp"
#include "ledger/version1.hpp"
#include "os/fingerprint.hpp"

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

std::vector<Record> records_of(std::span<const std::string_view> lines) {
  std::vector<Record> records;
  for (const std::string_view line : lines) {
    const std::size_t space = std::min(line.find(' '), line.size());
    records.push_back({line.substr(0, space), line.substr(std::min(space + 1, line.size()))});
  }
  return records;
}

// Version 3 only added to version 2.
Ledger read_records(std::span<const Record> records) {
  Ledger ledger{.job = read_job(stored::record(records[0].value))};
  read_state(stored::record(records[1].value), ledger);
  CoverageReader coverage(ledger);
  for (const auto& [name, value] : records.subspan(2)) {
    if (name == "tile") {
      coverage.read_tile(value);
    } else if (name == "mismatch") {
      coverage.read_listed(value);
    } else if (name == "hosts") {
      coverage.read_hosts(value);
    } else if (name == "leg") {
      ledger.legs.push_back(read_leg(stored::record(value)));
    } else if (name == "fault") {
      ledger.faults.insert(read_fault(stored::record(value)));
    } else if (name == "remark") {
      ledger.remarks.insert(stored::text(stored::record(value)));
    } else {
      stored::require(!name.empty() && name != "job" && name != "state" && name != "checksum",
                      "a record is out of place");
      ledger.unknown_records.insert(fmt::format("{} {}", name, value));
    }
  }
  return ledger;
}

}  // namespace

std::string ledger_text(const Ledger& ledger) {
  std::string text = fmt::format("{}{}\n", kLedgerMagic, kLedgerVersion);
  const auto write = [&](std::string_view name, const Json& record) {
    fmt::format_to(std::back_inserter(text), "{} {}\n", name, json_line(record));
  };
  write("job", job_record(ledger.job));
  write("state", state_record(ledger));
  for (const std::string& line : ledger.unknown_records) text += line + '\n';
  for (const Leg& leg : ledger.legs) write("leg", leg_record(leg));
  for (const HostFault& fault : ledger.faults) write("fault", fault_record(fault));
  for (const std::string& remark : ledger.remarks) write("remark", remark);
  write_coverage(ledger, text);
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
  unsigned version = kLedgerVersion;
  while (version > 0 && lines.front() != fmt::format("{}{}", kLedgerMagic, version)) --version;
  if (version == 0) {
    throw BadInput("{} starts with {}, but this everyn reads up to version {}; use a newer one",
                   quote(name), quote(lines.front()), kLedgerVersion);
  }
  const std::vector<Record> records = records_of(std::span(lines).subspan(1));
  // A later release marks a record in this way if a reader would go wrong without it.
  for (const Record& record : records) {
    if (record.name.starts_with('!')) {
      throw BadInput("{} needs the record {}, which this everyn does not know; use a newer one",
                     quote(name), quote(record.name));
    }
  }
  if (records.size() < 2 || records[0].name != "job" || records[1].name != "state")
    throw DamagedLedger("it names no job");
  try {
    return version == 1 ? read_version1(records) : read_records(records);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw DamagedLedger(error.what());
  }
}

}  // namespace everyn
