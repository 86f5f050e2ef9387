// Finds the variables of frames and modules. The sctoc says where a local lies in its frame, and
// the frame begins as far below SP as the code has pushed by then.
#include <algorithm>
#include <cstdlib>
#include <map>

#include "ccscript/debugging.h"
#include "linker/script_index.h"
#include "runtime/debugging/value_reader.h"
#include "runtime/saves/address_maps.h"
#include "vm/machine/script_error.h"

namespace ccs {

struct Inspector::State {
  explicit State(EngineState& owner)
      : engine_state(owner),
        places(owner.machine.running_frames()),
        catalog(owner, saves::modules_of(owner.env.program), layouts) {}

  std::optional<Address> start_of(const Reference::Frame& frame) {
    const Module* module = frame.function->module;
    const ScriptIndex& index = indices.try_emplace(module, module->script).first->second;
    const std::optional<std::uint32_t> depth = index.stack_depth_at(frame.position);
    if (!depth) return std::nullopt;
    return frame.registers[static_cast<std::size_t>(Register::SP)] - *depth;
  }

  DebugValue read_local(const Function& function, const ScriptToc::Variable& local, Address start) {
    const Module& module = *function.module;
    std::string name(module.script.sctoc.value().names.at(local.name));
    const saves::LayoutId layout = catalog.types_of(catalog.place_of(&module))
                                       ->describe(saves::declared_type(function, local));
    // The sctoc counts from the return address.
    const Address address = start + to_word(local.offset) - kWordSize;
    const bool is_text_parameter =
        local.offset < 0 && layouts[layout].is(saves::Layout::Kind::Text);
    return is_text_parameter
               ? reader.follow(std::move(name), layout, engine_state.env.memory.load(address))
               : reader.read(std::move(name), layout, address);
  }

  EngineState& engine_state;
  std::vector<CodePlace> places;
  saves::Layouts layouts{};
  saves::Catalog catalog;
  ValueReader reader{catalog};
  std::map<const Module*, ScriptIndex> indices{};
};

Inspector::Inspector(Engine& engine) : state_(std::make_unique<State>(EngineState::of(engine))) {}
Inspector::Inspector(Inspector&&) noexcept = default;
Inspector& Inspector::operator=(Inspector&&) noexcept = default;
Inspector::~Inspector() = default;

std::size_t Inspector::depth() const { return state_->places.size(); }

StackFrame Inspector::frame(std::size_t level) const {
  return call_stack_of({&state_->places.at(level), 1}).front();
}

std::vector<DebugValue> Inspector::locals(std::size_t level) {
  State& state = *state_;
  const Function& function = *state.places.at(level).function;
  const ScriptToc::Function* declaration = state.catalog.declaration_of(function);
  const std::span<const Reference::Frame> frames = state.engine_state.machine.bytecode_frames();
  if (declaration == nullptr || frames.size() != depth()) return {};
  const Reference::Frame& frame = frames[frames.size() - 1 - level];
  const std::optional<Address> start = state.start_of(frame);
  if (!start) return {};

  std::vector<DebugValue> values;
  const saves::LayoutId owner = state.catalog.owner_of(state.catalog.place_of(function.module),
                                                       state.catalog.name_of(function));
  if (frame.object != 0 && owner != saves::LayoutId::AnyHandle) {
    values.push_back(state.reader.follow("this", owner, frame.object));
  }
  // AGS lists parameters from last to first.
  const auto listed = saves::locals_of(function, *declaration);
  std::vector<ScriptToc::Variable> variables(listed.begin(), listed.end());
  std::ranges::stable_sort(variables, {}, [](const ScriptToc::Variable& local) {
    return std::pair(local.offset >= 0, std::abs(std::int64_t{local.offset}));
  });
  for (const ScriptToc::Variable& local : variables) {
    const bool is_in_scope =
        local.scope_begin <= frame.position && frame.position < local.scope_end;
    if (local.offset < 0 || is_in_scope)
      values.push_back(state.read_local(function, local, *start));
  }
  return values;
}

std::vector<DebugValue> Inspector::globals(ModuleId module) {
  const std::uint32_t place =
      state_->catalog.place_of(&state_->engine_state.context.modules.at(number_of(module)));
  std::vector<DebugValue> values;
  for (const saves::Global& global : state_->catalog.globals()) {
    if (global.module != place || global.name.empty()) continue;
    values.push_back(state_->reader.read(global.name, global.layout, global.address));
  }
  return values;
}

DebugValue Inspector::member(const DebugValue& value, std::size_t index) {
  return state_->reader.member(value, index);
}

std::optional<std::string> Inspector::whole_text(const DebugValue& value) const {
  return state_->reader.whole_text(value);
}

}  // namespace ccs
