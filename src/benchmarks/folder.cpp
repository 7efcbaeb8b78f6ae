#include "benchmarks/folder.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "base/errors.hpp"
#include "os/fingerprint.hpp"
#include "os/resources.hpp"
#include "os/threads.hpp"
#include "text/text.hpp"

namespace everyn::benchmarks {
namespace {

std::vector<Path> files_in(const Path& folder) {
  std::vector<Path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    std::error_code unreadable;  // reading the file will say so
    if (entry.path().filename().string().starts_with('.') || entry.is_directory(unreadable) ||
        entry.path().extension() == ".html") {
      continue;
    }
    if (entry.is_other(unreadable))
      throw BadInput("{} is not a plain file", quote(entry.path().string()));
    files.push_back(entry.path());
    if (files.size() > kMaxFiles)
      throw BadInput("folder {} has more than {} files", quote(folder.string()), kMaxFiles);
  }
  if (error) throw BadInput("cannot read folder {}: {}", quote(folder.string()), error.message());
  if (files.empty()) throw BadInput("folder {} has no files", quote(folder.string()));
  std::ranges::sort(
      files, [](const Path& a, const Path& b) { return ::strverscmp(a.c_str(), b.c_str()) < 0; });
  return files;
}

struct FileRead {
  Results results{};
  std::string fingerprint{};
  std::exception_ptr error{};
};

FileRead read_medians(const Path& file, bool cpu_time) {
  FileRead read;
  try {
    std::string bytes = read_file(file, kMaxResultBytes);
    read.fingerprint = fingerprint(bytes);
    read.results = read_results(std::move(bytes), quote(file.string()), cpu_time);
    for (Benchmark& benchmark : read.results.benchmarks) {
      Benchmark one{.name = benchmark.name, .definition = benchmark.definition};
      one.add_run(benchmark);
      benchmark = std::move(one);
    }
  } catch (const BadInput&) {
    read.error = std::current_exception();
  }
  return read;
}

std::vector<FileRead> read_all(const std::vector<Path>& files, bool cpu_time) {
  // Each thread holds a whole parsed file, so their number bounds the memory.
  constexpr unsigned kMostThreads = 8;
  std::vector<FileRead> reads(files.size());
  const unsigned threads = startable_threads(std::min(usable_threads(), kMostThreads));
  tbb::task_arena(static_cast<int>(threads)).execute([&] {
    tbb::parallel_for(std::size_t{0}, files.size(),
                      [&](std::size_t i) { reads[i] = read_medians(files[i], cpu_time); });
  });
  for (const FileRead& read : reads) {
    if (read.error) std::rethrow_exception(read.error);
  }
  return reads;
}

// Of files with the same bytes, the original is the oldest that is not a link.
bool is_more_original(const Path& file, const Path& other) {
  return std::pair{is_symlink(file), last_write_time(file)} <
         std::pair{is_symlink(other), last_write_time(other)};
}

}  // namespace

Folder read_folder(const Path& path, bool cpu_time) {
  const std::vector<Path> files = files_in(path);
  std::vector<FileRead> reads = read_all(files, cpu_time);
  // A copy, or a link such as "latest", would pass for a run with no noise.
  std::map<std::string, std::size_t> originals;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto [original, fresh] = originals.try_emplace(reads[i].fingerprint, i);
    if (!fresh && is_more_original(files[i], files[original->second])) original->second = i;
  }
  Folder folder;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (originals.at(reads[i].fingerprint) == i)
      folder.runs.push_back({files[i].filename().string(), std::move(reads[i].results)});
  }
  if (folder.runs.size() < files.size()) {
    folder.notes.push_back(
        fmt::format("Copies of one file count once, which leaves {} of the {} in {}.",
                    folder.runs.size(), files.size(), quote(path.string())));
  }
  return folder;
}

Results as_repetitions(const std::vector<SavedRun>& runs) {
  Results all;
  all.files = runs.size();
  std::map<std::string, std::size_t> places;
  std::set<std::string> differences;
  std::optional<std::string> dispute;
  for (const auto& [file, run] : runs) {
    for (const Benchmark& benchmark : run.benchmarks) {
      const auto [place, fresh] = places.try_emplace(benchmark.name, all.benchmarks.size());
      if (fresh)
        all.benchmarks.push_back({.name = benchmark.name, .definition = benchmark.definition});
      Benchmark& sum = all.benchmarks[place->second];
      sum.add_run(benchmark);
      if (sum.definition != benchmark.definition) {
        differences.insert(
            fmt::format("threads timed by {}, then by {}", sum.definition, benchmark.definition));
      }
    }
    for (const std::string& difference : setting_differences(all, run))
      differences.insert(difference);
    if (const auto disagreement = sweep_disagreement(all, run)) {
      dispute = disagreement;
      differences.insert(*disagreement);
    }
    all.context.insert(run.context.begin(), run.context.end());
    if (!all.sweep) all.sweep = run.sweep;
  }
  // It cannot be told which of the sweeps is wrong, so none of their times counts.
  if (dispute) all.benchmarks[places.at("sweep")] = {.name = "sweep", .failures = {*dispute}};
  all.mixed_context.assign(differences.begin(), differences.end());
  return all;
}

Results read_side(const Path& path, bool cpu_time) {
  const auto read_whole = [&](const Path& file) {
    return read_results(read_file(file, kMaxResultBytes), quote(file.string()), cpu_time);
  };
  if (std::error_code missing; !std::filesystem::is_directory(path, missing))
    return read_whole(path);
  const Folder folder = read_folder(path, cpu_time);
  Results results = folder.runs.size() == 1 ? read_whole(path / folder.runs.front().file)
                                            : as_repetitions(folder.runs);
  results.notes = folder.notes;
  return results;
}

}  // namespace everyn::benchmarks
