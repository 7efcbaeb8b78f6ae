#include "mpi/channel.hpp"

#include <mpi.h>

#include <cstring>
#include <thread>

#include "ledger/format.hpp"

namespace everyn::mpi {
namespace {

using Header = std::array<u64, 2>;

// Quick while a talk is going on, and ever lazier when it is not.
template <class Ready>
bool poll_until(Seconds patience, Ready ready) {
  for (const Stopwatch watch; !ready();) {
    const Seconds waited = watch.elapsed();
    if (waited >= patience) return false;
    std::this_thread::sleep_for(
        std::min(std::clamp(waited, Seconds(1e-4), Seconds(0.01)), patience - waited));
  }
  return true;
}

}  // namespace

int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int rank_count() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

void send(int rank, const Message& message) {
  const Header header{message.first, message.last};
  std::string bytes(sizeof header, '\0');
  std::memcpy(bytes.data(), header.data(), sizeof header);
  bytes += message.text;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, rank,
            static_cast<int>(message.tag), MPI_COMM_WORLD, &request);
  poll_until(Seconds::max(), [&] {
    int sent = 0;
    MPI_Request_get_status(request, &sent, MPI_STATUS_IGNORE);
    return sent != 0;
  });
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

std::optional<Message> receive(Seconds patience) {
  MPI_Status status{};
  const auto arrived = [&] {
    // A probe that finds nothing is what makes Open MPI look for more, so it takes two.
    int found = 0;
    for (int probe = 0; probe < 2 && found == 0; ++probe)
      MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status);
    return found != 0;
  };
  if (!poll_until(patience, arrived)) return std::nullopt;
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  Header header{};
  std::string bytes(std::max(static_cast<std::size_t>(size), sizeof header), '\0');
  MPI_Recv(bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  std::memcpy(header.data(), bytes.data(), sizeof header);
  return Message{static_cast<Tag>(status.MPI_TAG), header[0], header[1],
                 bytes.substr(sizeof header), status.MPI_SOURCE};
}

std::string harvest_text(const Job& job, Harvest harvest) {
  Ledger ledger{.job = job, .coverage = std::move(harvest.finished)};
  ledger.remarks.insert(harvest.remarks.begin(), harvest.remarks.end());
  return ledger_text(ledger);
}

Harvest read_harvest(const std::string& text) {
  Ledger ledger = parse_ledger(text, "a message");
  return {std::move(ledger.coverage), {ledger.remarks.begin(), ledger.remarks.end()}};
}

}  // namespace everyn::mpi
