#pragma once

#include <benchmark/benchmark.h>

#include <string>

#include "workloads.hpp"

namespace everyn::bench {

/// Registers work(values) as a benchmark of `count` items. Its input and output are opaque, or the
/// compiler would merge the repeated calls of a pure function.
template <class Work>
void measure(const std::string& name, u64 count, const Work& work) {
  const auto run = [count, work](benchmark::State& state) {
    while (state.KeepRunning()) {
      Range values = values_from_start(count);
      benchmark::DoNotOptimize(values);
      benchmark::DoNotOptimize(work(values));
    }
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(count));
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->UseRealTime()->Unit(benchmark::kMillisecond);
}

void add_kernel_benchmarks();
void add_driver_benchmarks();
void add_game_benchmarks();
void add_user_code_benchmarks();

}  // namespace everyn::bench
