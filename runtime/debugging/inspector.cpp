// The public face of FrameReader and ValueReader.
#include <stdexcept>

#include "ccscript/debugging.h"
#include "runtime/debugging/frame_reader.h"
#include "vm/machine/script_error.h"

namespace ccs {

struct Inspector::State {
  explicit State(EngineState& owner) : engine_state(owner) {}

  // Nothing for a value that no inspector of this engine has made.
  std::optional<TypedValue> value_of(const DebugValue& described) {
    const saves::LayoutId type{described.place.layout};
    if (!reader.catalog().layouts().contains(type)) return std::nullopt;
    return TypedValue{type, described.place.address};
  }

  DebugValue describe(const NamedValue& named) {
    const auto& [name, value] = named;
    DebugValue described{name, values.spell_type(value), values.summarise(value)};
    const saves::Layout& layout = reader.catalog().layouts()[value.type];
    if (layout.is(saves::Layout::Kind::Integer)) described.as_int = as_int(value.word);
    if (layout.is(saves::Layout::Kind::Float)) described.as_float = as_float(value.word);
    described.member_count = values.count_members(value);
    described.place = {number_of(value.type), value.word};
    return described;
  }

  std::vector<DebugValue> describe(const std::vector<NamedValue>& all) {
    std::vector<DebugValue> described;
    for (const NamedValue& named : all) described.push_back(describe(named));
    return described;
  }

  EngineState& engine_state;
  FrameReader reader{engine_state};
  ValueReader& values = reader.values();
  std::vector<DebugFrame> frames = reader.running_frames();
};

Inspector::Inspector(Engine& engine) : state_(std::make_unique<State>(EngineState::of(engine))) {}
Inspector::Inspector(Inspector&&) noexcept = default;
Inspector& Inspector::operator=(Inspector&&) noexcept = default;
Inspector::~Inspector() = default;

std::size_t Inspector::depth() const { return state_->frames.size(); }

StackFrame Inspector::frame(std::size_t level) const {
  const DebugFrame& frame = state_->frames.at(level);
  const CodePlace place{frame.function, frame.position};
  return call_stack_of({&place, 1}).front();
}

std::vector<DebugValue> Inspector::locals(std::size_t level) {
  return state_->describe(state_->reader.locals(state_->frames.at(level)));
}

std::vector<DebugValue> Inspector::globals(ModuleId module) {
  return state_->describe(
      state_->reader.globals(&state_->engine_state.context.modules.at(number_of(module))));
}

DebugValue Inspector::member(const DebugValue& value, std::size_t index) {
  const std::optional<TypedValue> whole = state_->value_of(value);
  const auto found = whole ? state_->values.members(*whole, index, 1) : std::vector<NamedValue>();
  if (found.empty()) throw std::out_of_range("the value has no such member");
  return state_->describe(found.front());
}

std::optional<std::string> Inspector::whole_text(const DebugValue& value) const {
  const std::optional<TypedValue> whole = state_->value_of(value);
  const auto text = whole ? state_->values.text_of(*whole) : std::nullopt;
  return text ? std::optional(std::string(*text)) : std::nullopt;
}

}  // namespace ccs
