#include "coverage/hosts.hpp"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <set>

namespace everyn {

Host::Host(std::string_view name) {
  static std::mutex mutex;
  static std::set<std::string, std::less<>> names;
  const std::scoped_lock lock(mutex);
  name_ = &*names.emplace(name).first;
}

void HostSet::assign(std::vector<Host> hosts) {
  only_ = hosts.size() == 1 ? std::optional(hosts.front()) : std::nullopt;
  several_ = only_ ? std::vector<Host>() : std::move(hosts);
}

void HostSet::add(Host host) {
  if (several_.empty()) {
    add(HostSet(host));
    return;
  }
  const auto place = std::ranges::lower_bound(several_, host);
  if (place == several_.end() || *place != host) several_.insert(place, host);
}

void HostSet::add(const HostSet& other) {
  if (empty()) *this = other;
  if (contains(other)) return;
  std::vector<Host> both;
  std::ranges::set_union(*this, other, std::back_inserter(both));
  assign(std::move(both));
}

bool HostSet::contains(Host host) const { return std::ranges::binary_search(*this, host); }

bool HostSet::contains(const HostSet& other) const {
  return std::ranges::all_of(other, [&](Host host) { return contains(host); });
}

bool HostSet::overlaps(const HostSet& other) const {
  if (other.size() > size()) return other.overlaps(*this);
  return std::ranges::any_of(other, [&](Host host) { return contains(host); });
}

HostSet HostSet::within(const HostSet& other) const {
  std::vector<Host> hosts;
  std::ranges::set_intersection(*this, other, std::back_inserter(hosts));
  HostSet common;
  common.assign(std::move(hosts));
  return common;
}

bool HostSet::independent_of(const HostSet& other) const {
  static const Host several(kSeveralHosts);
  return !overlaps(other) && !contains(several) && !other.contains(several);
}

std::size_t HostSet::Hash::operator()(const HostSet& set) const {
  std::size_t hash = 0;
  for (const Host host : set) hash = 31 * hash + std::hash<const std::string*>()(&host.name());
  return hash;
}

std::vector<std::string> HostSet::names() const {
  std::vector<std::string> all;
  for (const Host host : *this) all.push_back(host.name());
  return all;
}

}  // namespace everyn
