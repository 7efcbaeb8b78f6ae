// A user's executable as the loader leaves it: started, stopped before its own code, and read from
// outside. So a proof sees the very libraries, relocations and versions of routines that a run has.
#pragma once

#include <sys/user.h>

#include <memory>
#include <span>

#include "code_proofs/protocol.hpp"
#include "os/files.hpp"
#include "os/mappings.hpp"

struct Dwfl;

namespace everyn::machine {

/// Nothing can be said about any input.
class NotModelled : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Mapping : MappedRange {
  bool is_library = false;  ///< The C or C++ library, or the loader.
};

struct Symbol {
  std::string_view name;
  u64 address = 0;
};

struct Place {
  std::string file{};
  unsigned line = 0;
};

/// A block of an unoptimised function, and where its variables lie.
struct Scope {
  struct Variable {
    bool is_from_rbx;  ///< Else it is counted from the frame pointer.
    std::int64_t offset;
    u64 size;
  };

  Range code;
  std::vector<Variable> variables;
};

class Image {
 public:
  /// Throws NotModelled.
  explicit Image(const code_proofs::Build& build);
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;
  ~Image();

  [[nodiscard]] const user_regs_struct& registers() const { return registers_; }
  [[nodiscard]] u64 random_bytes() const { return random_bytes_; }
  [[nodiscard]] const std::vector<Mapping>& mappings() const { return mappings_; }
  [[nodiscard]] const Mapping* mapping_at(u64 address) const;

  /// What is not mapped reads as zeros.
  void read(u64 address, std::span<std::byte> bytes) const;

  /// Those that the executable and its libraries define.
  [[nodiscard]] const std::vector<Symbol>& symbols() const { return symbols_; }

  /// Throws NotModelled.
  [[nodiscard]] u64 address_of(std::string_view name) const;

  /// Nothing unless the instruction is from a line that the user wrote.
  [[nodiscard]] std::optional<Place> user_line_at(u64 address) const;

  /// Empty if no symbol covers it.
  [[nodiscard]] std::string_view function_at(u64 address) const;

  /// Such as "libm.so.6+0x1f40".
  [[nodiscard]] std::string offset_text(u64 address) const;

  /// Those of the executable that have variables.
  [[nodiscard]] std::vector<Scope> scopes() const;

 private:
  void run_to(u64 address);
  void look_around();

  int pid_ = 0;
  u64 entry_ = 0;
  u64 random_bytes_ = 0;
  FileDescriptor memory_;
  std::shared_ptr<Dwfl> modules_;
  user_regs_struct registers_{};
  std::vector<Mapping> mappings_;
  std::vector<Symbol> symbols_;
};

}  // namespace everyn::machine
