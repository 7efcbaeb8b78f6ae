#include "games/engine/sequence.hpp"

#include <cstring>

#include "base/errors.hpp"
#include "games/engine/valuation.hpp"
#include "os/deadline.hpp"
#include "text/text.hpp"

namespace everyn::games {
namespace {

// Each heap has one byte for the plain game and, where there is a pass, one for the game that
// still has it. The second has bit 6 set, so a window can only recur at a whole heap.
class Values {
 public:
  explicit Values(const SubtractionRules& rules) : rules_(rules), stride_(rules.pass ? 2 : 1) {}

  void extend_to(u64 heaps) {
    for (u64 heap = bytes_.size() / stride_; heap < heaps; ++heap) {
      if (heap % 65536 == 65535) poll_deadline();
      const u64 plain = ctz(~reached(heap, 0));
      bytes_ += static_cast<char>(plain);
      if (rules_.pass)
        bytes_ +=
            static_cast<char>(kTag | ctz(~(reached(heap, 1) | (heap > 0 ? u64{1} << plain : 0))));
    }
  }

  [[nodiscard]] u64 at(u64 heap) const { return at(heap, stride_ - 1); }

  /// How many heaps after `start` its window of values first recurs.
  [[nodiscard]] std::optional<u64> recurrence(u64 start) const {
    const std::string_view rest = std::string_view(bytes_).substr(start * stride_);
    const auto offset = next_occurrence(rest, rules_.amounts.back() * stride_);
    return offset ? std::optional{*offset / stride_} : std::nullopt;
  }

  /// Where the first `length` bytes of `text` occur again. memmem takes linear time.
  static std::optional<u64> next_occurrence(std::string_view text, std::size_t length) {
    const void* const found = ::memmem(&text[1], text.size() - 1, text.data(), length);
    return found != nullptr ? std::optional<u64>{static_cast<const char*>(found) - text.data()}
                            : std::nullopt;
  }

 private:
  static constexpr u64 kTag = 64;

  [[nodiscard]] u64 at(u64 heap, u64 layer) const {
    return static_cast<u64>(bytes_[heap * stride_ + layer]) % kTag;
  }

  [[nodiscard]] u64 reached(u64 heap, u64 layer) const {
    u64 seen = 0;
    for (const u64 amount : rules_.amounts)
      seen |= amount <= heap ? u64{1} << at(heap - amount, layer) : 0;
    return seen;
  }

  const SubtractionRules& rules_;
  u64 stride_;
  std::string bytes_;
};

}  // namespace

Sequence::Sequence(std::string values, u64 start, u64 period)
    : values_(std::move(values)), cycle_{start, period} {
  // With a pass, the period found is that of both games together; this one's may be shorter.
  const std::string twice = values_.substr(start) + values_.substr(start);
  cycle_.period = Values::next_occurrence(twice, period).value_or(period);
  while (cycle_.preperiod > 0 &&
         values_[cycle_.preperiod - 1] == values_[cycle_.preperiod - 1 + cycle_.period])
    --cycle_.preperiod;
  values_.resize(cycle_.preperiod + cycle_.period);
  values_.shrink_to_fit();
}

std::optional<Sequence> Sequence::find(const SubtractionRules& rules, u64 max_steps) {
  Values values(rules);
  for (u64 heaps = 4 * std::bit_ceil(rules.amounts.back()); heaps <= max_steps; heaps *= 2) {
    values.extend_to(heaps);
    const u64 start = heaps / 2;
    if (const auto period = values.recurrence(start)) {
      std::string wanted;
      for (u64 heap = 0; heap < start + *period; ++heap)
        wanted += static_cast<char>(values.at(heap));
      return Sequence(std::move(wanted), start, *period);
    }
  }
  return std::nullopt;
}

Sequence require_sequence(const SubtractionRules& rules) {
  auto sequence = Sequence::find(rules);
  if (!sequence) {
    throw BadInput(
        "-p moves: the values do not repeat within {} heaps, so there is no closed form to check; "
        "choose other moves, or sweep a --formula",
        grouped(kMaxPeriodSteps));
  }
  return std::move(*sequence);
}

Table subtraction_table(const SubtractionRules& rules, const TableRequest& request) {
  Table table = blank_table({1, request.size}, 4, request);
  Values values(rules);
  values.extend_to(request.size);
  for (u64 heap = 0; heap < request.size; ++heap)
    table.values[heap] = static_cast<std::uint32_t>(values.at(heap));
  table.marked = Grundy::counts;
  table.count_marked(Grundy::kTotal);
  table.seeks_cycle = true;
  if (const auto sequence = Sequence::find(rules)) table.cycle = sequence->cycle();
  return table;
}

std::vector<u64> read_amounts(ParameterReader& parameters, const std::string& otherwise) {
  return parameters.numbers("moves", otherwise, {1, kMaxAmount}, kMaxAmounts,
                            "the amounts that a move may take");
}

}  // namespace everyn::games
