// Comparing memory with an earlier state of itself: to see that a loop repeats, and to see what one
// call leaves behind for the next.
#include "interpreter/memory.hpp"

namespace everyn::interpreter {
namespace {

struct Span {
  u64 offset;
  u64 size;
};

// All bytes in which the two may differ, in runs that cut no piece more than is needed.
std::vector<Span> spans_to_compare(const Object& a, const Object& b) {
  std::vector<Span> spans;
  const auto add = [&](u64 offset, u64 end) {
    for (; offset < end; offset += spans.back().size)
      spans.push_back({offset, b.contents.run_at(offset, a.contents.run_at(offset, end - offset))});
  };
  if (!same(a.contents.fill(), b.contents.fill()).is(1)) {
    add(0, a.capacity);
    return spans;
  }
  for (const Object* object : {&a, &b}) {
    for (const auto& [offset, piece] : object->contents.pieces())
      add(offset, offset + piece.size());
  }
  return spans;
}

Datum stale(u64 size) { return Datum(Value(static_cast<unsigned>(8 * size), 0), kStale); }

// The spans whose value was known before, and may be another now.
std::vector<Span> changes(const Object& before, const Object& now) {
  std::vector<Span> spans = spans_to_compare(before, now);
  std::erase_if(spans, [&](Span span) {
    const Datum old = before.contents.read(span.offset, span.size);
    return old.object.is(kStale) || same(old, now.contents.read(span.offset, span.size)).is(1);
  });
  return spans;
}

void forget_what_depends_on_input(Object& object) {
  const Value always = Value::truth(true);
  Contents known(object.contents.fill().is_constant() ? object.contents.fill() : stale(1));
  for (const auto& [offset, piece] : object.contents.pieces())
    known.write(offset, piece.datum.is_constant() ? piece.datum : stale(piece.size()), always);
  object.contents = std::move(known);
}

}  // namespace

Value Memory::unchanged_since(const Snapshot& before, Value inputs) const {
  for (const auto& [id, old] : before) {
    const auto found = objects_.find(id);
    if (found == objects_.end()) return Value::truth(false);
    const Object& now = *found->second;
    if (&now == old.get()) continue;
    inputs = inputs & equal(old->alive, now.alive);
    for (const auto [offset, size] : spans_to_compare(*old, now)) {
      if (!ever(inputs)) return inputs;
      const Value alike = same(old->contents.read(offset, size), now.contents.read(offset, size));
      inputs = inputs & (alike | ~now.alive);
    }
  }
  return inputs;
}

bool Memory::forget(const Snapshot& before, bool changes_too) {
  bool changed = false;
  for (const auto& [id, old] : before) {
    const auto found = objects_.find(id);
    if (found == objects_.end() || !found->second->alive.identical(old->alive))
      flow_.refuse("freeing memory that the next call may use");
    if (found->second == old) continue;
    for (const auto [offset, size] : changes(*old, *found->second)) {
      changed = true;
      if (changes_too) edit(id).contents.write(offset, stale(size), Value::truth(true));
    }
  }
  if (!changed) return false;
  for (const auto& [id, object] : snapshot()) {
    if (object->storage != Storage::global && object->storage != Storage::heap) continue;
    if (object->size.is_constant() && object->alive.is_constant()) {
      edit(id).born = Value::truth(true);
      forget_what_depends_on_input(edit(id));
    } else {
      edit(id).storage = Storage::external;
    }
  }
  return true;
}

}  // namespace everyn::interpreter
