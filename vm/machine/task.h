// The suspended tasks. Each keeps its frames as the tiers had them, so that suspending and
// resuming only copy a few words.
//
// What the frames hold must stay alive, but no sweep should have to look through ten thousand
// tasks. So the first sweep after a suspension counts those references, and resuming drops them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "ccscript/raw.h"
#include "vm/base/stack.h"
#include "vm/core/tier.h"
#include "vm/interpreter/interpreter.h"
#include "vm/ir/jit_tier.h"
#include "vm/reference/reference.h"

namespace ccs {

// Frames that follow each other on one tier.
struct Activation {
  Tier* tier;
  std::size_t base;  // The tier's height below them.
  Address frame;
};

// An activation that may call any function, and so has the interpreter's slots below it spilled.
struct Spill {
  std::size_t activation;  // How many lie below it.
  interpreter::Interpreter::SpillMark mark;
  // If it runs in place of a native, whose caller needs these back.
  bool is_tail_call = false;
  Address stack_top = 0;
  Word loop_budget = 0;
};

// The heights of all the machine's stacks.
struct Heights {
  std::size_t activations = 0;
  std::size_t spills = 0;
  std::size_t reference = 0;
  std::size_t native = 0;
  interpreter::Interpreter::SpillMark interpreter{};
};

struct Task {
  TaskId id;
  bool is_suspended = false;
  bool is_preempted = false;
  ValueKind awaited = ValueKind::None;
  std::uint64_t handle_arguments = 0;
  const Function* function = nullptr;  // The one that the host started.
  // The exact type of `awaited`. An adopted task lacks it for its first wait.
  std::optional<raw::ScriptType> awaited_type{};
  // Whoever is to resume the task may leave a number here. Resuming resets it to 0, so an older
  // claim can be told from the current one.
  std::uint64_t resume_token = 0;

  // Heights count from where the task began.
  bool is_simple = false;  // It is one activation, of the interpreter.
  Address frame = 0;       // Of its first activation.
  Word loop_budget = 0;
  interpreter::Interpreter::Frames translated{};
  Stack<std::uint8_t> stack{};

  // The table's own.
  std::size_t uncounted_index = 0;
  std::size_t bytes_charged = 0;
  std::vector<Address> counted{};

  // These come last, as resuming a simple task does not read them.
  std::vector<Activation> activations{};
  std::vector<Spill> spills{};
  Reference::Frames bytecode{};
  std::vector<std::uint8_t> native{};
};

class TaskTable {
 public:
  explicit TaskTable(Heap& heap) : heap_(heap) {}

  // Tasks keep their addresses. With TaskId::None, the task gets a new id.
  Task& add(TaskId id = TaskId::None);
  void remove(Task& task);
  Task* find(TaskId id) {
    Task* const cached = cached_for(id);
    return cached != nullptr && cached->id == id ? cached : search(id);
  }
  // Of those that are suspended, oldest first.
  std::vector<TaskId> ids() const;

  // Counts the size of its frames towards the memory limit. This may collect, or raise a fault.
  void charge(Task& task, std::size_t bytes) {
    if (bytes <= task.bytes_charged) return;
    heap_.charge(bytes - task.bytes_charged);
    task.bytes_charged = bytes;
  }

  [[gnu::always_inline]] void mark_as_suspended(Task& task) {
    task.uncounted_index = uncounted_.size();
    uncounted_.push_back(&task);
    task.is_suspended = true;
  }
  [[gnu::always_inline]] void mark_as_running(Task& task) {
    task.is_suspended = false;
    task.resume_token = 0;
    if (task.uncounted_index == kCounted) return release_references(task);
    uncounted_.back()->uncounted_index = task.uncounted_index;
    uncounted_[task.uncounted_index] = uncounted_.back();
    uncounted_.pop_back();
  }

  // For the start of each collection. A task whose stack seems to hold an object is tidied first.
  void count_references(const JitTier* jit, const std::function<void(Task&)>& tidy);

  TaskId last_id = TaskId::None;

 private:
  static constexpr std::size_t kCounted = SIZE_MAX;

  Task*& cached_for(TaskId id) {
    return cache_[static_cast<std::size_t>(id) & (cache_.size() - 1)];
  }
  Task* search(TaskId id);
  void release_references(Task& task);

  Heap& heap_;
  std::unordered_map<TaskId, Task> tasks_;
  // By the last bits of the id. Those are given out in order, so few tasks share a place.
  std::vector<Task*> cache_{nullptr};
  Stack<Task*> uncounted_;
};

// Locals are packed, so a handle can start at any byte of the stack.
template <typename Visitor>
void for_each_word_in(std::span<const std::uint8_t> stack, Visitor visit) {
  for (std::size_t at = 0; at + kWordSize <= stack.size(); ++at) {
    visit(read_unaligned<Word>(&stack[at]));
  }
}

}  // namespace ccs
