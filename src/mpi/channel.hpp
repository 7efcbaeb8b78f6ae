// Carries messages between ranks, and never waits for another rank without a limit. MPI's blocking
// calls would hang on a rank that has died or stopped, even half way through a message, and Open
// MPI's spin as well. So every transfer is only started, and then polled between short sleeps.
#pragma once

#include <mpi.h>

#include <list>
#include <optional>
#include <set>

#include "mpi/messages.hpp"

namespace everyn::mpi {

class Channel {
 public:
  /// Returns at once. A message to a dead rank is lost.
  void send(int rank, const Message& message);

  /// From any rank, in the order in which that rank sent them. Nothing if none comes within `time`.
  std::optional<Message> receive(Seconds time);

  /// Whether all that was sent has left this process.
  bool all_sent();

 private:
  struct Transfer {
    int rank = 0;
    Tag tag = Tag::stop;
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  void start_receiving();
  std::optional<Message> take_received();

  // Lists, because MPI holds pointers into the transfers.
  std::list<Transfer> outgoing_;
  std::list<Transfer> incoming_;

  /// A rank of which one message was lost is not heard any more, so its work goes to the others.
  std::set<int> cut_off_;
};

}  // namespace everyn::mpi
