#include "machine/lifter.hpp"

#include "machine/quirks.hpp"
#include "machine/registers.hpp"
#include "machine/vex.hpp"

namespace everyn::machine {
namespace {

unsigned width_of(IRType type) {
  return type == Ity_I1 ? 1 : 8 * static_cast<unsigned>(sizeofIRType(type));
}

Datum copy_of(const Addresses& /*unused*/, Operands in) { return *in[0]; }
// A condition such as "the source of bsr is 0" would let in what only other inputs have.
Datum chosen_by(const Addresses& addresses, Operands in) {
  Datum condition = *in[0];
  condition.value = simplified(condition.value, addresses.state.guard);
  return choose(condition, *in[1], *in[2]);
}

Datum realigned_stack(const Addresses& addresses, Operands in) {
  return addresses.realigned(*in[0], *in[1]);
}

// The new value of a register, and its old one. The upper half is either kept or cleared.
Datum with_upper_half_open(const Addresses& addresses, Operands in) {
  const Word old = in[1]->value | in[1]->undefined | in[1]->drift;
  return in[0]->blurred(old & Word(~low_mask(32)),
                        {Doubt::Cause::instruction, addresses.process.at});
}

// x ^ (x - 1) has ones up to the lowest 1 of x, whatever lies above that. Routines on strings use
// it to ignore what follows the end.
Datum mask_to_lowest(const Addresses& addresses, Operands in) {
  const Datum x = addresses.process.without_drift(*in[0]);
  const auto mask = [](const Word& y) { return y ^ (y - y.like(1)); };
  return Datum(mask(x.value))
      .blurred(x.undefined.is(0) ? x.undefined
                                 : mask(x.value & ~x.undefined) ^ mask(x.value | x.undefined),
               x.doubt);
}

// With one thread, a compare-and-swap stores either what was there or the new value.
Datum after_swap(const Addresses& addresses, Operands in) {
  return choose(addresses.equal(*in[0], *in[1]), *in[2], *in[0]);
}

template <Datum (*kFunction)(const Addresses&, Operands)>
const Operation* lasting() {
  static const Operation operation = kFunction;
  return &operation;
}

class Lifter {
 public:
  Lifter(const Process& process, u64 address)
      : address_(address),
        bytes_(bytes_at(process.image, address)),
        own_(process.layout.region_at(address)) {
    block_.end = address;
    code_ = decode(bytes_, address);
    if (code_ == nullptr) return;
    block_.values.resize(static_cast<std::size_t>(code_->tyenv->types_used));
    definitions_.resize(block_.values.size());
    for (const IRStmt* statement :
         std::span(code_->stmts, static_cast<std::size_t>(code_->stmts_used))) {
      // Within a block VEX passes values on without reading them back, so this one must end.
      if (statement->tag == Ist_IMark && quirks_.changes_what_vex_says()) {
        finish_instruction();
        block_.target = temporary(Datum(64, block_.end));
        block_.how = Block::End::jump;
        return;
      }
      add(*statement);
    }
    finish_instruction();
    block_.target = atom(code_->next);
    block_.how = ending();
  }

  Block take() { return std::move(block_); }

 private:
  [[nodiscard]] Block::End ending() const {
    switch (code_->jumpkind) {
      case Ijk_Boring:
      case Ijk_Yield:
      case Ijk_EmWarn: return Block::End::jump;
      case Ijk_Call: return Block::End::call;
      case Ijk_Ret: return Block::End::back;
      case Ijk_Sys_syscall: return Block::End::system_call;
      case Ijk_SigTRAP:
      case Ijk_SigILL: return Block::End::trap;
      default: break;
    }
    // ud2 and ud1, which compilers use to trap, are among those that VEX does not decode.
    const auto* last = &bytes_.at(last_ - address_);
    if (*last == 0x67) ++last;
    const bool traps = last[0] == 0x0F && (last[1] == 0x0B || last[1] == 0xB9);
    return traps ? Block::End::trap : Block::End::unknown;
  }

  Temporary temporary(Datum datum = {}) {
    block_.values.push_back(std::move(datum));
    return static_cast<Temporary>(block_.values.size() - 1);
  }

  // A vector constant has one bit for each byte. An address in the code's own file was worked out
  // from the instruction pointer.
  Temporary constant(const IRConst& given) {
    const unsigned width = width_of(typeOfIRConst(&given));
    const Word number(std::min(width, 64U), given.Ico.U64);
    if (width <= 64) {
      const bool is_address = number.number() >= own_->first && number.number() <= own_->end;
      return temporary(is_address && width == 64 ? Datum::address(given.Ico.U64, own_->drift)
                                                 : Datum(number));
    }
    Word bytes = spread(extract(number, 0, 1), 8);
    for (unsigned i = 1; i < width / 8; ++i)
      bytes = concat(spread(extract(number, i, 1), 8), bytes);
    return temporary(Datum(bytes));
  }

  Temporary atom(const IRExpr* e) {
    return e->tag == Iex_RdTmp ? e->Iex.RdTmp.tmp : constant(*e->Iex.Const.con);
  }

  [[nodiscard]] unsigned width_at(IRTemp place) const {
    return width_of(typeOfIRTemp(code_->tyenv, place));
  }
  [[nodiscard]] u64 alignment(unsigned width) const {
    return quirks_.needs_alignment && width == 128 ? 16 : 1;
  }

  void emit(Step::Kind kind, u64 number, std::vector<Temporary> inputs = {}) {
    block_.steps.push_back({kind, number, std::move(inputs)});
  }

  void define(IRTemp output, Step step) {
    step.output = output;
    if (step.width == 0) step.width = width_at(output);
    block_.steps.push_back(std::move(step));
  }

  // What the lowest bits of an expression were copied from.
  [[nodiscard]] const IRExpr* source_of(const IRExpr* e, unsigned width) const {
    const IRExpr* const own = e->tag == Iex_RdTmp ? definitions_.at(e->Iex.RdTmp.tmp) : nullptr;
    const bool resizes = own != nullptr && own->tag == Iex_Unop && width <= 32 &&
                         (own->Iex.Unop.op == Iop_64to32 || own->Iex.Unop.op == Iop_32Uto64);
    if (resizes) return source_of(own->Iex.Unop.arg, width);
    return own != nullptr ? own : e;
  }

  [[nodiscard]] bool is_one_less(const IRExpr* less, const IRExpr* x, unsigned width) const {
    const IRExpr* const sum = source_of(less, width);
    if (sum->tag != Iex_Binop || sum->Iex.Binop.op != Iop_Add64) return false;
    const IRExpr* const step = sum->Iex.Binop.arg2;
    return step->tag == Iex_Const && step->Iex.Const.con->Ico.U64 == kMaxU64 &&
           source_of(sum->Iex.Binop.arg1, width) == source_of(x, width);
  }

  Step binary(IROp op, const IRExpr* a, const IRExpr* b, unsigned width) {
    if (op == Iop_Xor32 || op == Iop_Xor64) {
      for (const auto& [x, less] : {std::pair(a, b), std::pair(b, a)}) {
        if (is_one_less(less, x, width))
          return {.kind = Step::Kind::compute,
                  .inputs = {atom(x)},
                  .operation = lasting<mask_to_lowest>()};
      }
    }
    return operation(name_of(op), width, {atom(a), atom(b)});
  }

  Step operation(const std::string& name, unsigned width, std::vector<Temporary> inputs) {
    const Meaning& meaning = meaning_of(name, width);
    if (!meaning.apply) return {Step::Kind::unknown};
    // These are how code says "zero" or "test", and the register may hold anything.
    if (inputs.size() == 2 && inputs[0] == inputs[1]) {
      if (name.starts_with("And") || name.starts_with("Or"))
        return {.kind = Step::Kind::move, .inputs = inputs, .operation = lasting<copy_of>()};
      if (name.starts_with("Xor") || name.starts_with("Sub") || name.starts_with("Cmp"))
        inputs.assign(2, temporary(Datum(width_at(inputs[0]), 0)));
    }
    Step::Kind kind = meaning.only_moves ? Step::Kind::move : Step::Kind::compute;
    if (name.ends_with("_condition")) kind = Step::Kind::decide;
    const bool realigns = quirks_.realigns_stack && name == "And64";
    return {.kind = kind,
            .inputs = std::move(inputs),
            .operation = realigns ? lasting<realigned_stack>() : &meaning.apply};
  }

  Step expression(const IRExpr& e, unsigned width) {
    const auto& as = e.Iex;
    switch (e.tag) {
      case Iex_Get: return {Step::Kind::get, static_cast<u64>(as.Get.offset)};
      case Iex_Load: return {Step::Kind::load, alignment(width), {atom(as.Load.addr)}};
      case Iex_RdTmp:
      case Iex_Const:
        return {.kind = Step::Kind::move, .inputs = {atom(&e)}, .operation = lasting<copy_of>()};
      case Iex_ITE:
        last_condition_ = atom(as.ITE.cond);
        return {.kind = Step::Kind::move,
                .inputs = {last_condition_, atom(as.ITE.iftrue), atom(as.ITE.iffalse)},
                .operation = lasting<chosen_by>()};
      case Iex_Unop: return operation(name_of(as.Unop.op), width, {atom(as.Unop.arg)});
      case Iex_Binop: return binary(as.Binop.op, as.Binop.arg1, as.Binop.arg2, width);
      case Iex_Triop: return {Step::Kind::unknown};
      case Iex_Qop: {
        const IRQop& q = *as.Qop.details;
        return operation(name_of(q.op), width,
                         {atom(q.arg1), atom(q.arg2), atom(q.arg3), atom(q.arg4)});
      }
      case Iex_CCall: {
        std::vector<Temporary> inputs;
        for (IRExpr* const* next = as.CCall.args; *next != nullptr; ++next)
          inputs.push_back(atom(*next));
        return operation(as.CCall.cee->name, width, std::move(inputs));
      }
      default: return {Step::Kind::refuse};
    }
  }

  void put(u64 offset, Temporary value) {
    if (offset == kRip) return;
    if (offset < kFlagRecord && (quirks_.is_scan_of_32_bits || quirks_.is_swap_of_32_bits)) {
      const Temporary old = temporary();
      define(old, {.kind = Step::Kind::get, .number = offset, .width = 64});
      Step mended{Step::Kind::move, 0, {value, old}, 0, 64, lasting<with_upper_half_open>()};
      if (quirks_.is_scan_of_32_bits)
        mended = {Step::Kind::move, 0, {last_condition_, value, old}, 0, 64, lasting<chosen_by>()};
      define(value = temporary(), mended);
    }
    emit(Step::Kind::put, offset, {value});
  }

  void compare_and_swap(const IRCAS& swap) {
    if (swap.dataHi != nullptr) {
      emit(Step::Kind::refuse, 0);
      return;
    }
    const Temporary stored = temporary();
    define(swap.oldLo, {Step::Kind::load, 1, {atom(swap.addr)}});
    define(stored, {Step::Kind::compute,
                    0,
                    {swap.oldLo, atom(swap.expdLo), atom(swap.dataLo)},
                    0,
                    width_at(swap.oldLo),
                    lasting<after_swap>()});
    emit(Step::Kind::store, 1, {atom(swap.addr), stored});
  }

  void side_exit(IRJumpKind kind, const IRExpr* guard, u64 target) {
    // A warning is about the modes of floating point, which is not modelled in any mode.
    if (kind == Ijk_EmWarn) return;
    Step::Kind step = kind == Ijk_SigSEGV ? Step::Kind::crash : Step::Kind::refuse;
    if (kind == Ijk_Boring) step = Step::Kind::branch;
    emit(step, target, {atom(guard)});
  }

  void start_instruction(u64 address, unsigned length) {
    last_ = address;
    block_.end = address + length;
    quirks_ = quirks_of(std::span(bytes_).subspan(address - address_));
    emit(Step::Kind::instruction, address);
    if (quirks_.is_mistranslated) emit(Step::Kind::refuse, 0);
  }

  void finish_instruction() {
    if (quirks_.open_flags != 0) emit(Step::Kind::forget_flags, quirks_.open_flags);
  }

  void add(const IRStmt& statement) {
    const auto& as = statement.Ist;
    switch (statement.tag) {
      case Ist_NoOp:
      case Ist_AbiHint:
      case Ist_MBE: break;
      case Ist_IMark: start_instruction(as.IMark.addr, as.IMark.len); break;
      case Ist_WrTmp:
        definitions_.at(as.WrTmp.tmp) = as.WrTmp.data;

        define(as.WrTmp.tmp, expression(*as.WrTmp.data, width_at(as.WrTmp.tmp)));
        break;
      case Ist_Put: put(static_cast<u64>(as.Put.offset), atom(as.Put.data)); break;
      case Ist_Store:
        emit(Step::Kind::store, alignment(width_of(typeOfIRExpr(code_->tyenv, as.Store.data))),
             {atom(as.Store.addr), atom(as.Store.data)});
        break;
      case Ist_StoreG: {
        const IRStoreG& store = *as.StoreG.details;
        emit(Step::Kind::store, 1, {atom(store.addr), atom(store.data), atom(store.guard)});
        break;
      }
      case Ist_LoadG: {
        const IRLoadG& load = *as.LoadG.details;
        define(load.dst, {load.cvt <= ILGop_Ident32 ? Step::Kind::load : Step::Kind::refuse,
                          1,
                          {atom(load.addr), atom(load.alt), atom(load.guard)}});
        break;
      }
      case Ist_CAS: compare_and_swap(*as.CAS.details); break;
      case Ist_Exit: side_exit(as.Exit.jk, as.Exit.guard, as.Exit.dst->Ico.U64); break;
      default: emit(Step::Kind::refuse, 0);
    }
  }

  u64 address_;
  u64 last_ = address_;
  CodeBytes bytes_;
  const Region* own_;
  const IRSB* code_ = nullptr;
  std::vector<const IRExpr*> definitions_;  // of the temporaries
  Quirks quirks_;
  Temporary last_condition_ = 0;  // of a scan: whether it has found a bit
  Block block_;
};

}  // namespace

std::optional<u64> Block::next() const {
  if (how == End::call || how == End::system_call) return end;
  const bool is_computed = std::ranges::any_of(
      steps, [&](const Step& step) { return step.width != 0 && step.output == target; });
  if (how != End::jump || is_computed) return std::nullopt;
  return values[target].value.low_number();
}

Block lift(const Process& process, u64 address) {
  const Mapping* const mapping = process.image.mapping_at(address);
  // Code that can be written may no longer be what the image holds.
  if (mapping == nullptr || !mapping->executable || mapping->writable) return {};
  return Lifter(process, address).take();
}

}  // namespace everyn::machine
