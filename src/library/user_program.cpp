#include "library/user_program.hpp"

#include <set>

#include "inputs/input_text.hpp"
#include "os/console.hpp"
#include "os/exit.hpp"
#include "os/replace_file.hpp"
#include "report/suite_report.hpp"
#include "report/text_report.hpp"
#include "run/output_path.hpp"
#include "run/sweep_run.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

using NamedClaims = std::vector<NamedClaim>;

// In the program's order.
NamedClaims selected(const NamedClaims& claims, const std::vector<std::string>& only) {
  if (claims.empty()) throw BadInput("this program has no checks");
  std::vector<std::string> names;
  for (const NamedClaim& claim : claims) {
    if (std::ranges::count(names, claim.name) > 0)
      throw BadInput("this program has two checks named {}; rename one", quote(claim.name));
    names.push_back(claim.name);
  }
  for (const std::string& name : only) {
    if (std::ranges::count(names, name) > 0) continue;
    throw BadInput("--only {}: there is no such check; did you mean {}? See --list", quote(name),
                   quote(nearest_name(name, names)));
  }
  NamedClaims chosen = claims;
  std::erase_if(chosen, [&](const NamedClaim& claim) {
    return !only.empty() && std::ranges::count(only, claim.name) == 0;
  });
  return chosen;
}

// "night.ledger" becomes "night.expf.ledger". Other bytes are escaped, so no two names meet.
Path ledger_of_check(const Path& typed, std::string_view check) {
  std::string name = typed.stem().string() + '.';
  for (const char c : check) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                       c == '-' || c == '_';
    name += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return typed.parent_path() / (name + typed.extension().string());
}

bool can_be_read_only_once(const Path& path) {
  std::error_code missing;
  return std::filesystem::is_other(path, missing);
}

class Suite {
 public:
  Suite(const std::string& path, const NamedClaims& all, const Arguments& arguments,
        RemoteWorkers& remote)
      : name_(Path(path).filename()),
        claims_(selected(all, arguments.all("--only"))),
        has_others_(all.size() > 1),
        options_(read_sweep_options(arguments)),
        junit_(output_path(arguments, "--junit")),
        remote_(remote) {
    arguments.at_most_one_of({"--junit", "--estimate"});
    options_.command = shell_word(path) + " sweep";
    if (several() && (options_.gaps_of || options_.estimate)) {
      throw BadInput("{} is for one check; name it with --only",
                     options_.gaps_of ? "--gaps-of" : "--estimate");
    }
    if (several() && options_.inputs_from && can_be_read_only_once(*options_.inputs_from)) {
      throw BadInput(
          "--inputs-from {}: each check reads the list again, which a pipe or a terminal does not "
          "allow; save it as a file, or name one check with --only",
          quote(options_.inputs_from->string()));
    }
  }

  [[nodiscard]] ExitCode list() const {
    for (const NamedClaim& claim : claims_) print(printable(claim.name) + '\n');
    return ExitCode::holds;
  }

  ExitCode run() {
    const ExitWatch exit_watch;
    if (options_.estimate) return run_sweep(options_, claims_.front().make, remote_);
    const Deadline deadline(options_.time_limit);
    // What is wrong with the last check should not show only after hours of the others.
    for (const NamedClaim& claim : several() ? claims_ : NamedClaims())
      plan_without_writing(options_for(claim), claim.make, remote_.hosts());
    std::vector<Summary> results(claims_.size());
    for (std::size_t i = 0; i < claims_.size(); ++i)
      results[i].job.claim = {.name = claims_[i].name, .candidate = {CandidateKind::function}};
    for (std::size_t i = 0; i < claims_.size(); ++i) {
      // If the process dies, the file tells how far it got, and no earlier one stands in for it.
      if (junit_ && !is_stream(*junit_)) replace_file(*junit_, junit_report(name_, results));
      results[i] = sweep_to_summary(options_for(claims_[i]), claims_[i].make, remote_, deadline);
      if (several()) print_one_of_several(results[i]);
    }
    if (several()) {
      print(options_.json ? suite_json(results) : suite_text(name_, results));
    } else {
      print_summary(results.front(), options_.json);
    }
    if (junit_) replace_file(*junit_, junit_report(name_, results));
    return exit_code_of(suite_verdict(results));
  }

 private:
  [[nodiscard]] bool several() const { return claims_.size() > 1; }

  [[nodiscard]] SweepOptions options_for(const NamedClaim& claim) const {
    SweepOptions options = options_;
    if (has_others_) options.command += " --only " + shell_word(claim.name);
    if (several() && options.ledger) options.ledger = ledger_of_check(*options.ledger, claim.name);
    return options;
  }

  void print_one_of_several(const Summary& result) const {
    if (!result.error.empty()) inform(printable(result.error));
    if (!options_.json) print(text_report(result, use_colour()) + '\n');
  }

  std::string name_;
  NamedClaims claims_;
  bool has_others_;
  SweepOptions options_;
  std::optional<Path> junit_;
  RemoteWorkers& remote_;
};

std::vector<Option> user_options() {
  std::vector<Option> options = function_sweep_options();
  options.insert(options.end(), {{"--list", "", "Print the names of the checks"},
                                 {"--only", "NAME", "Run only this check", true}});
  return options;
}

}  // namespace

Program user_program(const char* path, std::vector<NamedClaim> claims, RemoteWorkers& remote) {
  const std::string name = Path(path).filename();
  const std::string summary =
      claims.size() == 1 ? fmt::format("Check {} on every input of its domain, or of a range in it",
                                       printable(claims.front().name))
                         : fmt::format("Run {}, each on every input of its domain",
                                       counted(claims.size(), "check"));
  const Command sweep{
      "sweep",
      summary,
      user_options(),
      {name + " --inputs edges --json",
       name + " --inputs spread --ledger run.ledger --time-limit 8h"},
      [claims = std::move(claims), &remote, path = std::string(path)](const Arguments& arguments) {
        Suite suite(path, claims, arguments, remote);
        return arguments.has("--list") ? suite.list() : suite.run();
      }};
  return {name, summary, {sweep}, true};
}

}  // namespace everyn
