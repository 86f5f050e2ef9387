#include "runtime/saves/task_builder.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/saves/frame_analysis.h"
#include "runtime/saves/frame_enums.h"
#include "runtime/saves/function_identity.h"

namespace ccs::saves {
namespace {

// Why a task cannot go on.
struct CannotResume {
  std::string reason{};
  bool is_missing_name = false;
};

class TaskBuilder {
 public:
  TaskBuilder(const Snapshot& snapshot, Catalog& catalog, const Matching& matching,
              ObjectBuilder& objects)
      : snapshot_(snapshot), catalog_(catalog), matching_(matching), objects_(objects) {}

  // Throws an CannotResume.
  CanonicalTask build(const SavedTask& saved) {
    CanonicalTask task{{}, saved.stack, saved.is_preempted, saved.handle_arguments};
    std::uint64_t sp = Arena::stack_begin();
    for (const SavedFrame& frame : saved.frames) {
      const bool is_last = &frame == &saved.frames.back();
      task.frames.push_back(build_frame(frame, is_last && saved.is_preempted, sp));
    }
    expect(sp == Arena::stack_begin() + saved.stack.size(), "a task's stack has the wrong size");
    if (matching_.has_renumbered_enums() || snapshot_.version == 1) renumber_enums(saved, task);
    for (const Relocation& relocation : saved.relocations)
      put(relocation, address_for(relocation), task);
    return task;
  }

 private:
  struct Counterpart {
    const Function* function = nullptr;  // Null if there is an obstacle.
    CannotResume obstacle{};
    std::vector<std::uint32_t> instructions{};
    std::optional<FrameAnalysis> analysis{};
    std::map<std::uint32_t, FrameState> states{};
  };

  // `sp` is the caller's, and becomes this frame's.
  CanonicalFrame build_frame(const SavedFrame& saved, bool is_preempted, std::uint64_t& sp) {
    Counterpart& now = counterpart_of(saved.function);
    if (now.function == nullptr) throw CannotResume(now.obstacle);
    expect(saved.instruction < now.instructions.size(), "a task waits outside its function");
    const std::uint32_t position = now.instructions[saved.instruction];
    const FrameState& state = state_at(now, position);

    CanonicalFrame frame{
        now.function, position, {}, {saved.words.begin() + kRegisterCount, saved.words.end()}};
    std::copy_n(saved.words.begin(), kRegisterCount, frame.registers.begin());
    const Opcode opcode = now.function->at(position).opcode();
    expect(is_preempted || opcode == Opcode::Call || opcode == Opcode::CallAs ||
               opcode == Opcode::CallExt,
           "a task waits in something that is no call");
    if (is_preempted || opcode == Opcode::Call) frame.next_arguments = state.next_arguments;
    frame.next_has_object = is_preempted && state.next_has_object;

    const Word own_sp = frame.registers[static_cast<std::size_t>(Register::SP)];
    expect(frame.far_stack.size() == state.far_stack.size() &&
               own_sp >= sp + kWordSize + to_word(state.depth),
           "a task's frame does not fit its code");
    if (!catalog_.engine_state().env.has_room(own_sp - to_word(state.depth),
                                              now.function->frame_size)) {
      throw CannotResume{"this engine's stack is too small for it"};
    }
    sp = own_sp;
    return frame;
  }

  void renumber_enums(const SavedTask& saved, CanonicalTask& task) {
    FrameEnums enums(snapshot_, catalog_, matching_, saved, task);
    for (std::uint32_t i = 0; i < task.frames.size(); ++i) {
      const FrameState& state =
          state_at(counterpart_of(saved.frames[i].function), task.frames[i].position);
      if (std::optional<std::string> reason = enums.renumber(i, state))
        throw CannotResume{*std::move(reason)};
    }
  }

  static const FrameState& state_at(Counterpart& now, std::uint32_t position) {
    if (const auto known = now.states.find(position); known != now.states.end())
      return known->second;
    if (!now.analysis) now.analysis.emplace(*now.function, FrameAnalysis::Surroundings());
    std::optional<FrameState> state = now.analysis->state_before(position);
    if (!state) fail_as_damaged("a task waits where its code never gets");
    return now.states[position] = *std::move(state);
  }

  Counterpart& counterpart_of(std::uint32_t index) {
    const auto [entry, is_new] = counterparts_.try_emplace(index);
    if (!is_new) return entry->second;
    try {
      entry->second.function = &find_unchanged(snapshot_.functions[index]);
      entry->second.instructions = instructions_of(*entry->second.function);
    } catch (CannotResume& obstacle) {
      entry->second.obstacle = std::move(obstacle);
    }
    return entry->second;
  }

  const Function& find_unchanged(const SavedFunction& saved) {
    const std::optional<std::uint32_t> module = matching_.module(saved.module);
    if (!module) {
      throw CannotResume{fmt::format("{}, the module of '{}', is not linked",
                                     snapshot_.modules[saved.module].name, saved.name)};
    }
    if (matching_.is_verbatim(saved.module)) {
      const std::vector<Function>& all = catalog_.modules()[*module]->bodies;
      expect(saved.index < all.size(), "a task waits in a function that its module lacks");
      return all[saved.index];
    }
    const Function* function = matching_.function(*module, saved.name);
    if (function == nullptr)
      throw CannotResume{fmt::format("'{}' no longer exists", saved.name), true};
    compare(saved, identify(catalog_, *function));
    return *function;
  }

  // A type that has changed may change the code too, and is the better explanation.
  void compare(const SavedFunction& was, const SavedFunction& is) {
    const bool uses_the_same = std::ranges::equal(
        was.uses, is.uses, [&](const Use& a, const Use& b) { return is_same(a, b); });
    for (std::size_t i = 0; uses_the_same && i < was.uses.size(); ++i) {
      if (!same_types_.emplace(was.uses[i].layout, is.uses[i].layout).second) continue;
      if (const auto type =
              catalog_.layouts().find_difference(was.uses[i].layout, is.uses[i].layout)) {
        same_types_.erase({was.uses[i].layout, is.uses[i].layout});
        throw CannotResume{
            fmt::format("'{}' uses a '{}', and that type has changed", was.name, *type)};
      }
    }
    if (!uses_the_same || (was.code_hash != is.code_hash && !differ_only_in_enums(was, is)))
      throw CannotResume{fmt::format("'{}' has changed", was.name)};
  }

  bool differ_only_in_enums(const SavedFunction& was, const SavedFunction& is) const {
    return was.hash_without_constants == is.hash_without_constants &&
           std::ranges::equal(was.constants, is.constants, [&](SavedConstant a, SavedConstant b) {
             return matching_.new_number(a.layout, b.layout, a.value) == b.value;
           });
  }

  bool is_same(const Use& was, const Use& is) const {
    if (was.variable == kNone) {
      return is.variable == kNone &&
             (was.function == is.function || matching_.new_name(was.function) == is.function ||
              has_moved_to_base(was.function, is.function));
    }
    const std::optional<Destination>& variable = matching_.variable(was.variable);
    return variable && variable->global == is.variable;
  }

  // A member that the host has moved up to a base type does the same for the derived one.
  bool has_moved_to_base(std::string_view was, std::string_view is) const {
    const std::size_t was_split = was.find("::");
    const std::size_t is_split = is.find("::");
    if (was_split == std::string_view::npos || is_split == std::string_view::npos ||
        was.substr(was_split) != is.substr(is_split)) {
      return false;
    }
    const Declarations& declarations = catalog_.engine_state().context.declarations();
    const TypeDeclaration* derived = declarations.find_type(was.substr(0, was_split));
    const TypeDeclaration* base = declarations.find_type(is.substr(0, is_split));
    return derived != nullptr && base != nullptr && derived->is_a(*base);
  }

  Address address_for(const Relocation& relocation) {
    if (relocation.variable == kNone) return address_in_object(relocation);
    expect(relocation.variable < snapshot_.variables.size(), "a task points into no variable");
    const SavedVariable& saved = snapshot_.variables[relocation.variable];
    const std::optional<Destination>& now = matching_.variable(relocation.variable);
    const auto offset =
        now ? catalog_.layouts().map_offset(saved.layout, now->layout, relocation.offset)
            : std::nullopt;
    if (!now || !offset) {
      throw CannotResume{
          fmt::format("it is working on {}, which has changed", matching_.subject_of(saved).words)};
    }
    return now->address + *offset;
  }

  Address address_in_object(const Relocation& relocation) {
    const Address object = objects_.object_for(relocation.object, {.subject = &subject_});
    const auto offset =
        object != 0 ? objects_.map_offset(relocation.object, relocation.offset) : std::nullopt;
    if (!offset) throw CannotResume{"it holds an object that has changed or is lost", object == 0};
    return object + *offset;
  }

  static void put(const Relocation& relocation, Address address, CanonicalTask& task) {
    constexpr const char* kOutside = "a task has an address outside its frames";
    if (relocation.frame == kNone) {
      expect(relocation.place + std::uint64_t{kWordSize} <= task.stack.size(), kOutside);
      return write_unaligned(&task.stack[relocation.place], address);
    }
    expect(relocation.frame < task.frames.size() &&
               relocation.place != to_word(number_of(Register::SP)),
           kOutside);
    CanonicalFrame& frame = task.frames[relocation.frame];
    expect(relocation.place < kRegisterCount + frame.far_stack.size(), kOutside);
    const bool is_register = relocation.place < kRegisterCount;
    (is_register ? frame.registers[relocation.place]
                 : frame.far_stack[relocation.place - kRegisterCount]) = address;
  }

  const Snapshot& snapshot_;
  Catalog& catalog_;
  const Matching& matching_;
  ObjectBuilder& objects_;
  Subject subject_{"a waiting script"};
  std::map<std::uint32_t, Counterpart> counterparts_;
  std::set<std::pair<LayoutId, LayoutId>> same_types_;
};

}  // namespace

BuiltTasks build_tasks(const Snapshot& snapshot, Catalog& catalog, const Matching& matching,
                       ObjectBuilder& objects, Losses& losses) {
  BuiltTasks built;
  TaskBuilder builder(snapshot, catalog, matching, objects);
  for (const SavedTask& saved : snapshot.tasks) {
    try {
      built.ready.emplace_back(&saved, builder.build(saved));
    } catch (const CannotResume& obstacle) {
      const SavedFunction& outermost = snapshot.functions[saved.frames.front().function];
      built.dropped.push_back(saved.id);
      std::string message = fmt::format("the script that was waiting in '{}' cannot go on: {}",
                                        outermost.name, obstacle.reason);
      const std::string& module = matching.name_of_module(outermost.module);
      if (obstacle.is_missing_name) {
        built.postponed.push_back(&saved);
        losses.add_missing({.words = {}, .module = module}, Problem::TaskDropped,
                           std::move(message));
      } else {
        losses.add(Problem::TaskDropped, std::move(message), module);
      }
    }
  }
  return built;
}

void adopt_tasks(EngineState& state, const Snapshot& snapshot, const BuiltTasks& built) {
  for (const auto& [saved, task] : built.ready) {
    state.machine.adopt(saved->id, task);
    // A call of a delegate does not show it.
    state.machine.tasks().find(saved->id)->awaited = saved->awaited;
  }
  for (const Schedule::Wait& wait : snapshot.waits) state.schedule.put_back(wait);
}

}  // namespace ccs::saves
