// What the Slurm kit decides, with no Slurm at hand.
#include <fstream>

#include "os/mounts.hpp"
#include "process/scratch.hpp"
#include "report/sweep_summary.hpp"
#include "slurm/next_round.hpp"
#include "slurm/request.hpp"
#include "support/made_up_work.hpp"
#include "support/properties.hpp"
#include "text/names.hpp"

namespace everyn::test {
namespace {

using slurm::Campaign;
using slurm::Exclusions;
using slurm::RoundKind;
using testing::IsEmpty;

constexpr Range kCampaignJob{0, 9999};
constexpr Range kLowShard{0, 4999};
constexpr Range kHighShard{5000, 9999};

Ledger shard_on(const std::string& node, Range part, const Spoiling& spoiling = {}) {
  return made_up_ledger(kCampaignJob, part, node, spoiling);
}

std::optional<slurm::RoundPlan> round_after(std::vector<Ledger> ledgers,
                                            Campaign campaign = {.dir = {}}) {
  campaign.shards = 2;
  Ledger ledger = join_all(std::move(ledgers));
  ledger.shards = 2;
  slurm::Results results{.ledger = ledger, .summary = summarise(ledger, 1)};
  results.unfinished_shards = results.history().unfinished_shards;
  results.recheck_left = campaign.recheck ? 1 : 0;
  return next_round(campaign, results);
}

// The kind of the round, and for each array its tasks and the nodes that it best keeps off.
std::string outline(const std::optional<slurm::RoundPlan>& plan) {
  if (!plan) return "none";
  std::string text(name_of(plan->round.kind));
  for (const auto& [choices, tasks] : plan->tasks)
    text += fmt::format(" {} off [{}]", array_text(tasks), joined(choices.front(), ","));
  return text;
}

TEST(NextRound, IsWhatIsMissingAndKeepsOffNodesOnWhichTasksDied) {
  EXPECT_EQ(outline(round_after({shard_on("a", kLowShard), shard_on("b", kHighShard)})), "none");
  EXPECT_EQ(outline(round_after({shard_on("a", kLowShard)}, {.dir = {}, .bad_nodes = {"b"}})),
            "shards 2 off [b]");
}

TEST(NextRound, ReChecksEachPartOnAnotherNode) {
  EXPECT_EQ(outline(round_after({shard_on("a", kLowShard), shard_on("b", kHighShard)},
                                {.dir = {}, .recheck = slurm::Recheck{"50%"}})),
            "re-check 1 off [a] 2 off [b]");
}

TEST(NextRound, ConfirmsAMismatchThenSettlesItThenRedoesTheLiarsWork) {
  const Spoiling invented{.mismatches = {7001}};
  std::vector ledgers{shard_on("a", kLowShard), shard_on("b", kHighShard, invented)};
  EXPECT_EQ(outline(round_after(ledgers)), "confirm 2 off [b]");
  ledgers.push_back(shard_on("a", {7001, 7001}, invented));
  EXPECT_EQ(outline(round_after(ledgers)), "none");
  ledgers.back() = shard_on("a", {7001, 7001});
  EXPECT_EQ(outline(round_after(ledgers)), "dispute 2 off [a,b]");
  ledgers.push_back(shard_on("c", {7001, 7001}));
  EXPECT_EQ(outline(round_after(ledgers)), "redo 1-2 off [b]");
}

TEST(NextRound, LeavesTheGapsAfterAMismatchOnlyWithFailFast) {
  const Ledger failing = shard_on("a", kLowShard, {.mismatches = {5}});
  EXPECT_EQ(outline(round_after({failing})), "shards 2 off []");
  EXPECT_EQ(outline(round_after({failing}, {.dir = {}, .fail_fast = true})), "confirm 1 off [a]");
}

TEST(ReasonToStop, IsAPersonOrALackOfProgressButNotOneBadNode) {
  const auto reason = [](const slurm::RoundEnd& end, u64 round = 1) {
    return reason_to_stop({.dir = {}, .round = {.number = round}}, end).value_or("");
  };
  EXPECT_EQ(reason({.progress = true}), "");
  EXPECT_EQ(reason({.deaths = true}), "");
  EXPECT_EQ(reason({.progress = true, .any_finished = true, .deaths = true, .had_bad_nodes = true}),
            "");
  EXPECT_THAT(reason({.progress = true, .deaths = true, .had_bad_nodes = true}),
              HasSubstr("other nodes too"));
  EXPECT_THAT(reason({}), HasSubstr("no progress"));
  EXPECT_THAT(reason({.progress = true, .cancelled = true}), HasSubstr("cancelled"));
  EXPECT_THAT(reason({.progress = true}, 10), HasSubstr("round 10 of 10"));
}

TEST(Sbatch, NamesItsJobInAnyOfItsForms) {
  const auto named = [](std::string_view output) {
    const auto job = slurm::job_named_in(output);
    return job ? job->id + "@" + job->cluster : "none";
  };
  EXPECT_EQ(named("12\n"), "12@");
  EXPECT_EQ(named("Welcome, 7 jobs wait\n12;far\n"), "12@far");
  EXPECT_EQ(named("Submitted batch job 12\n"), "12@");
  EXPECT_EQ(named("Submitted batch job 12 on cluster far\n"), "12@far");
  EXPECT_EQ(named("3 jobs too many\n"), "none");
}

TEST(Sbatch, AComplaintAboutTheConfigurationIsStillAnAnswer) {
  EXPECT_FALSE(slurm::tells_of_no_answer(
      "squeue: error: Ignoring ControlMachine since SlurmctldHost is set"));
  EXPECT_TRUE(
      slurm::tells_of_no_answer("slurm_load_jobs error: Socket timed out on send/recv operation"));
}

TEST(SbatchOptions, ThoseForTheStartAreNotRepeated) {
  const auto options =
      slurm::SbatchOptions::typed({"-d", "afterok:7", "--begin=22:00", "-Q", "-c4", "--mem=9G"});
  EXPECT_THAT(options.words, ElementsAre("-d", "afterok:7", "--begin=22:00", "-c4", "--mem=9G"));
  EXPECT_THAT(options.for_later_rounds().words, ElementsAre("-c4", "--mem=9G"));
  EXPECT_THAT(options.for_merge_job().words, IsEmpty());
  EXPECT_THAT(options.for_merge_job_with_resources().words, ElementsAre("--mem=9G"));
}

TEST(SbatchOptions, ATaskHasOneNode) {
  for (const Words& words : {Words{"-N", "3"}, Words{"-N1-4"}, Words{"--nodes=2"}})
    EXPECT_THAT(refusal_of([&] { slurm::SbatchOptions::typed(words); }), HasSubstr("one node"));
  for (const Words& words : {Words{"-N1"}, Words{"--nodes", "1"}, Words{"--nodelist=a"}})
    EXPECT_EQ(slurm::SbatchOptions::typed(words).words, words);
}

TEST(KitRequest, TakesTheCampaignsOptionsOnEitherSide) {
  const slurm::Request request = slurm::read_request(
      {"--dir", "d", "-W", "--", "--to", "9", "--fail-fast", "--notify=x", "--until", "07:00"});
  EXPECT_THAT(request.sweep_options, ElementsAre("--to", "9"));
  EXPECT_TRUE(request.wait && request.fail_fast && request.notify == "x" &&
              read_date(request.until));
  EXPECT_THAT(request.sbatch.words, IsEmpty());
}

TEST(Mounts, TheInnermostOneSaysWhetherLocksAreLocal) {
  const process::ScratchFolder folder;
  const Path table = std::filesystem::canonical(folder.path()) / "mounts";
  for (const auto& [options, is_local] : {std::pair{"rw,localflock", true},
                                          {"rw,flock", false},
                                          {"local_lock=none", false},
                                          {"nolock", true}}) {
    std::ofstream(table) << "x " << table.parent_path().string() << " lustre " << options
                         << " 0 0\ny / nfs " << (is_local ? "rw" : "nolock") << " 0 0\n";
    EXPECT_EQ(has_only_local_locks(table, table.c_str()), is_local) << options;
  }
}

}  // namespace
}  // namespace everyn::test
