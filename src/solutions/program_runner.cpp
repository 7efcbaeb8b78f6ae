// Starts a program anew for each batch, with the values in a file on its standard input, and reads
// the names that it prints.
#include <fmt/format.h>

#include "counter/rules.hpp"
#include "solutions/runner.hpp"
#include "text/decoder.hpp"
#include "text/text.hpp"

namespace everyn::solutions {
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
  explicit ProgramRunner(const toolchain::Runnable& program)
      : program_(program), folder_(program.scratch), launch_(program.launch_in(folder_.path())) {
    launch_.environment["OUTPUT_PATH"] = answer_file_;
    launch_.output = folder_.path() / "output";
  }

  void start(const Batch& batch, bool /*fresh*/) override {
    child_.reset();
    size_ = batch.size;
    std::string input = fmt::format("{}\n", batch.size);
    for (std::size_t i = 0; i < batch.size; ++i)
      (input += fmt::format_int(batch.at(i)).c_str()) += '\n';
    launch_.input = folder_.write("input", input);
    for (const Path& old :
         {answer_file_, launch_.output, launch_.errors, folder_.path() / "loaded"})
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
    std::ignore = program_.note_listed_files(folder_.path());
    program_.code->require_unchanged();

    // A program that opens $OUTPUT_PATH is free to print what it likes on standard output.
    const bool uses_file = process::size_of_file(answer_file_) > 0 ||
                           (std::filesystem::exists(answer_file_) && !(ending && ending->clean()));
    const Path& source = uses_file ? answer_file_ : launch_.output;
    const std::size_t ample = 64 * size_ + kReadBufferSize;
    const bool overlong = process::size_of_file(source) > ample;
    std::string text = process::file_head(source, ample);
    if (ending && !overlong) text = decoded_text(std::move(text), "the solution's output");
    Reading reading(text, size_);
    Answers answers;
    answers.failure = failure_of(ending, reading, size_, overlong);
    answers.winners = std::move(reading.winners);
    if (ending && !has_read) answers.unprompted_output = std::move(text);
    answers.not_runnable = ending && ending->not_runnable();
    return answers;
  }

  [[nodiscard]] std::optional<RunFailure> failure_of(std::optional<process::Ending> ending,
                                                     const Reading& reading, std::size_t wanted,
                                                     bool overlong) const {
    const std::size_t suspect = std::min(reading.count, std::max<std::size_t>(wanted, 1) - 1);
    const auto bad_output = [&](std::string detail) {
      return RunFailure{MismatchKind::output, std::move(detail), suspect};
    };
    if (overlong || process::size_of_file(launch_.output) >= kMaxOutput ||
        process::size_of_file(launch_.errors) >= kMaxOutput) {
      return bad_output("output without end");
    }
    const bool surplus = reading.count == wanted && !reading.stray_line.empty();
    if (surplus) return bad_output(fmt::format("a surplus line, {}", quote(reading.stray_line)));
    if (!ending) return RunFailure{MismatchKind::hang, "", suspect};
    if (!ending->clean()) {
      const toolchain::Death death = toolchain::death_of(*ending, launch_.errors);
      return RunFailure{death.kind, death.detail, suspect, death.from_outside};
    }
    if (!reading.stray_line.empty())
      return bad_output(fmt::format("{} is neither Louise nor Richard", quote(reading.stray_line)));
    if (reading.count < wanted) return bad_output("it ended with an answer missing");
    return std::nullopt;
  }

  toolchain::Runnable program_;
  process::ScratchFolder folder_;
  Path answer_file_ = folder_.path() / "answers";
  process::Launch launch_;
  std::size_t size_ = 0;
  std::unique_ptr<process::Child> child_;
};

}  // namespace

std::unique_ptr<Runner> program_runner(const toolchain::Runnable& program) {
  return std::make_unique<ProgramRunner>(program);
}

}  // namespace everyn::solutions
