#include "compiler/emit/plugin_calls.h"

#include <fmt/core.h>

namespace ccs::compiler {

using enum Register;

void PluginCalls::call(const std::string& name, std::uint32_t arguments, const std::string& role) {
  code_.emit(Opcode::NumFuncArgs, arguments);
  code_.load_address(AX, FixupType::Import,
                     linkage_.import_index(fmt::format("{}^{} {}", name, arguments, role)));
  code_.emit(Opcode::CallExt, AX);
  if (arguments > 0) code_.emit(Opcode::SubRealStack, arguments);
}

bool PluginCalls::is_counted(const Type& handle, Place place) {
  if (!are_wanted()) return false;
  const auto [known, is_new] = counted_.try_emplace({&innermost(handle), place});
  if (is_new) {
    known->second = place == Place::Own
                        ? leads_to_transient(handle, options_.lasting_types, relatives_)
                        : leads_to_transient(handle, options_.lasting_types);
  }
  return known->second;
}

void PluginCalls::call_with_ax(const std::string& role, bool passes_mar) {
  code_.push(AX);
  code_.push(MAR);
  code_.emit(Opcode::PushReal, AX);
  if (passes_mar) code_.emit(Opcode::PushReal, MAR);
  call("pointer." + role, passes_mar ? 2 : 1, role);
  code_.pop(MAR);
  code_.pop(AX);
}

void PluginCalls::count(const Type& handle) {
  if (is_counted(handle)) call_with_ax("hold", false);
}

void PluginCalls::forget_ax() {
  if (are_wanted()) code_.emit(Opcode::LitToReg, AX, 0);
}

void PluginCalls::assign(const Type& handle, Place place) {
  if (!is_counted(handle, place)) return code_.emit(Opcode::MemWritePtr, AX);
  const bool is_array = handle.is(TypeKind::DynamicArray) &&
                        handle.element->is(TypeKind::Pointer) &&
                        is_foreign_struct(*handle.element->element);
  call_with_ax(is_array ? "assign_array" : "assign", true);
}

void PluginCalls::release(const Type& handle, Place place) {
  if (!is_counted(handle, place)) return code_.emit(Opcode::MemZeroPtr);
  code_.push(AX);
  code_.emit(Opcode::LitToReg, AX, 0);
  assign(handle, place);
  code_.pop(AX);
}

void PluginCalls::release_result(const Type& handle) {
  code_.emit(Opcode::MemZeroPtrNd);
  if (is_counted(handle)) call_with_ax("unhold", false);
}

}  // namespace ccs::compiler
