// everyn-fixed-work WORK COUNT: one piece of work on COUNT values and nothing else, for counting
// instructions and for racing against the real program. WORK is `plain` (the clz loop), `counter`
// or `counter-winner` (the bare kernel), or `unaudited` (the claim's checker with no driver, tiles,
// audit or ledger).
#include "counter/claim.hpp"
#include "text/number.hpp"
#include "workloads.hpp"

namespace everyn::bench {
namespace {

u64 work_on(std::string_view work, Range values) {
  const counter::Kernel& kernel = counter::find_kernel("auto");
  if (const auto question = counter::question_named(work))
    return bare_kernel(kernel, *question, values);
  if (work == "plain") return plain_loop<ClzMove>(values);
  if (work != "unaudited") throw BadInput("unknown work {}", work);
  return bare_checker(*counter::make_claim(counter::Question::moves, kernel)->checker(), values);
}

}  // namespace
}  // namespace everyn::bench

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const everyn::u64 pages =
      everyn::parse_number(argv[2], "COUNT", {1, everyn::u64{1} << 48U}) >> everyn::kPageBits;
  if (pages == 0) return 2;
  fmt::print("{}\n", everyn::bench::work_on(
                         argv[1], everyn::bench::values_from_start(pages << everyn::kPageBits)));
}
