#include "runtime/saves/frame_analysis.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace ccs::saves {
namespace {

constexpr Value kSomeAddress{Value::Kind::Address};
constexpr std::int32_t kWord = kWordSize;

Value& in(FrameState& state, Register name) {
  return state.registers[static_cast<std::size_t>(name)];
}

Value in_frame(std::int32_t offset) { return {Value::Kind::InFrame, to_word(offset)}; }

// Only where it cannot overflow.
std::optional<std::int32_t> offset_in_frame(const Value& value) {
  constexpr std::int32_t kFarthest = (1 << 30) + kWord;
  if (value.kind != Value::Kind::InFrame || !value.constant) return std::nullopt;
  const std::int32_t offset = as_int(*value.constant);
  return offset >= -kFarthest && offset <= kFarthest ? std::optional(offset) : std::nullopt;
}

Value join(const Value& a, const Value& b) {
  if (a == b) return a;
  return a.is_address() || b.is_address() ? kSomeAddress : Value();
}

Value load(const FrameState& state, std::int32_t offset) {
  const auto found = state.stack.find(offset);
  return found != state.stack.end() ? found->second : Value();
}

void forget(FrameState& state, std::int32_t offset, std::uint32_t size) {
  const auto end =
      static_cast<std::int32_t>(std::min<std::int64_t>(std::int64_t{offset} + size, INT32_MAX));
  state.stack.erase(state.stack.upper_bound(offset - kWord), state.stack.lower_bound(end));
}

void store(FrameState& state, std::int32_t offset, const Value& value) {
  forget(state, offset, kWordSize);
  if (value != Value()) state.stack[offset] = value;
}

void move_sp(FrameState& state, std::int64_t change) {
  state.depth = static_cast<std::int32_t>(state.depth + change);
  in(state, Register::SP) = in_frame(state.depth);
  if (change >= 0) return;
  forget(state, state.depth, INT32_MAX);
  state.blocks.erase(state.blocks.lower_bound(state.depth), state.blocks.end());
}

// Says whether that has changed anything. The verifier has seen to it that the depths agree.
bool merge(FrameState& state, const FrameState& other) {
  bool has_changed = false;
  const auto include = [&](Value& value, const Value& more) {
    const Value joined = join(value, more);
    has_changed |= std::exchange(value, joined) != joined;
  };
  for (std::size_t i = 0; i < kRegisterCount; ++i) include(state.registers[i], other.registers[i]);
  for (std::size_t i = 0; i < state.far_stack.size(); ++i)
    include(state.far_stack[i], other.far_stack[i]);
  for (const auto& [offset, value] : other.stack) {
    if (value.is_address()) state.stack.try_emplace(offset);
  }
  for (auto& [offset, value] : state.stack) include(value, load(other, offset));
  std::erase_if(state.stack, [](const auto& entry) { return entry.second == Value(); });
  return has_changed;
}

bool ends_path(Instruction instruction) {
  return instruction.opcode() == Opcode::Jmp || instruction.opcode() == Opcode::Ret;
}

// It steps through an array, and counts the elements in AX.
bool closes_counted_loop(const Function& function, std::uint32_t previous, Instruction jump) {
  return jump.opcode() == Opcode::Jnz && jump.jump_target() <= jump.position() &&
         function.at(previous).opcode() == Opcode::Sub &&
         function.at(previous).reg() == Register::AX;
}

}  // namespace

FrameAnalysis::FrameAnalysis(const Function& function, Surroundings surroundings)
    : function_(function), surroundings_(std::move(surroundings)) {
  for (std::uint32_t at = function.entry; at < function.end; at = function.at(at).end()) {
    if (function.at(at).is_jump()) labels_[function.at(at).jump_target()];
  }
  FrameState start;
  move_sp(start, 0);
  in(start, Register::OP) = kSomeAddress;
  for (std::size_t i = 0; i < surroundings_.address_parameters.size(); ++i) {
    if (surroundings_.address_parameters[i]) start.stack[offset_of_parameter(i)] = kSomeAddress;
  }
  reach(function.entry, start);
  while (!pending_.empty()) trace_from(pending_.extract(pending_.begin()).value());
}

void FrameAnalysis::reach(std::uint32_t label, const FrameState& state) {
  if (label == function_.end) return;
  std::optional<FrameState>& known = labels_[label];
  if (!known) {
    known = state;
  } else if (!merge(*known, state)) {
    return;
  }
  pending_.insert(label);
}

void FrameAnalysis::trace_from(std::uint32_t position) {
  FrameState state = labels_[position].value();
  do {
    const Instruction instruction = function_.at(position);
    apply(instruction, state, false);
    if (instruction.is_jump()) reach(instruction.jump_target(), state);
    if (instruction.opcode() == Opcode::Ret)
      returns_address_ |= in(state, Register::AX).is_address();
    if (ends_path(instruction)) return;
    position = instruction.end();
  } while (position != function_.end && !labels_.contains(position));
  reach(position, state);
}

std::optional<FrameState> FrameAnalysis::state_before(std::uint32_t position) const {
  if (position < function_.entry || position >= function_.end) return std::nullopt;
  auto label = std::prev(labels_.upper_bound(position));
  // A jump that is never taken may lead into the middle of an instruction.
  while (!label->second && label->first > function_.entry) --label;
  std::optional<FrameState> state = label->second;
  std::uint32_t at = label->first;
  for (; state && at < position; at = function_.at(at).end()) {
    if (ends_path(function_.at(at))) return std::nullopt;
    apply(function_.at(at), *state, false);
  }
  return at == position ? state : std::nullopt;
}

Value FrameAnalysis::literal_of(Instruction instruction) const {
  const FixupType fixup = function_.module->map.fixups[instruction.end() - 1];
  const bool is_address =
      fixup == FixupType::GlobalData || fixup == FixupType::String || fixup == FixupType::Import;
  return {is_address ? Value::Kind::Address : Value::Kind::Number, instruction.last_literal()};
}

// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is one flat table.
void FrameAnalysis::apply(Instruction instruction, FrameState& state, bool tracks_numbers) const {
  if (instruction.moves_sp()) return move_sp(state, instruction.sp_change());
  Value& a = in(state, instruction.a());
  const Value b = in(state, instruction.b());
  switch (instruction.opcode()) {
    case Opcode::LitToReg:
      a = literal_of(instruction);
      if (!a.is_address() && !tracks_numbers) a = {};
      break;
    case Opcode::RegToReg: in(state, instruction.b()) = a; break;
    case Opcode::LoadSpOffs:
      in(state, Register::MAR) = {Value::Kind::InFrame,
                                  to_word(state.depth) - instruction.literal()};
      break;
    case Opcode::PushReg:
      store(state, state.depth, a);
      move_sp(state, kWord);
      break;
    case Opcode::PopReg:
      a = load(state, state.depth - kWord);
      move_sp(state, -kWord);
      break;
    case Opcode::PushReal: state.far_stack.push_back(a); break;
    case Opcode::SubRealStack:
      state.far_stack.resize(state.far_stack.size() - instruction.literal());
      break;

    case Opcode::Add:
      if (a.constant) *a.constant += instruction.last_literal();
      break;
    case Opcode::Sub:
      if (a.constant) *a.constant -= instruction.last_literal();
      break;
    case Opcode::AddReg: a = a.is_address() || b.is_address() ? kSomeAddress : Value(); break;
    case Opcode::SubReg: a = a.is_address() && !b.is_address() ? kSomeAddress : Value(); break;

    case Opcode::MemReadPtr:
    case Opcode::NewUserObject:
    case Opcode::NewUserObject2:
    case Opcode::NewArray:
    case Opcode::NewArray2:
    case Opcode::CreateString:
    case Opcode::DynamicCast: a = kSomeAddress; break;

    case Opcode::MemRead:
    case Opcode::MemWrite:
    case Opcode::MemWriteW:
    case Opcode::MemWriteB:
    case Opcode::WriteLit:
    case Opcode::ZeroMemory:
    case Opcode::MemInitPtr:
    case Opcode::MemWritePtr:
    case Opcode::MemZeroPtr:
    case Opcode::MemZeroPtrNd: access_memory(instruction, state); break;

    case Opcode::NumFuncArgs: state.next_arguments = instruction.literal(); break;
    case Opcode::CallObj:
      in(state, Register::OP) = a;
      state.next_has_object = true;
      break;
    case Opcode::CallExt:
    case Opcode::CallAs: state.next_arguments.reset(); [[fallthrough]];
    case Opcode::Call:
      state.next_has_object = false;
      in(state, Register::AX) =
          surroundings_.gives_address && surroundings_.gives_address(instruction) ? kSomeAddress
                                                                                  : Value();
      break;

    case Opcode::CheckBounds:
    case Opcode::CheckNullReg:
    case Opcode::DynamicBounds: break;
    default:
      if (info(instruction.opcode()).operands.starts_with('r')) a = {};
  }
}

void FrameAnalysis::access_memory(Instruction instruction, FrameState& state) const {
  const Value mar = in(state, Register::MAR);
  const std::optional<std::int32_t> offset = offset_in_frame(mar);
  Value& a = in(state, instruction.a());
  if (instruction.opcode() == Opcode::MemRead) {
    const std::set<Address>* pointers = surroundings_.text_pointers;
    const bool is_text =
        mar.is_address() && pointers != nullptr && pointers->contains(mar.constant.value_or(0));
    a = offset ? load(state, *offset) : is_text ? kSomeAddress : Value();
    return;
  }
  if (!offset) return;
  switch (instruction.opcode()) {
    case Opcode::MemWrite: return store(state, *offset, a);
    case Opcode::MemWriteW: return forget(state, *offset, 2);
    case Opcode::MemWriteB: return forget(state, *offset, 1);
    case Opcode::WriteLit:
      if (literal_of(instruction).is_address()) return store(state, *offset, kSomeAddress);
      return forget(state, *offset, instruction.literal(0));
    case Opcode::ZeroMemory:
      state.blocks[*offset] = instruction.literal();
      return forget(state, *offset, instruction.literal());
    default: return store(state, *offset, kSomeAddress);
  }
}

// Gives the next position for each on the way.
std::map<std::uint32_t, std::uint32_t> FrameAnalysis::shortest_way_out(
    std::uint32_t position) const {
  std::map<std::uint32_t, std::uint32_t> came_from{{position, position}};
  for (std::deque<std::uint32_t> queue{position}; !queue.empty(); queue.pop_front()) {
    std::uint32_t at = queue.front();
    if (at == function_.end) continue;  // AGS 4.0 releases nothing when it runs off the end.
    const Instruction instruction = function_.at(at);
    if (instruction.opcode() == Opcode::Ret) {
      std::map<std::uint32_t, std::uint32_t> way{{at, function_.end}};
      for (; at != position; at = came_from[at]) way[came_from[at]] = at;
      return way;
    }
    const auto visit = [&](std::uint32_t next) {
      if (came_from.emplace(next, at).second) queue.push_back(next);
    };
    if (!ends_path(instruction)) visit(instruction.end());
    if (instruction.is_jump()) visit(instruction.jump_target());
  }
  return {};
}

std::optional<std::vector<std::int32_t>> FrameAnalysis::find_released(
    FrameState state, std::uint32_t position) const {
  const std::map<std::uint32_t, std::uint32_t> way = shortest_way_out(position);
  if (way.empty()) return std::nullopt;
  constexpr std::uint64_t kStepsPerByte = 16;
  std::uint64_t steps_left = way.size() + kStepsPerByte * function_.frame_size;
  std::vector<std::int32_t> released;
  std::int32_t lowest = state.depth;  // What lies above this has since been popped.
  for (std::uint32_t previous = position; position != function_.end; --steps_left) {
    if (steps_left == 0) return std::nullopt;
    const Instruction instruction = function_.at(position);
    const bool releases =
        instruction.opcode() == Opcode::MemZeroPtr || instruction.opcode() == Opcode::MemZeroPtrNd;
    const std::optional<std::int32_t> offset = offset_in_frame(in(state, Register::MAR));
    if (!releases) {
      apply(instruction, state, true);
    } else if (offset && *offset + kWord <= lowest) {
      released.push_back(*offset);
    }
    lowest = std::min(lowest, state.depth);
    const bool repeats = closes_counted_loop(function_, previous, instruction) &&
                         in(state, Register::AX).constant.value_or(0) != 0 &&
                         way.contains(instruction.jump_target());
    previous = std::exchange(position, repeats ? instruction.jump_target() : way.at(position));
  }
  return released;
}

}  // namespace ccs::saves
