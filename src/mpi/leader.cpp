#include "mpi/leader.hpp"

#include "ledger/format.hpp"
#include "os/signals.hpp"
#include "text/text.hpp"

namespace everyn::mpi {
namespace {

// A rank reports every second.
constexpr Seconds kLostAfter{120};
constexpr Seconds kWaitForLastResults{2};

}  // namespace

void Leader::start(const Plan& plan, LegRecorder& leg) {
  started_ = true;
  fail_fast_ = plan.driver.fail_fast;
  const Message job{.tag = Tag::job,
                    .first = plan.driver.listed,
                    .text = harvest_text(plan.work.job(), {Coverage()})};
  for (int rank = 1; rank < rank_count(); ++rank) send(rank, job);

  const std::string build = current_origin().build;
  std::string problem;
  for (std::size_t waiting = ranks_.size() - 1; waiting > 0;) {
    const auto reply = receive(Seconds(0.05));
    if (!reply && stop_signal()) throw Abandoned();
    if (!reply) continue;
    --waiting;

    if (reply->tag == Tag::failed) throw RunError("rank {}: {}", reply->sender, reply->text);
    if (const auto lines = split(reply->text, '\n');
        reply->tag == Tag::ready && lines.size() == 4 && lines[0] == build) {
      const std::string& host = ranks_[static_cast<std::size_t>(reply->sender)].host = lines[1];
      leg.add_threads(host, std::string(lines[2]), std::string(lines[3]),
                      static_cast<unsigned>(reply->first));
      continue;
    }
    problem =
        fmt::format("rank {} {}", reply->sender,
                    reply->tag == Tag::ready ? "runs another build than rank 0" : reply->text);
  }
  if (!problem.empty())
    throw BadInput("{}; start every rank from the same executable with the same options", problem);
  for (int rank = 1; rank < rank_count(); ++rank) send(rank, {.tag = Tag::begin});
  for (Rank& rank : ranks_) rank.silence = {};
}

std::optional<std::string> Leader::take_in(const Message& message, LegRecorder* leg) {
  Rank& rank = ranks_[static_cast<std::size_t>(message.sender)];
  rank.silence = {};
  if (message.tag == Tag::ready || message.tag == Tag::refusal) return std::nullopt;
  if (message.tag == Tag::failed) return fmt::format("rank {}: {}", message.sender, message.text);
  if (message.tag == Tag::done) {
    rank.ended = true;
    ++ended_;
  }
  if (message.tag == Tag::interrupted)
    stop_reason_ = fmt::format("a signal to rank {}", message.sender);
  if (message.text.empty() || leg == nullptr) return std::nullopt;
  const Count before = leg->checked();
  leg->record(rank.host, read_harvest(message.text));
  rank.checked += leg->checked() - before;
  if (fail_fast_ && leg->mismatches() > 0) stop_reason_ = "--fail-fast";
  return std::nullopt;
}

void Leader::answer(const Message& request, Driver& driver) const {
  // Leases shrink near the end, so that no rank is left alone with a large one.
  const auto lent =
      driver.lend(std::min<Count>(request.first, driver.queued() / (2 * Count{ranks_.size()})));
  send(request.sender, lent ? Message{Tag::lease, lent->first, lent->last} : Message{Tag::no_more});
}

bool Leader::serve(Driver& driver, Seconds time, LegRecorder& leg) {
  for (const Stopwatch watch; !all_ended() && watch.elapsed() < time;) {
    const auto message = receive(time - watch.elapsed());
    if (!message) break;
    if (const auto failure = take_in(*message, &leg)) throw RunError("{}", *failure);
    if (message->tag == Tag::request) answer(*message, driver);
  }
  const auto lost = std::ranges::find_if(
      ranks_, [](const Rank& rank) { return !rank.ended && rank.silence.elapsed() > kLostAfter; });
  if (lost != ranks_.end())
    throw RunError("rank {} has been silent for {}", lost - ranks_.begin(),
                   duration_text(kLostAfter));
  return all_ended() && driver.wait(time);
}

void Leader::send_home(LegRecorder* leg) {
  if (std::exchange(told_to_stop_, true)) return;
  for (int rank = 1; rank < rank_count(); ++rank) {
    if (!ranks_[static_cast<std::size_t>(rank)].ended) send(rank, {.tag = Tag::stop});
  }
  std::optional<std::string> failure;
  while (started_ && !all_ended()) {
    const auto message = receive(kWaitForLastResults);
    if (!message) break;
    if (auto reported = take_in(*message, leg)) failure = std::move(reported);
  }
  if (failure) throw RunError("{}", *failure);
}

bool Leader::dismiss() {
  try {
    send_home(nullptr);
  } catch (const RunError&) {
    return all_ended();  // the run has already ended with an error of its own
  }
  return !started_ || all_ended();
}

std::vector<Count> Leader::checked_by_rank(Count total) const {
  std::vector<Count> checked;
  for (const Rank& rank : ranks_) {
    checked.push_back(rank.checked);
    total -= rank.checked;
  }
  checked[kLeader] = total;
  return checked;
}

}  // namespace everyn::mpi
