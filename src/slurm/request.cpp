#include "slurm/request.hpp"

#include "slurm/campaign.hpp"
#include "text/duration.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::slurm {
namespace {

// Walks through words, and takes an option's value from "--name=value" or from the next word.
class WordReader {
 public:
  explicit WordReader(const Words& words) : words_(words) {}

  [[nodiscard]] bool done() const { return next_ == words_.size(); }
  const std::string& take() { return words_[next_++]; }

  bool take_flag(std::string_view name) {
    const bool found = words_[next_] == name;
    if (found) ++next_;
    return found;
  }

  std::optional<std::string> take_value(const std::string& name) {
    if (words_[next_].starts_with(name + "=")) return take().substr(name.size() + 1);
    if (!take_flag(name)) return std::nullopt;
    if (done()) throw BadInput("{} needs a value", name);
    return take();
  }

 private:
  const Words& words_;
  std::size_t next_ = 0;
};

// These are for the campaign as a whole, on whichever side of `--` they are typed.
bool take_campaign_option(WordReader& reader, Request& request) {
  if (auto command = reader.take_value("--notify")) {
    request.notify = std::move(command);
    return true;
  }
  if (const auto time = reader.take_value("--until")) {
    request.until = date_text(parse_until(*time, "--until", std::chrono::system_clock::now()));
    return true;
  }
  if (auto share = reader.take_value("--recheck")) {
    recheck_share(*share);
    request.recheck = std::move(share);
    return true;
  }
  if (reader.take_flag("--fail-fast")) return request.fail_fast = true;
  const auto host = reader.take_value("--redo-host");
  if (host) request.redo_hosts.push_back(*host);
  return host.has_value();
}

bool take_number(WordReader& reader, Request& request) {
  for (const auto& [name, field] : {std::pair{"--shards", &Request::shards},
                                    {"--max-rounds", &Request::max_rounds},
                                    {"--max-running", &Request::max_running},
                                    {"--warn-seconds", &Request::warn_seconds}}) {
    if (const auto typed = reader.take_value(name)) {
      request.*field = parse_number(*typed, name, {1, 9'999'999});
      return true;
    }
  }
  return false;
}

bool take_switch(WordReader& reader, Request& request) {
  for (const auto& [name, field] : {std::pair{"--dry-run", &Request::dry_run},
                                    {"--wait", &Request::wait},
                                    {"-W", &Request::wait},
                                    {"--json", &Request::json}}) {
    if (reader.take_flag(name)) return request.*field = true;
  }
  return false;
}

bool take_action(WordReader& reader, Request& request) {
  for (const auto& [name, action] :
       {std::pair{"--status", Action::status}, {"--cancel", Action::cancel}}) {
    if (!reader.take_flag(name)) continue;
    if (request.action != Action::submit && request.action != action)
      throw BadInput("--status and --cancel cannot go together; keep one");
    request.action = action;
    return true;
  }
  return false;
}

bool take_path(WordReader& reader, Request& request) {
  if (const auto dir = reader.take_value("--dir")) {
    if (dir->empty()) throw BadInput("--dir is empty; name a folder");
    request.dir = std::filesystem::weakly_canonical(std::filesystem::absolute(*dir));
    if (!request.dir.has_filename()) request.dir = request.dir.parent_path();
    return true;
  }
  const auto name = reader.take_value("--everyn");
  if (!name) return false;
  request.program = find_program(*name);
  if (!request.program) throw BadInput("--everyn {} is not a program", quote(*name));
  return true;
}

void take_sweep_options(WordReader& reader, Request& request) {
  while (!reader.done()) {
    if (take_campaign_option(reader, request)) continue;
    const std::string& word = request.sweep_options.emplace_back(reader.take());
    for (const char* name : {"--shard", "--ledger", "--gaps-of", "--estimate"}) {
      if (word.substr(0, word.find('=')) == name)
        throw BadInput("{} is set by the campaign itself; leave it out", name);
    }
  }
}

}  // namespace

Request read_request(const Words& arguments) {
  Request request;
  Words for_sbatch;
  for (WordReader reader(arguments); !reader.done();) {
    if (reader.take_flag("-h") || reader.take_flag("--help")) return {.action = Action::help};
    if (reader.take_flag("--")) {
      take_sweep_options(reader, request);
    } else if (!take_action(reader, request) && !take_path(reader, request) &&
               !take_number(reader, request) && !take_switch(reader, request) &&
               !take_campaign_option(reader, request)) {
      for_sbatch.push_back(reader.take());
    }
  }
  if (request.dir.empty()) throw BadInput("give --dir FOLDER; see --help");
  if (request.dry_run && (request.wait || request.action != Action::submit))
    throw BadInput(
        "--dry-run shows what would be submitted; leave out --wait, --status and --cancel");
  if (request.json && request.action != Action::status && !request.wait)
    throw BadInput("--json is for --status and --wait; add one of them");
  request.sbatch = SbatchOptions::typed(std::move(for_sbatch));
  return request;
}

std::string_view usage_text() {
  return R"(Usage: everyn-slurm-sweep --dir FOLDER --shards N [OPTION...] [SBATCH_OPTION...] [-- SWEEP_OPTION...]
       everyn-slurm-sweep --dir FOLDER             submit what is unfinished, or print the result
       everyn-slurm-sweep --dir FOLDER --status    show how far it is; add --json for a script
       everyn-slurm-sweep --dir FOLDER --cancel    cancel all of the campaign's jobs

  --everyn PATH       the program to copy into FOLDER: everyn, or one made with its library
  --recheck SHARE     at the end, run a share (5%) of each node's work again on other nodes
  --redo-host NODE    drop that node's work, and do it again on other nodes
  --notify COMMAND    run it at the first mismatch, at a fault and at the end; see `everyn sweep --help`
  --until TIME        stop all tasks by this time of day, such as 07:00
  --fail-fast         stop all tasks at the first mismatch
  --wait              wait for the campaign to end, and exit with its verdict
  --dry-run           show what would be submitted, and change nothing
  --max-rounds R      rounds of submission before it stops by itself, counting the first (10)
  --max-running K     shards of one array that may run at once
  --warn-seconds S    save and requeue this long before the time limit (60)

To extend a campaign, repeat its sweep options with a larger range.

Example: everyn-slurm-sweep --dir run48 --shards 64 --recheck 5% --time=4:00:00 -c 16 -- --to 2^48
Result:  FOLDER/report.txt, or everyn report FOLDER
)";
}

}  // namespace everyn::slurm
