#include "coverage/mismatch.hpp"

#include <fmt/format.h>

#include <iterator>
#include <utility>

#include "inputs/input_text.hpp"

namespace everyn {

Mismatch placed_at(const Keys& input, Mismatch mismatch, const ClaimInfo& claim) {
  if (claim.has_numbered_inputs()) {
    mismatch.n = n_at(claim.axes, input);
  } else {
    mismatch.annotations.push_back(
        {std::string(kArgumentsKey), argument_texts(input, claim), true, ""});
  }
  return mismatch;
}

std::string incident_text(const Mismatch& mismatch, const ClaimInfo& claim) {
  return fmt::format("At input {}, {}.", input_text(mismatch.n, claim), mismatch.detail);
}

void MismatchList::add(Mismatch mismatch) {
  if (!wants(mismatch.n)) return;
  const auto place = std::ranges::lower_bound(items_, mismatch.n, {}, &Mismatch::n);
  if (place != items_.end() && place->n == mismatch.n) return;
  items_.insert(place, std::move(mismatch));
  if (items_.size() > capacity_) items_.pop_back();
}

void MismatchList::add(const MismatchList& other) {
  if (other.full()) capacity_ = std::min(capacity_, other.capacity_);
  if (!other.items_.empty() && wants(other.items_.front().n)) {
    std::vector<Mismatch> both;
    std::ranges::set_union(items_, other.items_, std::back_inserter(both), {}, &Mismatch::n,
                           &Mismatch::n);
    items_ = std::move(both);
  }
  if (items_.size() > capacity_) items_.resize(capacity_);
}

}  // namespace everyn
