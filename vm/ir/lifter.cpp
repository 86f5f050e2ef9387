#include "vm/ir/lifter.h"

#include <algorithm>
#include <array>
#include <utility>

#include "vm/ir/builder.h"
#include "vm/ir/flow_graph.h"

namespace ccs::ir {
namespace {

// Sizes of functions are in words of bytecode, of which a statement takes some 25.
constexpr std::uint32_t kLargestInlined = 150;
constexpr std::uint32_t kLargestInlinedInLoop = 600;
constexpr std::uint32_t kMostInlinedInAll = 6000;
constexpr int kDeepestInlining = 6;

constexpr std::size_t kWorkPerWord = 100;
constexpr std::size_t kWorkPerFunction = 100'000;

constexpr std::int32_t kWord = kWordSize;

// What the bytecode's machine holds at one point of the code.
struct State {
  FrameModel frame;
  std::array<ValueId, kRegisterCount> registers{};
  std::vector<ValueId> far_stack{};
  std::optional<std::uint32_t> next_arguments{};
  bool next_has_object = false;

  std::vector<ValueId*> values() {
    std::vector<ValueId*> all;
    all.reserve(registers.size() + far_stack.size() + frame.size());
    for (ValueId& value : registers) all.push_back(&value);
    for (ValueId& value : far_stack) all.push_back(&value);
    frame.add_values(all);
    return all;
  }
};

// A path that has been lifted up to the end of an IR block, which is still open.
struct Path {
  BlockId block;
  State state;
};

// What all the bodies in one graph share.
struct Lifting {
  const Environment& env;
  Cells& cells;
  Graph& graph;
  Builder& builder;
  std::uint32_t inlining_left;
};

constexpr std::optional<Op> binary_op(Opcode opcode) {
  switch (opcode) {
    case Opcode::SubReg: return Op::Sub;
    case Opcode::MulReg: return Op::Mul;
    case Opcode::DivReg: return Op::Div;
    case Opcode::ModReg: return Op::Mod;
    case Opcode::BitAnd: return Op::And;
    case Opcode::BitOr: return Op::Or;
    case Opcode::XorReg: return Op::Xor;
    case Opcode::ShiftLeft: return Op::Shl;
    case Opcode::ShiftRight: return Op::Shr;
    case Opcode::And: return Op::Both;
    case Opcode::IsEqual: return Op::Eq;
    case Opcode::NotEqual: return Op::Ne;
    case Opcode::LessThan: return Op::Lt;
    case Opcode::Lte: return Op::Le;
    case Opcode::Greater: return Op::Gt;
    case Opcode::Gte: return Op::Ge;
    case Opcode::FAddReg: return Op::FAdd;
    case Opcode::FSubReg: return Op::FSub;
    case Opcode::FMulReg: return Op::FMul;
    case Opcode::FDivReg: return Op::FDiv;
    case Opcode::FLessThan: return Op::FLt;
    case Opcode::FLte: return Op::FLe;
    case Opcode::FGreater: return Op::FGt;
    case Opcode::FGte: return Op::FGe;
    case Opcode::StringsEqual: return Op::SameText;
    default: return std::nullopt;
  }
}

// Lifts one copy of one function.
class BodyLifter {
 public:
  // The frame of `function` starts at the top of `frame`.
  BodyLifter(Lifting& lifting, const Function& function, FrameModel frame, ValueId self,
             const BodyLifter* caller, bool is_far)
      : lifting_(lifting),
        graph_(lifting.graph),
        builder_(lifting.builder),
        function_(function),
        caller_(caller),
        body_(graph_.bodies.add(
            {&function, caller != nullptr ? std::optional(caller->site_) : std::nullopt})),
        base_(frame.top()),
        counts_loops_(lifting.env.limits_loops() && !function.ignores_loop_limit &&
                      (is_far || caller->counts_loops_)),
        flow_(find_flow_blocks(function)),
        arrivals_(flow_.size()),
        loop_starts_(flow_.size(), BlockId::None),
        state_{std::move(frame)} {
    graph_.allow_work(kWorkPerWord * (function.end - function.entry));
    graph_.stack_size = std::max(graph_.stack_size, to_word(base_) + function.frame_size);
    state_.registers.fill(constant(0));
    reg(Register::OP) = self;
  }

  // Gives the paths that return, with the result in AX.
  std::vector<Path> run() {
    site_ = {body_, function_.entry};
    if (function_.is_recursive) count_step(function_.entry);
    arrive_at(0);
    for (index_ = 0; index_ < flow_.size(); ++index_) {
      if (arrivals_[index_].empty()) continue;
      const bool starts_loop = flow_[index_].starts_loop;
      state_ = join(arrivals_[index_], starts_loop);
      arrivals_[index_].clear();
      if (starts_loop) {
        loop_starts_[index_] = builder_.block();
        arrivals_[index_].push_back({builder_.block(), state_});
      }
      lift_block(flow_[index_]);
    }
    return std::move(returns_);
  }

 private:
  // Control flow.

  void lift_block(const FlowBlock& block) {
    for (next_ = block.begin; next_ != block.end;) {
      const Instruction instruction = function_.at(next_);
      site_ = {body_, next_};
      builder_.set_site(site_);
      next_ = instruction.end();
      const Opcode opcode = instruction.opcode();
      if (opcode == Opcode::Ret) return leave(reg(Register::AX));
      if (instruction.is_jump()) return lift_jump(instruction, block.successors);
      if (opcode != Opcode::Call && opcode != Opcode::CallAs) {
        lift_instruction(instruction);
      } else if (!lift_call(instruction)) {
        return;
      }
    }
    arrive_at(block.successors[0]);
  }

  void lift_jump(Instruction jump, const std::vector<std::uint32_t>& successors) {
    if (jump.opcode() == Opcode::Jmp) {
      if (counts_loops_ && jump.jump_target() <= jump.position()) builder_.emit(Op::CountLoop, {});
      return arrive_at(successors[0]);
    }
    const ValueId condition = reg(Register::AX);
    const std::size_t if_zero = jump.opcode() == Opcode::Jz ? 1 : 0;
    if (const std::optional<bool> truth = builder_.truth_of(condition)) {
      return arrive_at(successors[*truth ? 1 - if_zero : if_zero]);
    }
    const std::array edges = {graph_.blocks.add({}), graph_.blocks.add({})};
    builder_.branch(condition, edges[1 - if_zero], edges[if_zero]);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      builder_.move_to(edges[i]);
      reg(Register::AX) = i == if_zero ? constant(0) : condition;
      arrive_at(successors[i]);
    }
  }

  void arrive_at(std::uint32_t target) {
    graph_.spend_work(state_.frame.size() + state_.far_stack.size());
    if (flow_[target].begin == function_.end) return leave(constant(0));
    if (loop_starts_[target] == BlockId::None) {
      if (target < index_) throw Untranslatable{"a loop has two entries"};
      return arrivals_[target].push_back({builder_.block(), state_});
    }
    count_step(flow_[target].begin);
    arrivals_[target].front().state.frame.join(state_.frame);
    std::vector<ValueId> arguments;
    for (const ValueId* value : state_.values()) arguments.push_back(*value);
    builder_.jump(loop_starts_[target], std::move(arguments));
  }

  void leave(ValueId result) {
    graph_.spend_work(state_.frame.size());
    State state{state_.frame};
    state.frame.shrink_to(base_);
    state.registers.fill(constant(0));
    state.registers[number_of(Register::AX)] = result;
    returns_.push_back({builder_.block(), std::move(state)});
  }

  // Goes on where the paths meet. What a loop will change is not known yet, so at its start every
  // value gets a parameter, and those that turn out needless are removed later.
  State join(std::vector<Path>& paths, bool starts_loop) {
    if (paths.size() == 1 && !starts_loop) {
      if (builder_.block() != paths[0].block) builder_.move_to(paths[0].block);
      return std::move(paths[0].state);
    }
    State joined = paths[0].state;
    std::vector<std::vector<ValueId*>> incoming;
    for (Path& path : paths) {
      joined.frame.join(path.state.frame);
      incoming.push_back(path.state.values());
    }

    const BlockId block = graph_.blocks.add({});
    const std::vector<ValueId*> values = joined.values();
    std::vector<std::vector<ValueId>> arguments(paths.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto agrees = [&](const auto& of_path) { return *of_path[i] == *values[i]; };
      if (!starts_loop && std::ranges::all_of(incoming, agrees)) continue;
      *values[i] = graph_.add_parameter(block);
      for (std::size_t p = 0; p < paths.size(); ++p) arguments[p].push_back(*incoming[p][i]);
    }
    for (std::size_t p = 0; p < paths.size(); ++p) {
      builder_.move_to(paths[p].block);
      builder_.jump(block, std::move(arguments[p]));
    }
    builder_.move_to(block);
    return joined;
  }

  // Suspension.

  // The task may be preempted here, and then goes on at the position.
  void count_step(std::uint32_t position) {
    if (!lifting_.env.has_time_slices()) return;
    builder_.set_site(site_);
    const ValueId budget = constant(Environment::step_budget());
    const ValueId left = builder_.emit(Op::Sub, {builder_.emit(Op::Load32, {budget}), constant(1)});
    builder_.emit(Op::Store32, {left, budget});
    const std::array blocks = {graph_.blocks.add({}), graph_.blocks.add({}), graph_.blocks.add({})};
    const auto [if_spent, if_not, after] = blocks;
    builder_.branch(left, if_not, if_spent);
    builder_.move_to(if_not);
    builder_.jump(after);

    builder_.move_to(if_spent);
    const std::int32_t top = state_.frame.top();
    builder_.emit(Op::CallNative, {}, {Environment::kCheckSlice, to_word(top)});
    map_frames(top, {&function_, position, top, live_registers().before(position)});
    builder_.jump(after);
    builder_.move_to(after);
  }

  const LiveRegisters& live_registers() const {
    if (!live_registers_) live_registers_.emplace(function_);
    return *live_registers_;
  }

  FrameMap::Body body_in_call() const {
    return {&function_, site_.position, sp_at_call_,
            live_registers().across(function_.at(site_.position))};
  }

  // For the call that has just been emitted. The stack from `end` on is its callee's to describe.
  void map_frames(std::int32_t end, const FrameMap::Body& innermost) {
    FrameMap map;
    std::vector<ValueId> values;
    state_.frame.describe(end, map, values);
    add_bodies(innermost, map, values);
    graph_.spend_work(values.size());
    graph_.frame_maps.push_back(std::move(map));
    builder_.emit(Op::KeepAlive, std::move(values), {static_cast<Word>(graph_.frame_maps.size())});
  }

  void add_bodies(FrameMap::Body body, FrameMap& map, std::vector<ValueId>& values) const {
    if (caller_ != nullptr) caller_->add_bodies(caller_->body_in_call(), map, values);
    if (state_.next_has_object) body.registers.set(static_cast<std::size_t>(Register::OP));
    for (std::size_t i = 0; i < state_.registers.size(); ++i) {
      if (body.registers[i]) values.push_back(state_.registers[i]);
    }
    values.insert(values.end(), state_.far_stack.begin(), state_.far_stack.end());
    body.far_depth = static_cast<std::uint32_t>(state_.far_stack.size());
    body.next_arguments = state_.next_arguments;
    body.next_has_object = state_.next_has_object;
    map.bodies.push_back(body);
  }

  // Instructions that go on to the next one.

  void lift_instruction(Instruction instruction) {
    if (instruction.moves_sp()) return move_sp(static_cast<std::int32_t>(instruction.sp_change()));
    const Opcode opcode = instruction.opcode();
    ValueId& a = use(instruction.a());
    ValueId& b = use(instruction.b());
    const Word n = instruction.last_literal();
    ValueId& mar = reg(Register::MAR);
    FrameModel& frame = state_.frame;

    switch (opcode) {
      case Opcode::LitToReg: a = constant(n); break;
      case Opcode::RegToReg: b = a; break;
      case Opcode::LoadSpOffs: mar = stack_address(as_int(to_word(frame.top()) - n)); break;
      case Opcode::PushReg: frame.push(a, cell_made_at(site_.position)); break;
      case Opcode::PopReg: a = frame.pop(); break;
      case Opcode::PushReal: state_.far_stack.push_back(a); break;
      case Opcode::SubRealStack: state_.far_stack.resize(state_.far_stack.size() - n); break;

      case Opcode::Add: a = add(a, constant(n)); break;
      case Opcode::Sub: a = add(a, constant(0 - n)); break;
      case Opcode::AddReg: a = add(a, b); break;
      case Opcode::Mul:
        scaled_ = {a, n, builder_.emit(Op::Mul, {a, constant(n)})};
        a = scaled_.product;
        break;
      case Opcode::Or: a = compare_with_zero(Op::Ne, builder_.emit(Op::Or, {a, b})); break;
      case Opcode::NotReg: a = compare_with_zero(Op::Eq, a); break;
      case Opcode::FAdd: a = builder_.emit(Op::FAdd, {a, float_constant(n)}); break;
      case Opcode::FSub: a = builder_.emit(Op::FSub, {a, float_constant(n)}); break;

      case Opcode::MemRead:
      case Opcode::MemReadPtr: a = frame.read(mar, Access::Word); break;
      case Opcode::MemReadW: a = frame.read(mar, Access::Short); break;
      case Opcode::MemReadB: a = frame.read(mar, Access::Byte); break;
      case Opcode::MemWrite: frame.write(mar, Access::Word, a); break;
      case Opcode::MemWriteW: frame.write(mar, Access::Short, a); break;
      case Opcode::MemWriteB: frame.write(mar, Access::Byte, a); break;
      case Opcode::WriteLit:
        frame.write(mar, static_cast<Access>(instruction.literal(0)), constant(n));
        break;
      case Opcode::ZeroMemory: frame.clear(mar, n); break;
      case Opcode::MemInitPtr: frame.write(mar, Access::Word, constant(0)); [[fallthrough]];
      case Opcode::MemWritePtr: frame.write(mar, Access::Handle, a); break;
      case Opcode::MemZeroPtr:
      case Opcode::MemZeroPtrNd: frame.write(mar, Access::Handle, constant(0)); break;

      case Opcode::CheckNull: builder_.emit(Op::NonNull, {mar}, {kCheckAddress}); break;
      case Opcode::CheckNullReg: builder_.emit(Op::NonNullString, {a}); break;
      case Opcode::CheckBounds: a = check_bounds(instruction, a); break;
      case Opcode::DynamicBounds: mar = check_dynamic_bounds(mar, a); break;

      case Opcode::NewUserObject: a = new_object(number_of(TypeId::UntypedObject), n); break;
      case Opcode::NewUserObject2: a = new_object(instruction.literal(1), n); break;
      case Opcode::NewArray:
        a = new_array(number_of(n != 0 ? TypeId::HandleArray : TypeId::PlainArray), a,
                      instruction.literal(1));
        break;
      case Opcode::NewArray2: a = new_array(instruction.literal(1), a, n); break;
      case Opcode::CreateString: a = call_native(Environment::kCopyString, {a}, false); break;
      case Opcode::DynamicCast: a = builder_.emit(Op::Cast, {a}, {n}); break;
      case Opcode::StringsNotEq:
        a = compare_with_zero(Op::Eq, builder_.emit(Op::SameText, {a, b}));
        break;

      case Opcode::NumFuncArgs: state_.next_arguments = n; break;
      case Opcode::CallObj:
        builder_.emit(Op::NonNull, {a}, {kCheckAddress});
        reg(Register::OP) = a;
        state_.next_has_object = true;
        break;
      case Opcode::CallExt: reg(Register::AX) = lift_native_call(instruction); break;

      default:
        if (const std::optional<Op> op = binary_op(opcode)) a = builder_.emit(*op, {a, b});
    }
  }

  ValueId& reg(Register name) { return state_.registers[static_cast<std::size_t>(name)]; }

  // SP has no value of its own. It is worked out for the one instruction that reads it.
  ValueId& use(Register name) {
    return name == Register::SP ? sp_ = stack_address(state_.frame.top()) : reg(name);
  }

  ValueId constant(Word value) { return graph_.constant(value); }
  ValueId float_constant(Word integer) {
    return constant(to_word(static_cast<float>(as_int(integer))));
  }
  ValueId compare_with_zero(Op op, ValueId value) {
    return builder_.emit(op, {value, constant(0)});
  }

  CellId cell_made_at(std::uint32_t position) {
    return lifting_.cells.made_at(function_.id, position);
  }

  // AGS 3.6 takes the address of an old `string` just before it makes room for it.
  ValueId stack_address(std::int32_t offset) {
    const bool is_about_to_grow = offset == state_.frame.top() && next_ != function_.end &&
                                  function_.at(next_).opcode() == Opcode::Add &&
                                  function_.at(next_).reg() == Register::SP;
    return state_.frame.address_at(offset, is_about_to_grow ? cell_made_at(next_) : CellId::None);
  }

  void move_sp(std::int32_t bytes) {
    if (bytes < 0) return state_.frame.shrink_to(state_.frame.top() + bytes);
    state_.frame.grow(to_word(bytes), cell_made_at(site_.position));
  }

  ValueId add(ValueId a, ValueId b) {
    const std::optional<Word> distance = graph_.as_constant(b);
    if (graph_[a].op != Op::Local || !distance) return builder_.emit(Op::Add, {a, b});
    return state_.frame.address_at(as_int(graph_[a].immediates[0] + *distance));
  }

  // The MUL that follows is taken along.
  ValueId check_bounds(Instruction check, ValueId index) {
    if (guards_dynamic_index(function_, check)) return index;
    Word stride = 1;
    if (next_ != flow_[index_].end) {
      const Instruction scale = function_.at(next_);
      if (scale.opcode() == Opcode::Mul && scale.reg() == check.reg()) {
        stride = scale.literal(1);
        next_ = scale.end();
      }
    }
    return builder_.emit(Op::Index, {index}, {check.literal(1), stride});
  }

  // Gives the array back as element - offset. The code goes on to add the offset, and the two
  // cancel out, which leaves an access that depends on its check.
  ValueId check_dynamic_bounds(ValueId array, ValueId offset) {
    const Scaled scaled = std::exchange(scaled_, {});
    const ValueId element = scaled.product == offset && as_int(scaled.stride) > 0
                                ? builder_.emit(Op::Element, {array, scaled.index}, {scaled.stride})
                                : builder_.emit(Op::Element, {array, offset}, {1});
    return builder_.emit(Op::Sub, {element, offset});
  }

  // Calls.

  ValueId new_object(Word type, Word size) {
    return call_native(Environment::kNewObject, {constant(type), constant(size)}, false);
  }
  ValueId new_array(Word type, ValueId length, Word element_size) {
    return call_native(Environment::kNewArray, {constant(type), length, constant(element_size)},
                       false);
  }

  // Last argument first.
  std::vector<ValueId> take_far_arguments() {
    const std::vector<ValueId>& pending = state_.far_stack;
    const std::optional<std::uint32_t> count = std::exchange(state_.next_arguments, std::nullopt);
    return {count ? pending.end() - *count : pending.begin(), pending.end()};
  }

  ValueId lift_native_call(Instruction call) {
    const bool has_object = std::exchange(state_.next_has_object, false);
    std::vector<ValueId> operands = take_far_arguments();
    if (has_object) operands.push_back(reg(Register::OP));
    std::ranges::reverse(operands);

    const std::optional<ValueId> value =
        lift_intrinsic(lifting_.env.natives[call.callee()].intrinsic, operands, has_object);
    return value ? *value : call_native(call.callee(), std::move(operands), has_object);
  }

  // The linker has checked the number of arguments, and that a method has its object.
  std::optional<ValueId> lift_intrinsic(Intrinsic intrinsic, const std::vector<ValueId>& operands,
                                        bool has_object) {
    constexpr std::array kByDirection = {Op::Floor, Op::Round, Op::Ceil};
    constexpr Word kLength =
        static_cast<Word>(offsetof(ObjectHeader, length) - sizeof(ObjectHeader));
    const std::size_t first = has_object ? 1 : 0;
    switch (intrinsic) {
      case Intrinsic::IntToFloat: return builder_.emit(Op::ToFloat, {operands[first]});
      case Intrinsic::Sqrt: return builder_.emit(Op::Sqrt, {operands[first]});
      case Intrinsic::FloatToInt: {
        const std::optional<Word> direction = graph_.as_constant(operands[first + 1]);
        if (!direction || *direction >= kByDirection.size()) return std::nullopt;
        return builder_.emit(kByDirection[*direction], {operands[first]});
      }
      case Intrinsic::Length: return builder_.emit(Op::Load32, {operands[0]}, {kLength});
      case Intrinsic::CharAt: return builder_.emit(Op::CharAt, {operands[0], operands[1]});
      default: return std::nullopt;
    }
  }

  ValueId call_native(std::uint32_t native, std::vector<ValueId> operands, bool has_object) {
    const ValueId result = emit_call(Op::CallNative, native, std::move(operands), has_object);
    sp_at_call_ = state_.frame.top();
    if (lifting_.env.natives[native].yields) {
      map_frames(sp_at_call_, body_in_call());
    } else {
      keep_handles_alive();
    }
    return result;
  }

  ValueId emit_call(Op op, Word callee, std::vector<ValueId> operands, bool has_object) {
    if (operands.size() > kMostArguments) throw Untranslatable{"a call has too many arguments"};
    graph_.spend_work(state_.frame.size());
    return builder_.emit(op, std::move(operands),
                         {callee, to_word(state_.frame.top()), to_word(has_object)});
  }

  void keep_handles_alive() {
    if (std::vector<ValueId> handles = state_.frame.handles(); !handles.empty()) {
      builder_.emit(Op::KeepAlive, std::move(handles));
    }
  }

  // Says whether the callee can return.
  bool lift_call(Instruction call) {
    const Environment& env = lifting_.env;
    const Function& callee = env.program.function(FunctionId{call.callee()});
    const bool is_far = call.opcode() == Opcode::CallAs;
    const bool has_object = std::exchange(state_.next_has_object, false);

    const std::int32_t top = sp_at_call_ = state_.frame.top();
    const CellId cell = cell_made_at(call.position());
    if (is_far) {
      for (const ValueId argument : take_far_arguments()) state_.frame.push(argument, cell);
    }
    state_.frame.push(constant(0), cell);  // For the return address.

    const ValueId budget_address = constant(env.loop_budget());
    const std::optional<Word> budget = env.loop_budget_for(callee, is_far);
    const ValueId own_budget = budget ? builder_.emit(Op::Load32, {budget_address}) : ValueId::None;
    if (budget) builder_.emit(Op::Store32, {constant(*budget), budget_address});

    const std::optional<ValueId> result = should_inline(callee)
                                              ? inline_call(callee, has_object, is_far)
                                              : call_function(callee, has_object);
    if (!result) return false;
    builder_.set_site(site_);
    if (budget) builder_.emit(Op::Store32, {own_budget, budget_address});
    state_.frame.shrink_to(top);
    reg(Register::AX) = *result;
    return true;
  }

  std::optional<ValueId> call_function(const Function& callee, bool has_object) {
    if (callee.parameter_count >= kMostArguments) {
      throw Untranslatable{"a callee has too many parameters"};
    }
    FrameModel& frame = state_.frame;
    std::vector<ValueId> operands;
    if (has_object) operands.push_back(reg(Register::OP));
    for (std::uint32_t i = 0; i < callee.parameter_count; ++i) {
      const std::int32_t offset = as_int(argument_address(to_word(frame.top()), i));
      operands.push_back(frame.read(frame.address_at(offset), Access::Word));
    }
    const ValueId result =
        emit_call(Op::Call, number_of(callee.id), std::move(operands), has_object);
    if (lifting_.env.may_suspend_in(callee)) {
      map_frames(frame.top() - kWord * as_int(callee.parameter_count + 1), body_in_call());
    } else {
      keep_handles_alive();
    }
    return result;
  }

  // A recursive function is inlined into itself once, which halves its calls.
  bool should_inline(const Function& callee) const {
    int depth = 0;
    int copies = 0;
    bool is_hot = callee.recursion_group == function_.recursion_group;
    for (const BodyLifter* body = this; body != nullptr; body = body->caller_) {
      ++depth;
      if (&body->function_ == &callee) ++copies;
      is_hot = is_hot || body->flow_[body->index_].is_in_loop;
    }
    const std::uint32_t size = callee.end - callee.entry;
    const bool fits_stack = to_word(state_.frame.top()) <= lifting_.env.arena.stack_end();
    return depth <= kDeepestInlining && copies <= 1 && fits_stack &&
           size <=
               std::min(is_hot ? kLargestInlinedInLoop : kLargestInlined, lifting_.inlining_left);
  }

  std::optional<ValueId> inline_call(const Function& callee, bool has_object, bool is_far) {
    lifting_.inlining_left -= callee.end - callee.entry;
    const ValueId self = has_object ? reg(Register::OP) : constant(0);
    std::vector<Path> returns =
        BodyLifter(lifting_, callee, std::move(state_.frame), self, this, is_far).run();
    if (returns.empty()) return std::nullopt;
    builder_.set_site(site_);
    State after = join(returns, false);
    state_.frame = std::move(after.frame);
    return after.registers[number_of(Register::AX)];
  }

  // What the last MUL did.
  struct Scaled {
    ValueId index = ValueId::None;
    Word stride = 0;
    ValueId product = ValueId::None;
  };

  Lifting& lifting_;
  Graph& graph_;
  Builder& builder_;
  const Function& function_;
  const BodyLifter* caller_;
  InlineId body_;
  std::int32_t base_;
  bool counts_loops_;

  std::vector<FlowBlock> flow_;
  // For each flow block, the paths that lead to it. Once a loop has begun, its state at the start.
  std::vector<std::vector<Path>> arrivals_;
  std::vector<BlockId> loop_starts_;
  std::vector<Path> returns_;

  std::size_t index_ = 0;  // Of the flow block being lifted.
  Site site_;
  std::uint32_t next_ = 0;  // The position after `site_`.
  State state_;
  ValueId sp_ = ValueId::None;
  std::int32_t sp_at_call_ = 0;
  mutable std::optional<LiveRegisters> live_registers_;
  Scaled scaled_;
};

}  // namespace

Graph lift(const Function& function, const Environment& environment, Cells& cells,
           Inlining inlining) {
  if (function.parameter_count >= kMostArguments)
    throw Untranslatable{"it has too many parameters"};
  Graph graph;
  graph.allow_work(kWorkPerFunction);
  graph.blocks.add({});
  Builder builder(graph);
  const ValueId self = graph.add_parameter(BlockId::Entry);
  for (std::uint32_t i = 0; i < function.parameter_count; ++i) graph.add_parameter(BlockId::Entry);

  FrameModel frame(graph, builder, cells,
                   -kWord * static_cast<std::int32_t>(function.parameter_count + 1));
  for (std::uint32_t i = function.parameter_count; i > 0; --i) {
    frame.push(graph[BlockId::Entry].parameters[i], cells.made_at(function.id, ~i));
  }
  frame.push(graph.constant(0), cells.made_at(function.id, ~0U));  // For the return address.

  Lifting lifting{environment, cells, graph, builder,
                  inlining == Inlining::On ? kMostInlinedInAll : 0};
  for (const Path& path :
       BodyLifter(lifting, function, std::move(frame), self, nullptr, true).run()) {
    builder.move_to(path.block);
    builder.emit(Op::Return, {path.state.registers[number_of(Register::AX)]});
  }
  return graph;
}

}  // namespace ccs::ir
