#include "run/output_path.hpp"

#include <algorithm>
#include <array>

#include "ledger/format.hpp"
#include "os/replace_file.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

constexpr std::array kFileOptions{"FILE",      "--code", "--inputs-from", "--ledger",
                                  "--gaps-of", "--html", "--junit",       "--smt2"};

constexpr std::array kSourceEndings{".c",  ".cc",  ".cpp", ".cxx", ".h",
                                    ".hh", ".hpp", ".inc", ".py"};

// Any of these may be an input that no option names, as a header or the running program is.
std::optional<std::string_view> precious_kind_of(const Path& file) {
  std::array<char, kLedgerMagic.size()> bytes{};
  const std::string_view start = read_some(open_to_read(file), bytes, file);
  if (start == kLedgerMagic) return "a ledger";
  if (start.starts_with("\177ELF")) return "a program";
  if (std::ranges::count(kSourceEndings, file.extension()) > 0) return "source code";
  if (file.extension() == ".json") return "a file of results";
  return std::nullopt;
}

// Devices such as /dev/stdout may be shared. A file that is not there yet has only its name.
bool is_same_file(const Path& a, const Path& b) {
  namespace fs = std::filesystem;
  std::error_code unreadable;
  if (fs::exists(a, unreadable))
    return fs::is_regular_file(a, unreadable) && fs::equivalent(a, b, unreadable);
  const auto name = [&](const Path& path) {
    return fs::weakly_canonical(fs::absolute(follow_links(path), unreadable), unreadable);
  };
  return !name(a).empty() && name(a) == name(b);
}

// Only an earlier page is no input.
bool is_input_in(const Path& folder, const Path& file) {
  std::error_code unreadable;
  const std::filesystem::directory_iterator entries(folder, unreadable);
  return file.extension() != ".html" &&
         std::any_of(entries, {}, [&](const Path& entry) { return is_same_file(entry, file); });
}

}  // namespace

std::optional<Path> output_path(const Arguments& arguments, const std::string& option) {
  const auto path = arguments.text(option);
  if (!path) return std::nullopt;
  if (path->empty()) throw BadInput("{}: the file name is empty; name a file", option);
  // Through the links, so that a loop of them is refused before any work.
  const Path target = follow_links(*path);
  if (std::error_code ignored; std::filesystem::is_regular_file(target, ignored)) {
    if (const auto kind = precious_kind_of(target)) {
      throw BadInput("{} {}: that is {}, and was left untouched; name another file", option,
                     quote(*path), *kind);
    }
  }
  if (const auto folder = arguments.text("FOLDER"); folder && is_input_in(*folder, target)) {
    throw BadInput("{} {}: that is one of the files of {}, and was left untouched; name another",
                   option, quote(*path), quote(*folder));
  }
  for (const char* other : kFileOptions) {
    if (const auto named = arguments.text(other);
        named && other != option && is_same_file(*path, *named)) {
      throw BadInput("{} {}: that file is also given as {}, and was left untouched; name another",
                     option, quote(*path), other);
    }
  }
  return path;
}

}  // namespace everyn
