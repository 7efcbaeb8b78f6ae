// The machines that worked on a tile. A large campaign names a thousand of them in thousands of
// tiles, so each name is stored once for the whole process and a set holds only pointers.
#pragma once

#include <algorithm>
#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace everyn {

/// What a version 1 ledger calls the hosts of legs that it folded together.
inline constexpr std::string_view kSeveralHosts = "several";

class Host {
 public:
  explicit Host(std::string_view name);

  [[nodiscard]] const std::string& name() const { return *name_; }

  friend bool operator==(Host, Host) = default;
  friend std::strong_ordering operator<=>(Host a, Host b) {
    return a == b ? std::strong_ordering::equal : a.name() <=> b.name();
  }

 private:
  const std::string* name_;
};

/// In the order of their names.
class HostSet {
 public:
  HostSet() = default;
  explicit HostSet(Host host) : only_(host) {}

  void add(Host host);
  void add(const HostSet& other);

  [[nodiscard]] bool contains(Host host) const;
  [[nodiscard]] bool contains(const HostSet& other) const;
  [[nodiscard]] bool overlaps(const HostSet& other) const;
  [[nodiscard]] HostSet within(const HostSet& other) const;

  /// Whether no machine can be in both. kSeveralHosts may be any machine.
  [[nodiscard]] bool independent_of(const HostSet& other) const;

  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::size_t size() const { return only_ ? 1 : several_.size(); }
  [[nodiscard]] const Host* begin() const { return only_ ? &*only_ : several_.data(); }
  [[nodiscard]] const Host* end() const { return begin() + size(); }

  friend bool operator==(const HostSet&, const HostSet&) = default;
  friend std::strong_ordering operator<=>(const HostSet& a, const HostSet& b) {
    return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end());
  }

  /// By the addresses of the names, which are far quicker to compare than the names.
  struct Hash {
    std::size_t operator()(const HostSet& set) const;
  };

 private:
  void assign(std::vector<Host> hosts);

  // Nearly every set has one host, and then it needs no memory of its own.
  std::optional<Host> only_;
  std::vector<Host> several_;
};

}  // namespace everyn
