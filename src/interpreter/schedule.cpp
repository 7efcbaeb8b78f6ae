#include "interpreter/schedule.hpp"

#include <map>
#include <ranges>
#include <set>

namespace everyn::interpreter {
namespace {

using Blocks = std::set<IrBlock>;

class Scheduler {
 public:
  explicit Scheduler(IrValue function) : function_(function) {}

  std::vector<Step> whole() {
    IrBlock entry = LLVMGetEntryBasicBlock(function_);
    for (IrBlock b = entry; b != nullptr; b = LLVMGetNextBasicBlock(b)) reachable_.insert(b);
    const std::vector<IrBlock> found = postorder({entry}, reachable_);
    reachable_ = {found.begin(), found.end()};
    for (IrBlock block : found) {
      for (IrBlock next : successors_of(block)) predecessors_[next].push_back(block);
    }
    return ordered({entry}, reachable_);
  }

 private:
  static std::vector<IrBlock> postorder(const std::vector<IrBlock>& roots, const Blocks& within) {
    std::vector<IrBlock> order;
    Blocks seen;
    std::vector<std::pair<IrBlock, std::vector<IrBlock>>> path{{nullptr, roots}};
    while (path.size() > 1 || !path.back().second.empty()) {
      auto& [block, next] = path.back();
      if (next.empty()) {
        order.push_back(block);
        path.pop_back();
        continue;
      }
      IrBlock child = next.back();
      next.pop_back();
      if (within.contains(child) && seen.insert(child).second)
        path.emplace_back(child, successors_of(child));
    }
    return order;
  }

  // The strongly connected components in topological order, by Kosaraju's method.
  std::vector<Step> ordered(const std::vector<IrBlock>& roots, Blocks left) {
    std::vector<Step> steps;
    const std::vector<IrBlock> order = postorder(roots, left);
    for (IrBlock first : order | std::views::reverse) {
      if (left.erase(first) == 0) continue;
      Blocks component{first};
      for (std::vector<IrBlock> open{first}; !open.empty();) {
        IrBlock block = open.back();
        open.pop_back();
        for (IrBlock before : predecessors_[block]) {
          if (left.erase(before) == 0) continue;
          component.insert(before);
          open.push_back(before);
        }
      }
      const bool loops =
          component.size() > 1 || std::ranges::count(predecessors_[first], first) > 0;
      steps.push_back(loops ? loop(first, std::move(component)) : Step{first});
    }
    return steps;
  }

  Step loop(IrBlock header, Blocks blocks) {
    for (IrBlock block : blocks) {
      for (IrBlock before : predecessors_[block]) {
        if (block != header && !blocks.contains(before)) refuse("a jump into a loop");
      }
      for (IrValue instruction : instructions_of(block)) require_closed(instruction, blocks);
    }
    Step step{header, true, {}, steering_of(header, blocks)};
    blocks.erase(header);
    step.body = ordered(successors_of(header), std::move(blocks));
    return step;
  }

  // A register holds only its latest value, so inputs that left a loop earlier must take theirs
  // along in a phi. LLVM's pass sees to that, unless the function forbids all passes.
  void require_closed(IrValue instruction, const Blocks& loop) const {
    for (LLVMUseRef use = LLVMGetFirstUse(instruction); use != nullptr; use = LLVMGetNextUse(use)) {
      IrValue user = LLVMGetUser(use);
      IrBlock where = LLVMGetInstructionParent(user);
      for (unsigned i = 0; LLVMIsAPHINode(user) != nullptr && i < LLVMCountIncoming(user); ++i) {
        if (LLVMGetOperandUse(user, i) == use) where = LLVMGetIncomingBlock(user, i);
      }
      if (reachable_.contains(where) && !loop.contains(where))
        refuse("a loop that LLVM did not put into closed form");
    }
  }

  // A check for undefined behaviour does not steer: an input that would fail it in some later round
  // fails either way.
  static bool has_effect(IrValue instruction) {
    const std::string_view callee = callee_name(instruction);
    if (callee.find(".with.overflow.") != std::string_view::npos) return false;
    if (LLVMIsABranchInst(instruction) != nullptr)
      return std::ranges::none_of(successors_of(LLVMGetInstructionParent(instruction)), trap_in);
    return LLVMIsATerminatorInst(instruction) != nullptr ||
           LLVMIsACallInst(instruction) != nullptr || LLVMIsALoadInst(instruction) != nullptr ||
           LLVMIsAStoreInst(instruction) != nullptr;
  }

  static std::vector<std::size_t> steering_of(IrBlock header, const Blocks& blocks) {
    std::vector<IrValue> open;
    for (IrBlock block : blocks)
      std::ranges::copy_if(instructions_of(block), std::back_inserter(open), has_effect);
    std::set<IrValue> needed;
    while (!open.empty()) {
      IrValue value = open.back();
      open.pop_back();
      if (LLVMIsAInstruction(value) != nullptr &&
          blocks.contains(LLVMGetInstructionParent(value)) && needed.insert(value).second) {
        std::ranges::copy(operands_of(value), std::back_inserter(open));
      }
    }
    std::vector<std::size_t> places;
    for (std::size_t i = 0; IrValue instruction : instructions_of(header)) {
      if (LLVMIsAPHINode(instruction) != nullptr && needed.contains(instruction))
        places.push_back(i);
      ++i;
    }
    return places;
  }

  [[noreturn]] void refuse(const std::string& construct) const {
    throw NotModelled(construct + " in " + readable_name(function_));
  }

  IrValue function_;
  Blocks reachable_;
  std::map<IrBlock, std::vector<IrBlock>> predecessors_;
};

}  // namespace

std::vector<Step> schedule_of(IrValue function) { return Scheduler(function).whole(); }

}  // namespace everyn::interpreter
