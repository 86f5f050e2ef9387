#include "runtime/saves/frame_enums.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/saves/address_maps.h"
#include "support/name_notes.h"

namespace ccs::saves {

FrameEnums::FrameEnums(const Snapshot& snapshot, Catalog& catalog, const Matching& matching,
                       const SavedTask& saved, CanonicalTask& task)
    : snapshot_(snapshot), catalog_(catalog), matching_(matching), saved_(saved), task_(task) {
  for (const Relocation& relocation : saved.relocations)
    addresses_.emplace(relocation.frame, relocation.place);
}

std::optional<std::string> FrameEnums::renumber(std::uint32_t index, const FrameState& state) {
  const CanonicalFrame& frame = task_.frames[index];
  const Function& function = *frame.function;
  const SavedFunction& was = snapshot_.functions[saved_.frames[index].function];
  const ScriptToc::Function* declaration = catalog_.declaration_of(function);
  if (declaration == nullptr || matching_.is_verbatim(was.module)) return std::nullopt;

  // The types of the locals are the last of a function's uses.
  const std::span<const ScriptToc::Variable> locals = locals_of(function, *declaration);
  const std::span<const Use> old_types = std::span(was.uses).last(locals.size());
  ModuleLayouts& types = *catalog_.types_of(catalog_.place_of(function.module));
  const std::int64_t start = std::int64_t{frame.registers[static_cast<std::size_t>(Register::SP)]} -
                             state.depth - Arena::stack_begin();
  std::int64_t end_of_locals = 0;
  for (const auto& [offset, local] :
       locals_in_scope(function, *declaration, frame.position, state.depth)) {
    const LayoutId from = old_types[static_cast<std::size_t>(local - locals.data())].layout;
    const LayoutId to = types.describe(declared_type(function, *local));
    const std::uint32_t size = catalog_.layouts()[to].size;
    end_of_locals = std::max(end_of_locals, offset + size);
    if (start + offset < 0 || std::cmp_greater(start + offset + size, task_.stack.size())) continue;
    if (!renumber_value(
            from, to,
            std::span(task_.stack).subspan(static_cast<std::size_t>(start + offset), size))) {
      return fmt::format("'{}' in '{}' holds an enum value that no longer exists",
                         function.module->script.sctoc.value().names.at(local->name), was.name);
    }
  }
  const NameTable& names = function.module->script.sctoc.value().names;
  if (!notes::find(names, declaration->name, notes::kPending) ||
      !has_doubtful_operand(index, state, start, end_of_locals))
    return std::nullopt;
  return fmt::format("'{}' waits within an expression that may hold a renumbered enum value",
                     was.name);
}

// The layouts are alike.
bool FrameEnums::renumber_value(LayoutId from, LayoutId to, std::span<std::uint8_t> bytes) {
  Layouts& layouts = catalog_.layouts();
  if (layouts.can_copy(from, to)) return true;
  const Layout& was = layouts[from];
  const Layout& is = layouts[to];
  if (was.is_number()) {
    const auto now = matching_.new_number(from, to, read_unaligned<std::int32_t>(bytes.data()));
    if (now) write_unaligned(bytes.data(), *now);
    return now.has_value();
  }
  for (std::size_t i = 0; i < was.count; ++i) {
    if (!renumber_value(was.element, is.element, bytes.subspan(i * layouts[was.element].size)))
      return false;
  }
  return std::ranges::equal(was.fields, is.fields, [&](const auto& one, const auto& other) {
    return renumber_value(one.layout, other.layout, bytes.subspan(one.offset));
  });
}

bool FrameEnums::has_doubtful_operand(std::uint32_t index, const FrameState& state,
                                      std::int64_t start, std::int64_t end_of_locals) const {
  const auto is_doubtful = [&](std::uint32_t frame, std::size_t place, Word word) {
    return matching_.has_changed_meaning(as_int(word)) &&
           !addresses_.contains({frame, static_cast<std::uint32_t>(place)});
  };
  // The arguments of the call that the frame waits in are the callee's parameters by now.
  const CanonicalFrame& frame = task_.frames[index];
  const bool is_last = index + 1 == task_.frames.size();
  const bool is_preempted = is_last && task_.is_preempted;
  std::int64_t top = state.depth;
  std::size_t far_count = frame.far_stack.size();
  if (!is_last && frame.function->at(frame.position).opcode() == Opcode::Call) {
    top -= std::int64_t{task_.frames[index + 1].function->parameter_count} * kWordSize;
  } else if (!is_preempted) {
    far_count -= std::min<std::size_t>(far_count, state.next_arguments.value_or(0));
  }

  for (std::int64_t at = top - kWordSize; at >= end_of_locals; at -= kWordSize) {
    const auto place = static_cast<std::size_t>(start + at);
    if (is_doubtful(kNone, place, read_unaligned<Word>(&task_.stack[place]))) return true;
  }
  for (std::size_t i = 0; i < far_count; ++i) {
    if (is_doubtful(index, kRegisterCount + i, frame.far_stack[i])) return true;
  }
  // No register but OP lives across a call, and a task is preempted only between statements.
  return false;
}

}  // namespace ccs::saves
