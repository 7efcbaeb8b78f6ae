#include "mpi/roster.hpp"

#include <ranges>

#include "os/console.hpp"
#include "text/duration.hpp"
#include "text/text.hpp"

namespace everyn::mpi {

std::string Rank::name() const { return fmt::format("rank {} on {}", number, quote(host.name())); }

Roster::Roster(const std::vector<std::string>& hosts, Patience patience)
    : patience_(patience), on_the_line_(hosts.size() - 1) {
  for (const std::string& host : hosts)
    ranks_.push_back({.number = static_cast<int>(ranks_.size()), .host = Host(host)});
}

Rank& Roster::sender_of(const Message& message) {
  return ranks_.at(static_cast<std::size_t>(message.sender));
}

void Roster::send(Rank& rank, const Message& message) {
  channel_.send(rank.number, message);
  rank.last_told = now();
}

std::optional<Message> Roster::receive(Seconds time) {
  std::optional<Message> message = channel_.receive(time);
  if (!message) return std::nullopt;
  Rank& rank = sender_of(*message);
  rank.last_heard = now();
  if (message->tag == Tag::done) {
    rank.hung_up = true;
    --on_the_line_;
  }
  if (!sent_home_ && rank.last_heard - rank.last_told > patience_.silence / 4)
    send(rank, {Tag::alive});
  return message;
}

std::vector<Rank*> Roster::changes_in_silence() {
  std::vector<Rank*> changed;
  const Seconds time = now();
  for (Rank& rank : ranks_ | std::views::drop(1)) {
    const bool silent = time - rank.last_heard > patience_.silence;
    if (std::exchange(rank.silent, silent) == silent) continue;
    changed.push_back(&rank);
    if (silent) {
      warn(fmt::format("{} has been silent for {}; its work goes to the others", rank.name(),
                       duration_text(patience_.silence)));
    } else {
      inform(rank.name() + " is back");
    }
  }
  return changed;
}

void Roster::send_home(const std::function<void(const Message&)>& take_in) {
  if (std::exchange(sent_home_, true)) return;
  for (Rank& rank : ranks_ | std::views::drop(1)) send(rank, {Tag::stop});
  // Each rank hangs up once, so the wait has an end however many there are.
  for (Seconds last_to_go = now();
       !all_hung_up() && now() - last_to_go < patience_.last_results();) {
    const auto message = receive(Seconds(0.01));
    if (!message) continue;
    take_in(*message);
    if (message->tag == Tag::done) last_to_go = now();
    if (on_the_line_ > 0) continue;
    for (Rank& rank : ranks_ | std::views::drop(1)) send(rank, {Tag::farewell});
  }
  for (const Rank& rank : ranks_ | std::views::drop(1)) {
    if (!rank.hung_up) warn(rank.name() + " has not answered the call to stop; ending without it");
  }
}

bool Roster::all_hung_up() { return on_the_line_ == 0 && channel_.all_sent(); }

}  // namespace everyn::mpi
