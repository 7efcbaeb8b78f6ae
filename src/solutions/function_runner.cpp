// Asks a function for winners through its host's mailbox.
#include <cstring>

#include "base/contract.hpp"
#include "os/deadline.hpp"
#include "solutions/runner.hpp"
#include "text/text.hpp"

namespace everyn::solutions {
namespace {

constexpr std::uint8_t kUnanswered = 2;

// The same layout as in winner_loop.c, which explains it.
struct Mailbox {
  u64 first;
  u64 size;
  u64 is_list;
  u64 reached;
  std::array<char, 96> unreadable;
  std::array<std::uint8_t, 1024> recent;
  std::array<u64, kMaxRun / 64> winners;
  std::array<u64, kMaxBatch> list;
};

class FunctionRunner final : public Runner {
 public:
  explicit FunctionRunner(const toolchain::Runnable& host)
      : host_(host, sizeof(Mailbox)), mailbox_(&host_.mailbox<Mailbox>()) {}

  [[nodiscard]] std::size_t progress() const override { return suspect(); }

  void start(const Batch& batch, bool fresh) override {
    ensure(batch.size <= (batch.list.empty() ? kMaxRun : kMaxBatch), "a batch fits its mailbox");
    if (fresh || running_ || has_leaked_much()) end();
    size_ = batch.size;
    mailbox_->first = batch.first;
    mailbox_->size = batch.size;
    mailbox_->is_list = batch.list.empty() ? 0 : 1;
    mailbox_->reached = 0;
    mailbox_->recent.fill(kUnanswered);
    std::ranges::copy(batch.list, mailbox_->list.begin());
    running_ = true;
    host_.ring();
  }

  std::optional<Answers> wait(const GiveUp& give_up) override {
    while (!host_.is_done()) {
      poll_deadline();
      if (give_up()) return std::nullopt;
    }
    if (const auto death = host_.finish()) {
      const MismatchKind kind =
          death->kind == MismatchKind::exception ? MismatchKind::crash : death->kind;
      return finish(RunFailure{kind, death->detail, suspect(), death->from_outside});
    }
    if (mailbox_->reached == size_) return finish(std::nullopt);
    const std::string_view text(
        mailbox_->unreadable.data(),
        ::strnlen(mailbox_->unreadable.data(), mailbox_->unreadable.size()));
    return finish(RunFailure{MismatchKind::output,
                             fmt::format("{} is neither Louise nor Richard", quote(text)),
                             suspect()});
  }

  Answers cut_off() override {
    return finish(RunFailure{MismatchKind::hang, "", suspect(),
                             host_.child() != nullptr && host_.child()->is_suspended()});
  }

 private:
  // The puzzle's own template never frees the string that it returns. Billions of such calls would
  // use up the memory, and that crash would be the harness's doing.
  bool has_leaked_much() {
    ++batches_;
    const bool due = std::has_single_bit(batches_) || batches_ % 64 == 0;
    return due && host_.child() != nullptr && host_.child()->data_bytes() > kMaxMemory / 4;
  }

  void end() {
    host_.end();
    calls_ = batches_ = 0;
  }

  [[nodiscard]] std::size_t suspect() const {
    // It stays within the block, because the answers before a suspect's block must be packed.
    const auto recent = std::span(mailbox_->recent).first(mailbox_->recent.size() - 1);
    const u64 reached = mailbox_->reached;
    const auto in_block = static_cast<u64>(std::ranges::find(recent, kUnanswered) - recent.begin());
    return static_cast<std::size_t>(std::min(reached + in_block, std::max<u64>(size_, 1) - 1));
  }

  Answers finish(std::optional<RunFailure> failure) {
    Answers answers;
    answers.winners = Winners(mailbox_->winners, size_);
    answers.failure = std::move(failure);
    answers.earlier_calls = std::exchange(calls_, calls_ + size_);
    running_ = false;
    if (answers.failure) end();
    return answers;
  }

  std::size_t size_ = 0;
  bool running_ = false;
  u64 calls_ = 0;    // by the present process
  u64 batches_ = 0;  // likewise
  toolchain::Host host_;
  Mailbox* mailbox_;
};

}  // namespace

std::unique_ptr<Runner> function_runner(const toolchain::Runnable& host) {
  return std::make_unique<FunctionRunner>(host);
}

toolchain::Mailbox one_game() {
  return {.bytes = sizeof(Mailbox),
          .settings = {{offsetof(Mailbox, size), 1}},
          .arguments = {offsetof(Mailbox, first)},
          .answered = offsetof(Mailbox, reached),
          .result = offsetof(Mailbox, winners),
          .result_bits = 1};
}

}  // namespace everyn::solutions
