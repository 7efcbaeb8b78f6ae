// The interpreter: one run of a program, for all inputs at once.
//
// It knows a fixed list of instructions and calls. Any other throws NotModelled as soon as some
// input reaches it, so no result ever rests on a guess.
//
//   machine.cpp       frames, blocks and loops
//   instructions.cpp  what an instruction computes
//   constants.cpp     constants and global variables
//   calls.cpp         calls of functions, of LLVM's intrinsics, and of what the library model needs
#pragma once

#include <deque>
#include <unordered_map>

#include "interpreter/arrivals.hpp"
#include "interpreter/memory.hpp"
#include "interpreter/schedule.hpp"

namespace everyn::interpreter {

class Machine {
 public:
  /// Sets up the global variables. The flow outlives the machine.
  Machine(const Ir& ir, Flow& flow);

  void run_constructors();

  /// Afterwards the guard holds the inputs that have returned.
  Datum call(const std::string& function, const std::vector<Datum>& arguments);

  /// The present value of a global integer; nothing if there is none of that name.
  std::optional<Value> variable(const std::string& name);

  /// What the library model handed over when the program exited.
  Arrival take_exits() { return exited_.take(); }

  /// Points the flow's questions about the present line at this machine.
  void take_over();

  Memory& memory() { return memory_; }

 private:
  struct Frame {
    IrValue function;
    IrValue instruction = nullptr;
    std::vector<Datum> extra_arguments{};
    std::unordered_map<IrValue, Datum> registers{};
    std::unordered_map<IrBlock, Arrivals> waiting{};
    std::vector<ObjectId> variables{};
    u64 stack_bytes = 0;  ///< Of its own variables and those of its callers.
    Arrivals returned{};
  };

  class LoopWatch;

  Frame& frame() { return frames_.back(); }
  Datum run_function(IrValue function, const std::vector<Datum>& arguments);
  void run_steps(const std::vector<Step>& steps);
  void run_loop(const Step& loop);
  void run_block(IrBlock block, Arrival arrival);
  void leave_block(IrValue terminator);
  void branch(IrValue terminator, const Value& condition);
  void jump(IrBlock to, const Value& inputs);

  const Datum& get(IrValue value);
  const Datum& operand(IrValue user, unsigned i) { return get(LLVMGetOperand(user, i)); }
  Datum compute(IrValue user, LLVMOpcode opcode);
  Datum element_address(IrValue user);
  void require_element(IrValue pointer);
  void require_referent(IrValue reference);
  Datum converted(IrValue user, LLVMOpcode opcode);
  Datum new_variable(IrType type, const Value& count);
  Datum load(IrType type, const Datum& pointer, Access access);
  void store(IrType type, const Datum& pointer, const Datum& datum, Access access);
  [[nodiscard]] unsigned width_of(IrType type) const;
  [[nodiscard]] u64 size_of(IrType type) const { return LLVMABISizeOfType(ir_.layout(), type); }
  [[nodiscard]] bool may_order_addresses() const;

  Datum constant(IrValue value);
  Datum uninitialised(IrType type);
  Datum address_of(IrValue global);
  void initialise(ObjectId object, u64 offset, IrValue value);

  Datum call_from(IrValue instruction);
  Datum call_resolved(IrValue function, const std::vector<Datum>& arguments);
  Datum call_intrinsic(std::string_view full_name, const std::vector<Datum>& arguments);
  Datum call_builtin(std::string_view name, const std::vector<Datum>& arguments);
  [[nodiscard]] bool fits(const Datum& datum, IrType type) const;
  Datum extra_argument(const Value& index);
  void end_variables_from(const Value& first);
  void require_not_null(const Datum& pointer, const Value& size);
  void raise_exception();
  std::string text_at(const Datum& pointer);

  const Ir& ir_;
  Flow& flow_;
  Memory memory_;
  std::deque<Frame> frames_;
  std::unordered_map<IrValue, std::vector<Step>> schedules_;
  std::unordered_map<IrValue, Datum> constants_;
  std::map<ObjectId, IrValue> functions_;
  Arrivals exited_;
};

}  // namespace everyn::interpreter
