// The machines that worked on a tile. A large campaign names a thousand of them in thousands of
// tiles, so each name is stored once for the whole process and a set holds only pointers.
#pragma once

#include <compare>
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
  explicit HostSet(Host host) : hosts_{host} {}

  void add(Host host);
  void add(const HostSet& other);

  [[nodiscard]] bool contains(Host host) const;
  [[nodiscard]] bool contains(const HostSet& other) const;
  [[nodiscard]] bool overlaps(const HostSet& other) const;
  [[nodiscard]] HostSet within(const HostSet& other) const;

  /// Whether no machine can be in both. kSeveralHosts may be any machine.
  [[nodiscard]] bool independent_of(const HostSet& other) const;

  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool empty() const { return hosts_.empty(); }
  [[nodiscard]] std::size_t size() const { return hosts_.size(); }
  [[nodiscard]] auto begin() const { return hosts_.begin(); }
  [[nodiscard]] auto end() const { return hosts_.end(); }

  friend auto operator<=>(const HostSet&, const HostSet&) = default;

 private:
  std::vector<Host> hosts_;
};

}  // namespace everyn
