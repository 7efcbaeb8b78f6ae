// The objects of a running program. There is one memory for all inputs: a write changes it only for
// the inputs in the guard. Every access is checked, and the inputs for which it is not valid fail.
#pragma once

#include <map>
#include <memory>

#include "interpreter/contents.hpp"

namespace everyn::interpreter {

enum class Storage : std::uint8_t {
  global,
  constant,
  stack,
  heap,
  library,   ///< The user's code may read it but not change it, as its meaning is not modelled.
  external,  ///< Defined somewhere else.
};

struct Object {
  Storage storage;
  Value size;
  u64 capacity;  ///< The largest size that any input gives it.
  Value born;    ///< The inputs for which it exists at all.
  Value alive;
  Contents contents;
  u64 family = 0;  ///< On the heap: which of malloc, new and new[] made it.
};

struct Access {
  u64 size = 1;
  u64 alignment = 1;
  AccessType type = kAnyType;
};

class Memory {
 public:
  /// An object is copied only when it is changed, so a snapshot is cheap.
  using Snapshot = std::map<ObjectId, std::shared_ptr<Object>>;

  explicit Memory(Flow& flow) : flow_(flow) {}

  /// `fill` is the byte that it starts with.
  ObjectId allocate(Storage storage, const Value& size, const Datum& fill);
  void discard(ObjectId id) { objects_.erase(id); }
  Object& edit(ObjectId id);

  Datum load(const Datum& pointer, const Access& access);
  void store(const Datum& pointer, const Datum& datum, const Access& access);
  void copy(const Datum& to, const Datum& from, const Value& size, bool may_overlap);
  void fill(const Datum& to, const Datum& byte, const Value& size);
  void free(const Datum& pointer, u64 family);

  /// A variable's block is entered or left. On entry it is uninitialised again.
  void set_in_scope(const Datum& pointer, bool in_scope);

  /// Fails the inputs for which it lies neither in its object nor just past the end.
  void require_within_object(const Datum& pointer);
  Value size_of(const Datum& pointer);

  /// Refuses if the two point into different objects and may yet be the same address.
  void require_comparable(const Datum& a, const Datum& b);

  [[nodiscard]] Snapshot snapshot() const { return objects_; }

  /// Those of `inputs` for which the objects of the snapshot are as they were.
  [[nodiscard]] Value unchanged_since(const Snapshot& before, Value inputs) const;

  /// Makes stale all that depends on the input, and with `changes_too` all that differs from
  /// `before`. False if nothing that was not yet stale has changed since then.
  bool forget(const Snapshot& before, bool changes_too);

 private:
  /// The objects that a valid access reaches. It fails the other inputs.
  std::vector<Case> targets(const Datum& pointer, const Value& size, u64 alignment, bool writing);

  /// What to make a write for `inputs` depend on.
  [[nodiscard]] Value selector(const Object& object, const Value& inputs) const;

  Flow& flow_;
  Snapshot objects_;
  ObjectId next_id_ = kFirstObject;
};

}  // namespace everyn::interpreter
