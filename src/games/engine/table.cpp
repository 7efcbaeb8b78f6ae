#include "games/engine/table.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <numeric>

#include "base/contract.hpp"
#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn::games {

u64 Fraction::packed() const {
  ensure(denominator != 0 && (numerator | denominator) >> 32U == 0, "a fraction fits in a value");
  const u64 common = std::gcd(numerator, denominator);
  return (numerator / common) << 32U | denominator / common;
}

std::string fraction_text(u64 value) {
  if (value == 0) return "0";
  const auto [numerator, denominator] = Fraction::unpacked(value);
  return fmt::format("{}/{}", numerator, denominator);
}

void Table::count_marked(const std::string& name) {
  Count count = 0;
  for (u64 n = first; n < values.size(); ++n) count += is_marked(n) ? 1U : 0U;
  totals.emplace_back(name, count);
}

void require_room(Count positions, u64 bytes_each, u64 memory, std::string_view advice) {
  // Any Grundy value in a table of this size fits in 32 bits.
  constexpr Count kMaxPositions = Count{1} << 32U;
  if (positions > kMaxPositions) {
    // A box does not count its positions exactly past 2^64.
    throw BadInput("the table would have {} positions, and 2^32 is the most. {}",
                   positions > Count{1} << 64U ? "more than 2^64" : grouped(positions), advice);
  }
  constexpr u64 kMebibyte = u64{1} << 20U;
  if (const Count needed = positions * bytes_each; needed > memory) {
    throw BadInput(
        "a table of {} positions needs {} MiB of memory, and only {} MiB are available. {}",
        grouped(positions), grouped((needed + kMebibyte - 1) / kMebibyte),
        grouped(memory / kMebibyte), advice);
  }
}

Table blank_table(Box box, u64 extra_bytes, const TableRequest& request) {
  const Count positions = box.positions();
  require_room(positions, sizeof(std::uint32_t) + extra_bytes, request.memory,
               "Choose a smaller size, or use `sweep`, which needs far less");
  return {.box = box, .values = std::vector<std::uint32_t>(static_cast<std::size_t>(positions))};
}

void in_parallel(const TableRequest& request, std::size_t count,
                 const std::function<void(std::size_t)>& visit) {
  if (request.threads == 1 || count < 64) {
    for (std::size_t i = 0; i < count; ++i) visit(i);
    return;
  }
  const int threads =
      std::min(static_cast<int>(request.threads), tbb::this_task_arena::max_concurrency());
  tbb::task_arena(threads).execute([&] { tbb::parallel_for(std::size_t{0}, count, visit); });
}

Table solve_by_rank(Box box, const TableRequest& request, const std::function<u64(u64)>& rank,
                    const std::function<u64(u64, const Table&)>& solve) {
  Table table = blank_table(box, sizeof(std::uint32_t), request);
  // A counting sort by rank. Afterwards ends[r] is where the positions of rank r end.
  std::vector<std::size_t> ends;
  for (u64 n = 0; n < table.values.size(); ++n) {
    const u64 r = rank(n);
    if (r >= ends.size()) ends.resize(r + 1);
    ++ends[r];
  }
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::size_t{0});
  std::vector<std::uint32_t> order(table.values.size());
  for (u64 n = 0; n < order.size(); ++n) order[ends[rank(n)]++] = static_cast<std::uint32_t>(n);

  std::size_t start = 0;
  for (const std::size_t end : ends) {
    in_parallel(request, end - start, [&](std::size_t i) {
      const std::uint32_t n = order[start + i];
      table.values[n] = static_cast<std::uint32_t>(solve(n, table));
    });
    start = end;
  }
  return table;
}

}  // namespace everyn::games
