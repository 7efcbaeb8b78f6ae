#include "benchmarks/callgrind.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::benchmarks {
namespace {

bool holds_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

// What Valgrind's log says of the processes. Its lines start with "==PID== " or "--PID-- ".
class ProcessLog {
 public:
  void read(std::string_view line) {
    const std::size_t space = line.find(' ');
    if (space == std::string_view::npos || space < 5 || !read_decimal(line.substr(2, space - 4)))
      return;
    const std::string pid(line.substr(2, space - 4));
    const std::string_view message = trimmed(line.substr(space));
    if (message.starts_with("Command: ")) {
      if (!states_.empty() && states_[pid] != State::about_to_exec) unseen_exec_ = true;
      states_[pid] = State::running;
    } else if (message.starts_with("Start dumping")) {
      ++dumps_;
      if (holds_any(message, {"fork)", "=posix_spawn)", "=posix_spawn@", "=posix_spawnp"}))
        ++forks_;
      states_[pid] = holds_any(message, {"=execve)"}) ? State::about_to_exec : State::running;
      if (holds_any(message, {"Prg.Term."})) states_[pid] = State::ended;
    } else if (complaint_.empty() &&
               holds_any(message, {"Unrecognised instruction", "debuginfo reader"})) {
      complaint_ = message;
    }
  }

  [[nodiscard]] const std::string& complaint() const { return complaint_; }

  /// Why `dumps_found` dumps would not add up to the right count.
  [[nodiscard]] std::optional<std::string> flaw(std::size_t dumps_found) const {
    if (!complaint_.empty()) return "Valgrind says " + quote(complaint_);
    if (unseen_exec_ || states_.size() > forks_ + 1)
      return "it forks or execs without the C library's named functions, as a stripped static "
             "program does";
    if (states_.empty() || std::ranges::any_of(states_, [](const auto& entry) {
          return entry.second != State::ended;
        }))
      return "one of its processes was killed or left running, so its count is lost";
    if (dumps_found != dumps_) return "a part of Valgrind's count was lost; try again";
    return std::nullopt;
  }

 private:
  enum class State : std::uint8_t { running, about_to_exec, ended };

  std::map<std::string, State> states_;
  std::size_t dumps_ = 0;
  std::size_t forks_ = 0;
  bool unseen_exec_ = false;
  std::string complaint_;
};

// After an exec Valgrind starts its files afresh, under the same names. So the log is a pipe, and
// dumps are moved away as they appear, long before a new Valgrind has started up.
class Collector {
 public:
  explicit Collector(const Path& parent)
      : folder_(parent), fresh_(folder_.path()), kept_(folder_.path()) {
    if (::mkfifo(log_path().c_str(), 0600) == 0)
      pipe_ = FileDescriptor(::open(log_path().c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
    if (!pipe_)
      throw RunError("cannot make a pipe in {}: {}", quote(parent.string()), system_error_text());
  }

  [[nodiscard]] Path log_path() const { return folder_.path() / "log"; }
  [[nodiscard]] const Path& dump_folder() const { return fresh_.path(); }
  [[nodiscard]] const ProcessLog& log() const { return log_; }

  void collect() {
    for (const auto& entry : std::filesystem::directory_iterator(fresh_.path()))
      std::filesystem::rename(entry.path(), kept_.path() / std::to_string(moved_++));
    std::array<char, 4096> buffer{};
    for (ssize_t size = 0; (size = ::read(pipe_.get(), buffer.data(), buffer.size())) > 0;) {
      for (const char c : std::string_view(buffer.data(), static_cast<std::size_t>(size))) {
        line_ += c;
        if (c == '\n') log_.read(std::exchange(line_, {}));
      }
    }
  }

  /// Returns how many dumps there were.
  std::size_t add_dumps_to(Counted& counted) const {
    std::size_t dumps = 0;
    for (const auto& entry : std::filesystem::directory_iterator(kept_.path())) {
      std::ifstream file(entry.path());
      for (std::string line; std::getline(file, line);) {
        if (line.starts_with("totals: ")) {
          ++dumps;
          counted.instructions +=
              static_cast<double>(read_decimal(split(line, ' ').at(1)).value_or(0));
        } else if (line.starts_with("fn=") || line.starts_with("cfn=")) {
          counted.read_the_clock |= holds_any(line, {"clock_gettime", "gettimeofday", "getrusage",
                                                     "setitimer", "timer_settime"}) ||
                                    line.ends_with(" time") || line.ends_with(" times") ||
                                    line.ends_with(" alarm");
        }
      }
    }
    return dumps;
  }

 private:
  process::ScratchFolder folder_;
  process::ScratchFolder fresh_;
  process::ScratchFolder kept_;
  FileDescriptor pipe_;
  std::size_t moved_ = 0;
  std::string line_;
  ProcessLog log_;
};

// Valgrind expands % in the names of its files.
std::string valgrind_path(const Path& path) {
  std::string escaped;
  for (const char c : path.string()) escaped.append(c == '%' ? 2 : 1, c);
  return escaped;
}

}  // namespace

Counted count_with_callgrind(const Runner& runner, const Contender& contender, Pace pace) {
  Collector collector(runner.folder());
  Run run = runner.attempt(
      contender,
      {"valgrind", "-v", "--tool=callgrind", "--vgdb=no", "--trace-children=yes",
       "--dump-before=fork", "--dump-before=vfork", "--dump-before=posix_spawn*",
       "--dump-before=execve", pace == Pace::slowed ? "--cache-sim=yes" : "--cache-sim=no",
       "--log-file=" + valgrind_path(collector.log_path()),
       "--callgrind-out-file=" + valgrind_path(collector.dump_folder()) + "/%p"},
      [&] { collector.collect(); });
  if (!run.worked()) {
    std::ignore = runner.run(contender);  // throws if the fault is the command's own
    const std::string& complaint = collector.log().complaint();
    throw BadInput("--instructions: command {} works, but under Valgrind it ends with {}: {}",
                   quote(contender.command), run.ending.text(),
                   quote(complaint.empty() ? trimmed(run.errors) : complaint));
  }
  Counted counted;
  if (run.results) counted.results = std::move(*run.results);
  if (const auto flaw = collector.log().flaw(collector.add_dumps_to(counted)))
    throw BadInput("--instructions cannot count {}: {}", quote(contender.command), *flaw);
  if (counted.instructions == 0)
    throw RunError("Valgrind counted no instructions for {}", quote(contender.command));
  return counted;
}

}  // namespace everyn::benchmarks
