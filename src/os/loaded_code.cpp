#include "os/loaded_code.hpp"

#include <link.h>

#include <random>

#include "base/errors.hpp"
#include "os/environment.hpp"
#include "os/fingerprint.hpp"
#include "os/mappings.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

std::vector<MappedRange> code_mappings(pid_t process) {
  std::vector<MappedRange> ranges = mapped_ranges(process);
  std::erase_if(ranges, [](const MappedRange& range) {
    return !range.executable || !range.file.starts_with('/');
  });
  return ranges;
}

constexpr const char* kLibraryPath = "LD_LIBRARY_PATH";
constexpr const char* kPythonPath = "PYTHONPATH";

std::vector<Path> folders_in(const std::string& variable) {
  std::vector<Path> folders;
  for (const std::string& folder : words_of(environment_variable(variable.c_str()), ":"))
    folders.push_back(std::filesystem::absolute(folder).lexically_normal());
  return folders;
}

std::optional<Path> search(const std::string& variable, const Path& name) {
  for (const Path& folder : folders_in(variable)) {
    if (std::error_code missing; std::filesystem::exists(folder / name, missing))
      return folder / name;
  }
  return std::nullopt;
}

std::filesystem::file_time_type time_written(const Path& file) {
  std::error_code missing;
  return std::filesystem::last_write_time(file, missing);
}

}  // namespace

CodeFile code_file(const Path& path) {
  try {
    if (std::error_code missing; std::filesystem::is_regular_file(path, missing))
      return {path, fingerprint_file(path)};
  } catch (const BadInput&) {  // NOLINT(bugprone-empty-catch): it may be run, but not read
  }
  std::random_device random;
  return {path, fmt::format("unknown {:08x}{:08x}", random(), random())};
}

std::string late_path(const Path& path) {
  for (const char* variable : {kLibraryPath, kPythonPath}) {
    for (const Path& folder : folders_in(variable)) {
      const Path name = path.lexically_normal().lexically_relative(folder);
      if (!name.empty() && *name.begin() != ".." && search(variable, name) == folder / name)
        return fmt::format("${}/{}", variable, name.string());
    }
  }
  return path;
}

CodeFile found_now(const CodeFile& late) {
  const std::string& path = late.path;
  const std::size_t slash = path.find('/');
  // The loader would take a namesake on its path before one of the system's.
  const Path file = path.starts_with('$') && slash != std::string::npos
                        ? search(path.substr(1, slash - 1), path.substr(slash + 1)).value_or("")
                        : search(kLibraryPath, Path(path).filename()).value_or(path);
  return {path, code_file(file).fingerprint, true};
}

std::vector<Path> opened_libraries() {
  std::vector<Path> paths;
  ::dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
        if (const Path name = library->dlpi_name; name.has_parent_path())
          static_cast<std::vector<Path>*>(found)->push_back(name);
        return 0;
      },
      &paths);
  return paths;
}

std::string file_mapped_at(pid_t process, u64 address) {
  for (const MappedRange& mapping : code_mappings(process)) {
    if (mapping.first <= address && address < mapping.end) return mapping.file;
  }
  return "";
}

void LoadedCode::add(CodeFile build) {
  const std::scoped_lock lock(mutex_);
  files_.push_back(std::move(build));
}

std::optional<Path> LoadedCode::add_files(const std::vector<Path>& paths) {
  constexpr std::string_view kDeleted = " (deleted)";
  const std::scoped_lock lock(mutex_);
  std::optional<Path> first;
  for (const Path& path : paths) {
    // A file that is rebuilt while a process has it loaded gets this mark, and is still the old
    // one.
    std::string name = path;
    if (name.ends_with(kDeleted)) name.resize(name.size() - kDeleted.size());
    std::error_code missing;
    const Path real = std::filesystem::weakly_canonical(name, missing);
    const bool is_new = written_.emplace(real, time_written(path)).second;
    written_.emplace(name, time_written(path));
    if (!is_new) continue;
    files_.push_back(code_file(path));
    if (!first) first = path;
  }
  return first;
}

std::optional<Path> LoadedCode::add_mapped(pid_t process, const Path& except) {
  std::vector<Path> paths;
  for (const MappedRange& mapping : code_mappings(process)) {
    if (mapping.file != except) paths.emplace_back(mapping.file);
  }
  return add_files(paths);
}

std::vector<CodeFile> LoadedCode::files() const {
  const std::scoped_lock lock(mutex_);
  return files_;
}

void LoadedCode::require_unchanged() const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [file, time] : written_) {
    if (time_written(file) != time) refuse_changed_code(file);
  }
}

void refuse_changed_code(const Path& file) {
  throw RunError("{} changed during the run, so later results would be of other code",
                 shell_word(file.string()));
}

}  // namespace everyn
