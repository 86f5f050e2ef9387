// The sctoc says where a local lies in its frame, and the frame begins as far below SP as the code
// has pushed by then.
#include "runtime/debugging/frame_reader.h"

#include <algorithm>
#include <cstdlib>

#include "runtime/saves/address_maps.h"

namespace ccs {
namespace {

template <typename Frame>
Address sp_of(const Frame& frame) {
  return frame.registers[static_cast<std::size_t>(Register::SP)];
}

std::uint32_t far_arguments_of(const Function& caller, std::uint32_t position) {
  const std::vector<CallSite>& calls = caller.module->map.calls;
  const std::uint32_t index = number_of(caller.id) - caller.module->first_function;
  auto call = std::ranges::lower_bound(calls, index, {}, &CallSite::caller);
  for (; call != calls.end() && call->caller == index; ++call) {
    if (call->position == position) return call->far_arguments;
  }
  return 0;
}

}  // namespace

// A copy of a stack cannot be written to. Translated code would not see a change of its locals.
std::vector<DebugFrame> FrameReader::running_frames() {
  const Environment& env = state_.env;
  const std::span<const std::uint8_t> in_arena =
      env.memory.range(Arena::stack_begin(), env.stack_top - Arena::stack_begin());
  std::map<const std::uint8_t*, std::uint32_t> copies;
  std::vector<DebugFrame> frames;
  for (const auto& [places, bytecode, start, aside] : state_.machine.frame_runs()) {
    const std::size_t first = frames.size();
    const bool has_copies = bytecode.empty() && env.is_debugged;
    const std::span<const std::uint8_t> stack = aside.empty() ? in_arena : aside;
    std::uint32_t copy = 0;
    if (has_copies || !aside.empty()) {
      if (!copies.contains(stack.data())) copies[stack.data()] = values_.add_stack(stack);
      copy = copies[stack.data()];
    }
    for (const CodePlace& place : places)
      frames.push_back({place.function, place.position, {}, 0, copy});
    const std::span<DebugFrame> added = std::span(frames).subspan(first);
    for (std::size_t i = 0; i < bytecode.size(); ++i) {
      added[i].sp = sp_of(bytecode[bytecode.size() - 1 - i]);
      added[i].object = bytecode[bytecode.size() - 1 - i].object;
    }
    if (has_copies) locate_copies(added, start, stack);
  }
  return frames;
}

// From the outermost on, each frame begins where its caller's arguments and return address end.
void FrameReader::locate_copies(std::span<DebugFrame> frames, Address start,
                                std::span<const std::uint8_t> stack) {
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    const std::optional<std::uint32_t> depth = depth_in(*frame);
    const std::size_t below = start - Arena::stack_begin();
    if (!depth || below < kWordSize || below > stack.size()) return;
    frame->sp = start + *depth;
    frame->object = read_unaligned<Address>(&stack[below - kWordSize]);
    start += *depth + (far_arguments_of(*frame->function, frame->position) + 1) * kWordSize;
  }
}

std::vector<DebugFrame> FrameReader::frames_of(const Task& suspended) {
  const CanonicalTask task = state_.machine.describe(suspended);
  const std::uint32_t stack = values_.add_stack(task.stack);
  std::vector<DebugFrame> frames;
  for (std::size_t i = task.frames.size(); i-- > 0;) {
    const CanonicalFrame& frame = task.frames[i];
    frames.push_back({frame.function, frame.position, sp_of(frame), frame.object, stack});
  }
  return frames;
}

std::optional<std::uint32_t> FrameReader::depth_in(const DebugFrame& frame) {
  const Module* module = frame.function->module;
  return indices_.try_emplace(module, module->unpatched())
      .first->second.stack_depth_at(frame.position);
}

std::optional<Address> FrameReader::start_of(const DebugFrame& frame) {
  const std::optional<std::uint32_t> depth = frame.sp ? depth_in(frame) : std::nullopt;
  return frame.sp && depth ? std::optional(*frame.sp - *depth) : std::nullopt;
}

TypedValue FrameReader::read_local(const DebugFrame& frame, const ScriptToc::Variable& local,
                                   Address start) {
  const auto [entry, is_new] = local_types_.try_emplace(&local);
  if (is_new) {
    entry->second = catalog_.types_of(catalog_.place_of(frame.function->module))
                        ->describe(saves::declared_type(*frame.function, local));
  }
  const saves::LayoutId type = entry->second;
  // The sctoc counts from the return address.
  const Address address = start + to_word(local.offset) - kWordSize;
  if (local.offset >= 0 || !layouts_[type].is(saves::Layout::Kind::Text))
    return values_.load(type, address, frame.stack);
  return {type, values_.load(saves::LayoutId::AnyHandle, address, frame.stack).word, 0,
          frame.stack};
}

std::vector<NamedValue> FrameReader::locals(const DebugFrame& frame) {
  const Function& function = *frame.function;
  const ScriptToc::Function* declaration = catalog_.declaration_of(function);
  const std::optional<Address> start = declaration != nullptr ? start_of(frame) : std::nullopt;
  if (!start) return {};

  std::vector<NamedValue> values;
  const saves::LayoutId owner =
      catalog_.owner_of(catalog_.place_of(function.module), catalog_.name_of(function));
  if (frame.object != 0 && owner != saves::LayoutId::AnyHandle)
    values.push_back({"this", {owner, frame.object, 0, frame.stack}});

  std::vector<const ScriptToc::Variable*> in_scope;
  for (const ScriptToc::Variable& local : saves::locals_of(function, *declaration)) {
    if (local.offset < 0 ||
        (local.scope_begin <= frame.position && frame.position < local.scope_end))
      in_scope.push_back(&local);
  }
  // AGS lists parameters from last to first.
  std::ranges::stable_sort(in_scope, {}, [](const ScriptToc::Variable* local) {
    return std::pair(local->offset >= 0, std::abs(std::int64_t{local->offset}));
  });
  const NameTable& names = function.module->script.sctoc.value().names;
  for (const ScriptToc::Variable* local : in_scope)
    values.push_back({std::string(names.at(local->name)), read_local(frame, *local, *start)});
  return values;
}

std::vector<NamedValue> FrameReader::globals(const Module* module) {
  const std::uint32_t place = catalog_.place_of(module);
  std::vector<NamedValue> values;
  for (const saves::Global& global : catalog_.globals()) {
    if (global.module == place && !global.name.empty())
      values.push_back({global.name, read(global)});
  }
  return values;
}

TypedValue FrameReader::read(const saves::Global& global) {
  TypedValue value = values_.load(global.layout, global.address);
  if (global.is_constant) value.cell = 0;
  return value;
}

}  // namespace ccs
