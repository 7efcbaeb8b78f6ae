// A build tool: writes the man page and the bash completion from the commands' own declarations.
#include <fmt/format.h>

#include "base/version.hpp"
#include "cli/claims.hpp"
#include "cli/commands.hpp"
#include "os/replace_file.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    switch (c) {
      case '-': escaped += "\\-"; break;
      case '\\': escaped += "\\e"; break;
      case '\'': escaped += "\\(aq"; break;
      case '^': escaped += "\\(ha"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string man_page(const Program& program) {
  std::string page = fmt::format(
      ".TH EVERYN 1 \"\" \"everyn {}\"\n.SH NAME\neveryn \\- {}\n.SH SYNOPSIS\n.B everyn\n.I "
      "COMMAND\n[\\fIOPTION\\fR]...\n.SH COMMANDS\n",
      kVersion, program.summary);
  for (const Command& command : program.commands) {
    page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.summary));
    for (const Option& option : command.options) {
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(option.name), option.value,
                          roff(option.help));
    }
    if (command.exit_status != kExitStatusHelp)
      page += fmt::format(".PP\nExit status: {}.\n", command.exit_status);
    page += ".PP\n.nf\n";
    for (const std::string& example : command.examples) page += roff("$ " + example) + '\n';
    page += ".fi\n";
  }
  return page +
         fmt::format(
             ".SH EXIT STATUS\n{}.\n.SH SEE ALSO\nThe manual is installed in share/doc/everyn.\n",
             kExitStatusHelp);
}

std::string completion_script(const Program& program) {
  std::vector<std::string> names;
  std::string cases;
  for (const Command& command : program.commands) {
    names.push_back(command.name);
    std::vector<std::string> words{"--help"};
    bool takes_claim = false;
    for (const Option& option : command.options) {
      if (!option.positional()) words.push_back(option.long_name());
      takes_claim |= option.name == "CLAIM";
    }
    cases += fmt::format("    {}) options='{}'{} ;;\n", command.name, joined(words, " "),
                         takes_claim ? " words=$claims" : "");
  }
  return fmt::format(R"(# bash completion for everyn
_everyn() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} options='--help --version' words=''
  local claims='{}'
  case ${{COMP_WORDS[1]}} in
{}  esac
  case ${{COMP_WORDS[COMP_CWORD - 1]}} in
    --inputs) words='range spread edges random' ;;
    --kernel) words='auto scalar portable sse4 avx2 avx512 neon' ;;
    --method) words='auto sweep proof' ;;
    --ledger | --gaps-of | --inputs-from | --code | --html | --smt2) words='' ;;
  esac
  if ((COMP_CWORD == 1)); then words='{}'; fi
  if [[ $current == -* ]]; then words=$options; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _everyn everyn
)",
                     joined(claim_names(), " "), cases, joined(names, " "));
}

}  // namespace
}  // namespace everyn::cli

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const everyn::Program program = everyn::cli::everyn_program();
  everyn::replace_file(argv[1], everyn::cli::man_page(program));
  everyn::replace_file(argv[2], everyn::cli::completion_script(program));
}
