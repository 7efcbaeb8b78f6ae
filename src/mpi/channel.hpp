// Messages between rank 0 and the others. Open MPI's blocking calls spin, so these poll and sleep.
#pragma once

#include <optional>
#include <string>

#include "model/job.hpp"
#include "sweep/driver.hpp"
#include "text/duration.hpp"

namespace everyn::mpi {

enum class Tag : std::uint8_t {
  // From rank 0.
  job,      ///< text: the job; first: how many mismatches to list
  begin,    ///< every rank is ready
  lease,    ///< first, last: indices to check
  no_more,  ///< finish what is in hand
  stop,     ///< drop what is in hand
  // To rank 0.
  ready,        ///< first: threads; text: the build, host, CPU and kernel, one to a line
  refusal,      ///< text: why this rank cannot take part
  failed,       ///< text: what went wrong
  interrupted,  ///< by a signal
  request,      ///< first: how many indices it wants; text: finished work
  results,      ///< text: finished work
  done,         ///< the last message of any rank that got the job; text: finished work
};

struct Message {
  Tag tag = Tag::stop;
  u64 first = 0;
  u64 last = 0;
  std::string text{};
  int sender = 0;
};

inline constexpr int kLeader = 0;

int own_rank();
int rank_count();

void send(int rank, const Message& message);

/// From any rank. Nothing if none comes within `patience`.
std::optional<Message> receive(Seconds patience);

/// Work travels in the ledger format, checksum and all.
std::string harvest_text(const Job& job, Harvest harvest);
Harvest read_harvest(const std::string& text);

}  // namespace everyn::mpi
