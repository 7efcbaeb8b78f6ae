#include "functions/colony.hpp"

namespace everyn {
namespace {

constexpr std::size_t kMembers = 128;
constexpr std::size_t kChildren = Column::kSize;
constexpr unsigned kFoundingRounds = 5;
constexpr unsigned kIdleRounds = 48;

// Its reach is so many 52nds of the bits that tell the floats of a binade apart.
Range neighbours_of(u64 centre, const Axis& axis, unsigned share) {
  const u64 reach = u64{1} << (FloatFormat(axis.bits).fraction_bits() * share / 52);
  return {centre - std::min(reach, centre - axis.keys.first),
          centre + std::min(reach, axis.keys.last - centre)};
}

}  // namespace

// A slope stays steady over about a third of the bits, and children stray far beyond their parents.
Colony::Colony(const Axis& axis, u64 centre)
    : nest_(neighbours_of(centre, axis, 17)), window_(neighbours_of(centre, axis, 26)) {}

bool Colony::is_spent() const {
  return age_ >= last_record_ + kIdleRounds || (age_ > 0 && members_.empty());
}

// Two parents are among the best, and the third is any member.
u64 Colony::child(Draws& draws) const {
  if (age_ < kFoundingRounds || members_.empty()) return draws.within(nest_);
  u64 bits = draws.bits();
  const auto below = [&](std::size_t count) {
    return (std::exchange(bits, bits >> 9U) & 511U) * count >> 9U;
  };
  const auto one_of_the_best = [&] {
    return members_[below(1 + below(1 + below(members_.size())))].n;
  };
  const u64 a = one_of_the_best();
  const u64 b = one_of_the_best();
  return std::clamp(a + b - members_[below(members_.size())].n, window_.first, window_.last);
}

double Colony::distance_from_parabola(u64 key, double actual) const {
  const auto t = static_cast<double>(static_cast<std::int64_t>(key - window_.first));
  const auto [c0, c1, c2] = parabola_.coefficients;
  const double distance = std::abs(actual - parabola_.base - (c0 + t * (c1 + t * c2)));
  return std::isnan(distance) ? HUGE_VAL : distance;
}

void Colony::propose(Draws& draws, const Trial::Preview& preview, std::span<Keys> inputs) const {
  if (age_ == 0) {
    for (std::size_t i = 0; i < inputs.size(); ++i)
      inputs[i] = {i < 3 ? window_.first + (window_.last - window_.first) / 2 * i : child(draws)};
    return;
  }
  std::array<u64, kChildren> keys{};
  std::ranges::generate(keys, [&] { return child(draws); });
  std::array<double, kChildren> results{};
  const bool has_results = preview(keys, results);
  // A member that is bred again would only take the place of something new.
  std::vector<Maximum> farthest;
  for (std::size_t i = 0; i < kChildren; ++i) {
    const Maximum seen{has_results ? distance_from_parabola(keys[i], results[i]) : 0, keys[i]};
    if (farthest.size() == inputs.size() && seen.value <= farthest.back().value) continue;
    if (std::ranges::count(members_, seen.n, &Maximum::n) == 0)
      keep_if_worst(farthest, seen, inputs.size());
  }
  for (std::size_t i = 0; i < inputs.size(); ++i)
    inputs[i] = {i < farthest.size() ? farthest[i].n : draws.within(nest_)};
}

// Through the first three inputs, which are the ends and the middle of the window.
void Colony::fit_parabola(std::span<const Outcome> outcomes) {
  const u64 step = (window_.last - window_.first) / 2;
  if (step == 0 || outcomes.size() < 3 ||
      !std::ranges::all_of(outcomes.first(3), &Outcome::has_results))
    return;
  std::array<double, 3> y{};
  for (std::size_t i = 0; i < y.size(); ++i) {
    outcomes[i].reference.with_floats([&](auto value_at) {
      if (i == 0) parabola_.base = static_cast<double>(value_at(0));
      y[i] = static_cast<double>(value_at(0) - parabola_.base);
    });
  }
  const auto h = static_cast<double>(step);
  parabola_.coefficients = {y[0], (4 * y[1] - 3 * y[0] - y[2]) / (2 * h),
                            (y[0] - 2 * y[1] + y[2]) / (2 * h * h)};
}

void Colony::learn(std::span<const Keys> inputs, std::span<const Outcome> outcomes) {
  if (age_++ == 0) fit_parabola(outcomes);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!members_.empty() && outcomes[i].error > members_.front().value) last_record_ = age_;
    if (outcomes[i].error > 0)
      keep_if_worst(members_, {outcomes[i].error, inputs[i].front()}, kMembers);
  }
}

}  // namespace everyn
