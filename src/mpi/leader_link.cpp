#include "mpi/leader_link.hpp"

#include "os/console.hpp"
#include "os/exit.hpp"
#include "os/origin.hpp"
#include "os/signals.hpp"
#include "text/duration.hpp"
#include "text/text.hpp"

namespace everyn::mpi {

void LeaderLink::send(const Message& message) {
  channel_.send(kLeader, message);
  since_sent_ = {};
}

std::optional<Message> LeaderLink::receive(Seconds time) {
  std::optional<Message> message = channel_.receive(time);
  if (!message) {
    exit_if_leader_is_lost();
    return std::nullopt;
  }
  last_heard_ = clock_.now();
  told_to_stop_ |= message->tag == Tag::stop;
  released_ |= message->tag == Tag::farewell;
  if (message->tag != Tag::job && message->tag != Tag::lease) return std::nullopt;
  return message;
}

std::optional<Message> LeaderLink::wait() {
  while (!told_to_stop_) {
    if (due()) send({Tag::alive});
    if (auto message = receive(Seconds(0.05))) return message;
  }
  return std::nullopt;
}

void LeaderLink::hang_up() {
  // Rank 0 answers only those who speak, so this rank stays on the line until it is told to stop.
  while (wait()) {
  }
  send({Tag::done});
  // With a rank lost, rank 0 aborts instead. Open MPI 4's mpirun can hang or crash if that finds
  // other ranks inside MPI_Finalize.
  while (!released_ || !channel_.all_sent()) receive(Seconds(0.02));
}

void LeaderLink::exit_if_leader_is_lost() {
  const Seconds silence = clock_.now() - last_heard_;
  if (silence < (stop_signal() ? patience_.giving_up_after_a_signal() : patience_.giving_up()))
    return;
  inform(fmt::format("rank {} on {} gives up, as rank 0 has been silent for {}", rank_,
                     quote(host_name()), duration_text(silence)));
  exit_at_once(static_cast<int>(ExitCode::error));
}

}  // namespace everyn::mpi
