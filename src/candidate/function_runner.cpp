// Keeps a compiled function running in a child process. The values and the answers pass through
// shared memory, and one byte each way on a socket says when they are ready.
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

#include "base/contract.hpp"
#include "candidate/runner.hpp"
#include "text/text.hpp"

namespace everyn::candidate {
namespace {

constexpr std::uint8_t kUnanswered = 2;

// The same layout as in harness.c, which explains it.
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
  FunctionRunner(Path executable, const Path& scratch)
      : executable_(std::move(executable)),
        folder_(scratch),
        memory_(::memfd_create("everyn", MFD_CLOEXEC)) {
    void* const address =
        memory_ && ::ftruncate(memory_.get(), sizeof(Mailbox)) == 0
            ? ::mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, memory_.get(), 0)
            : MAP_FAILED;
    if (address == MAP_FAILED)
      throw RunError("cannot share memory with the solution: {}", system_error_text());
    mailbox_.reset(static_cast<Mailbox*>(address));
  }

  [[nodiscard]] bool takes_long_runs() const override { return true; }

  void start(const Batch& batch, bool fresh) override {
    ensure(batch.size <= (batch.list.empty() ? kMaxRun : kMaxBatch), "a batch fits its mailbox");
    if (fresh || running_ || !child_ || has_leaked_much()) restart();
    size_ = batch.size;
    mailbox_->first = batch.first;
    mailbox_->size = batch.size;
    mailbox_->is_list = batch.list.empty() ? 0 : 1;
    mailbox_->reached = 0;
    mailbox_->recent.fill(kUnanswered);
    std::ranges::copy(batch.list, mailbox_->list.begin());
    running_ = true;
    const char byte = 0;
    ::send(bell_.get(), &byte, 1, MSG_NOSIGNAL);
  }

  std::optional<Answers> wait(const GiveUp& give_up) override {
    pollfd answer{.fd = bell_.get(), .events = POLLIN, .revents = 0};
    while (::poll(&answer, 1, 10) <= 0) {
      if (give_up()) return std::nullopt;
    }
    if (char byte = 0; ::recv(bell_.get(), &byte, 1, 0) == 1) {
      if (mailbox_->reached == size_) return finish(std::nullopt);
      const std::string_view text(
          mailbox_->unreadable.data(),
          ::strnlen(mailbox_->unreadable.data(), mailbox_->unreadable.size()));
      return finish(Breakdown{MismatchKind::output,
                              fmt::format("{} is neither Louise nor Richard", quote(text)),
                              suspect()});
    }
    const auto ending = child_->wait([&](Seconds /*waited*/) { return give_up(); });
    if (!ending) return std::nullopt;
    if (ending->clean())
      return finish(
          Breakdown{MismatchKind::output, "it ended the process with no answer", suspect()});
    return finish(crash_of(*ending, {}, suspect()));
  }

  Answers cut_off() override {
    return finish(Breakdown{MismatchKind::hang, "", suspect(), child_ && child_->is_suspended()});
  }

 private:
  struct Unmap {
    void operator()(Mailbox* mailbox) const { ::munmap(mailbox, sizeof(Mailbox)); }
  };

  // The puzzle's own template never frees the string that it returns. Billions of such calls would
  // use up the memory, and that crash would be the harness's doing.
  bool has_leaked_much() {
    ++batches_;
    const bool due = std::has_single_bit(batches_) || batches_ % 64 == 0;
    return due && child_->data_bytes() > kMaxMemory / 4;
  }

  void restart() {
    child_.reset();
    calls_ = batches_ = 0;
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw RunError("cannot talk to the solution: {}", system_error_text());
    }
    bell_ = FileDescriptor(ends[0]);
    const FileDescriptor far_end(ends[1]);
    // The function's own printing is thrown away, so it may debug as much as it likes.
    child_ = std::make_unique<process::Child>(process::Launch{
        .command = {executable_, std::to_string(memory_.get()), std::to_string(far_end.get())},
        .environment = {{"TMPDIR", folder_.path()}},
        .inherited = {memory_.get(), far_end.get()},
        .memory_bytes = kMaxMemory,
        .file_bytes = kMaxOutput});
  }

  [[nodiscard]] std::size_t suspect() const {
    // It stays within the block, because the answers before a suspect's block must be packed.
    const auto recent = std::span(mailbox_->recent).first(mailbox_->recent.size() - 1);
    const u64 reached = mailbox_->reached;
    const auto in_block = static_cast<u64>(std::ranges::find(recent, kUnanswered) - recent.begin());
    return static_cast<std::size_t>(std::min(reached + in_block, std::max<u64>(size_, 1) - 1));
  }

  Answers finish(std::optional<Breakdown> breakdown) {
    Answers answers;
    answers.winners = Winners(mailbox_->winners, size_);
    answers.breakdown = std::move(breakdown);
    answers.earlier_calls = std::exchange(calls_, calls_ + size_);
    running_ = false;
    if (answers.breakdown) child_.reset();
    return answers;
  }

  std::size_t size_ = 0;
  bool running_ = false;
  u64 calls_ = 0;    // by the present process
  u64 batches_ = 0;  // likewise
  Path executable_;
  process::ScratchFolder folder_;
  FileDescriptor memory_;
  FileDescriptor bell_;
  std::unique_ptr<Mailbox, Unmap> mailbox_;
  std::unique_ptr<process::Child> child_;
};

}  // namespace

std::unique_ptr<Runner> function_runner(const Path& executable, const Path& scratch) {
  return std::make_unique<FunctionRunner>(executable, scratch);
}

}  // namespace everyn::candidate
