#include "interpreter/memory.hpp"

namespace everyn::interpreter {
namespace {

constexpr u64 kMaxObjectBytes = u64{1} << 28U;
constexpr u64 kMaxBlockBytes = u64{1} << 23U;
constexpr ObjectId kMaxObjects = ObjectId{1} << 30U;

ObjectId id_of(const Case& target) { return static_cast<ObjectId>(target.number); }

// Walks the offsets that an access can have as a binary tree on their bits. The access is known to
// be in bounds and aligned, so other offsets are left out.
class OffsetTree {
 public:
  OffsetTree(const Value& offset, const Object& object, const Access& access)
      : last_(object.capacity - access.size), alignment_(access.alignment) {
    for (unsigned i = 0; (last_ >> i) != 0; ++i) bits_.push_back(extract(offset, i, 1));
  }

  template <class Read>
  [[nodiscard]] Datum gather(const Read& read, std::size_t level, u64 prefix) const {
    if (level-- == 0) return read(prefix);
    const u64 upper = prefix | u64{1} << level;
    if (!may_be(upper) || bits_[level].is(0)) return gather(read, level, prefix);
    if (bits_[level].is(1)) return gather(read, level, upper);
    return choose(bits_[level], gather(read, level, upper), gather(read, level, prefix));
  }

  template <class Write>
  void scatter(const Write& write, std::size_t level, u64 prefix, const Value& inputs) const {
    if (!ever(inputs) || !may_be(prefix)) return;
    if (level-- == 0) {
      write(prefix, inputs);
      return;
    }
    scatter(write, level, prefix, inputs & ~bits_[level]);
    scatter(write, level, prefix | u64{1} << level, inputs & bits_[level]);
  }

  [[nodiscard]] std::size_t depth() const { return bits_.size(); }

 private:
  [[nodiscard]] bool may_be(u64 offset) const {
    return offset <= last_ && offset % alignment_ == 0;
  }

  std::vector<Value> bits_;
  u64 last_;
  u64 alignment_;
};

}  // namespace

ObjectId Memory::allocate(Storage storage, const Value& size, const Datum& fill) {
  const bool is_static = storage != Storage::stack && storage != Storage::heap;
  const Value born = is_static ? Value::truth(true) : flow_.guard;
  u64 capacity = 0;
  for (const Case& one : flow_.cases(size, born)) capacity = std::max(capacity, one.number);
  if (capacity > kMaxObjectBytes) flow_.refuse("an object of more than 256 MiB");
  if (next_id_ == kMaxObjects) flow_.refuse("a run that makes more than 2^30 objects");
  objects_[next_id_] = std::make_shared<Object>(
      Object{storage, size, capacity, born, Value::truth(true), Contents(fill)});
  return next_id_++;
}

Object& Memory::edit(ObjectId id) {
  std::shared_ptr<Object>& object = objects_.at(id);
  if (object.use_count() > 1) object = std::make_shared<Object>(*object);
  return *object;
}

Value Memory::selector(const Object& object, const Value& inputs) const {
  const Value care = object.born & ~flow_.stopped();
  return ever(care & ~inputs) ? simplified(inputs, care) : Value::truth(true);
}

std::vector<Case> Memory::targets(const Datum& pointer, const Value& size, u64 alignment,
                                  bool writing) {
  require_usable(pointer, flow_);
  const Value& offset = pointer.bits;
  std::vector<Case> valid;
  for (const Case& target : flow_.cases(pointer.object, flow_.guard)) {
    const Value& here = target.inputs;
    const auto found = objects_.find(id_of(target));
    if (target.number == kNoObject) {
      flow_.refuse_if(here & ~less(offset, offset.like(4096)), "a pointer made from an integer");
      flow_.fail(here, MismatchKind::crash, "access through a null pointer");
      continue;
    }
    flow_.undefined(found == objects_.end() ? here : here & ~found->second->alive,
                    "use of an object after its lifetime");
    if (found == objects_.end()) continue;
    const Object& object = *found->second;
    if (object.storage == Storage::external)
      flow_.refuse_if(here, "a variable that the file does not define");
    if (writing && object.storage == Storage::library)
      flow_.refuse_if(here, "a change to the settings of a stream");
    flow_.undefined(here & (less(object.size, size) | less(object.size - size, offset)),
                    "access out of bounds");
    flow_.undefined(here & nonzero(offset & offset.like(alignment - 1)), "misaligned access");
    if (writing && object.storage == Storage::constant)
      flow_.undefined(here, "write to a constant");
    const bool never_fits = size.is_constant() && size.number() > object.capacity;
    if (Value left = here & flow_.guard; ever(left) && !never_fits)
      valid.push_back({target.number, std::move(left)});
  }
  return valid;
}

Datum Memory::load(const Datum& pointer, const Access& access) {
  std::optional<Datum> loaded;
  for (const Case& target : targets(pointer, Value(64, access.size), access.alignment, false)) {
    const Object& object = *objects_.at(id_of(target));
    const auto read = [&](u64 offset) {
      if (object.contents.clashes(offset, access.size, access.type))
        flow_.refuse("a read of memory that was written as another type (use memcpy)");
      return object.contents.read(offset, access.size);
    };
    const Value offset = simplified(pointer.bits, target.inputs);
    Datum part;
    if (offset.is_constant() && offset.number() < object.capacity) {
      part = simplified(read(static_cast<u64>(offset.number())), target.inputs);
    } else {
      const OffsetTree tree(offset, object, access);
      part = tree.gather(read, tree.depth(), 0);
    }
    loaded = loaded ? choose(simplified(target.inputs, flow_.guard), part, *loaded) : part;
  }
  return loaded.value_or(Datum::uninitialised(static_cast<unsigned>(8 * access.size)));
}

void Memory::store(const Datum& pointer, const Datum& datum, const Access& access) {
  for (const Case& target : targets(pointer, Value(64, access.size), access.alignment, true)) {
    Object& object = edit(id_of(target));
    const auto write = [&](u64 offset, const Value& inputs) {
      object.contents.write(offset, datum, selector(object, inputs), access.type);
    };
    const Value offset = simplified(pointer.bits, target.inputs);
    if (offset.is_constant() && offset.number() < object.capacity) {
      write(static_cast<u64>(offset.number()), target.inputs);
    } else {
      const OffsetTree tree(offset, object, access);
      tree.scatter(write, tree.depth(), 0, target.inputs);
    }
  }
}

void Memory::copy(const Datum& to, const Datum& from, const Value& size, bool may_overlap) {
  // Copying nothing is common, also with a null pointer.
  const Value idle = flow_.guard & ~nonzero(size);
  flow_.guard = flow_.guard & ~idle;
  const std::vector<Case> sources = targets(from, size, 1, false);
  const std::vector<Case> sinks = targets(to, size, 1, true);
  if (!may_overlap) {
    // Compilers assign a structure to itself with memcpy.
    const Value apart = choose(less(to.bits, from.bits), from.bits - to.bits, to.bits - from.bits);
    flow_.undefined(equal(to.object, from.object) & nonzero(apart) & less(apart, size),
                    "memcpy between overlapping objects");
  }
  const auto copy_bytes = [&](const Contents& source, u64 start, Object& sink,
                              const Value& inputs) {
    for (const Case& place : flow_.cases(to.bits, inputs)) {
      for (const auto& [length, last_inputs] : flow_.cases(size, place.inputs)) {
        if (length > kMaxBlockBytes) flow_.refuse("a copy of more than 8 MiB");
        std::vector<Datum> parts;
        for (u64 done = 0; done < length; done += parts.back().width() / 8)
          parts.push_back(source.read(start + done, source.run_at(start + done, length - done)));
        const Value when = selector(sink, last_inputs);
        for (u64 offset = place.number; const Datum& part : parts) {
          sink.contents.write(offset, simplified(part, last_inputs), when);
          offset += part.width() / 8;
        }
      }
    }
  };
  for (const Case& sink : sinks) {
    Object& object = edit(id_of(sink));
    for (const Case& source : sources) {
      for (const Case& start : flow_.cases(from.bits, source.inputs & sink.inputs & flow_.guard))
        copy_bytes(objects_.at(id_of(source))->contents, start.number, object, start.inputs);
    }
  }
  flow_.guard = flow_.guard | idle;
}

void Memory::fill(const Datum& to, const Datum& byte, const Value& size) {
  const Value idle = flow_.guard & ~nonzero(size);
  flow_.guard = flow_.guard & ~idle;
  const Contents source(byte);
  for (const Case& sink : targets(to, size, 1, true)) {
    Object& object = edit(id_of(sink));
    for (const Case& place : flow_.cases(to.bits, sink.inputs)) {
      for (const auto& [length, inputs] : flow_.cases(size, place.inputs)) {
        const Value when = selector(object, inputs);
        if (when.is(1) && length == object.capacity) {
          object.contents = source;
          continue;
        }
        if (length > kMaxBlockBytes) flow_.refuse("a memset of more than 8 MiB");
        for (u64 done = 0; done < length; done += 8) {
          object.contents.write(place.number + done,
                                source.read(0, std::min<u64>(8, length - done)), when);
        }
      }
    }
  }
  flow_.guard = flow_.guard | idle;
}

void Memory::free(const Datum& pointer, u64 family) {
  require_usable(pointer, flow_);
  constexpr std::string_view kInvalid = "free of memory that is not allocated";
  flow_.undefined(nonzero(pointer.bits), kInvalid);
  for (const Case& target : flow_.cases(pointer.object, flow_.guard)) {
    if (target.number == kNoObject) continue;
    const auto found = objects_.find(id_of(target));
    if (found == objects_.end() || found->second->storage != Storage::heap) {
      flow_.undefined(target.inputs, kInvalid);
      continue;
    }
    Object& object = edit(id_of(target));
    flow_.undefined(target.inputs & ~object.alive, kInvalid);
    if (object.family != family)
      flow_.undefined(target.inputs, "free, delete or delete[] that does not fit the allocation");
    object.alive = object.alive & ~selector(object, target.inputs);
    if (!ever(object.alive)) discard(id_of(target));
  }
}

void Memory::set_in_scope(const Datum& pointer, bool in_scope) {
  for (const Case& target : flow_.cases(pointer.object, flow_.guard)) {
    Object& object = edit(id_of(target));
    const Value when = selector(object, target.inputs);
    const bool others_use_it = ever(object.alive & ~when);
    object.alive = choose(when, Value::truth(in_scope), object.alive);
    if (!in_scope) continue;
    if (others_use_it && !object.contents.is_blank()) {
      fill(pointer, Datum::uninitialised(8), object.size);
    } else {
      object.contents = Contents(Datum::uninitialised(8));
    }
  }
}

Value Memory::size_of(const Datum& pointer) {
  Value size(64, 0);
  for (const Case& target : flow_.cases(pointer.object, flow_.guard)) {
    if (const auto found = objects_.find(id_of(target)); found != objects_.end())
      size = choose(target.inputs, found->second->size, size);
  }
  return simplified(size, flow_.guard);
}

void Memory::require_within_object(const Datum& pointer) {
  if (pointer.bits.is(0)) return;
  for (const Case& target : flow_.cases(pointer.object, flow_.guard)) {
    const auto found = objects_.find(id_of(target));
    if (found == objects_.end() || found->second->storage == Storage::external) continue;
    flow_.undefined(target.inputs & less(found->second->size, pointer.bits),
                    "pointer or index out of bounds");
  }
}

}  // namespace everyn::interpreter
