#include "mpi/channel.hpp"

#include <cstring>
#include <thread>

namespace everyn::mpi {
namespace {

// How many numbers there are, the numbers, and the text.
std::string bytes_of(const Message& message) {
  std::vector<u64> head{message.numbers.size()};
  head.insert(head.end(), message.numbers.begin(), message.numbers.end());
  std::string bytes(head.size() * sizeof(u64), '\0');
  std::memcpy(bytes.data(), head.data(), bytes.size());
  return bytes + message.text;
}

Message message_from(int sender, Tag tag, std::string_view bytes) {
  const auto next_number = [&] {
    if (bytes.size() < sizeof(u64)) throw RunError("a message from rank {} is cut short", sender);
    u64 number = 0;
    std::memcpy(&number, bytes.data(), sizeof number);
    bytes.remove_prefix(sizeof number);
    return number;
  };
  Message message{.tag = tag, .sender = sender};
  for (u64 left = next_number(); left > 0; --left) message.numbers.push_back(next_number());
  message.text = bytes;
  return message;
}

}  // namespace

void Channel::send(int rank, const Message& message) {
  Transfer& transfer = outgoing_.emplace_back(Transfer{rank, message.tag, bytes_of(message)});
  if (MPI_Isend(transfer.bytes.data(), static_cast<int>(transfer.bytes.size()), MPI_BYTE, rank,
                static_cast<int>(message.tag), MPI_COMM_WORLD, &transfer.request) != MPI_SUCCESS) {
    outgoing_.pop_back();
  }
}

bool Channel::all_sent() {
  outgoing_.remove_if([](Transfer& transfer) {
    int sent = 0;
    return MPI_Test(&transfer.request, &sent, MPI_STATUS_IGNORE) != MPI_SUCCESS || sent != 0;
  });
  return outgoing_.empty();
}

void Channel::start_receiving() {
  MPI_Status status{};
  int found = 0;
  // A probe that finds nothing is what makes Open MPI look for more, so it takes two.
  for (int probe = 0; probe < 2 && found == 0; ++probe) {
    if (MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status) != MPI_SUCCESS)
      return;
  }
  if (found == 0) return;
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  Transfer& transfer =
      incoming_.emplace_back(Transfer{status.MPI_SOURCE, static_cast<Tag>(status.MPI_TAG),
                                      std::string(static_cast<std::size_t>(size), '\0')});
  if (MPI_Irecv(transfer.bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG,
                MPI_COMM_WORLD, &transfer.request) != MPI_SUCCESS) {
    cut_off_.insert(transfer.rank);
    incoming_.pop_back();
  }
}

std::optional<Message> Channel::take_received() {
  std::set<int> held_up;
  for (auto next = incoming_.begin(); next != incoming_.end();) {
    int arrived = 0;
    if (!held_up.contains(next->rank) &&
        MPI_Test(&next->request, &arrived, MPI_STATUS_IGNORE) != MPI_SUCCESS) {
      cut_off_.insert(next->rank);
    } else if (arrived == 0) {
      held_up.insert(next++->rank);
      continue;
    }
    const Transfer transfer = std::move(*next);
    next = incoming_.erase(next);
    if (!cut_off_.contains(transfer.rank))
      return message_from(transfer.rank, transfer.tag, transfer.bytes);
  }
  return std::nullopt;
}

std::optional<Message> Channel::receive(Seconds time) {
  for (const Stopwatch watch;;) {
    all_sent();
    start_receiving();
    if (auto message = take_received()) return message;
    const Seconds waited = watch.elapsed();
    if (waited >= time) return std::nullopt;
    // Quick while a talk is going on, and ever lazier when it is not.
    std::this_thread::sleep_for(
        std::min(std::clamp(waited, Seconds(1e-4), Seconds(0.01)), time - waited));
  }
}

}  // namespace everyn::mpi
