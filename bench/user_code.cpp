// What it costs to run a user's code through everyn, against the loop that they would write.
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/task_arena.h>

#include <string>

#include "cli/claims.hpp"
#include "everyn/everyn.hpp"
#include "guard/caller.hpp"
#include "measure.hpp"

namespace everyn::bench {
namespace {

namespace playing {
#include "solutions/playing.hpp"
}  // namespace playing

namespace counting {
#include "solutions/counting.hpp"
}  // namespace counting

template <auto kSolution>
void measure_solution(const std::string& name, u64 count) {
  measure("code/" + name + "/bare", count, [](Range values) {
    u64 wins = 0;
    for_each_value(values, [&](u64 n) {
      wins += static_cast<u64>(std::string_view(kSolution(n)) == "Louise");
    });
    return wins;
  });
  // Compiled on first use, so that a filter can leave it out.
  struct Compiled {
    std::shared_ptr<const Claim> claim;
    Inputs inputs = Inputs::range({1, kMaxU64});
    std::unique_ptr<Worker> worker;
  };
  measure(
      "code/" + name + "/swept", count,
      [name, compiled = std::make_shared<Compiled>()](Range values) {
        if (!compiled->claim) {
          compiled->claim = cli::make_claim(
              {.candidate = {CandidateKind::code, EVERYN_BENCH_DIR "/solutions/" + name + ".hpp"}});
          compiled->worker = compiled->claim->worker(compiled->inputs);
        }
        WorkDone done{Coverage()};
        compiled->worker->work({values, kPageBits}, done, StopToken());
        return done.finished.sum().digest.value();
      });
}

constexpr auto kDivide = [](std::uint32_t n) { return n / 10; };
constexpr auto kMultiply = [](std::uint32_t n) {
  return static_cast<std::uint32_t>(n * 0xCCCCCCCDULL >> 35U);
};

template <class Reference>
void measure_library(const std::string& name, u64 count, Reference reference) {
  measure("library/" + name + "/by-hand", count, [reference](Range values) {
    return tbb::task_arena(1).execute([&] {
      return tbb::parallel_reduce(
          tbb::blocked_range<std::uint32_t>(0, static_cast<std::uint32_t>(values.size())), u64{0},
          [&](const tbb::blocked_range<std::uint32_t>& part, u64 mismatches) {
            for (std::uint32_t n = part.begin(); n != part.end(); ++n)
              mismatches += static_cast<u64>(reference(n) != kMultiply(n));
            return mismatches;
          },
          std::plus<u64>());
    });
  });
  measure("library/" + name + "/verify", count, [reference](Range values) {
    return verify(Check("divide", {0, values.last - values.first}, reference, kMultiply),
                  {.threads = 1})
        .checked;
  });
}

// The cheapest loop there is, in the pieces that a sweep guards one by one.
void measure_guard(const std::string& name, bool guarded) {
  struct Guarded {
    Watchdog watchdog{std::nullopt};
    Caller caller{"", FloatModes::current(), watchdog};
  };
  measure("library/guard/" + name, 1U << 27U, [guarded](Range values) {
    const detail::Scan scan = detail::functions_on_n(kDivide, kMultiply).scan;
    Guarded guard;
    u64 sum = 0;
    for_each_aligned_piece(values, 14, [&](Range piece) {
      const auto body = [&] {
        sum += scan(nullptr, piece.first, static_cast<std::uint32_t>(piece.size())).wrapped;
      };
      if (guarded) {
        guard.caller.call(std::cref(body), {});
      } else {
        body();
      }
    });
    return sum;
  });
}

}  // namespace

void add_user_code_benchmarks() {
  measure_solution<playing::counter_game>("playing", 1U << 19U);
  measure_solution<counting::counter_game>("counting", 1U << 24U);

  std::uint32_t ten = 10;
  benchmark::DoNotOptimize(ten);
  measure_library("divide", 1U << 25U, [ten](std::uint32_t n) { return n / ten; });
  measure_library("vectorised", 1U << 27U, kDivide);
  measure_guard("with", true);
  measure_guard("without", false);
}

}  // namespace everyn::bench
