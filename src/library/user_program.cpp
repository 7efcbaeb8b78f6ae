#include "library/user_program.hpp"

#include "options/function_options.hpp"
#include "os/console.hpp"
#include "os/exit.hpp"
#include "report/suite_report.hpp"
#include "run/output_path.hpp"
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

ExitCode run_selected(const std::string& path, const NamedClaims& all, const Arguments& arguments,
                      RemoteWorkers& remote) {
  const NamedClaims claims = selected(all, arguments.all("--only"));
  SweepOptions options = read_sweep_options(arguments);
  options.command = shell_word(path) + " sweep";
  arguments.at_most_one_of({"--junit", "--estimate"});
  std::optional<Deadline> deadline;
  std::vector<SuiteCheck> checks;
  for (const NamedClaim& claim : claims) {
    checks.push_back({claim.name, all.size() > 1 ? " --only " + shell_word(claim.name) : "",
                      claim.make_pair, [&](const SweepOptions& own) {
                        return run_as_asked(claim.make_pair, own, remote, *deadline);
                      }});
  }
  Suite suite(Path(path).filename(), checks, options, output_path(arguments, "--junit"), remote);
  if (arguments.has("--list")) {
    for (const NamedClaim& claim : claims) print(printable(claim.name) + '\n');
    return ExitCode::holds;
  }
  const ExitWatch exit_watch;
  if (options.estimate) return suite.estimate();
  return exit_code_of(suite_verdict(suite.run(deadline.emplace(options.time_limit))));
}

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
        return run_selected(path, claims, arguments, remote);
      }};
  return {name, summary, {sweep}, true};
}

}  // namespace everyn
