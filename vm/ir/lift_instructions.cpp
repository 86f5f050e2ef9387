// Lifts the instructions that neither jump nor call script.
#include <utility>

#include "vm/ir/body_lifter.h"

namespace ccs::ir {
namespace {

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

}  // namespace

void BodyLifter::lift_instruction(Instruction instruction) {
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
    case Opcode::SubRealStack: state_.far_stack.shrink_to(state_.far_stack.size() - n); break;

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
    case Opcode::LineNum: begin_line(); break;

    default:
      if (const std::optional<Op> op = binary_op(opcode)) a = builder_.emit(*op, {a, b});
  }
}

void BodyLifter::begin_line() {
  const Environment& env = lifting_.env;
  if (env.is_debugged) state_.frame.store_copies();
  if (env.line_counts != nullptr) count(env.line_counts->of_line(function_, site_.position));
}

void BodyLifter::count(std::uint64_t& counter) {
  Immediates pointer{};
  write_unaligned(pointer.data(), &counter);
  builder_.emit(Op::Count, {}, pointer);
}

// SP has no value of its own. It is worked out for the one instruction that reads it.
ValueId& BodyLifter::use(Register name) {
  return name == Register::SP ? sp_ = stack_address(state_.frame.top()) : reg(name);
}

ValueId BodyLifter::float_constant(Word integer) {
  return constant(to_word(static_cast<float>(as_int(integer))));
}

ValueId BodyLifter::compare_with_zero(Op op, ValueId value) {
  return builder_.emit(op, {value, constant(0)});
}

CellId BodyLifter::cell_made_at(std::uint32_t position) {
  return lifting_.cells.made_at(function_.id, position);
}

// AGS 3.6 takes the address of an old `string` just before it makes room for it.
ValueId BodyLifter::stack_address(std::int32_t offset) {
  const bool is_about_to_grow = offset == state_.frame.top() && next_ != function_.end &&
                                function_.at(next_).opcode() == Opcode::Add &&
                                function_.at(next_).reg() == Register::SP;
  return state_.frame.address_at(offset, is_about_to_grow ? cell_made_at(next_) : CellId::None);
}

void BodyLifter::move_sp(std::int32_t bytes) {
  if (bytes < 0) return state_.frame.shrink_to(state_.frame.top() + bytes);
  state_.frame.grow(to_word(bytes), cell_made_at(site_.position));
}

ValueId BodyLifter::add(ValueId a, ValueId b) {
  const std::optional<Word> distance = graph_.as_constant(b);
  if (graph_[a].op != Op::Local || !distance) return builder_.emit(Op::Add, {a, b});
  return state_.frame.address_at(as_int(graph_[a].immediates[0] + *distance));
}

// The MUL that follows is taken along.
ValueId BodyLifter::check_bounds(Instruction check, ValueId index) {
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
ValueId BodyLifter::check_dynamic_bounds(ValueId array, ValueId offset) {
  const Scaled scaled = std::exchange(scaled_, {});
  const ValueId element = scaled.product == offset && as_int(scaled.stride) > 0
                              ? builder_.emit(Op::Element, {array, scaled.index}, {scaled.stride})
                              : builder_.emit(Op::Element, {array, offset}, {1});
  return builder_.emit(Op::Sub, {element, offset});
}

}  // namespace ccs::ir
