#include "vm/machine/script_error.h"

namespace ccs {
namespace {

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

}  // namespace

Fault explain_null(const Fault& fault, std::span<const CodePlace> frames) {
  if (frames.empty() || !is_about_to_call_delegate(frames[0])) return fault;
  return {fault.problem, "the delegate is null, so there is no function to call"};
}

}  // namespace ccs
