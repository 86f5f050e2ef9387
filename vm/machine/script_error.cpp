#include "vm/machine/script_error.h"

#include <fmt/core.h>

namespace ccs {
namespace {

constexpr std::size_t kInnermostFramesShown = 12;
constexpr std::size_t kOutermostFramesShown = 4;

// The bytecode checks a delegate for null as it does any pointer. Only the call that follows shows
// what it is.
bool is_about_to_call_delegate(CodePlace null_check) {
  const Function& function = *null_check.function;
  std::uint32_t at = null_check.position;
  const auto take = [&](Opcode opcode) {
    if (at >= function.end || function.at(at).opcode() != opcode) return false;
    at = function.at(at).end();
    return true;
  };
  if (!take(Opcode::CheckNull)) return false;

  // It may wait on the stack while the arguments are worked out.
  for (std::int64_t depth = take(Opcode::PushReg) ? kWordSize : 0; depth > 0 && at < function.end;
       at = function.at(at).end()) {
    const Instruction next = function.at(at);
    if (next.moves_sp()) depth += next.sp_change();
    if (next.opcode() == Opcode::PushReg) depth += kWordSize;
    if (next.opcode() == Opcode::PopReg) depth -= kWordSize;
  }
  const Module& module = *function.module;
  return take(Opcode::CallObj) && take(Opcode::NumFuncArgs) && take(Opcode::LitToReg) &&
         module.map.fixups[at - 1] == FixupType::Import &&
         module.import_at(at - 1).name.starts_with("__Builtin_Delegate::");
}

// The tiers raise the same fault for several causes, which the instruction that failed tells apart.
Diagnostic diagnose_at(const Fault& fault, CodePlace place) {
  if (const Module::Import* import = place.function->module->missing_import_at(place.position)) {
    const bool is_variable = import->symbol.kind == Symbol::Kind::Variable;
    if (fault.problem == (is_variable ? Problem::IndexOutOfRange : Problem::MissingImport)) {
      return diagnose(Problem::MissingImport,
                      fmt::format("'{}' is {}, but neither a module nor the host defines it",
                                  SymbolName(import->name).bare, is_variable ? "used" : "called"));
    }
  }
  const bool is_delegate =
      fault.problem == Problem::NullPointer && is_about_to_call_delegate(place);
  return diagnose(fault.problem, is_delegate
                                     ? "the delegate is null, so there is no function to call"
                                     : fault.message);
}

}  // namespace

std::vector<StackFrame> call_stack_of(std::span<const CodePlace> frames) {
  std::vector<StackFrame> stack;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (i == kInnermostFramesShown && frames.size() > i + kOutermostFramesShown + 1) {
      const std::size_t omitted = frames.size() - i - kOutermostFramesShown;
      stack.back().omitted_callers = static_cast<std::uint32_t>(omitted);
      i += omitted;
    }
    const Function& function = *frames[i].function;
    Place place = function.module->place_at(frames[i].position);
    stack.push_back({function.name(), std::move(place.file), place.line});
  }
  return stack;
}

Diagnostic locate(Diagnostic diagnostic, std::span<const CodePlace> frames) {
  if (frames.empty()) return diagnostic;
  diagnostic.place = frames[0].function->module->place_at(frames[0].position);
  diagnostic.stack = call_stack_of(frames);
  return diagnostic;
}

Diagnostic script_error(const Fault& fault, std::span<const CodePlace> frames) {
  if (frames.empty()) return diagnose(fault.problem, fault.message);
  return locate(diagnose_at(fault, frames[0]), frames);
}

}  // namespace ccs
