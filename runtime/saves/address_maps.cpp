#include "runtime/saves/address_maps.h"

#include "support/script_records.h"

namespace ccs::saves {
namespace {

// AGS 3.6 forgets to release some handles of a local struct, such as the inherited ones. Only its
// compiler declares a local by copying SP.
bool is_from_ags36(const Function& function) {
  for (std::uint32_t at = function.entry; at < function.end; at = function.at(at).end()) {
    const Instruction instruction = function.at(at);
    if (instruction.opcode() == Opcode::RegToReg && instruction.reg() == Register::SP) return true;
  }
  return false;
}

}  // namespace

std::span<const ScriptToc::Variable> locals_of(const Function& function,
                                               const ScriptToc::Function& declaration) {
  return records_from(function.module->script.sctoc.value().locals, declaration.first_local,
                      declaration.local_count);
}

Declared declared_type(const Function& function, const ScriptToc::Variable& local) {
  return with_notes({local.type_id, local.field_flags, local.element_count},
                    function.module->script.sctoc.value().names, local.name);
}

LocalsByOffset locals_in_scope(const Function& function, const ScriptToc::Function& declaration,
                               std::uint32_t position, std::int32_t depth) {
  LocalsByOffset in_scope;
  for (const ScriptToc::Variable& local : locals_of(function, declaration)) {
    // The sctoc counts from the return address.
    const std::int64_t offset = std::int64_t{local.offset} - kWordSize;
    const bool is_there =
        offset < 0 || (local.scope_begin <= position && position < local.scope_end);
    if (is_there && offset < depth && offset > INT32_MIN) in_scope[offset] = &local;
  }
  return in_scope;
}

AddressMaps::AddressMaps(Catalog& catalog) : catalog_(catalog), env_(catalog.engine_state().env) {
  for (const Module* module : catalog.modules()) {
    for (const std::uint32_t offset : text_pointers_of(*module)) {
      text_pointers_.insert(module->data.address + offset);
    }
  }
}

const AddressMap& AddressMaps::find(const Function& function, std::uint32_t position,
                                    const std::vector<bool>& address_parameters) {
  const auto [entry, is_new] = maps_.try_emplace({&function, position, address_parameters});
  AddressMap& map = entry->second;
  if (!is_new) return map;

  // The first analysis only finds the callees.
  if (!summaries_.contains(&function)) {
    summaries_[&function];
    unsummarised_.push_back(&function);
    summarise_callees();
  }
  const FrameAnalysis analysis = analyse(function, address_parameters);
  const FrameState state = analysis.state_before(position).value();
  map.depth = state.depth;
  for (const Value& value : state.registers) map.words.push_back(value.is_address());
  for (const Value& value : state.far_stack) map.words.push_back(value.is_address());
  for (const auto& [offset, value] : state.stack) {
    if (value.is_address() && offset < state.depth) map.stack[offset] = LayoutId::AnyHandle;
  }
  const bool has_names = catalog_.declaration_of(function) != nullptr;
  if (has_names) add_locals(function, position, map);
  // AGS's sctoc has the wrong length for an array of several dimensions, so this is always asked.
  const auto released = analysis.find_released(state, position);
  if (released) {
    for (const std::int32_t offset : *released) map.stack.emplace(offset, LayoutId::AnyHandle);
  }
  if (!has_names && (!released || is_from_ags36(function))) map.doubtful = state.blocks;
  return map;
}

FrameAnalysis AddressMaps::analyse(const Function& function, std::vector<bool> address_parameters) {
  const auto oracle = [this, &function](Instruction call) { return gives_address(function, call); };
  return {function, {std::move(address_parameters), oracle, &text_pointers_}};
}

void AddressMaps::add_locals(const Function& function, std::uint32_t position, AddressMap& map) {
  ModuleLayouts& types = *catalog_.types_of(catalog_.place_of(function.module));
  const LocalsByOffset in_scope =
      locals_in_scope(function, *catalog_.declaration_of(function), position, map.depth);
  for (auto entry = in_scope.begin(); entry != in_scope.end(); ++entry) {
    const auto [offset, local] = *entry;
    const std::int64_t end =
        std::next(entry) != in_scope.end() ? std::next(entry)->first : map.depth;
    const LayoutId layout = types.describe(declared_type(function, *local));
    // In `int n = i || p` the paths of a number and an address meet.
    if (catalog_.layouts()[layout].is_number()) map.stack.erase(static_cast<std::int32_t>(offset));
    if (catalog_.layouts()[layout].size > 2 * env_.arena.stack_end()) continue;
    for (const Slot& slot : catalog_.layouts().slots_of(layout)) {
      const std::int64_t place = offset + slot.offset;
      if (place + kWordSize <= end) map.stack[static_cast<std::int32_t>(place)] = slot.layout;
    }
  }
}

bool AddressMaps::gives_address(const Function& caller, Instruction call) {
  if (call.opcode() == Opcode::CallExt)
    return env_.natives[call.callee()].result == ValueKind::Handle;
  const Function& callee = env_.program.function(FunctionId{call.callee()});
  if (const ScriptToc::Function* declaration = catalog_.declaration_of(callee)) {
    const Layout& result = catalog_.layouts()[catalog_.types_of(catalog_.place_of(callee.module))
                                                  ->describe({declaration->return_type_id,
                                                              declaration->return_field_flags})];
    return result.is_handle() || result.is(Layout::Kind::Text);
  }
  const auto [entry, is_new] = summaries_.try_emplace(&callee);
  if (is_new) unsummarised_.push_back(&callee);
  entry->second.callers.insert(&caller);
  return entry->second.gives_address;
}

void AddressMaps::summarise_callees() {
  while (!unsummarised_.empty()) {
    const Function& function = *unsummarised_.back();
    unsummarised_.pop_back();
    if (!analyse(function, {}).returns_address()) continue;
    Summary& summary = summaries_[&function];
    if (std::exchange(summary.gives_address, true)) continue;
    unsummarised_.insert(unsummarised_.end(), summary.callers.begin(), summary.callers.end());
  }
}

}  // namespace ccs::saves
