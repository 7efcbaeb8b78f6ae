#include <wordexp.h>

#include <cstdlib>
#include <map>

#include "candidate/solution.hpp"
#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn::candidate {
namespace {

namespace fs = std::filesystem;

// Cuts at spaces and operators outside quotes, keeping the quotes. What follows '>' or tee is
// written by the command and says nothing of its code.
std::vector<std::string> raw_words(std::string_view command) {
  std::vector<std::string> words(1);
  char open_quote = 0;
  bool escaped = false;
  bool is_target = false;
  for (const char c : std::string(command) + ' ') {
    if (open_quote != 0 || escaped ||
        std::string_view(" \t\n;&|<>()=").find(c) == std::string_view::npos) {
      words.back() += c;
      if (!escaped && (c == '\'' || c == '"') && (open_quote == 0 || open_quote == c))
        open_quote = open_quote == 0 ? c : '\0';
      escaped = !escaped && c == '\\' && open_quote != '\'';
      continue;
    }
    if (!words.back().empty() && std::exchange(is_target, false)) words.back().clear();
    is_target |= c == '>' || words.back() == "tee";
    if (!words.back().empty()) words.emplace_back();
  }
  return words;
}

// As the shell would expand them, short of running anything.
std::vector<std::string> shell_words(std::string_view command) {
  std::vector<std::string> words;
  for (const std::string& raw : raw_words(command)) {
    wordexp_t expansion{};
    if (::wordexp(raw.c_str(), &expansion, WRDE_NOCMD) != 0) continue;
    words.insert(words.end(), expansion.we_wordv, expansion.we_wordv + expansion.we_wordc);
    ::wordfree(&expansion);
  }
  return words;
}

std::vector<Path> named_files(std::string_view command) {
  const std::vector<std::string> words = shell_words(command);
  std::vector<Path> folders{""};
  std::error_code ignored;
  for (const std::string& word : words) {
    if (fs::is_directory(word, ignored))
      folders.emplace_back(word);  // as in `cd DIR` or `java -cp DIR`
  }
  const char* const search_path = std::getenv("PATH");
  const auto on_path = split(search_path != nullptr ? search_path : "", ':');
  std::vector<Path> files;
  for (const std::string& word : words) {
    for (const Path& folder : folders) {
      // Java, `python3 -m` and Node take a name without its ending.
      for (const char* ending : {"", ".class", ".py", ".js"}) {
        if (const Path file = folder / (word + ending); fs::is_regular_file(file, ignored))
          files.push_back(file);
      }
    }
    const auto holder = std::ranges::find_if(on_path, [&](std::string_view folder) {
      return fs::is_regular_file(Path(folder) / word, ignored);
    });
    if (holder != on_path.end() && word.find('/') == std::string::npos)
      files.push_back(Path(*holder) / word);
  }
  return files;
}

}  // namespace

Solution command_solution(const std::string& command, const process::ScratchFolder& scratch) {
  if (trimmed(command).empty())
    throw BadInput("--program: the command is empty; give one, such as 'java Solution'");
  std::string identity = command;
  std::map<Path, fs::file_time_type> written;
  for (const Path& file : named_files(command)) {
    written[file] = fs::last_write_time(file);
    identity += '\n' + fingerprint_file(file);
  }
  return {fingerprint(identity),
          [command, &scratch] {
            return program_runner(process::shell_command(command), scratch.path());
          },
          [written] {
            for (std::error_code gone; const auto& [file, time] : written) {
              if (fs::last_write_time(file, gone) != time) {
                throw RunError(
                    "{} changed during the run, so later answers would be another program's",
                    quote(file.string()));
              }
            }
          }};
}

}  // namespace everyn::candidate
