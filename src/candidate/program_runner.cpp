#include <fmt/format.h>

#include "candidate/runner.hpp"
#include "text/decoder.hpp"
#include "text/text.hpp"
#include "counter/rules.hpp"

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

  Answers run(const Batch& batch, bool /*fresh*/, const OutOfTime& out_of_time) override {
    std::string input = fmt::format("{}\n", batch.size);
    for (std::size_t i = 0; i < batch.size; ++i)
      (input += fmt::format_int(batch.at(i)).c_str()) += '\n';
    launch_.input = folder_.write("input", input);
    for (const Path& old : {answer_file_, launch_.output, launch_.errors})
      std::filesystem::remove(old);
    const auto ending = process::Child(launch_).wait(out_of_time);

    // A program that opens $OUTPUT_PATH is free to print what it likes on standard output.
    const bool uses_file = process::size_of_file(answer_file_) > 0 ||
                           (std::filesystem::exists(answer_file_) && !(ending && ending->clean()));
    const Path& source = uses_file ? answer_file_ : launch_.output;
    const std::size_t ample = 64 * batch.size + kReadBufferSize;
    Reading reading(decoded_text(process::file_head(source, ample)), batch.size);
    auto breakdown =
        breakdown_of(ending, reading, batch.size, process::size_of_file(source) > ample);
    return {std::move(reading.winners), std::move(breakdown)};
  }

 private:
  [[nodiscard]] std::optional<Breakdown> breakdown_of(std::optional<process::Ending> ending,
                                                      const Reading& reading, std::size_t wanted,
                                                      bool overlong) const {
    const std::size_t suspect = std::min(reading.count, wanted - 1);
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
};

}  // namespace

std::unique_ptr<Runner> program_runner(std::vector<std::string> command, const Path& scratch) {
  return std::make_unique<ProgramRunner>(std::move(command), scratch);
}

Breakdown crash_of(const process::Ending& ending, const Path& errors, std::size_t suspect) {
  const std::string tail = process::file_tail(errors, 1024);
  const std::string_view last_line = trimmed(split(trimmed(tail), '\n').back());
  return {
      MismatchKind::crash,
      last_line.empty() ? ending.text() : fmt::format("{}: {}", ending.text(), quote(last_line)),
      suspect, ending.not_runnable()};
}

}  // namespace everyn::candidate
