#include "compare/folder.hpp"

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "os/fingerprint.hpp"
#include "text/text.hpp"

namespace everyn::compare {
namespace {

std::set<Path> files_in(const Path& folder) {
  std::set<Path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    std::error_code unreadable;  // reading the file will say so
    if (entry.path().filename().string().starts_with('.') || entry.is_directory(unreadable))
      continue;
    if (entry.is_other(unreadable))
      throw BadInput("{} is not a plain file", quote(entry.path().string()));
    files.insert(entry.path());
    if (files.size() > kMaxRepetitions)
      throw BadInput("folder {} has more than {} files", quote(folder.string()), kMaxRepetitions);
  }
  if (error) throw BadInput("cannot read {}: {}", quote(folder.string()), error.message());
  if (files.empty()) throw BadInput("folder {} has no files", quote(folder.string()));
  return files;
}

}  // namespace

Results as_repetitions(const std::vector<Results>& runs) {
  Results all;
  all.files = runs.size();
  std::map<std::string, std::size_t> places;
  std::set<std::string> differences;
  std::optional<std::string> dispute;
  for (const Results& run : runs) {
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
  std::error_code missing;
  const std::set<Path> files =
      std::filesystem::is_directory(path, missing) ? files_in(path) : std::set{path};
  std::set<std::string> seen;
  std::vector<Results> runs;
  for (const Path& file : files) {
    const std::string bytes = read_file(file, kMaxResultBytes);
    // A copy, or a link such as "latest", would pass for a repetition with no noise.
    if (seen.insert(fingerprint(bytes)).second)
      runs.push_back(read_results(bytes, quote(file.string()), cpu_time));
  }
  Results results = runs.size() == 1 ? runs.front() : as_repetitions(runs);
  if (runs.size() < files.size()) {
    results.notes.push_back(
        fmt::format("Copies of one file count once, which leaves {} of the {} in {}.", runs.size(),
                    files.size(), quote(path.string())));
  }
  return results;
}

}  // namespace everyn::compare
