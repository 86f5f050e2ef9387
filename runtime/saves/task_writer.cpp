// Each address in the frames of a waiting task becomes a place in an object or in a variable.
#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "runtime/saves/address_maps.h"
#include "runtime/saves/function_identity.h"
#include "runtime/saves/object_writer.h"

namespace ccs::saves {
namespace {

constexpr auto kSp = static_cast<std::size_t>(Register::SP);

class TaskWriter {
 public:
  TaskWriter(Catalog& catalog, ObjectWriter& objects, Snapshot& snapshot)
      : catalog_(catalog),
        env_(catalog.engine_state().env),
        objects_(objects),
        snapshot_(snapshot),
        maps_(catalog) {}

  void write(const Task& suspended) {
    CanonicalTask task = catalog_.engine_state().machine.describe(suspended);
    SavedTask saved{suspended.id, task.is_preempted, suspended.awaited, task.handle_arguments,
                    std::move(task.stack)};
    std::map<std::uint32_t, LayoutId> addresses;  // By offset in the stack.
    const AddressMap* caller = nullptr;
    for (std::size_t i = 0; i < task.frames.size(); ++i) {
      const CanonicalFrame& frame = task.frames[i];
      const AddressMap& map =
          maps_.find(*frame.function, frame.position, address_parameters(task, i, caller));
      const std::int64_t start =
          std::int64_t{frame.registers[kSp]} - map.depth - Arena::stack_begin();
      for (const auto& [offset, layout] : map.stack) {
        if (start + offset < 0 || std::cmp_greater(start + offset + kWordSize, saved.stack.size()))
          continue;
        LayoutId& known = addresses[static_cast<std::uint32_t>(start + offset)];
        if (layout != LayoutId::AnyHandle) known = layout;
      }
      check_doubtful(*frame.function, map,
                     std::span(saved.stack).subspan(static_cast<std::size_t>(start)));
      add_frame(frame, map, saved);
      caller = &map;
    }
    for (const auto& [offset, layout] : addresses) {
      if (!relocate(read_unaligned<Word>(&saved.stack[offset]), layout, {kNone, offset}, saved))
        continue;
      write_unaligned(&saved.stack[offset], Word{0});
    }
    snapshot_.tasks.push_back(std::move(saved));
  }

 private:
  struct Known {
    std::uint32_t index;
    std::vector<std::uint32_t> instructions;
  };

  // The caller knows what it has passed. A native that has called a function in its place has
  // passed on its own arguments.
  static std::vector<bool> address_parameters(const CanonicalTask& task, std::size_t index,
                                              const AddressMap* caller) {
    const CanonicalFrame& frame = task.frames[index];
    std::vector<bool> kinds(
        std::min(frame.function->parameter_count, frame.registers[kSp] / kWordSize));
    for (std::size_t k = 0; k < kinds.size(); ++k) {
      if (caller == nullptr) {
        kinds[k] =
            k < sizeof task.handle_arguments * CHAR_BIT && (task.handle_arguments >> k & 1) != 0;
      } else if (const CanonicalFrame& outer = task.frames[index - 1];
                 outer.function->at(outer.position).opcode() == Opcode::Call) {
        kinds[k] =
            caller->stack.contains(caller->depth + as_int(kWordSize) + offset_of_parameter(k));
      } else {
        kinds[k] = k < outer.far_stack.size() && caller->words[caller->words.size() - 1 - k];
      }
    }
    return kinds;
  }

  void check_doubtful(const Function& function, const AddressMap& map, ByteSpan frame) const {
    for (const auto& [start, size] : map.doubtful) {
      const std::int64_t end = std::min<std::int64_t>(std::int64_t{start} + size, map.depth);
      for (std::int32_t at = std::max(start, 0); at + std::int64_t{kWordSize} <= end; ++at) {
        const Word word = read_unaligned<Word>(&frame[to_word(at)]);
        if (word == 0 || env_.heap.object_around(word) != word || map.stack.contains(at)) continue;
        throw_error(
            Problem::CannotSave,
            fmt::format(
                "'{}' is waiting with a local array or struct that seems to hold a pointer, and "
                "without names in its object file there is no telling",
                function.name()),
            function.module->script.name);
      }
    }
  }

  void add_frame(const CanonicalFrame& frame, const AddressMap& map, SavedTask& task) {
    const Known& function = know(*frame.function);
    SavedFrame saved{function.index,
                     number_at(function.instructions, frame.position),
                     line_at(frame.function->module->map.lines, frame.position),
                     {frame.registers.begin(), frame.registers.end()}};
    saved.words.insert(saved.words.end(), frame.far_stack.begin(), frame.far_stack.end());
    const auto index = static_cast<std::uint32_t>(task.frames.size());
    for (std::uint32_t i = 0; i < saved.words.size(); ++i) {
      if (map.words[i] && relocate(saved.words[i], LayoutId::AnyHandle, {index, i}, task)) {
        saved.words[i] = 0;
      }
    }
    task.frames.push_back(std::move(saved));
  }

  const Known& know(const Function& function) {
    const auto [entry, is_new] = functions_.try_emplace(&function);
    if (is_new) {
      entry->second = {static_cast<std::uint32_t>(snapshot_.functions.size()),
                       instructions_of(function)};
      snapshot_.functions.push_back(identify(catalog_, function));
    }
    return entry->second;
  }

  // Says whether the word is to be saved as 0. Null and addresses in the stack stay as they are.
  bool relocate(Word word, LayoutId layout, Relocation relocation, SavedTask& task) {
    if (word < env_.arena.pages_begin()) return false;
    // A local variable can be null, but code that is using the entity cannot go on without it.
    if (layout != LayoutId::AnyHandle && objects_.is_excluded(word)) return true;
    if (const Address object = env_.heap.object_around(word); object != 0 && object <= word) {
      relocation.offset = word - object;
      relocation.object = objects_.id_of(object, word == object ? layout : LayoutId::AnyHandle);
    } else if (relocation.variable = catalog_.global_around(word); relocation.variable != kNone) {
      relocation.offset = word - catalog_.globals()[relocation.variable].address;
    } else if (is_literal(word)) {
      relocation.object = objects_.id_of_literal(word);
    } else {
      return false;
    }
    task.relocations.push_back(relocation);
    return true;
  }

  bool is_literal(Address address) const {
    return std::ranges::any_of(catalog_.modules(), [&](const Module* module) {
      return address - module->literals_address <= module->script.strings.size();
    });
  }

  Catalog& catalog_;
  Environment& env_;
  ObjectWriter& objects_;
  Snapshot& snapshot_;
  AddressMaps maps_;
  std::unordered_map<const Function*, Known> functions_;
};

}  // namespace

void write_tasks(Catalog& catalog, ObjectWriter& objects, Snapshot& snapshot) {
  TaskTable& tasks = catalog.engine_state().machine.tasks();
  TaskWriter writer(catalog, objects, snapshot);
  for (const TaskId id : tasks.ids()) writer.write(*tasks.find(id));
  snapshot.last_task = tasks.last_id;
  snapshot.waits = catalog.engine_state().schedule.waits();
}

}  // namespace ccs::saves
