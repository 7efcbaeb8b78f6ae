#include "candidate/command_files.hpp"

#include <fmt/format.h>
#include <wordexp.h>

#include <regex>
#include <set>

#include "os/environment.hpp"
#include "text/text.hpp"

namespace everyn::candidate {
namespace {

constexpr std::string_view kBreaks = " \t\n;&|<>()=";
constexpr int kMaxNesting = 8;

struct RawWord {
  std::string text;  ///< With its quotes.
  bool is_assigned = false;
};

// Cuts at spaces and operators outside quotes. What follows '>' or tee is written by the command
// and says nothing of its code.
std::vector<RawWord> raw_words(std::string_view command) {
  std::vector<RawWord> words(1);
  char open_quote = 0;
  bool escaped = false;
  bool is_target = false;
  for (const char c : std::string(command) + ' ') {
    std::string& word = words.back().text;
    if (open_quote != 0 || escaped || kBreaks.find(c) == std::string_view::npos) {
      word += c;
      if (!escaped && (c == '\'' || c == '"') && (open_quote == 0 || open_quote == c))
        open_quote = open_quote == 0 ? c : '\0';
      escaped = !escaped && c == '\\' && open_quote != '\'';
      continue;
    }
    if (!word.empty() && std::exchange(is_target, false)) word.clear();
    is_target |= c == '>' || word == "tee";
    if (word.empty()) continue;
    words.back().is_assigned = c == '=';
    words.emplace_back();
  }
  words.pop_back();
  return words;
}

// The word without what single quotes and backslashes hide from the shell.
std::string live_part(std::string_view raw) {
  std::string live;
  char open_quote = 0;
  for (std::size_t i = 0; i < raw.size(); ++i) {
    const char c = raw[i];
    if (c == '\\' && open_quote != '\'') {
      ++i;
    } else if ((c == '\'' || c == '"') && (open_quote == 0 || open_quote == c)) {
      open_quote = open_quote == 0 ? c : '\0';
      live += ' ';
    } else if (open_quote != '\'') {
      live += c;
    }
  }
  return live;
}

bool runs_its_argument_as_shell_code(const std::vector<std::string>& before) {
  const auto is_shell = [](const std::string& word) {
    const std::string name = Path(word).filename();
    return name == "eval" || (name.ends_with("sh") && name.find('.') == std::string::npos);
  };
  return std::ranges::any_of(before, is_shell);
}

// Java, `python3 -m` and Node take a name without its ending, and the first two take dots for
// folders.
std::vector<std::string> names_for(const std::string& word) {
  std::vector<std::string> names{word, word + ".class", word + ".py", word + ".js"};
  std::string module = word;
  if (word.find('/') == std::string::npos) std::ranges::replace(module, '.', '/');
  if (module.empty() || module.starts_with('/')) return names;
  if (module != word) names.insert(names.end(), {module + ".class", module + ".py"});
  names.push_back(module + "/__main__.py");
  return names;
}

class CommandReader {
 public:
  /// Adds the command's words as the shell would expand them, and those of any command in a word.
  void read(std::string_view command, bool is_shell_code, int depth) {
    const std::vector<RawWord> raw = raw_words(command);
    if (is_shell_code) note_assignments(raw);
    std::vector<std::string> own;
    for (const RawWord& word : raw) {
      if (is_shell_code) note_expansions(live_part(word.text));
      wordexp_t expansion{};
      if (::wordexp(word.text.c_str(), &expansion, WRDE_NOCMD) != 0) continue;
      const std::vector<std::string> expanded(expansion.we_wordv,
                                              expansion.we_wordv + expansion.we_wordc);
      ::wordfree(&expansion);
      for (const std::string& text : expanded) {
        words_.push_back(text);
        read_inside(text, is_shell_code && runs_its_argument_as_shell_code(own), depth);
        own.push_back(text);
      }
    }
  }

  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }
  [[nodiscard]] const std::string& unpinned_by() const { return unpinned_by_; }

 private:
  void unpin(const std::string& cause) {
    if (unpinned_by_.empty()) unpinned_by_ = cause;
  }

  // As in `bash -c 'cd d; ./s.sh'`, or `java -cp a.jar:b.jar`.
  void read_inside(const std::string& word, bool is_shell_code, int depth) {
    if (std::error_code ignored; std::filesystem::exists(word, ignored)) return;
    if (word.find_first_of(kBreaks) == std::string::npos &&
        (!is_shell_code || word.find_first_of("$`") == std::string::npos)) {
      if (word.find(':') == std::string::npos) return;
      for (const std::string_view part : split(word, ':')) words_.emplace_back(part);
    } else if (depth < kMaxNesting) {
      read(word, is_shell_code, depth + 1);
    } else if (is_shell_code) {
      unpin("commands nested too deeply");
    }
  }

  void note_assignments(const std::vector<RawWord>& raw) {
    for (std::size_t i = 0; i < raw.size(); ++i) {
      const bool by_keyword = i > 0 && (raw[i - 1].text == "for" || raw[i - 1].text == "read");
      if (raw[i].is_assigned || by_keyword) assigned_.insert(raw[i].text);
    }
    if (assigned_.contains("PATH")) unpin("a PATH of its own");
  }

  void note_expansions(const std::string& live) {
    // The cut at '(' leaves the '$' of a substitution at the end of its word.
    if (live.find('`') != std::string::npos || live.find("$(") != std::string::npos ||
        live.ends_with('$')) {
      unpin("a command substitution");
    }
    static const std::regex variable(R"(\$\{?([A-Za-z_]\w{0,99}))");
    for (std::sregex_iterator use(live.begin(), live.end(), variable), end; use != end; ++use) {
      const std::string name = (*use)[1];
      const bool set_by_everyn = name == "OUTPUT_PATH" || name == "TMPDIR";
      if (assigned_.contains(name) || (!set_by_everyn && std::getenv(name.c_str()) == nullptr))
        unpin(fmt::format("a variable of its own, ${}", name));
    }
  }

  std::vector<std::string> words_;
  std::set<std::string> assigned_;
  std::string unpinned_by_;
};

}  // namespace

CommandFiles files_of_command(std::string_view command) {
  namespace fs = std::filesystem;
  CommandReader reader;
  reader.read(command, true, 0);
  std::vector<Path> folders{""};
  std::error_code ignored;
  for (const std::string& word : reader.words()) {
    // As in `cd DIR` or `java -cp DIR`. A second `cd` starts from the first.
    const Path below_last = folders.back() / word;
    if (fs::is_directory(word, ignored)) {
      folders.emplace_back(word);
    } else if (!word.empty() && fs::is_directory(below_last, ignored)) {
      folders.push_back(below_last);
    }
  }
  const std::string search_path = environment_variable("PATH");
  const auto on_path = split(search_path, ':');
  CommandFiles found{{}, reader.unpinned_by()};
  for (const std::string& word : reader.words()) {
    for (const Path& folder : folders) {
      for (const std::string& name : names_for(word)) {
        if (const Path file = folder / name; fs::is_regular_file(file, ignored))
          found.files.push_back(file);
      }
    }
    const auto holder = std::ranges::find_if(on_path, [&](std::string_view folder) {
      return fs::is_regular_file(Path(folder) / word, ignored);
    });
    if (holder != on_path.end() && word.find('/') == std::string::npos)
      found.files.push_back(Path(*holder) / word);
  }
  return found;
}

}  // namespace everyn::candidate
