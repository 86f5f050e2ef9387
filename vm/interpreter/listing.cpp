// Prints translated code for people, as in `s2 = Add(s2, Load32<8>(NonNull(s0)))`.
#include <fmt/core.h>

#include "vm/interpreter/translation.h"

namespace ccs::interpreter {
namespace {

std::string text_of(Operand operand) {
  switch (operand.kind) {
    case Operand::Kind::Slot: return fmt::format("s{}", operand.value);
    case Operand::Kind::Global: return fmt::format("[{:#x}]", operand.value);
    case Operand::Kind::Target: return fmt::format("@{}", operand.value);
    default: break;
  }
  // A constant has no type, but one with a moderate exponent is most likely a float.
  constexpr float kLeast = 1e-9F;
  constexpr float kGreatest = 1e9F;
  const float magnitude = std::abs(as_float(operand.value));
  if (operand.kind == Operand::Kind::Constant && magnitude > kLeast && magnitude < kGreatest) {
    return fmt::format("{:#}", as_float(operand.value));
  }
  return fmt::format("{}", as_int(operand.value));
}

class OperationPrinter {
 public:
  OperationPrinter(const Operation& operation, const ir::Graph& graph, const Environment& env)
      : operation_(operation), graph_(graph), env_(env) {}

  std::string print() {
    std::string text = tree();
    while (part_ < operation_.shape.size) text += "; " + tree();
    return text;
  }

 private:
  std::string next_operand() { return text_of(operation_.operands[operand_++]); }

  template <typename Next>
  static std::string list(std::size_t count, std::string_view brackets, Next next) {
    std::string text;
    for (std::size_t i = 0; i < count; ++i) text += (i == 0 ? "" : ", ") + next();
    return count == 0 ? text : brackets[0] + text + brackets[1];
  }
  std::string operand_list(std::size_t count, std::string_view brackets) {
    return list(count, brackets, [&] { return next_operand(); });
  }

  std::string tree() {
    const Part part = operation_.shape[part_++];
    if (part == Part::Slot) return next_operand();
    if (is_call(part)) return call(part);
    if (part == Part::Set) {
      const std::string destination = next_operand();
      return destination + " = " + tree();
    }
    if (part == Part::NonNull) {
      const bool checks = operation_.operands[operand_++].value == ir::kCheckAddress;
      return checks ? "NonNull(" + tree() + ")" : tree();
    }
    const ir::OpInfo info = describe(part);
    std::string text = std::string(info.name) + operand_list(info.immediates, "<>");
    text += list(info.operands, "()", [&] { return tree(); });
    if (part == Part::Switch)
      text += ' ' + operand_list(operation_.operands.size() - operand_, "[]");
    return text;
  }

  std::string call(Part part) {
    const Word callee = graph_[operation_.call].immediates[0];
    const std::string result = next_operand();
    return fmt::format("{} = {} {}{}", result, describe(part).name,
                       part == Part::CallNative ? env_.natives[callee].name
                                                : env_.program.function(FunctionId{callee}).name(),
                       operand_list(operation_.operands.size() - operand_, "()"));
  }

  const Operation& operation_;
  const ir::Graph& graph_;
  const Environment& env_;
  std::size_t part_ = 0;
  std::size_t operand_ = 0;
};

std::string list_function(const Function& function, const Environment& env) {
  try {
    const Translation translation = translate(function, env);
    std::string text = fmt::format("{}: {} instructions, {} slots\n", function.name(),
                                   translation.operations.size(), translation.slot_count);
    for (std::size_t i = 0; i < translation.operations.size(); ++i) {
      text +=
          fmt::format("{:>5}  {}\n", i,
                      OperationPrinter(translation.operations[i], translation.graph, env).print());
    }
    return text;
  } catch (const ir::Untranslatable& refusal) {
    return fmt::format("{}: runs on the reference tier, as {}\n", function.name(), refusal.reason);
  }
}

}  // namespace

std::string list_translations(const Module& module, const Environment& environment) {
  std::string text;
  for (const Function& function : module.bodies) {
    if (!text.empty()) text += '\n';
    text += list_function(function, environment);
  }
  return text;
}

}  // namespace ccs::interpreter
