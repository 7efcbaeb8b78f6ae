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

void HostSet::add(Host host) {
  const auto place = std::ranges::lower_bound(hosts_, host);
  if (place == hosts_.end() || *place != host) hosts_.insert(place, host);
}

void HostSet::add(const HostSet& other) {
  if (contains(other)) return;
  std::vector<Host> both;
  std::ranges::set_union(hosts_, other.hosts_, std::back_inserter(both));
  hosts_ = std::move(both);
}

bool HostSet::contains(Host host) const { return std::ranges::binary_search(hosts_, host); }

bool HostSet::contains(const HostSet& other) const {
  return std::ranges::all_of(other.hosts_, [&](Host host) { return contains(host); });
}

bool HostSet::overlaps(const HostSet& other) const {
  if (other.size() > size()) return other.overlaps(*this);
  return std::ranges::any_of(other.hosts_, [&](Host host) { return contains(host); });
}

HostSet HostSet::within(const HostSet& other) const {
  HostSet common;
  std::ranges::set_intersection(hosts_, other.hosts_, std::back_inserter(common.hosts_));
  return common;
}

bool HostSet::independent_of(const HostSet& other) const {
  static const Host several(kSeveralHosts);
  return !overlaps(other) && !contains(several) && !other.contains(several);
}

std::vector<std::string> HostSet::names() const {
  std::vector<std::string> all;
  for (const Host host : hosts_) all.push_back(host.name());
  return all;
}

}  // namespace everyn
