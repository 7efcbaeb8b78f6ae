#include "report/values.hpp"

#include <fmt/format.h>

#include "text/text.hpp"

namespace everyn {

std::string indices_text(Range indices, const Job& job) {
  return (job.inputs.kind == InputKind::range ? "" : "indices ") + bare_indices_text(indices, job);
}

std::string bare_indices_text(Range indices, const Job& job) {
  const bool are_values = job.inputs.kind == InputKind::range && !job.claim.axes.empty();
  return are_values ? inputs_range_text(indices, job.claim) : range_text(indices);
}

std::string hosts_text(const HostSet& hosts) {
  constexpr std::size_t kMostNamed = 6;
  std::vector<std::string> names;
  for (const Host host : hosts) {
    if (names.size() < kMostNamed) names.push_back("host " + quote(host.name()));
  }
  if (hosts.size() > kMostNamed) names.push_back(grouped(hosts.size() - kMostNamed) + " more");
  if (names.size() < 2) return joined(names, "");
  return fmt::format("{} and {}", joined({names.begin(), names.end() - 1}, ", "), names.back());
}

std::string host_names(const HostSet& hosts) {
  constexpr std::size_t kMostNamed = 8;
  std::vector<std::string> names = hosts.names();
  if (names.size() > kMostNamed) {
    names.resize(kMostNamed);
    names.push_back(fmt::format("and {} more", grouped(hosts.size() - kMostNamed)));
  }
  return printable(joined(names, ", "));
}

}  // namespace everyn
