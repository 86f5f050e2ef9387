#include "vm/interpreter/routine_table.h"

#include <algorithm>
#include <stdexcept>

#include "vm/interpreter/shape_index.h"

namespace ccs::interpreter {

// Turns operations into bytes, and their operands into addresses.
class RoutineTable::Encoder {
 public:
  Encoder(RoutineTable& table, Routine& routine, const Translation& translation)
      : table_(table),
        routine_(routine),
        translation_(translation),
        parameter_count_(
            static_cast<std::uint32_t>(translation.graph[ir::BlockId::Entry].parameters.size())),
        parameters_(translation.graph.loop_start ? table.allocate_slots(routine, parameter_count_)
                                                 : table.parameters_of(routine)),
        other_slots_(table.allocate_slots(routine, translation.slot_count - parameter_count_)) {}

  void encode() && {
    add_spots();
    sites_.push_back({0, {ir::InlineId::Outermost, routine_.function->entry}});
    for (const Operation& operation : translation_.operations) encode_operation(operation);
    for (const Jump& jump : jumps_) {
      write_unaligned(&code_[jump.offset], starts_[jump.target] - jump.origin);
    }
    code_.resize(size_);
    code_.shrink_to_fit();
    table_.charge(*routine_.function,
                  code_.capacity() + sites_.capacity() * sizeof(Routine::SiteMark) +
                      translation_.graph.bodies.size() * sizeof(ir::InlineBody));
    routine_.code = std::move(code_);
    for (std::size_t i = 0; i < after_spots_.size(); ++i) {
      routine_.spots[i].osr_entry.interpreted_code = &routine_.code[after_spots_[i]];
    }
    routine_.sites = std::move(sites_);
    routine_.records = std::move(records_);
    routine_.bodies = translation_.graph.bodies;
    routine_.parameters = parameters_;
    routine_.loop_start = translation_.graph.loop_start;
  }

 private:
  struct Jump {
    std::uint32_t offset;
    std::uint32_t origin;
    Word target;
  };

  std::uint32_t here() const { return static_cast<std::uint32_t>(size_); }

  template <typename T>
  void put(const T& value) {
    constexpr std::size_t kLeastRoom = 1024;
    if (size_ + sizeof value > code_.size()) code_.resize(2 * size_ + kLeastRoom);
    write_unaligned(&code_[std::exchange(size_, size_ + sizeof value)], value);
  }

  void add_spots() {
    routine_.spots = translation_.spots;
    for (WarmSpot& spot : routine_.spots) {
      spot.routine = &routine_;
      for (Address& slot : spot.osr_entry.slots) slot = word_for({Operand::Kind::Slot, slot});
    }
    after_spots_.resize(routine_.spots.size());
  }

  void encode_operation(const Operation& operation) {
    starts_.push_back(here());
    // An instruction has more bytes than parts, so each part can have a byte stand for it.
    for (const PartSite& site : operation.sites) sites_.push_back({here() + site.part, site.site});
    put(table_.loop.handler_of(find_instruction(operation.shape).value()));
    if (operation.shape[0] == Part::Warm) {
      put<void*>(&routine_.spots[operation.spot]);
      after_spots_[operation.spot] = here();
    }

    const std::span<const Operand> operands = operation.operands;
    const bool is_call = operation.call != ir::ValueId::None;
    const std::size_t count =
        is_call ? operation.shape.immediates_before(operation.shape.size) : operands.size();
    for (const Operand operand : operands.first(count)) {
      if (operand.kind == Operand::Kind::Target) {
        jumps_.push_back({here(), starts_.back(), operand.value});
      }
      put(word_for(operand));
    }
    if (is_call) encode_call(operation, operands[count], operands.subspan(count + 1));
  }

  void encode_call(const Operation& operation, Operand result, std::span<const Operand> arguments) {
    const Part part = operation.shape[operation.shape.size - 1U];
    const auto [callee, depth, has_object] = translation_.graph[operation.call].immediates;
    const auto argument_count = static_cast<std::uint32_t>(arguments.size());
    const auto live_count = static_cast<std::uint32_t>(operation.live_slots.size());

    CallHead head{
        nullptr,
        has_object,
        argument_count,
        live_count,
        Word{sizeof(CallHead) + sizeof(CallTail)} + (argument_count + live_count) * kWordSize,
        depth};
    CallTail tail{live_count, part == Part::CallRecursive ? live_count : 0, depth,
                  word_for(result)};
    if (part == Part::CallNative) {
      head.callee = &table_.env_.natives[callee];
      tail.saved_count = argument_count;
    } else {
      Routine& routine = table_.routine_of(table_.env_.program.function(FunctionId{callee}));
      head.callee = &routine;
      head.destination = table_.parameters_of(routine) + (has_object != 0 ? 0 : kWordSize);
    }
    put(head);
    for (const Operand argument : arguments) put(word_for(argument));
    for (const Word slot : operation.live_slots) put(word_for({Operand::Kind::Slot, slot}));
    put(tail);
    if (operation.frame_map) {
      records_.push_back(
          {here(),
           part == Part::CallRecursive,
           {translation_.graph.frame_maps[*operation.frame_map], operation.sources}});
    }
  }

  // The handlers do not mask the address of a slot, so each must lie inside the arena.
  Word word_for(Operand operand) {
    switch (operand.kind) {
      case Operand::Kind::Global: return operand.value & table_.env_.memory.mask;
      case Operand::Kind::Constant: return slot_holding(operand.value);
      case Operand::Kind::Slot:
        return operand.value < parameter_count_
                   ? parameters_ + operand.value * kWordSize
                   : other_slots_ + (operand.value - parameter_count_) * kWordSize;
      default: return operand.value;
    }
  }

  Address slot_holding(Word constant) {
    Address& slot = constants_[constant];
    if (slot == 0) {
      slot = table_.allocate_slots(routine_, 1);
      table_.env_.memory.store(slot, constant);
    }
    return slot;
  }

  RoutineTable& table_;
  Routine& routine_;
  const Translation& translation_;
  std::uint32_t parameter_count_;
  Address parameters_;
  Address other_slots_;
  std::unordered_map<Word, Address> constants_;

  std::vector<std::uint8_t> code_;
  std::size_t size_ = 0;  // How much of it is in use.
  std::vector<Routine::SiteMark> sites_;
  std::vector<WaitRecord> records_;
  std::vector<std::uint32_t> starts_;  // Of each operation.
  std::vector<std::uint32_t> after_spots_;
  std::vector<Jump> jumps_;
};

Routine& RoutineTable::routine_of(const Function& function) {
  const std::size_t index = number_of(function.id);
  if (index >= routines_.size()) routines_.resize(index + 1);
  if (routines_[index] == nullptr)
    routines_[index] = std::make_unique<Routine>(Routine{.function = &function});
  return *routines_[index];
}

const Routine* RoutineTable::build_if_warm(const Function& function) {
  return env_.warm_up.is_warm(function) ? &build(routine_of(function), {}) : nullptr;
}

const Routine* RoutineTable::from_loop(const Function& function, std::uint32_t position) {
  // Each takes the time of the whole function, so for all of its loops it would be quadratic.
  constexpr std::size_t kMostForOneFunction = 32;
  std::map<std::uint32_t, Routine>& routines = loop_routines_[function.id];
  if (routines.size() == kMostForOneFunction && !routines.contains(position)) return nullptr;
  Routine& routine = routines[position];
  routine.function = &function;
  return routine.was_translated ? &routine : &build(routine, position);
}

const Routine& RoutineTable::build(Routine& routine, std::optional<std::uint32_t> loop_start) {
  const Function& function = *routine.function;
  std::uint64_t words = 0;
  try {
    const Translation translation = translate(function, env_, hot_threshold, loop_start);
    Encoder(*this, routine, translation).encode();
    by_code_.emplace(routine.code.data(), &routine);
    routine.stack_size = translation.graph.stack_size;
    for (const ir::InlineBody& body : routine.bodies)
      words += body.function->end - body.function->entry;
  } catch (const ir::Untranslatable&) {
    // It stays not ready, and so on the reference tier.
    words = function.end - function.entry;
  }
  routine.was_translated = true;
  env_.warm_up.note_translation(words);
  return routine;
}

void RoutineTable::charge(const Function& function, std::size_t bytes) {
  SlotPool& pool = slot_pools_[function.module];
  if (!env_.heap.charge_if_there_is_room(bytes)) throw ir::Untranslatable{"memory has run out"};
  pool.bytes_of_code += bytes;
}

Address RoutineTable::parameters_of(Routine& routine) {
  if (routine.parameters == 0) {
    routine.parameters = allocate_slots(routine, routine.function->parameter_count + 1);
  }
  return routine.parameters;
}

Address RoutineTable::allocate_slots(const Routine& routine, std::size_t count) {
  SlotPool& pool = slot_pools_[routine.function->module];
  if (count > pool.left) {
    constexpr std::size_t kPerPage = kPageSize / kWordSize;
    const std::size_t wanted = (count / kPerPage + 1) * kPerPage;
    const auto block =
        env_.heap.allocate_data_without_collecting(static_cast<std::uint32_t>(wanted * kWordSize));
    if (!block) throw ir::Untranslatable{"memory has run out"};
    pool.blocks.push_back(*block);
    pool.next = block->address;
    pool.left = wanted;
  }
  pool.left -= count;
  return std::exchange(pool.next, pool.next + static_cast<Address>(count * kWordSize));
}

void RoutineTable::forget(const Module& module) {
  const std::size_t end =
      std::min<std::size_t>(module.first_function + module.bodies.size(), routines_.size());
  for (std::size_t index = module.first_function; index < end; ++index) {
    if (const std::unique_ptr routine = std::move(routines_[index]))
      by_code_.erase(routine->code.data());
  }
  for (const Function& function : module.bodies) {
    if (const auto loops = loop_routines_.extract(function.id)) {
      for (const auto& [position, routine] : loops.mapped()) by_code_.erase(routine.code.data());
    }
  }
  if (const auto pool = slot_pools_.extract(&module)) {
    for (const DataSpace::Block& block : pool.mapped().blocks) env_.heap.free_data(block);
    env_.heap.refund(pool.mapped().bytes_of_code);
  }
}

const WaitRecord& RoutineTable::record_before(CodePointer return_address) const {
  const auto& [start, routine] = *std::prev(by_code_.lower_bound(return_address));
  const auto offset = static_cast<std::uint32_t>(return_address - start);
  const auto record =
      std::ranges::lower_bound(routine->records, offset, {}, &WaitRecord::return_offset);
  if (record == routine->records.end() || record->return_offset != offset) {
    throw std::logic_error("a native that does not yield has suspended its caller");
  }
  return *record;
}

void RoutineTable::list_places(CodePointer code, std::vector<CodePlace>& places) const {
  const auto& [start, routine] = *std::prev(by_code_.upper_bound(code));
  const auto after = std::ranges::upper_bound(
      routine->sites, static_cast<std::uint32_t>(code - start), {}, &Routine::SiteMark::offset);
  ir::add_places(std::prev(after)->site, routine->bodies, places);
}

}  // namespace ccs::interpreter
