#include "options/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdlib>

#include "model/leg.hpp"
#include "os/signals.hpp"
#include "base/stop.hpp"
#include "text/text.hpp"
#include "os/console.hpp"
#include "sweep/driver.hpp"

namespace everyn {
namespace {

std::string footer(const std::vector<std::string>& examples) {
  return fmt::format("Examples:\n  {}\n\nExit status: {}.", joined(examples, "\n  "),
                     kExitStatusHelp);
}

void declare(CLI::App& app, const Option& option) {
  if (!option.positional() && option.value.empty()) {
    app.add_flag(option.name)->description(option.help)->disable_flag_override();
    return;
  }
  CLI::Option* const added = app.add_option(option.name)->description(option.help);
  added->option_text(option.positional() ? " " : option.value)->required(option.required);
  if (option.repeats) added->take_all();
  if (option.repeats && option.positional()) added->expected(1, -1)->allow_extra_args();
}

void declare(CLI::App& app, const Program& program) {
  app.set_version_flag("--version", "everyn " + version_text());
  app.require_subcommand(1);
  app.get_formatter()->column_width(28);
  std::vector<std::string> examples;
  for (const Command& command : program.commands) {
    CLI::App* const sub = app.add_subcommand(command.name, command.summary);
    sub->group("Commands")->footer(footer(command.examples))->allow_extras();
    for (const Option& option : command.options) declare(*sub, option);
    examples.push_back(command.examples.front());
  }
  app.footer(footer(examples));
}

const Command& chosen_command(const Program& program, const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : program.commands) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  throw BadInput("unknown command {}; did you mean '{}'? See `{} --help`", quote(name),
                 nearest_name(name, names), program.name);
}

Arguments typed_arguments(const CLI::App& app, const Command& command) {
  Arguments arguments;
  std::vector<std::string> names{"--help"};
  for (const Option& option : command.options) {
    const CLI::Option* const parsed = app.get_option(option.long_name());
    if (parsed->count() > 1 && !option.repeats && !option.value.empty()) {
      throw BadInput("{} is given more than once; keep one", option.long_name());
    }
    if (parsed->count() > 0) arguments.set(option.long_name(), parsed->results());
    if (!option.positional()) names.push_back(option.long_name());
  }
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    if (!extra.starts_with('-'))
      throw BadInput("unexpected argument {}; quote a value that has spaces", quote(extra));
    throw BadInput("unknown option {} for {}; did you mean {}?", quote(extra), command.name,
                   nearest_name(split(extra, '=').front(), names));
  }
  return arguments;
}

ExitCode parse_and_run(const Program& program, std::vector<std::string> arguments) {
  CLI::App app(program.summary, program.name);
  declare(app, program);
  const std::string first = arguments.empty() ? "" : arguments.front();
  const std::string& default_name = program.commands.front().name;
  if (program.first_command_is_default && first != default_name && first != "--version") {
    arguments.insert(arguments.begin(), default_name);
  }
  if (arguments.empty()) {
    print_error(app.help());
    return ExitCode::bad_input;
  }
  const std::string name = arguments.front();
  if (name != "--help" && name != "-h" && name != "--version") chosen_command(program, name);
  std::ranges::reverse(arguments);
  try {
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    print(request.get_name() == "CallForVersion" ? app.version() + '\n' : app.help());
    return ExitCode::holds;
  } catch (const CLI::ParseError& error) {
    throw BadInput("{}; see `{} {} --help`", printable(error.what()), program.name, name);
  }
  const Command& command = chosen_command(program, name);
  return command.run(typed_arguments(*app.get_subcommand(name), command));
}

ExitCode run_guarded(const Program& program, std::vector<std::string> arguments) {
  const auto fail = [](ExitCode code, std::string_view message) {
    print_error(fmt::format("everyn: {}\n", message));
    return code;
  };
  try {
    return parse_and_run(program, std::move(arguments));
  } catch (const BadInput& error) {
    return fail(ExitCode::bad_input, error.what());
  } catch (const Abandoned&) {
    return fail(ExitCode::incomplete, "stopped before any result");
  } catch (const std::bad_alloc&) {
    return fail(ExitCode::error, "out of memory");
  } catch (const std::exception& error) {
    return fail(ExitCode::error, error.what());
  }
}

}  // namespace

int run_program(const Program& program, std::vector<std::string> arguments) {
  survive_failed_writes();
  const auto code = static_cast<int>(run_guarded(program, std::move(arguments)));
  if (Driver::left_workers_behind()) std::_Exit(code);
  return code;
}

}  // namespace everyn
