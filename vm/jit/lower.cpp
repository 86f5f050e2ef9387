// Lowers arithmetic, comparisons, calls and jumps.
#include <algorithm>
#include <bit>

#include "vm/jit/heap_layout.h"
#include "vm/jit/lowering.h"
#include "vm/jit/patterns.h"

namespace ccs::jit {
namespace {

using ir::Node;
using ir::Op;

Code code_for(Op op) {
  switch (op) {
    case Op::Add: return Code::Add;
    case Op::Sub: return Code::Sub;
    case Op::Mul: return Code::Mul;
    case Op::And: return Code::And;
    case Op::Or: return Code::Or;
    case Op::Xor: return Code::Xor;
    case Op::Shl: return Code::Shl;
    default: return Code::Shr;
  }
}

}  // namespace

Lowered lower(ir::Graph graph, const Environment& environment, const RegisterFile& registers) {
  ir::Loops loops(graph);
  Lowered function{std::move(graph), std::move(loops)};
  Lowering(function, environment).run(registers);
  return function;
}

Lowering::Lowering(Lowered& function, const Environment& environment)
    : function_(function),
      graph_(function.graph),
      env_(environment),
      dominators_(function.graph),
      ranges_(ir::find_ranges(function.graph, function.loops)),
      slices_(find_slices(graph_, environment)),
      types_(infer_types(graph_)),
      temps_(graph_.nodes.size(), TempId::None),
      array_starts_(graph_.nodes.size(), TempId::None) {
  function.blocks.resize(graph_.blocks.size());
  function.is_short = find_short_loops(graph_, function.loops, dominators_, ranges_, environment);
}

void Lowering::run(const RegisterFile& registers) {
  argument_registers_ = registers.for_arguments.size();
  receive_arguments(registers);
  for (const ir::BlockId block : function_.loops.order()) {
    block_ = block;
    LoweredBlock& lowered = function_.blocks[block];
    lowered.steps.reserve(graph_[block].nodes.size());
    for (const ValueId parameter : graph_[block].parameters) {
      if (block != ir::BlockId::Entry) lowered.parameters.push_back(temp_of(parameter));
    }
    for (next_index_ = 0; next_index_ < std::ssize(graph_[block].nodes);) {
      value_ = graph_[block].nodes[static_cast<std::size_t>(next_index_++)];
      lower_node(graph_[value_]);
    }
  }
  drop_unused_instructions();
}

void Lowering::receive_arguments(const RegisterFile& registers) {
  Word index = 0;
  for (const ValueId parameter : graph_[block_].parameters) {
    value_ = parameter;
    if (index < registers.for_arguments.size()) {
      const TempId word = function_.types.add(Type::Word);
      function_.blocks[block_].parameters.push_back(word);
      temps_[parameter] = types_[parameter] == Type::Word
                              ? word
                              : compute({Code::Move, {Input{word}}}, Type::Float);
    } else {
      define({Code::Argument, {}, {index}});
    }
    ++index;
  }
}

// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is one flat table.
void Lowering::lower_node(const Node& node) {
  const ValueId a = node.operands.empty() ? ValueId::None : node.operands.front();
  const ValueId b = node.operands.empty() ? ValueId::None : node.operands.back();
  const auto is_nonzero = [&](ValueId value) {
    return in_register(compute(comparing(Code::Compare, value)));
  };
  switch (node.op) {
    case Op::Frame: return define({Code::Frame});
    case Op::Div:
    case Op::Mod:
    case Op::DivBy:
    case Op::ModBy: return lower_division(node);
    case Op::ToShort: return define({Code::ToShort, {in_register(a)}});
    case Op::Both: return define({Code::And, {is_nonzero(a), is_nonzero(b)}});
    case Op::Select: return lower_select(node);

    case Op::FAdd: return lower_float_arithmetic(Code::FAdd, node);
    case Op::FSub: return lower_float_arithmetic(Code::FSub, node);
    case Op::FMul: return lower_float_arithmetic(Code::FMul, node);
    case Op::FDiv: return lower_float_arithmetic(Code::FDiv, node);
    case Op::Sqrt: return define({Code::Sqrt, {in_register(a, Type::Float)}});
    case Op::ToFloat: return define({Code::ToFloat, {in_register(a)}});
    case Op::Round: return define({Code::Round, {in_register(a, Type::Float)}});
    case Op::Ceil: return define({Code::Ceil, {in_register(a, Type::Float)}});
    case Op::Floor: return define({Code::Floor, {in_register(a, Type::Float)}});

    case Op::NonNull: return lower_null_check(node);
    case Op::NonNullString: return append({Code::NonNullString, {in_register(a)}});
    case Op::Index: return lower_index(node);
    case Op::Element: return lower_element(node);
    case Op::Load8: return lower_access(Code::Load8, node);
    case Op::Load16: return lower_access(Code::Load16, node);
    case Op::Load32: return lower_access(Code::Load32, node);
    case Op::Store8: return lower_access(Code::Store8, node);
    case Op::Store16: return lower_access(Code::Store16, node);
    case Op::Store32: return lower_access(Code::Store32, node);
    case Op::Clear: return lower_clear(node);
    case Op::StoreHandle: return lower_handle_store(node);
    case Op::CharAt: return define({Code::CharAt, {in_register(masked(a, 0)), in_register(b)}});
    case Op::Cast: return define({Code::CallHelper, {as_it_is(a), constant(node.immediates[0])}});
    case Op::SameText: return lower_same_text(a, b);
    case Op::CountLoop: return append({Code::CountLoop});
    case Op::Count: return append({Code::Count, {}, node.immediates});

    case Op::Call:
    case Op::CallNative: return lower_call(node);
    case Op::KeepAlive: return append({Code::KeepAlive, as_they_are(node, Input::Need::Kept)});
    case Op::Jump: return append({Code::Jump, as_they_are(node)});
    case Op::Branch: return append(comparing(Code::Branch, a));
    case Op::Switch: return append({Code::Switch, {in_register(a)}, node.immediates});
    case Op::Return: return append({Code::Return, {as_it_is(a)}});
    default: return lower_arithmetic(node);
  }
}

void Lowering::lower_arithmetic(const Node& node) {
  if (ir::is_int_comparison(node.op)) return define(comparing(Code::Compare, value_));
  if (ir::is_float_ordering(node.op)) {
    const TempId truth = compute(comparing(Code::Compare, value_));
    return define({Code::Mul, {in_register(truth), constant(float_truth(true))}});
  }
  const bool is_shift = node.op == Op::Shl || node.op == Op::Shr;
  if (!is_shift && (node.op < Op::Add || node.op > Op::Xor)) {
    throw ir::Untranslatable{"it has an operation that only the interpreter knows"};
  }
  const ValueId b = node.operands[1];
  define({code_for(node.op),
          {in_register(node.operands[0]),
           is_shift && !graph_.as_constant(b) ? in_register(b) : anywhere(b)}});
}

void Lowering::lower_division(const Node& node) {
  const auto [dividend, divisor] = ranges_[value_];
  const Input a = in_register(node.operands[0]);
  if (node.op == Op::Div || node.op == Op::Mod) {
    return define({node.op == Op::Div ? Code::Div : Code::Mod,
                   {a, in_register(node.operands[1])},
                   {to_word(divisor.low > 0)}});
  }
  const bool is_quotient = node.op == Op::DivBy;
  const Code natural = is_quotient ? Code::NaturalDivBy : Code::NaturalModBy;
  const Code general = is_quotient ? Code::DivBy : Code::ModBy;
  define({dividend.low >= 0 ? natural : general, {a}, node.immediates});
}

void Lowering::lower_float_arithmetic(Code code, const Node& node) {
  const ValueId b = node.operands[1];
  const bool has_check = code == Code::FDiv && !graph_.as_constant(b);
  define({code,
          {in_register(node.operands[0], Type::Float),
           has_check ? in_register(b, Type::Float) : anywhere(b, Type::Float)}});
}

void Lowering::lower_select(const Node& node) {
  Instruction select = comparing(Code::Select, node.operands[0]);
  for (const ValueId choice : {node.operands[1], node.operands[2]}) {
    select.inputs.push_back(types_[value_] == Type::Float ? in_register(choice, Type::Float)
                                                          : anywhere(choice));
  }
  define(std::move(select));
}

void Lowering::lower_call(const Node& node) {
  Instruction call{Code::Call, as_they_are(node), node.immediates};
  if (node.op == Op::CallNative) {
    const auto count = static_cast<std::uint32_t>(node.operands.size());
    function_.most_native_arguments = std::max(function_.most_native_arguments, count);
    call.code = small_object_of(call) ? Code::Allocate : Code::CallNative;
    // The machine gives the function a loop budget of its own.
    if (env_.natives[node.immediates[0]].intrinsic == Intrinsic::CallDelegate &&
        node.immediates[2] != 0 && count <= argument_registers_ && !env_.limits_loops()) {
      call.code = Code::CallDelegate;
    }
  }
  if (slices_.contains(value_)) {
    call.code = Code::Slice;
    for (std::size_t i = 0; i < call.inputs.size(); ++i)
      call.inputs[i] = in_register(node.operands[i]);
  }
  if (call.code == Code::Call || call.code == Code::CallDelegate) function_.calls_script = true;
  if (info(call.code).kind == CodeKind::Calls) {
    ++calls_;
  } else {
    types_[value_] = Type::Word;
  }
  define(std::move(call));
}

void Lowering::lower_same_text(ValueId a, ValueId b) {
  if (slices_.contains(b)) std::swap(a, b);
  types_[value_] = Type::Word;
  define({Code::SameText,
          {in_register(a), in_register(b),
           slices_.contains(a) ? anywhere(graph_[a].operands[2]) : constant(0)}});
}

// A comparison is done again by each of its users, since its flags would not last.
Instruction Lowering::comparing(Code code, ValueId condition) {
  const Node& node = graph_[condition];
  Instruction instruction{code};
  const bool is_zero_test =
      (node.op == Op::Eq || node.op == Op::Ne) && graph_.as_constant(node.operands[1]) == 0U;
  const ValueId subject = is_zero_test ? node.operands[0] : condition;
  const Node& tested = graph_[subject];
  const auto test_bits = [&](Word mask) {
    const TempId bits = compute({Code::And, {in_register(tested.operands[0]), constant(mask)}});
    instruction.condition = is_zero_test ? node.op : Op::Ne;
    instruction.inputs = {in_register(bits), constant(0)};
  };
  if (tested.op == Op::ModBy && std::has_single_bit(tested.immediates[2])) {
    test_bits(tested.immediates[2] - 1);  // Whether a remainder is 0 does not depend on its sign.
  } else if (graph_.adds_float_zero(subject)) {
    test_bits(~to_word(-0.0F));
  } else if (ir::is_float_ordering(tested.op) && node.op != Op::Eq) {
    const bool is_turned = tested.op == Op::FLt || tested.op == Op::FLe;
    instruction.condition = is_turned ? *ir::mirror_of(tested.op) : tested.op;
    instruction.inputs = {in_register(tested.operands[is_turned ? 1 : 0], Type::Float),
                          anywhere(tested.operands[is_turned ? 0 : 1], Type::Float)};
  } else if (ir::is_int_comparison(node.op) || node.op == Op::And) {
    instruction.condition = node.op;
    instruction.inputs = {in_register(node.operands[0]), anywhere(node.operands[1])};
  } else {
    instruction.inputs = {in_register(condition), constant(0)};
  }
  return instruction;
}

void Lowering::drop_unused_instructions() {
  IdVector<TempId, bool> is_used(function_.types.size());
  const ir::BlockList& order = function_.loops.order();
  for (auto block = order.rbegin(); block != order.rend(); ++block) {
    std::vector<Step>& steps = function_.blocks[*block].steps;
    const auto is_unused = [&](const Step& step) {
      return info(step.instruction.code).kind == CodeKind::Pure &&
             !is_used[step.instruction.result];
    };
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
      if (is_unused(*step)) continue;
      for (const Input& input : step->instruction.inputs) {
        if (input.temp != TempId::None) is_used[input.temp] = true;
      }
    }
    std::erase_if(steps, is_unused);
  }
}

TempId Lowering::temp_of(ValueId value) {
  if (temps_[value] == TempId::None) temps_[value] = function_.types.add(types_[value]);
  return temps_[value];
}

Input Lowering::as_it_is(ValueId value, Input::Need need) {
  const std::optional<Word> number = graph_.as_constant(value);
  return number ? constant(*number) : Input{temp_of(value), need};
}

Inputs Lowering::as_they_are(const Node& node, Input::Need need) {
  Inputs inputs;
  inputs.reserve(node.operands.size());
  for (const ValueId value : node.operands) inputs.push_back(as_it_is(value, need));
  return inputs;
}

Input Lowering::anywhere(ValueId value, Type type) {
  const Input input = as_it_is(value);
  const bool fits = input.temp == TempId::None || function_.types[input.temp] == type;
  return fits ? input : Input{compute({Code::Move, {input}}, type)};
}

Input Lowering::in_register(ValueId value, Type type) {
  const Input input = anywhere(value, type);
  return in_register(input.temp != TempId::None ? input.temp
                                                : compute({Code::Move, {input}}, type));
}

// A block that is complete gets it before its end.
void Lowering::append(Instruction instruction) {
  instruction.origin = value_;
  std::vector<Step>& steps = function_.blocks[block_].steps;
  const bool is_complete = !steps.empty() && steps.back().instruction.code == Code::Jump;
  steps.insert(steps.end() - (is_complete ? 1 : 0), {{}, std::move(instruction)});
}

TempId Lowering::compute(Instruction instruction, Type type) {
  const TempId result = instruction.result = function_.types.add(type);
  append(std::move(instruction));
  return result;
}

void Lowering::define(Instruction instruction) {
  instruction.result = temp_of(value_);
  append(std::move(instruction));
}

}  // namespace ccs::jit
