#include "options/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include "os/console.hpp"
#include "os/origin.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

std::string footer(const std::vector<std::string>& examples, std::string_view exit_status) {
  return fmt::format("Examples:\n  {}\n\nExit status: {}.", joined(examples, "\n  "), exit_status);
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
    sub->group("Commands")->footer(footer(command.examples, command.exit_status))->allow_extras();
    for (const Option& option : command.options) declare(*sub, option);
    examples.push_back(command.examples.front());
  }
  app.footer(footer(examples, kExitStatusHelp));
}

const Command& chosen_command(const Program& program, const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : program.commands) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  if (name.starts_with('-')) {
    throw BadInput("{} is an option, and a command such as '{}' must come first. See `{} --help`",
                   quote(name), names.front(), program.name);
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

// A shell variable that is not set leaves `--ledger= --json` or `--ledger --json`, and CLI11 would
// take the next option as the value.
void refuse_missing_values(const Command& command, const std::vector<std::string>& arguments) {
  const auto option_named = [&](std::string_view word) {
    return std::ranges::find_if(command.options, [&](const Option& option) {
      return !option.positional() && std::ranges::count(split(option.name, ','), word) > 0;
    });
  };
  for (auto word = arguments.begin(); word != arguments.end() && *word != "--"; ++word) {
    const std::string_view name = split(*word, '=').front();
    const auto option = option_named(name);
    if (option == command.options.end() || option->value.empty()) continue;
    if (word->size() == name.size() + 1)
      throw BadInput("{}: the value is empty; write {} {}", *word, name, option->value);
    if (*word == name && word + 1 != arguments.end() &&
        option_named(split(word[1], '=').front()) != command.options.end()) {
      throw BadInput("{0} has no value before {1}; write {0} {2}", name, quote(word[1]),
                     option->value);
    }
  }
}

}  // namespace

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
  if (name != "--help" && name != "-h" && name != "--version")
    refuse_missing_values(chosen_command(program, name), arguments);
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

}  // namespace everyn
