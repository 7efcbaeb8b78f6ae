// The bytes of one object. They are kept in the pieces in which they were written, so that a value
// that is read back whole is never cut into bytes, and a large array costs only what is used of it.
#pragma once

#include <map>

#include "interpreter/access_type.hpp"
#include "interpreter/datum.hpp"

namespace everyn::interpreter {

class Contents {
 public:
  struct Piece {
    Datum datum;
    AccessType type = kAnyType;

    [[nodiscard]] u64 size() const { return datum.width() / 8; }
  };

  /// `fill` is one byte, and stands wherever nothing was written.
  explicit Contents(Datum fill) : fill_(std::move(fill)) {}

  /// Little-endian, and at most 16 bytes.
  [[nodiscard]] Datum read(u64 offset, u64 size) const;

  /// For the inputs in `when`; the others keep what they had.
  void write(u64 offset, const Datum& datum, const Value& when, AccessType type = kAnyType);

  /// Whether any of those bytes were last written through a type that `type` may not alias.
  [[nodiscard]] bool clashes(u64 offset, u64 size, AccessType type) const;

  /// How many bytes from `offset` on, up to `most`, one read can take without joining pieces.
  [[nodiscard]] u64 run_at(u64 offset, u64 most) const;

  [[nodiscard]] const std::map<u64, Piece>& pieces() const { return pieces_; }
  [[nodiscard]] const Datum& fill() const { return fill_; }
  [[nodiscard]] bool is_blank() const { return pieces_.empty() && fill_.unset.is(0xFF); }

 private:
  [[nodiscard]] std::map<u64, Piece>::const_iterator first_reaching(u64 offset) const;
  void cut_at(u64 offset);

  Datum fill_;
  std::map<u64, Piece> pieces_;
};

}  // namespace everyn::interpreter
