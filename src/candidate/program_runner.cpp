// Starts a program anew for each batch, with the values in a file on its standard input, and reads
// the names that it prints.
#include <fmt/format.h>

#include <csignal>
#include <ranges>

#include "candidate/runner.hpp"
#include "counter/rules.hpp"
#include "text/decoder.hpp"
#include "text/text.hpp"

namespace everyn::candidate {
namespace {

// Reads answers until the first line that is none, or is one too many.
struct Reading {
  Winners winners;
  std::size_t count = 0;
  std::string stray_line{};

  Reading(const std::string& text, std::size_t wanted) : winners(wanted) {
    for (const std::string_view raw : split(text, '\n')) {
      const std::string_view line = trimmed(raw);
      if (line.empty()) continue;
      const bool louise = line == counter::player_name(1);
      if (count == wanted || (!louise && line != counter::player_name(0))) {
        stray_line = line;
        return;
      }
      winners.set(count++, louise ? 1 : 0);
    }
  }
};

class ProgramRunner final : public Runner {
 public:
  ProgramRunner(std::vector<std::string> command, const Path& scratch)
      : folder_(scratch),
        answer_file_(folder_.path() / "answers"),
        launch_{.command = std::move(command),
                .environment = {{"OUTPUT_PATH", answer_file_},
                                {"TMPDIR", folder_.path()},
                                {"PYTHONDONTWRITEBYTECODE", "1"}},
                .output = folder_.path() / "output",
                .errors = folder_.path() / "errors",
                .memory_bytes = kMaxMemory,
                .file_bytes = kMaxOutput} {}

  void start(const Batch& batch, bool /*fresh*/) override {
    child_.reset();
    size_ = batch.size;
    std::string input = fmt::format("{}\n", batch.size);
    for (std::size_t i = 0; i < batch.size; ++i)
      (input += fmt::format_int(batch.at(i)).c_str()) += '\n';
    launch_.input = folder_.write("input", input);
    for (const Path& old : {answer_file_, launch_.output, launch_.errors})
      std::filesystem::remove(old);
    child_ = std::make_unique<process::Child>(launch_);
  }

  std::optional<Answers> wait(const GiveUp& give_up) override {
    const auto ending = child_->wait([&](Seconds /*waited*/) { return give_up(); });
    return ending ? std::optional{finish(ending)} : std::nullopt;
  }

  Answers cut_off() override { return finish(std::nullopt); }

 private:
  Answers finish(std::optional<process::Ending> ending) {
    const bool has_read = child_->has_read_input();
    child_.reset();

    // A program that opens $OUTPUT_PATH is free to print what it likes on standard output.
    const bool uses_file = process::size_of_file(answer_file_) > 0 ||
                           (std::filesystem::exists(answer_file_) && !(ending && ending->clean()));
    const Path& source = uses_file ? answer_file_ : launch_.output;
    const std::size_t ample = 64 * size_ + kReadBufferSize;
    std::string text = decoded_text(process::file_head(source, ample));
    Reading reading(text, size_);
    Answers answers;
    answers.breakdown = breakdown_of(ending, reading, size_, process::size_of_file(source) > ample);
    answers.winners = std::move(reading.winners);
    if (ending && !has_read) answers.unprompted_output = std::move(text);
    answers.not_runnable = ending && ending->not_runnable();
    return answers;
  }

  [[nodiscard]] std::optional<Breakdown> breakdown_of(std::optional<process::Ending> ending,
                                                      const Reading& reading, std::size_t wanted,
                                                      bool overlong) const {
    const std::size_t suspect = std::min(reading.count, std::max<std::size_t>(wanted, 1) - 1);
    const auto bad_output = [&](std::string detail) {
      return Breakdown{MismatchKind::output, std::move(detail), suspect};
    };
    if (overlong || process::size_of_file(launch_.output) >= kMaxOutput ||
        process::size_of_file(launch_.errors) >= kMaxOutput) {
      return bad_output("output without end");
    }
    const bool surplus = reading.count == wanted && !reading.stray_line.empty();
    if (surplus) return bad_output(fmt::format("a surplus line, {}", quote(reading.stray_line)));
    if (!ending) return Breakdown{MismatchKind::hang, "", suspect};
    if (!ending->clean()) return crash_of(*ending, launch_.errors, suspect);
    if (!reading.stray_line.empty())
      return bad_output(fmt::format("{} is neither Louise nor Richard", quote(reading.stray_line)));
    if (reading.count < wanted) return bad_output("it ended with an answer missing");
    return std::nullopt;
  }

  process::ScratchFolder folder_;
  Path answer_file_;
  process::Launch launch_;
  std::size_t size_ = 0;
  std::unique_ptr<process::Child> child_;
};

// Python ends its report with the cause. Java and Node put it first, and indent the frames below.
std::string_view line_naming_the_cause(std::string_view errors) {
  const std::vector<std::string_view> lines = split(trimmed(errors), '\n');
  for (const std::string_view line : lines | std::views::reverse) {
    const auto has = [&](std::string_view word) {
      return line.find(word) != std::string_view::npos;
    };
    const bool indented = line.starts_with(' ') || line.starts_with('\t');
    if (!indented && (has("Error") || has("Exception") || has("panic"))) return trimmed(line);
  }
  return trimmed(lines.back());
}

}  // namespace

std::unique_ptr<Runner> program_runner(std::vector<std::string> command, const Path& scratch) {
  return std::make_unique<ProgramRunner>(std::move(command), scratch);
}

Breakdown crash_of(const process::Ending& ending, const Path& errors, std::size_t suspect) {
  const std::string tail = process::file_tail(errors, 2 * kReadBufferSize);
  const std::string_view cause = line_naming_the_cause(tail);
  constexpr std::array kOwnDoing{0, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
  return {MismatchKind::crash,
          cause.empty() ? ending.text() : fmt::format("{}: {}", ending.text(), quote(cause)),
          suspect, std::ranges::count(kOwnDoing, ending.signal) == 0};
}

}  // namespace everyn::candidate
