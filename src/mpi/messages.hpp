// What rank 0 and the other ranks say to each other. Every run ends alike: rank 0 says `stop`, each
// rank answers `done`, and when all have, rank 0 says `farewell`. MPI keeps the order of messages,
// so a rank that has seen the last one has left none unreceived.
#pragma once

#include <string>
#include <vector>

#include "coverage/leg.hpp"
#include "inputs/job.hpp"
#include "sweep/driver.hpp"

namespace everyn::mpi {

inline constexpr int kLeader = 0;

enum class Tag : std::uint8_t {
  alive,  ///< Either way, when there has been nothing else to say.
  // From rank 0.
  job,       ///< A Briefing.
  lease,     ///< A Lease.
  stop,      ///< Drop what is in hand.
  farewell,  ///< No rank is lost, so all may end MPI.
  // To rank 0.
  ready,        ///< A Readiness.
  refusal,      ///< text: why this rank cannot take part
  failed,       ///< text: what went wrong
  fault,        ///< text: the audit or self-check that failed; a number if it was an OutsideKill
  interrupted,  ///< text: why its claim gave up; none for a signal
  request,      ///< numbers: how many indices it wants; text: finished work, if any
  results,      ///< text: finished work
  done,
};

struct Message {
  Tag tag = Tag::stop;
  std::vector<u64> numbers{};
  std::string text{};
  int sender = 0;
};

struct Briefing {
  Job job;
  DriverOptions
      driver;  ///< Rank 0's, so that all cut their blocks alike. The threads do not travel.

  [[nodiscard]] Message message() const;
  static Briefing from(const Message& message);
};

struct Readiness {
  unsigned threads = 0;  ///< Those that the rank's driver really got.
  std::string build;
  std::string cpu;
  std::string kernel;

  [[nodiscard]] Message message() const;
  static Readiness from(const Message& message);
};

struct Lease {
  unsigned tile_level = 0;  ///< Finished blocks merge up to it.
  std::vector<Range> indices;

  [[nodiscard]] Message message() const;
  static Lease from(const Message& message);
};

/// Work travels in the ledger format, checksum and all. The text is empty if there is none.
std::string harvest_text(const Job& job, Harvest harvest);
Harvest read_harvest(const std::string& text);

Message fault_message(const AuditFailure& failure);
HostFault fault_from(Host host, const Message& message);

}  // namespace everyn::mpi
