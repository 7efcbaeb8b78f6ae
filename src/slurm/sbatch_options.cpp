#include "slurm/sbatch_options.hpp"

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn::slurm {
namespace {

struct OptionName {
  std::string_view name;
  char letter = 0;
  std::string_view variable{};
};

constexpr OptionName kClusters{"clusters", 'M', "SBATCH_CLUSTERS"};
constexpr OptionName kExclude{"exclude", 'x'};
constexpr OptionName kExport{"export", 0, "SBATCH_EXPORT"};

constexpr auto kKeptForMerge = std::to_array<OptionName>({
    {"account", 'A', "SBATCH_ACCOUNT"},
    {"partition", 'p', "SBATCH_PARTITION"},
    {"qos", 'q', "SBATCH_QOS"},
    {"reservation", 0, "SBATCH_RESERVATION"},
    {"wckey", 0, "SBATCH_WCKEY"},
    {"constraint", 'C', "SBATCH_CONSTRAINT"},
    {"container", 0, "SBATCH_CONTAINER"},
    kExport,
    {"get-user-env", 0, "SBATCH_GET_USER_ENV"},
    {"job-name", 'J', "SBATCH_JOB_NAME"},
    {"cluster-constraint"},
    {"comment"},
    {"export-file"},
    {"gid"},
    {"uid"},
    {"mail-type"},
    {"mail-user"},
    {"mcs-label"},
    {"nice"},
    {"priority"},
    kClusters,
    kExclude,
});

// A site may refuse any job that does not ask for these.
constexpr auto kDemandedBySites = std::to_array<OptionName>({
    {"gres", 0, "SBATCH_GRES"},
    {"gpus", 'G', "SBATCH_GPUS"},
    {"gpus-per-node", 0, "SBATCH_GPUS_PER_NODE"},
    {"gpus-per-task", 0, "SBATCH_GPUS_PER_TASK"},
    {"mem", 0, "SBATCH_MEM_PER_NODE"},
    {"mem-per-cpu", 0, "SBATCH_MEM_PER_CPU"},
    {"mem-per-gpu", 0, "SBATCH_MEM_PER_GPU"},
    {"licenses", 'L'},
    {"exclusive", 0, "SBATCH_EXCLUSIVE"},
});

// They say when the campaign may start. Slurm even refuses to wait for a job that it has forgotten.
constexpr auto kForStartOnly = std::to_array<OptionName>({
    {"dependency", 'd', "SBATCH_DEPENDENCY"},
    {"begin", 'b'},
    {"hold", 'H'},
});

// With these, sbatch would not name the job, or not until it has ended.
constexpr auto kIgnored = std::to_array<OptionName>({{"quiet", 'Q'}, {"wait", 'W', "SBATCH_WAIT"}});

constexpr auto kSetByCampaign = std::to_array<OptionName>({
    {"array", 'a', "SBATCH_ARRAY_INX"},
    {"signal", 0, "SBATCH_SIGNAL"},
    {"no-requeue", 0, "SBATCH_NO_REQUEUE"},
    {"wrap"},
    {"test-only"},
});

// One option as it was typed: "-plow", "-p low", "--partition=low" or "--part low".
struct TypedOption {
  Words words;

  [[nodiscard]] bool is_long() const { return words.front().starts_with("--"); }

  [[nodiscard]] bool is(const OptionName& option) const {
    const std::string_view word = words.front();
    if (!is_long()) return word.size() > 1 && word[1] == option.letter;
    return option.name.starts_with(word.substr(2, word.find('=') - 2));
  }

  [[nodiscard]] bool is_among(std::span<const OptionName> options) const {
    return std::ranges::any_of(options, [&](const OptionName& option) { return is(option); });
  }

  [[nodiscard]] std::string value() const {
    if (words.size() > 1) return words.back();
    return words.front().substr(is_long() ? words.front().find('=') + 1 : 2);
  }
};

std::vector<TypedOption> typed_options(const Words& words) {
  std::vector<TypedOption> options;
  for (const std::string& word : words) {
    if (word.size() > 1 && word.starts_with('-')) {
      options.push_back({{word}});
    } else if (options.empty() || options.back().words.size() > 1 ||
               options.back().words.front().find('=') != std::string::npos) {
      // sbatch would run it as the job's script.
      throw BadInput("{} is not an option of sbatch; put the options of the sweep after --",
                     quote(word));
    } else {
      options.back().words.push_back(word);
    }
  }
  return options;
}

std::string last_value(const SbatchOptions& options, const OptionName& name) {
  const auto variable = options.variables.find(std::string(name.variable));
  std::string value = variable != options.variables.end() ? variable->second : "";
  for (const TypedOption& option : typed_options(options.words)) {
    if (option.is(name)) value = option.value();
  }
  return value;
}

bool names_variable(std::span<const OptionName> options, const std::string& variable) {
  return std::ranges::count(options, variable, &OptionName::variable) > 0;
}

// Those that are among the `names`, or those that are not.
SbatchOptions filtered(const SbatchOptions& all, std::span<const OptionName> names, bool among) {
  SbatchOptions kept{.variables = all.variables};
  std::erase_if(kept.variables,
                [&](const auto& entry) { return names_variable(names, entry.first) != among; });
  for (const TypedOption& option : typed_options(all.words)) {
    if (option.is_among(names) == among) kept.words = std::move(kept.words) + option.words;
  }
  return kept;
}

}  // namespace

SbatchOptions SbatchOptions::typed(Words words) {
  for (const TypedOption& option : typed_options(words)) {
    const bool counts_nodes =
        option.is({"nodes", 'N'}) && (!option.is_long() || option.words[0].starts_with("--nodes"));
    if (counts_nodes && option.value() != "1" && option.value() != "1-1") {
      throw BadInput(
          "{}: each task runs on one node, so the others would idle; use --shards for more nodes",
          printable(joined(option.words, " ")));
    }
    if (option.is_among(kSetByCampaign))
      throw BadInput("{} is set by the campaign itself; leave it out", printable(option.words[0]));
  }
  Variables variables = variables_starting({"SBATCH_"});
  std::erase_if(variables,
                [](const auto& entry) { return names_variable(kSetByCampaign, entry.first); });
  for (const auto& [name, value] : variables_starting({"SLURM_CLUSTERS="}))
    variables.emplace(kClusters.variable, value);
  return filtered({std::move(words), std::move(variables)}, kIgnored, false);
}

SbatchOptions SbatchOptions::for_later_rounds() const {
  return filtered(*this, kForStartOnly, false);
}

SbatchOptions SbatchOptions::for_merge_job() const { return filtered(*this, kKeptForMerge, true); }

SbatchOptions SbatchOptions::for_merge_job_with_resources() const {
  std::vector<OptionName> names(kKeptForMerge.begin(), kKeptForMerge.end());
  names.insert(names.end(), kDemandedBySites.begin(), kDemandedBySites.end());
  return filtered(*this, names, true);
}

SbatchOptions SbatchOptions::excluding(const Words& nodes) const {
  if (nodes.empty()) return *this;
  // sbatch heeds only the last --exclude, and reads one with a slash as a file of names.
  std::string own = last_value(*this, kExclude);
  if (own.find('/') != std::string::npos) own = read_file(own, std::size_t{1} << 20U);
  return {words + Words{"--exclude=" + joined(words_of(own) + nodes, ",")}, variables};
}

bool SbatchOptions::asks_for_gpus() const {
  return std::ranges::any_of(kDemandedBySites, [&](const OptionName& option) {
    const std::string value = last_value(*this, option);
    if (value.empty() || value == "0" || value.ends_with(":0")) return false;
    return option.name.starts_with("gpus") ||
           (option.name == "gres" && value.find("gpu") != std::string::npos);
  });
}

bool SbatchOptions::exports() const { return !last_value(*this, kExport).empty(); }

Words SbatchOptions::clusters() const { return words_of(last_value(*this, kClusters), ","); }

}  // namespace everyn::slurm
