#include "interpreter/contents.hpp"

namespace everyn::interpreter {
namespace {

Datum bytes_of(const Datum& datum, u64 first, u64 count) {
  return extract(datum, static_cast<unsigned>(8 * first), static_cast<unsigned>(8 * count));
}

}  // namespace

// The first piece that ends after `offset`.
std::map<u64, Contents::Piece>::const_iterator Contents::first_reaching(u64 offset) const {
  const auto after = pieces_.upper_bound(offset);
  if (after == pieces_.begin()) return after;
  const auto before = std::prev(after);
  return before->first + before->second.size() > offset ? before : after;
}

u64 Contents::run_at(u64 offset, u64 most) const {
  const auto piece = first_reaching(offset);
  if (piece == pieces_.end()) return std::min<u64>(most, 8);
  if (piece->first > offset) return std::min({most, u64{8}, piece->first - offset});
  return std::min(most, piece->first + piece->second.size() - offset);
}

Datum Contents::read(u64 offset, u64 size) const {
  const auto piece = first_reaching(offset);
  const bool written = piece != pieces_.end() && piece->first <= offset;
  const u64 length = written ? run_at(offset, size) : 1;
  const Datum low = written ? bytes_of(piece->second.datum, offset - piece->first, length) : fill_;
  return length == size ? low : concat(read(offset + length, size - length), low);
}

bool Contents::clashes(u64 offset, u64 size, AccessType type) const {
  if (type == kAnyType) return false;
  for (auto piece = first_reaching(offset); piece != pieces_.end() && piece->first < offset + size;
       ++piece) {
    if (type.clashes_with(piece->second.type)) return true;
  }
  return false;
}

void Contents::cut_at(u64 offset) {
  const auto found = first_reaching(offset);
  if (found == pieces_.end() || found->first >= offset) return;
  const Piece whole = found->second;
  const u64 head = offset - found->first;
  pieces_[found->first].datum = bytes_of(whole.datum, 0, head);
  pieces_[offset] = {bytes_of(whole.datum, head, whole.size() - head), whole.type};
}

void Contents::write(u64 offset, const Datum& datum, const Value& when, AccessType type) {
  Piece piece{datum, type};
  const u64 size = piece.size();
  if (!when.is(1)) {
    piece.datum = choose(when, datum, read(offset, size));
    for (auto old = first_reaching(offset); old != pieces_.end() && old->first < offset + size;
         ++old)
      piece.type = piece.type.mixed_with(old->second.type);
  }
  cut_at(offset);
  cut_at(offset + size);
  pieces_.erase(pieces_.lower_bound(offset), pieces_.lower_bound(offset + size));
  pieces_.emplace(offset, std::move(piece));
}

}  // namespace everyn::interpreter
