#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

#include "candidate/runner.hpp"
#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn::candidate {
namespace {

// The same layout as in harness.c.
struct Mailbox {
  u64 first;
  u64 size;
  u64 is_list;
  u64 reached;
  std::array<char, 96> unreadable;
  std::array<u64, kMaxBatch / 64> winners;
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

  Answers run(const Batch& batch, bool fresh, const OutOfTime& out_of_time) override {
    Answers answers{.winners = Winners(batch.size), .from_used_process = child_ && !fresh};
    if (!answers.from_used_process) restart();
    mailbox_->first = batch.first;
    mailbox_->size = batch.size;
    mailbox_->is_list = batch.list.empty() ? 0 : 1;
    mailbox_->reached = 0;
    std::ranges::copy(batch.list, mailbox_->list.begin());
    answers.breakdown = ring_and_wait(batch.size, out_of_time);
    if (answers.breakdown) child_.reset();
    std::copy_n(mailbox_->winners.begin(), answers.winners.words().size(),
                answers.winners.words().begin());
    return answers;
  }

 private:
  struct Unmap {
    void operator()(Mailbox* mailbox) const { ::munmap(mailbox, sizeof(Mailbox)); }
  };

  void restart() {
    child_.reset();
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

  std::optional<Breakdown> ring_and_wait(std::size_t size, const OutOfTime& out_of_time) {
    const auto suspect = [&] {
      return static_cast<std::size_t>(std::min<u64>(mailbox_->reached, size - 1));
    };
    const Stopwatch watch;
    char byte = 0;
    ::send(bell_.get(), &byte, 1, MSG_NOSIGNAL);
    pollfd answer{.fd = bell_.get(), .events = POLLIN, .revents = 0};
    while (::poll(&answer, 1, 10) <= 0) {
      if (out_of_time(watch.elapsed())) return Breakdown{MismatchKind::hang, "", suspect()};
    }
    if (::recv(bell_.get(), &byte, 1, 0) == 1) {
      if (mailbox_->reached == size) return std::nullopt;
      const std::string_view text(
          mailbox_->unreadable.data(),
          ::strnlen(mailbox_->unreadable.data(), mailbox_->unreadable.size()));
      return Breakdown{MismatchKind::output,
                       fmt::format("{} is neither Louise nor Richard", quote(text)), suspect()};
    }
    const auto ending = child_->wait(out_of_time);
    if (!ending) return Breakdown{MismatchKind::hang, "", suspect()};
    if (ending->clean())
      return Breakdown{MismatchKind::output, "it ended the process with no answer", suspect()};
    return crash_of(*ending, {}, suspect());
  }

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
