#include "functions/search.hpp"

#include "functions/champions.hpp"
#include "functions/colony.hpp"
#include "inputs/sample_inputs.hpp"

namespace everyn {
namespace {

constexpr std::size_t kGroup = Trial::kGrain;
constexpr unsigned kSliceBits = 12;
constexpr u64 kGroupsForAColony = 4;
constexpr u64 kColonysPlace = 1;
constexpr u64 kGroupsForABracket = 16;
constexpr u64 kBracketsPlace = 3;
constexpr u64 kFewestGroups = 256;
constexpr u64 kMostGroups = 8192;
constexpr std::size_t kMostLandmarks = 1024;

// The cells of each level are told apart by so many leading bits of each argument.
constexpr std::array kCellBits{12U, 16U, 21U, 28U, 38U, 50U};

struct Box {
  Keys first{};
  Keys last{};
  bool is_bracket = false;  ///< Its inputs lie on the line from one corner to the other.
};

struct GroupReport {
  Peak best{-1};
  std::optional<Box> bracket{};
};

unsigned bits_below_cell(const Axis& axis, unsigned cell_bits) {
  const auto bits = static_cast<unsigned>(std::bit_width(axis.keys.last - axis.keys.first));
  return bits - std::min(bits, cell_bits);
}

u64 cell_of(const Axes& axes, const Keys& input, unsigned cell_bits) {
  u64 cell = 0;
  for (std::size_t i = 0; i < axes.size(); ++i)
    cell = mix(cell + (input[i] >> bits_below_cell(axes[i], cell_bits)));
  return cell;
}

class Search {
 public:
  Search(Trial& trial, const SearchPlan& plan)
      : trial_(trial),
        plan_(plan),
        axes_(trial.pair().axes),
        results_(trial.pair().candidate.result.bits) {}

  bool run(const std::function<void()>& after_round) {
    if (!run_starts()) return false;
    while (calls_left() > 0) {
      // Large rounds keep many threads busy, but a colony needs many rounds.
      const u64 groups = std::clamp(groups_done_ / 512 / kGroupsForABracket * kGroupsForABracket,
                                    kFewestGroups, kMostGroups);
      found_colonies(groups / kGroupsForAColony);
      reports_.assign(groups, {});
      if (!trial_.run(static_cast<u64>(std::min<Count>(Count{groups} * kGroup, calls_left())),
                      std::bind_front(&Search::fill, this), std::bind_front(&Search::look, this))) {
        return false;
      }
      learn();
      groups_done_ += groups;
      if (after_round) after_round();
    }
    return true;
  }

 private:
  [[nodiscard]] Count calls_left() const {
    return plan_.calls - std::min(plan_.calls, trial_.result().tried);
  }

  // No search would come upon a fault at one special value, so the edges are run too.
  bool run_starts() {
    if (!trial_.run(plan_.starts)) return false;
    for (const Peak& peak : trial_.result().worst) offer(peak);
    if (!trial_.run(sample_inputs(
            axes_, static_cast<std::size_t>(std::min<Count>(calls_left() / 16, 20'000)))))
      return false;
    const EdgeCombinations edges(axes_);
    const auto count = static_cast<u64>(std::min<Count>(edges.size(), calls_left() / 4));
    const bool goes_on = trial_.run(
        count, [&](u64 first, std::span<Keys> inputs, const Trial::Preview& /*preview*/) {
          for (Keys& input : inputs) {
            input = edges.at(count == edges.size() ? first : mix(first) % edges.size());
            ++first;
          }
        });
    for (const Peak& peak : trial_.result().worst) offer(peak);
    return goes_on;
  }

  void offer(const Peak& peak) {
    for (std::size_t level = 0; level < kCellBits.size(); ++level) {
      if (champions_[level].wants(peak.value))
        champions_[level].offer(cell_of(axes_, peak.input, kCellBits[level]), peak);
    }
  }

  void set_around(Box& box, std::size_t argument, u64 centre, u64 reach_bits) const {
    const Range keys = axes_[argument].keys;
    const u64 reach = u64{1} << std::min<u64>(reach_bits, 63);
    centre = std::clamp(centre, keys.first, keys.last);
    box.first[argument] = centre - std::min(reach, centre - keys.first);
    box.last[argument] = centre + std::min(reach, keys.last - centre);
  }

  // Slices overlap, so that a change between two binades is seen too.
  Box slice(u64 number, Draws& draws) const {
    Box box;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      const u64 share = i == 0 ? (number * kGolden) << (64 - kSliceBits) : draws.bits();
      set_around(box, i, draw_evenly(axes_[i].keys, share), bits_below_cell(axes_[i], kSliceBits));
    }
    return box;
  }

  [[nodiscard]] static u64 plain_landmark(const Axis& axis, Draws& draws) {
    const u64 one =
        is_float(axis.format) ? FloatFormat(axis.bits).rounded(1.0, Rounding::nearest) : 0;
    const u64 minus_one = is_float(axis.format) ? one | axis.top_bit() : 0;
    const std::array keys{axis.key_of(one),       axis.key_of(one), axis.key_of(minus_one),
                          axis.key_of(minus_one), axis.key_of(0),   draws.within(axis.keys)};
    return keys[draws.below(keys.size())];
  }

  // Half of the time the reach is of several binades, because most functions do most of their work
  // on numbers of a moderate size.
  Box around_landmark(Draws& draws) const {
    const Keys* found = landmarks_.empty() || draws.below(2) == 0
                            ? nullptr
                            : &landmarks_[draws.below(landmarks_.size())];
    Box box;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      const u64 binade = is_float(axes_[i].format) ? FloatFormat(axes_[i].bits).fraction_bits() : 4;
      const u64 reach =
          draws.within({found == nullptr && draws.below(2) == 0 ? binade - 2 : 4, binade + 6});
      set_around(box, i, found != nullptr ? (*found)[i] : plain_landmark(axes_[i], draws), reach);
    }
    return box;
  }

  Box around_champion(Draws& draws, std::size_t level) const {
    const Keys* champion = champions_[level].draw(draws);
    if (champion == nullptr) return around_landmark(draws);
    const std::size_t widest = draws.below(axes_.size());
    Box box;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      const u64 most = std::max(bits_below_cell(axes_[i], kCellBits[level]), 6U);
      const bool is_wide = level + 1 < kCellBits.size() && (i == widest || draws.below(2) == 0);
      const u64 least = is_wide ? std::max(bits_below_cell(axes_[i], kCellBits[level + 1]), 4U) : 4;
      set_around(box, i, (*champion)[i], draws.within({least, most}));
    }
    return box;
  }

  [[nodiscard]] bool is_surveying() const { return groups_done_ >> kSliceBits < 2; }

  // Near the champions of the middle levels, which lie where errors are largest.
  void found_colonies(std::size_t wanted) {
    const Axis& axis = axes_.front();
    if (is_surveying() || axes_.size() > 1 || !is_float(axis.format)) return;
    std::erase_if(colonies_, [](const Colony& colony) { return colony.is_spent(); });
    for (Draws draws(mix(~plan_.seed) + groups_done_); colonies_.size() < wanted;) {
      const Box box = around_champion(draws, draws.within({draws.below(4) == 0 ? 0U : 2U, 3}));
      colonies_.emplace_back(axis, draws.within({box.first.front(), box.last.front()}));
    }
  }

  [[nodiscard]] bool is_for_bracket(u64 group) const {
    return group % kGroupsForABracket == kBracketsPlace &&
           group / kGroupsForABracket < brackets_.size();
  }

  [[nodiscard]] bool is_for_colony(u64 group) const {
    return !colonies_.empty() && group % kGroupsForAColony == kColonysPlace;
  }

  Box box_of(u64 group, Draws& draws) const {
    if (is_for_bracket(group)) return brackets_[group / kGroupsForABracket];
    const u64 number = groups_done_ + group;
    if (is_surveying()) return number % 2 == 0 ? slice(number / 2, draws) : around_landmark(draws);
    if (number % 8 == 0) return slice(number / 8, draws);
    return number % 8 == 2 ? around_landmark(draws)
                           : around_champion(draws, draws.below(kCellBits.size()));
  }

  void fill_group(u64 group, std::span<Keys> inputs, const Trial::Preview& preview) const {
    Draws draws(mix(plan_.seed) + groups_done_ + group);
    if (is_for_colony(group)) {
      colonies_[group / kGroupsForAColony].propose(draws, preview, inputs);
      return;
    }
    const Box box = box_of(group, draws);
    for (std::size_t member = 0; member < inputs.size(); ++member) {
      for (std::size_t i = 0; i < axes_.size(); ++i) {
        const u64 a = box.first[i];
        const u64 b = box.last[i];
        inputs[member][i] =
            box.is_bracket ? static_cast<u64>((u128{a} * (kGroup - 1 - member) + u128{b} * member) /
                                              (kGroup - 1))
                           : draws.within({a, b});
      }
    }
  }

  void fill(u64 first, std::span<Keys> inputs, const Trial::Preview& preview) const {
    for (std::size_t start = 0; start < inputs.size(); start += kGroup)
      fill_group((first + start) / kGroup,
                 inputs.subspan(start, std::min(kGroup, inputs.size() - start)), preview);
  }

  // Equal for two results of one sign that are both zero, finite, infinite or NaN.
  [[nodiscard]] u64 kind_of(const Outcome& outcome) const {
    if (!outcome.has_results) return 0;
    const u64 size = outcome.expected & ~results_.sign();
    return (outcome.expected & results_.sign()) + 1 + (size > 0 ? 1 : 0) +
           (size >= results_.infinity() ? 1 : 0) + (size > results_.infinity() ? 1 : 0);
  }

  void look_at_group(u64 group, std::span<const Keys> inputs, std::span<const Outcome> outcomes) {
    if (is_for_colony(group)) colonies_[group / kGroupsForAColony].learn(inputs, outcomes);
    GroupReport& report = reports_[group];
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (outcomes[i].error > report.best.value) report.best = {outcomes[i].error, inputs[i]};
      if (i > 0 && !report.bracket && kind_of(outcomes[i - 1]) != kind_of(outcomes[i]))
        report.bracket = Box{inputs[i - 1], inputs[i], true};
    }
  }

  void look(u64 first, std::span<const Keys> inputs, std::span<const Outcome> outcomes) {
    for (std::size_t start = 0; start < inputs.size(); start += kGroup) {
      const std::size_t size = std::min(kGroup, inputs.size() - start);
      look_at_group((first + start) / kGroup, inputs.subspan(start, size),
                    outcomes.subspan(start, size));
    }
  }

  [[nodiscard]] bool is_closed(const Box& bracket) const {
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      if (bracket.first[i] - bracket.last[i] + 1 > 2) return false;
    }
    return true;
  }

  void follow(const Box& bracket) {
    if (!is_closed(bracket)) {
      if (brackets_.size() < reports_.size() / kGroupsForABracket) brackets_.push_back(bracket);
    } else if (landmarks_.size() < kMostLandmarks &&
               marked_.insert(cell_of(axes_, bracket.first, kCellBits[1])).second) {
      landmarks_.push_back(bracket.first);
    }
  }

  // The brackets that are under way go on before new ones are begun.
  void learn() {
    const std::size_t under_way = std::exchange(brackets_, {}).size();
    for (std::size_t i = 0; i < under_way; ++i) {
      if (const auto bracket = std::exchange(
              reports_[kGroupsForABracket * i + kBracketsPlace].bracket, std::nullopt))
        follow(*bracket);
    }
    for (const GroupReport& report : reports_) {
      offer(report.best);
      if (report.bracket) follow(*report.bracket);
    }
  }

  Trial& trial_;
  const SearchPlan& plan_;
  const Axes& axes_;
  FloatFormat results_;
  u64 groups_done_ = 0;
  std::array<Champions, kCellBits.size()> champions_;
  std::vector<Colony> colonies_;
  std::vector<Box> brackets_;
  std::vector<Keys> landmarks_;
  std::set<u64> marked_;  // the cells that have a landmark
  std::vector<GroupReport> reports_;
};

}  // namespace

bool search(Trial& trial, const SearchPlan& plan, const std::function<void()>& after_round) {
  return Search(trial, plan).run(after_round);
}

}  // namespace everyn
