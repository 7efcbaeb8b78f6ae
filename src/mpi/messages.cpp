#include "mpi/messages.hpp"

#include "ledger/format.hpp"
#include "ledger/records.hpp"
#include "text/text.hpp"

namespace everyn::mpi {

Message Briefing::message() const {
  const TileScale& scale = driver.scale;
  Message message{Tag::job,
                  {driver.listed, static_cast<u64>(driver.fail_fast), scale.shards},
                  ledger_text({.job = job})};
  for (const Count count : {scale.covered_before, scale.work_of_host})
    message.numbers.insert(message.numbers.end(),
                           {static_cast<u64>(count >> 64U), static_cast<u64>(count)});
  return message;
}

Briefing Briefing::from(const Message& message) {
  const std::vector<u64>& numbers = message.numbers;
  const auto count_at = [&](std::size_t i) {
    return Count{numbers.at(i)} << 64U | numbers.at(i + 1);
  };
  return {
      parse_ledger(message.text, "a message").job,
      {.listed = numbers.at(0),
       .fail_fast = numbers.at(1) != 0,
       .scale = {
           .covered_before = count_at(3), .shards = numbers.at(2), .work_of_host = count_at(5)}}};
}

Message fault_message(const AuditFailure& failure) {
  return {.tag = Tag::fault, .text = json_line(fault_record(HostFault::of(failure, "")))};
}

HostFault fault_from(Host host, const Message& message) {
  HostFault fault = read_fault(Json::parse(message.text));
  fault.host = host.name();
  return fault;
}

Message Readiness::message() const {
  return {Tag::ready, {threads}, joined({build, cpu, kernel}, "\n")};
}

Readiness Readiness::from(const Message& message) {
  const std::vector<std::string_view> lines = split(message.text, '\n');
  return {static_cast<unsigned>(message.numbers.at(0)), std::string(lines.at(0)),
          std::string(lines.at(1)), std::string(lines.at(2))};
}

Message Lease::message() const {
  Message message{Tag::lease, {tile_level}};
  for (const Range range : indices)
    message.numbers.insert(message.numbers.end(), {range.first, range.last});
  return message;
}

Lease Lease::from(const Message& message) {
  Lease lease{static_cast<unsigned>(message.numbers.at(0)), {}};
  for (std::size_t i = 1; i < message.numbers.size(); i += 2)
    lease.indices.push_back({message.numbers[i], message.numbers.at(i + 1)});
  return lease;
}

std::string harvest_text(const Job& job, Harvest harvest) {
  if (harvest.finished.tiles().empty() && harvest.remarks.empty()) return "";
  Ledger ledger{.job = job, .coverage = std::move(harvest.finished)};
  ledger.remarks.insert(harvest.remarks.begin(), harvest.remarks.end());
  return ledger_text(ledger);
}

Harvest read_harvest(const std::string& text) {
  Ledger ledger = parse_ledger(text, "a message");
  return {std::move(ledger.coverage), {ledger.remarks.begin(), ledger.remarks.end()}};
}

}  // namespace everyn::mpi
