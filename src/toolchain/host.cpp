#include "toolchain/host.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <ranges>

#include "base/errors.hpp"
#include "os/deadline.hpp"
#include "os/environment.hpp"
#include "toolchain/compiler.hpp"

namespace everyn::toolchain {
namespace {

constexpr Seconds kLongestLoad{120};
constexpr std::size_t kErrorsKept = 2 * kReadBufferSize;

// UBSan is told to end the process with this status. By itself it would go on.
constexpr int kUbsanStatus = 87;

// Python ends its report with the cause. Java and Node put it first, and indent the frames below.
std::string_view line_naming_the_cause(std::string_view errors) {
  const std::vector<std::string_view> lines = split(trimmed(errors), '\n');
  for (const std::string_view line : lines | std::views::reverse) {
    const auto has = [&](std::string_view word) {
      return line.find(word) != std::string_view::npos;
    };
    const bool indented = line.starts_with(' ') || line.starts_with('\t');
    if (!indented && (has("Error") || has("Exception") || has("panic") || has("runtime error")))
      return trimmed(line);
  }
  return trimmed(lines.back());
}

}  // namespace

process::Launch Runnable::launch_in(const Path& folder) const {
  process::Launch own = launch;
  own.errors = folder / "errors";
  own.environment.insert(
      {{"TMPDIR", folder},
       {"EVERYN_LOADED", folder / "loaded"},
       {"PYTHONDONTWRITEBYTECODE", "1"},
       {"UBSAN_OPTIONS", fmt::format("{}:halt_on_error=1:exitcode={}:log_path=stderr:color=never",
                                     environment_variable("UBSAN_OPTIONS"), kUbsanStatus)}});
  return own;
}

std::optional<Path> Runnable::note_listed_files(const Path& folder) const {
  const Words names = words_of(process::file_head(folder / "loaded", SIZE_MAX), "\n");
  return code->add_files({names.begin(), names.end()});
}

Death death_of(const process::Ending& ending, const Path& errors) {
  const std::string tail = process::file_tail(errors, kErrorsKept);
  const std::string_view cause = line_naming_the_cause(tail);
  if (ending.status == kUbsanStatus && cause.find("runtime error") != std::string_view::npos)
    return {MismatchKind::undefined, std::string(cause.substr(0, 300))};
  constexpr std::array kOwnDoing{0, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
  return {MismatchKind::crash,
          cause.empty() ? ending.text() : fmt::format("{}: {}", ending.text(), quote(cause)),
          std::ranges::count(kOwnDoing, ending.signal) == 0};
}

Host::Host(Runnable runnable, std::size_t mailbox_bytes)
    : runnable_(std::move(runnable)),
      folder_(runnable_.scratch),
      bytes_(sizeof(Header) + mailbox_bytes),
      memory_(::memfd_create("everyn", MFD_CLOEXEC)) {
  void* const address =
      memory_ && ::ftruncate(memory_.get(), static_cast<off_t>(bytes_)) == 0
          ? ::mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, memory_.get(), 0)
          : MAP_FAILED;
  if (address == MAP_FAILED)
    throw RunError("cannot share memory with your code: {}", system_error_text());
  header_.reset(static_cast<Header*>(address),
                [bytes = bytes_](Header* start) { ::munmap(start, bytes); });
}

std::optional<Path> Host::load(const Runnable& runnable, const Path& title) {
  Host host(runnable, 0);
  if (const auto death = host.start()) {
    const std::string errors = process::file_tail(host.errors_, 4096);
    throw BadInput("{} cannot be loaded:\n{}", quote(title.string()),
                   printable_lines(errors.empty() ? death->detail : errors));
  }
  std::ignore = host.note_loaded_files();
  Path file = file_mapped_at(host.child_->id(), host.header_->function);
  if (file.empty() || std::filesystem::equivalent(file, runnable.launch.command.front()))
    return std::nullopt;
  return file;
}

std::optional<Death> Host::start() {
  child_.reset();
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw RunError("cannot talk to your code: {}", system_error_text());
  bell_ = FileDescriptor(ends[0]);
  FileDescriptor far_end(ends[1]);
  process::Launch launch = runnable_.launch_in(folder_.path());
  launch.inherited = {memory_.get(), far_end.get()};
  launch.command =
      launch.command + words_of(fmt::format("{} {} {}", memory_.get(), bytes_, far_end.get()));
  child_ = std::make_unique<process::Child>(launch);
  far_end.close();
  serving_ = true;
  for (Seconds waited{}; !is_done(); waited += Seconds(0.01)) {
    poll_deadline();
    if (waited > kLongestLoad)
      return Death{MismatchKind::hang, "it hangs before any function is called"};
  }
  return await_byte();
}

void Host::ring() {
  if (!child_ || serving_) {
    // What the last process loaded just before it died is not new code.
    std::ignore = runnable_.note_listed_files(folder_.path());
    const auto death = start();
    runnable_.code->require_unchanged();
    if (death) throw RunError("your code could not be started again: {}", printable(death->detail));
    if (const auto other = note_loaded_files()) refuse_changed_code(*other);
  }
  header_->thrown.front() = '\0';
  serving_ = true;
  const char byte = 0;
  ::send(bell_.get(), &byte, 1, MSG_NOSIGNAL);
}

// A process that the function has forked may keep the socket open.
bool Host::is_done() const {
  pollfd answer{.fd = bell_.get(), .events = POLLIN, .revents = 0};
  return ::poll(&answer, 1, 10) > 0 || child_->ending();
}

std::optional<Death> Host::await_byte() {
  serving_ = false;
  if (char byte = 0; ::recv(bell_.get(), &byte, 1, MSG_DONTWAIT) == 1) return std::nullopt;
  const auto ending = child_->wait([](Seconds waited) { return waited > Seconds(5); });
  child_.reset();
  if (!ending || ending->clean())
    return Death{MismatchKind::output, "it ended the process with no answer"};
  return death_of(*ending, errors_);
}

std::optional<Death> Host::finish() {
  if (auto death = await_byte()) return death;
  if (header_->libraries != libraries_) std::ignore = note_loaded_files();
  // So that the function may print as much as it likes.
  if (process::size_of_file(errors_) > 0) std::filesystem::resize_file(errors_, 0);
  header_->thrown.back() = '\0';
  if (header_->thrown.front() != '\0')
    return Death{MismatchKind::exception, header_->thrown.data()};
  return std::nullopt;
}

std::optional<Path> Host::note_loaded_files() {
  libraries_ = header_->libraries;
  const auto listed = runnable_.note_listed_files(folder_.path());
  const auto mapped = runnable_.code->add_mapped(
      child_->id(), std::filesystem::canonical(runnable_.launch.command.front()));
  return listed ? listed : mapped;
}

}  // namespace everyn::toolchain
