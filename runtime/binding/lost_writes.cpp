
// Finds bytecode that assigns into a copy from a bound function.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "linker/instruction.h"
#include "linker/verifier.h"
#include "runtime/binding/import_checks.h"
#include "support/diagnostics.h"

namespace ccs {
namespace {

struct Import {
  std::string_view name;
  bool gives_copy = false;
  bool is_mutating_setter = false;
};

Import describe_import(const BindingContext& context, std::string_view name) {
  const NativeDetails* bound = context.bindings.find_function(name);
  if (bound == nullptr) return {};
  const bool is_setter = name.find("::set_") != std::string_view::npos ||
                         name.find("::seti_") != std::string_view::npos;
  return {SymbolName(name).bare,
          context.declarations().is_copied(bound->signature.result, bound->copy),
          bound->is_mutating && is_setter};
}

// Follows copies through the registers and the stack, within straight-line code. An instruction
// that it does not know ends the trail, so it never reports a write that is kept.
class CopyTracker {
 public:
  CopyTracker(const CodeMap& map, const std::vector<Import>& imports)
      : map_(map), imports_(imports) {}

  // Gives the source of the copy that the instruction writes to, or null.
  const Import* step(Instruction instruction) {
    switch (instruction.opcode()) {
      case Opcode::RegToReg: at(instruction.b()) = at(instruction.a()); break;
      case Opcode::PushReg: push(at(instruction.a())); break;
      case Opcode::PopReg: at(instruction.a()) = pop(); break;
      case Opcode::LoadSpOffs: at(Register::MAR) = nullptr; break;
      case Opcode::CallObj: object_ = at(instruction.a()); break;
      case Opcode::CallExt: return call(instruction);
      case Opcode::MemWrite:
      case Opcode::MemWriteB:
      case Opcode::MemWriteW:
      case Opcode::MemWritePtr: return write();
      // These leave a pointer within its object.
      case Opcode::Add:
      case Opcode::AddReg:
      case Opcode::CheckNull:
      case Opcode::CheckBounds:
      case Opcode::DynamicBounds:
      case Opcode::LineNum:
      case Opcode::NumFuncArgs:
      case Opcode::PushReal:
      case Opcode::SubRealStack:
        if (instruction.moves_sp()) forget();
        break;
      case Opcode::LitToReg:
      case Opcode::MemRead:
      case Opcode::MemReadB:
      case Opcode::MemReadW:
      case Opcode::MemReadPtr:
      case Opcode::Mul: at(instruction.a()) = nullptr; break;
      default:
        if (info(instruction.opcode()).operands == "rr") {
          at(instruction.a()) = nullptr;  // Arithmetic.
        } else {
          forget();
        }
    }
    return nullptr;
  }

 private:
  const Import*& at(Register reg) { return registers_[static_cast<std::size_t>(reg)]; }

  void forget() {
    registers_ = {};
    object_ = nullptr;
    stack_.clear();
  }

  void push(const Import* source) { stack_.push_back(source); }
  const Import* pop() {
    if (stack_.empty()) return nullptr;
    const Import* source = stack_.back();
    stack_.pop_back();
    return source;
  }

  const Import* call(Instruction instruction) {
    // The verifier vouches for a call only if that can be reached.
    const std::uint32_t position = instruction.position();
    if (position == 0 || map_.fixups[position - 1] != FixupType::Import) {
      forget();
      return nullptr;
    }
    const Import& callee = imports_.at(instruction.callee());
    const Import* changed = callee.is_mutating_setter ? object_ : nullptr;
    registers_ = {};
    object_ = nullptr;
    at(Register::AX) = callee.gives_copy ? &callee : nullptr;
    return changed;
  }

  // What is written may be a copy, which is then kept.
  const Import* write() {
    const Import* changed = at(Register::MAR);
    forget();
    return changed;
  }

  const CodeMap& map_;
  const std::vector<Import>& imports_;
  std::array<const Import*, kRegisterCount> registers_{};
  const Import* object_ = nullptr;  // Of the next call.
  std::vector<const Import*> stack_;
};

}  // namespace

void find_lost_write(const BindingContext& context, const Script& script, Diagnostics& errors) {
  std::vector<Import> imports;
  imports.reserve(script.imports.size());
  for (const std::string& name : script.imports) imports.push_back(describe_import(context, name));
  if (std::ranges::none_of(imports, &Import::gives_copy)) return;
  const Result<CodeMap> map = verify(script);
  if (!map) return;  // The linker reports that.

  CopyTracker tracker(*map, imports);
  for (std::uint32_t position = 0; position < script.code.size();) {
    const Instruction instruction(script.code, position);
    if (const Import* source = tracker.step(instruction)) {
      return errors.push_back(diagnose(
          Problem::MismatchedImport,
          fmt::format("the host's '{}' gives a copy, so this change would be lost", source->name),
          place_at(script, map->lines, position)));
    }
    position = instruction.end();
  }
}

}  // namespace ccs
