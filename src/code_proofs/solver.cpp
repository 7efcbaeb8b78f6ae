#include "code_proofs/solver.hpp"

#include <fmt/format.h>

#include <charconv>
#include <list>

#include "code_proofs/prover.hpp"
#include "text/text.hpp"

namespace everyn::code_proofs {
namespace {

constexpr Seconds kSecondOpinion{0.25};

std::vector<std::vector<std::string>> installed_solvers() {
  std::vector<std::vector<std::string>> commands{{"cvc5", "--solve-bv-as-int=sum"}, {"z3"}};
  std::erase_if(commands,
                [](const auto& command) { return !process::find_program(command.front()); });
  return commands;
}

// From a line such as "((a0 #x00ff))", "((a0 #b101))" or "((a0 true))".
std::optional<u64> value_in(std::string_view line) {
  if (line.ends_with(" true))") || line.ends_with(" false))"))
    return line.ends_with(" true))") ? 1 : 0;
  const std::size_t mark = line.find('#');
  if (mark == std::string_view::npos || mark + 2 >= line.size()) return std::nullopt;
  u64 value = 0;
  const auto read = std::from_chars(line.data() + mark + 2, line.data() + line.size(), value,
                                    line[mark + 1] == 'x' ? 16 : 2);
  return read.ec == std::errc() ? std::optional{value} : std::nullopt;
}

// The verdict must be the first line: a solver that has complained may have skipped an assertion.
std::optional<SolverAnswer> answer_in(const std::string& output, std::size_t arguments) {
  const std::vector<std::string_view> lines = split(output, '\n');
  if (!lines.empty() && lines.front() == "unsat") return SolverAnswer();
  if (lines.size() <= arguments || lines.front() != "sat") return std::nullopt;
  std::vector<u64> values;
  for (std::size_t i = 1; i <= arguments; ++i) {
    const auto value = value_in(lines[i]);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return SolverAnswer{"", values};
}

std::string name_and_version(const std::string& solver, const process::ScratchFolder& scratch) {
  const std::string said = process::capture({{solver, "--version"}}, scratch, Seconds(10)).output;
  const std::size_t word = said.find("version ");
  if (word == std::string::npos) return solver;
  const std::size_t start = word + std::string_view("version ").size();
  return fmt::format("{} {}", solver,
                     printable(said.substr(start, said.find_first_of(" \n", start) - start)));
}

struct RunningSolver {
  explicit RunningSolver(process::Launch how) : launch(std::move(how)), child(launch) {}

  process::Launch launch;
  process::Child child;
};

}  // namespace

bool has_solver() { return !installed_solvers().empty(); }

std::optional<SolverAnswer> ask_solvers(const std::string& script, std::size_t arguments,
                                        const process::ScratchFolder& scratch, Seconds limit,
                                        bool is_proof) {
  std::string text = "(set-option :produce-models true)\n" + script;
  for (std::size_t i = 0; i < arguments; ++i) text += fmt::format("(get-value (a{}))\n", i);
  const Path file = scratch.write("question.smt2", text);
  const auto commands = installed_solvers();
  std::list<RunningSolver> running;
  for (std::vector<std::string> command : commands) {
    const Path output = scratch.path() / (command.front() + "-output");
    command.push_back(file);
    running.emplace_back(process::Launch{.command = std::move(command),
                                         .output = output,
                                         .memory_bytes = kProofMemory / commands.size()});
  }
  const auto has_ended = [](const RunningSolver& one) { return one.child.ending().has_value(); };
  std::optional<SolverAnswer> found;
  for (const Stopwatch watch; !running.empty() && watch.elapsed() < limit;) {
    running.front().child.wait(
        [&](Seconds /*waited*/) { return watch.elapsed() > limit || has_ended(running.back()); });
    const auto done = std::ranges::find_if(running, has_ended);
    if (done == running.end()) continue;
    const auto answer =
        answer_in(process::file_head(done->launch.output, kReadBufferSize), arguments);
    if (answer && (!found || answer->failing)) {
      found = SolverAnswer{done->launch.command.front(), answer->failing};
      limit = is_proof && !answer->failing ? watch.elapsed() + kSecondOpinion : Seconds(0);
    }
    running.erase(done);
  }
  running.clear();
  if (found && is_proof) found->solver = name_and_version(found->solver, scratch);
  return found;
}

}  // namespace everyn::code_proofs
