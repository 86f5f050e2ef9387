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

}  // namespace

std::vector<DebugFrame> FrameReader::running_frames() const {
  const std::vector<CodePlace> places = state_.machine.running_frames();
  const std::span<const Reference::Frame> untranslated = state_.machine.bytecode_frames();
  std::vector<DebugFrame> frames;
  for (const CodePlace& place : places) {
    DebugFrame& frame = frames.emplace_back(DebugFrame{place.function, place.position});
    if (untranslated.size() != places.size()) continue;
    frame.sp = sp_of(untranslated[places.size() - frames.size()]);
    frame.object = untranslated[places.size() - frames.size()].object;
  }
  return frames;
}

std::vector<DebugFrame> FrameReader::frames_of(const Task& suspended) {
  const CanonicalTask task = state_.machine.describe(suspended);
  const std::uint32_t stack = values_.add_stack(task.stack);
  const bool has_objects = suspended.bytecode.height() == task.frames.size();
  std::vector<DebugFrame> frames;
  for (std::size_t i = task.frames.size(); i-- > 0;) {
    const CanonicalFrame& frame = task.frames[i];
    frames.push_back({frame.function, frame.position, sp_of(frame),
                      has_objects ? suspended.bytecode.frames[i].object : 0, stack});
  }
  return frames;
}

std::optional<Address> FrameReader::start_of(const DebugFrame& frame) {
  if (!frame.sp) return std::nullopt;
  const Module* module = frame.function->module;
  const ScriptIndex& index = indices_.try_emplace(module, module->unpatched()).first->second;
  const std::optional<std::uint32_t> depth = index.stack_depth_at(frame.position);
  return depth ? std::optional(*frame.sp - *depth) : std::nullopt;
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
