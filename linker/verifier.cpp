#include "linker/verifier.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "linker/instruction.h"
#include "support/diagnostics.h"

namespace ccs {
namespace {

// Keeps sums of positions and of stack depths far from overflow.
constexpr std::uint32_t kLargestSize = 1U << 30;

// What is known about the machine whenever it reaches an instruction.
struct StackState {
  std::uint32_t depth = 0;
  std::uint32_t far_depth = 0;
  std::optional<std::uint32_t> next_arguments;  // Set by NUMFUNCARGS.
  bool next_has_object = false;                 // Set by CALLOBJ.

  bool operator==(const StackState&) const = default;
};

std::optional<Register> written_register(Instruction instruction) {
  switch (instruction.opcode()) {
    case Opcode::RegToReg: return instruction.reg(1);
    case Opcode::MemWrite:
    case Opcode::MemWriteB:
    case Opcode::MemWriteW:
    case Opcode::MemWritePtr:
    case Opcode::MemInitPtr:
    case Opcode::PushReg:
    case Opcode::PushReal:
    case Opcode::CallObj:
    case Opcode::CheckBounds:
    case Opcode::CheckNullReg:
    case Opcode::DynamicBounds: return std::nullopt;
    default:
      if (!info(instruction.opcode()).operands.starts_with('r')) return std::nullopt;
      return instruction.reg();
  }
}

class Verifier {
 public:
  explicit Verifier(const Script& script) : script_(script), code_(script.code) {}

  CodeMap run() && {
    check_sizes();
    decode();
    check_fixups();
    check_exports();
    find_functions();
    for (current_ = 0; current_ < map_.functions.size(); ++current_) trace_function();
    return std::move(map_);
  }

 private:
  // Flags for each word of code.
  static constexpr std::uint8_t kInstruction = 1, kLabel = 2, kTakesFixup = 4;
  static constexpr std::uint32_t kNotReached = ~0U;

  [[noreturn]] void reject(Problem error, const std::string& reason) const {
    throw_error(error, reason, script_.name);
  }
  [[noreturn]] void reject_code(std::uint32_t position, const std::string& reason) const {
    const Place source = place_at(script_, map_.lines, position);
    const std::string origin =
        source.line == 0 ? "" : fmt::format(" (from {}:{})", source.file, source.line);
    reject(Problem::InvalidBytecode,
           fmt::format("invalid code at word {}{}: {}", position, origin, reason));
  }

  bool has(std::uint32_t position, std::uint8_t flag) const {
    return position < flags_.size() && (flags_[position] & flag) != 0;
  }

  void check_sizes() {
    if (code_.size() > kLargestSize ||
        script_.globaldata.size() + script_.strings.size() > kLargestSize) {
      reject(Problem::DamagedObject, "its code or data is larger than 1 GB");
    }
    if (script_.fixups.size() != script_.fixuptypes.size() ||
        script_.exports.size() != script_.export_addr.size()) {
      reject(Problem::DamagedObject, "two tables that belong together differ in length");
    }
    flags_.resize(code_.size());
    map_.fixups.resize(code_.size());
  }

  // The first pass looks at each instruction by itself, whether it can be reached or not.

  void decode() {
    for (std::uint32_t position = 0; position < code_.size();) {
      const Instruction instruction = decode_at(position);
      flags_[position] |= kInstruction;
      note(instruction);
      position = instruction.end();
    }
  }

  Instruction decode_at(std::uint32_t position) const {
    const Instruction instruction(code_, position);
    // Only the linker makes CALLAS.
    if (!is_opcode(code_[position]) || instruction.opcode() == Opcode::CallAs) {
      reject_code(position, fmt::format("{} is not an opcode", code_[position]));
    }
    const OpcodeInfo& format = info(instruction.opcode());
    if (instruction.end() > code_.size()) {
      reject_code(position, fmt::format("the code ends inside {}", format.mnemonic));
    }
    for (std::uint32_t i = 0; i < format.operands.size(); ++i) {
      if (format.operands[i] == 'r' && instruction.literal(i) >= kRegisterCount) {
        reject_code(position, fmt::format("{} is not a register", code_[position + 1 + i]));
      }
    }
    return instruction;
  }

  void note(Instruction instruction) {
    const std::uint32_t position = instruction.position();
    switch (instruction.opcode()) {
      case Opcode::LineNum: map_.lines.push_back({position, instruction.literal()}); break;
      case Opcode::LitToReg:
      case Opcode::WriteLit: flags_[position + 2] |= kTakesFixup; break;
      case Opcode::ThisBase:
        if (!has(instruction.literal(), kInstruction)) {
          reject_code(position, "THISBASE does not name the entry of its function");
        }
        entries_.push_back(instruction.literal());
        break;
      case Opcode::NewUserObject2:
      case Opcode::NewArray2:
      case Opcode::DynamicCast: map_.typed.push_back(position); break;
      default:
        if (instruction.is_jump() && instruction.jump_target() < code_.size()) {
          flags_[instruction.jump_target()] |= kLabel;
        }
    }
  }

  void check_fixups() {
    for (std::size_t i = 0; i < script_.fixups.size(); ++i) {
      const FixupType type = script_.fixuptypes[i];
      const std::uint32_t position = script_.fixups[i];
      if (type == FixupType::None) continue;
      if (const char* problem = fixup_problem(type, position)) {
        reject(Problem::InvalidFixup, fmt::format("fixup {}, of type {} at position {}, {}", i,
                                                  static_cast<int>(type), position, problem));
      }
      if (type == FixupType::DataData) continue;
      map_.fixups[position] = type;
      if (type == FixupType::Function)
        entries_.push_back(static_cast<std::uint32_t>(code_[position]));
    }
  }

  // Null if the fixup is sound.
  const char* fixup_problem(FixupType type, std::uint32_t position) const {
    const std::size_t global_size = script_.globaldata.size();
    if (type > FixupType::Stack) return "has no such type";
    if (type == FixupType::DataData) {
      return position + std::uint64_t{kWordSize} > global_size ? "lies outside the globals"
                                                               : nullptr;
    }
    if (!has(position, kTakesFixup)) return "is not on a literal that can take one";

    const auto value = static_cast<std::uint32_t>(code_[position]);
    switch (type) {
      // An empty struct that is declared last lies at the very end.
      case FixupType::GlobalData:
        return value > global_size ? "leads outside the globals" : nullptr;
      case FixupType::Function:
        return has(value, kInstruction) ? nullptr : "does not lead to an instruction";
      case FixupType::String:
        return value >= script_.strings.size() ? "leads outside the literals" : nullptr;
      case FixupType::Import:
        return value >= script_.imports.size() || script_.imports[value].empty()
                   ? "does not lead to an import"
                   : nullptr;
      default: return nullptr;
    }
  }

  void check_exports() {
    for (std::size_t i = 0; i < script_.exports.size(); ++i) {
      const ExportKind kind = export_kind(script_.export_addr[i]);
      const std::uint32_t offset = export_offset(script_.export_addr[i]);
      if (kind == ExportKind::Function && has(offset, kInstruction)) {
        entries_.push_back(offset);
      } else if (kind != ExportKind::Data || offset > script_.globaldata.size()) {
        reject(Problem::InvalidExport,
               fmt::format("the export '{}' leads to neither a function nor a global",
                           script_.exports[i]));
      }
    }
  }

  void find_functions() {
    std::ranges::sort(entries_);
    entries_.erase(std::unique(entries_.begin(), entries_.end()), entries_.end());
    for (const std::uint32_t position : entries_) {
      if (!map_.functions.empty()) map_.functions.back().end = position;
      map_.functions.push_back(
          {.entry = position, .end = static_cast<std::uint32_t>(code_.size())});
    }
  }

  // The second pass follows the flow of control through each function.

  FunctionBounds& function() { return map_.functions[current_]; }

  void trace_function() {
    states_.clear();
    label_states_.assign(function().end - function().entry, kNotReached);
    reach(function().entry, StackState());
    while (!pending_.empty()) {
      const std::uint32_t label = pending_.back();
      pending_.pop_back();
      trace_from(label, states_[label_states_[label - function().entry]]);
    }
  }

  void reach(std::uint32_t label, const StackState& state) {
    if (label == function().end) return;
    std::uint32_t& known = label_states_[label - function().entry];
    if (known == kNotReached) {
      known = static_cast<std::uint32_t>(states_.size());
      states_.push_back(state);
      pending_.push_back(label);
    } else if (states_[known] != state) {
      reject_code(label, "the paths that meet here disagree about the stack");
    }
  }

  void trace_from(std::uint32_t position, StackState state) {
    std::optional<Instruction> previous;
    do {
      const Instruction instruction(code_, position);
      if (instruction.is_jump()) {
        follow_jump(instruction, state);
      } else if (instruction.opcode() == Opcode::Call || instruction.opcode() == Opcode::CallExt) {
        check_call(instruction, previous, state);
      } else {
        apply(instruction, state);
      }
      if (instruction.opcode() == Opcode::Jmp || instruction.opcode() == Opcode::Ret) return;
      previous = instruction;
      position = instruction.end();
    } while (position != function().end && !has(position, kLabel));
    reach(position, state);
  }

  void follow_jump(Instruction jump, const StackState& state) {
    const std::uint32_t target = jump.jump_target();
    if (target < function().entry || target > function().end) {
      reject_code(jump.position(), "the jump leaves its function");
    }
    if (target != function().end && !has(target, kInstruction)) {
      reject_code(jump.position(), "the jump lands inside an instruction");
    }
    if (jump.opcode() == Opcode::Jmp && target <= jump.position()) function().may_loop = true;
    reach(target, state);
  }

  void check_call(Instruction call, std::optional<Instruction> previous, StackState& state) {
    const bool is_near = call.opcode() == Opcode::Call;
    if (!previous || previous->opcode() != Opcode::LitToReg || previous->reg() != call.reg() ||
        map_.fixups[call.position() - 1] != (is_near ? FixupType::Function : FixupType::Import)) {
      reject_code(call.position(), is_near ? "the target of CALL is not a constant function"
                                           : "the target of CALLEXT is not a constant import");
    }
    std::uint32_t arguments = 0;
    if (is_near) {
      function().may_loop = true;
    } else {
      arguments = state.next_arguments.value_or(state.far_depth);
      state.next_arguments.reset();
    }
    if (arguments > state.far_depth) {
      reject_code(call.position(), "the call takes more arguments than were pushed");
    }
    map_.calls.push_back({call.position(), current_, arguments, state.next_has_object});
    state.next_has_object = false;
  }

  void apply(Instruction instruction, StackState& state) {
    const std::uint32_t position = instruction.position();
    if (instruction.moves_sp()) return grow(position, state, instruction.sp_change());
    if (written_register(instruction) == Register::SP) {
      reject_code(position, "SP is set to a value that is not constant");
    }
    switch (instruction.opcode()) {
      case Opcode::PushReg: return grow(position, state, kWordSize);
      case Opcode::PopReg: return grow(position, state, -std::int64_t{kWordSize});
      case Opcode::PushReal: ++state.far_depth; break;
      case Opcode::SubRealStack:
        if (instruction.literal() > state.far_depth) {
          reject_code(position, "more far arguments are dropped than were pushed");
        }
        state.far_depth -= instruction.literal();
        break;
      case Opcode::NumFuncArgs: state.next_arguments = instruction.literal(); break;
      case Opcode::CallObj: state.next_has_object = true; break;
      case Opcode::LoopCheckOff: function().ignores_loop_limit = true; break;
      case Opcode::LoadSpOffs: note_parameter(code_[position + 1], state); break;
      case Opcode::RegToReg: note_parameter(distance_from_sp(instruction), state); break;
      case Opcode::WriteLit:
        if (const std::uint32_t size = instruction.literal(); size != 1 && size != 2 && size != 4) {
          reject_code(position, fmt::format("WRITELIT cannot write {} bytes", size));
        }
        break;
      case Opcode::Ret:
        if (state.depth != 0) {
          reject_code(position, fmt::format("RET leaves {} bytes on the stack", state.depth));
        }
        break;
      default: break;
    }
  }

  void grow(std::uint32_t position, StackState& state, std::int64_t bytes) {
    const std::int64_t depth = state.depth + bytes;
    if (depth < 0) reject_code(position, "more is popped than was pushed");
    if (depth > kLargestSize) reject_code(position, "the frame is larger than 1 GB");
    state.depth = static_cast<std::uint32_t>(depth);
    function().frame_size = std::max(function().frame_size, state.depth);
  }

  // For LOADSPOFFS n, the oldest compilers write REGTOREG SP, MAR and SUB MAR, n. Else it is 0.
  std::int64_t distance_from_sp(Instruction copy) const {
    if (copy.reg(0) != Register::SP || copy.end() + info(Opcode::Sub).length() > code_.size())
      return 0;
    const Instruction next(code_, copy.end());
    return next.opcode() == Opcode::Sub && next.reg() == copy.reg(1) ? code_[next.end() - 1] : 0;
  }

  // The return address lies just below the frame, and the parameters below that.
  void note_parameter(std::int64_t distance, const StackState& state) {
    const std::int64_t below_frame = distance - state.depth;
    if (below_frame <= kWordSize) return;
    const auto parameter = static_cast<std::uint32_t>((below_frame - 1) / kWordSize);
    function().parameter_count = std::max(function().parameter_count, parameter);
  }

  const Script& script_;
  std::span<const std::int32_t> code_;
  CodeMap map_;
  std::vector<std::uint8_t> flags_;
  std::vector<std::uint32_t> entries_;  // Of functions, each as often as it is named.

  std::uint32_t current_ = 0;                // The function being traced.
  std::vector<StackState> states_;           // Of its labels.
  std::vector<std::uint32_t> label_states_;  // For each word of it, an index in `states_`.
  std::vector<std::uint32_t> pending_;       // Labels that were reached, and not traced yet.
};

}  // namespace

std::uint32_t CodeMap::function_at(std::uint32_t entry) const {
  const auto found = std::ranges::lower_bound(functions, entry, {}, &FunctionBounds::entry);
  return static_cast<std::uint32_t>(found - functions.begin());
}

Result<CodeMap> verify(const Script& script) {
  return as_result([&] { return Verifier(script).run(); });
}

}  // namespace ccs
