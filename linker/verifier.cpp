// One tight loop decodes the code, and lists the few instructions that the later checks have any
// interest in. Those checks never look at the rest.
#include "linker/verifier.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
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

// Where a run of straight-line code begins.
struct Label {
  std::uint32_t position;
  std::uint32_t first_listed;  // The first listed instruction from here on.
  std::optional<StackState> state{};
};

// Counted from the opcode's word, and 0 if it writes none.
constexpr std::uint8_t written_register(Opcode opcode) {
  switch (opcode) {
    case Opcode::RegToReg: return 2;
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
    case Opcode::DynamicBounds: return 0;
    default: return info(opcode).operands.starts_with('r') ? 1 : 0;
  }
}

// All that decoding needs to know of an opcode.
struct Encoding {
  static constexpr std::uint32_t kLongest = 4;

  std::uint64_t beyond_registers = 0;  // The bits of the first two operands that must be 0.
  std::uint32_t length = ~0U;          // No code has room for what is not an opcode.
  std::uint8_t written = 0;
  bool is_listed = false;  // Any other instruction is listed only if it writes SP.
};

constexpr auto kEncodings = [] {
  using enum Opcode;
  std::array<Encoding, kOpcodes.size()> all{};
  for (std::size_t number = 1; number < all.size(); ++number) {
    const OpcodeInfo& format = kOpcodes[number];
    Encoding& encoding = all[number];
    encoding.length = format.length();
    encoding.written = written_register(static_cast<Opcode>(number));
    for (std::size_t i = 0; i < format.operands.size(); ++i) {
      if (format.operands[i] == 'r')
        encoding.beyond_registers |= std::uint64_t{0U - kRegisterCount} << 32 * i;
    }
  }
  for (const Opcode opcode :
       {LineNum,      ThisBase,    NewUserObject2, NewArray2,    DynamicCast, Jmp,      Jz,
        Jnz,          Call,        CallExt,        Ret,          PushReg,     PopReg,   PushReal,
        SubRealStack, NumFuncArgs, CallObj,        LoopCheckOff, LoadSpOffs,  WriteLit, Sub}) {
    all[static_cast<std::size_t>(opcode)].is_listed = true;
  }
  all[static_cast<std::size_t>(CallAs)] = {};  // Only the linker makes it.
  return all;
}();

// Decoding waits for each length before it can go on, and these are quicker to reach.
constexpr auto kLengths = [] {
  std::array<std::uint8_t, kOpcodes.size()> all{};
  std::ranges::transform(kOpcodes, all.begin(), [](const OpcodeInfo& format) {
    return static_cast<std::uint8_t>(format.length());
  });
  return all;
}();

class Verifier {
 public:
  explicit Verifier(const Script& script) : script_(script), code_(script.code) {}

  CodeMap run() && {
    check_sizes();
    const std::uint32_t decoded = decode();
    note_listed();
    if (decoded != code_.size()) reject_instruction(decoded);
    check_fixups();
    check_exports();
    find_functions();
    number_labels();
    for (current_ = 0; current_ < map_.functions.size(); ++current_) trace_function();
    return std::move(map_);
  }

 private:
  // The mark of an operand is its FixupType. That of an instruction is this, plus the number of
  // listed instructions before it or, once they have numbers, that of its label.
  static constexpr std::uint32_t kInstruction = 8;

  [[noreturn]] void reject(Problem error, const std::string& reason) const {
    throw_error(error, reason, script_.name);
  }
  [[noreturn, gnu::noinline]] void reject_code(std::uint32_t position,
                                               std::string_view reason) const {
    const Place source = place_at(script_, map_.lines, position);
    const std::string origin =
        source.line == 0 ? "" : fmt::format(" (from {}:{})", source.file, source.line);
    reject(Problem::InvalidBytecode,
           fmt::format("invalid code at word {}{}: {}", position, origin, reason));
  }

  bool is_instruction(std::uint32_t position) const {
    return position < code_.size() && marks_[position] >= kInstruction;
  }
  bool is_instruction(std::uint32_t position, Opcode opcode) const {
    return is_instruction(position) && Instruction(code_, position).opcode() == opcode;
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
  }

  // The first pass looks at each instruction by itself, whether it can be reached or not.

  // Gives the position of the first that is malformed, or else the end.
  std::uint32_t decode() {
    const auto size = static_cast<std::uint32_t>(code_.size());
    marks_.resize(size);
    listed_ = std::make_unique_for_overwrite<std::uint32_t[]>(size + 1);
    // Copies, as the compiler cannot know that the loop leaves the members alone.
    const std::int32_t* next = code_.data();
    std::uint32_t* const marks = marks_.data();
    std::uint32_t* const listed = listed_.get();
    std::uint32_t count = 0;
    std::uint32_t position = 0;
    const auto take = [&](const std::int32_t* words) {
      const auto number = static_cast<std::uint32_t>(words[0]);
      if (number >= kEncodings.size()) return false;
      const Encoding& encoding = kEncodings[number];
      std::uint64_t operands = 0;
      std::memcpy(&operands, words + 1, sizeof operands);
      if ((operands & encoding.beyond_registers) != 0 || encoding.length > size - position)
        return false;
      marks[position] = kInstruction + count;
      listed[count] = position;
      // No branch, as none could be predicted. Only ADD has the number of SP, and it writes.
      const bool writes_sp = words[encoding.written] == static_cast<std::int32_t>(Register::SP);
      count +=
          static_cast<std::uint32_t>(encoding.is_listed) | static_cast<std::uint32_t>(writes_sp);
      position += kLengths[number];
      next += kLengths[number];
      return true;
    };
    while (position + Encoding::kLongest <= size && take(next)) continue;
    while (position < size) {
      std::array<std::int32_t, Encoding::kLongest> padded{};
      std::copy_n(next, std::min(size - position, Encoding::kLongest), padded.begin());
      if (!take(padded.data())) break;
    }
    listed_count_ = count;
    return position;
  }

  [[noreturn]] void reject_instruction(std::uint32_t position) const {
    const Instruction instruction(code_, position);
    if (!is_opcode(code_[position]) || instruction.opcode() == Opcode::CallAs) {
      reject_code(position, fmt::format("{} is not an opcode", code_[position]));
    }
    if (instruction.end() > code_.size()) {
      reject_code(position,
                  fmt::format("the code ends inside {}", info(instruction.opcode()).mnemonic));
    }
    const std::uint32_t operand = instruction.literal(0) >= kRegisterCount ? 0 : 1;
    reject_code(position, fmt::format("{} is not a register", code_[position + 1 + operand]));
  }

  void note_listed() {
    std::size_t calls = 0;
    for (const std::uint32_t position : std::span(listed_.get(), listed_count_)) {
      const Instruction instruction(code_, position);
      switch (instruction.opcode()) {
        case Opcode::LineNum: map_.lines.push_back({position, instruction.literal()}); break;
        case Opcode::ThisBase:
          if (instruction.literal() > position || !is_instruction(instruction.literal())) {
            reject_code(position, "THISBASE does not name the entry of its function");
          }
          entries_.push_back(instruction.literal());
          break;
        case Opcode::NewUserObject2:
        case Opcode::NewArray2:
        case Opcode::DynamicCast: map_.typed.push_back(position); break;
        case Opcode::Jmp:
        case Opcode::Jz:
        case Opcode::Jnz:
          if (is_instruction(instruction.jump_target()))
            targets_.push_back(instruction.jump_target());
          break;
        case Opcode::Call:
        case Opcode::CallExt: ++calls; break;
        default: break;
      }
    }
    map_.lines.shrink_to_fit();
    map_.calls.reserve(calls);
  }

  void check_fixups() {
    std::vector<Fixup>& fixups = map_.fixups.all;
    fixups.reserve(script_.fixups.size());
    for (std::size_t i = 0; i < script_.fixups.size(); ++i) {
      const FixupType type = script_.fixuptypes[i];
      const std::uint32_t position = script_.fixups[i];
      if (type == FixupType::None) continue;
      if (const char* problem = fixup_problem(type, position)) {
        reject(Problem::InvalidFixup, fmt::format("fixup {}, of type {} at position {}, {}", i,
                                                  static_cast<int>(type), position, problem));
      }
      if (type == FixupType::DataData) continue;
      const auto value = static_cast<std::uint32_t>(code_[position]);
      if (marks_[position] == 0)
        fixups.push_back({position, value, type, is_instruction(position + 1, Opcode::CallExt)});
      marks_[position] = static_cast<std::uint32_t>(type);
      if (type == FixupType::Function) entries_.push_back(value);
    }
    // Of several for one word, the last counts.
    for (Fixup& fixup : fixups) fixup.type = static_cast<FixupType>(marks_[fixup.position]);
    if (!std::ranges::is_sorted(fixups, {}, &Fixup::position))
      std::ranges::sort(fixups, {}, &Fixup::position);
  }

  // Null if the fixup is sound.
  const char* fixup_problem(FixupType type, std::uint32_t position) const {
    const std::size_t global_size = script_.globaldata.size();
    if (type > FixupType::Stack) return "has no such type";
    if (type == FixupType::DataData) {
      return position + std::uint64_t{kWordSize} > global_size ? "lies outside the globals"
                                                               : nullptr;
    }
    if (!is_instruction(position - 2, Opcode::LitToReg) &&
        !is_instruction(position - 2, Opcode::WriteLit)) {
      return "is not on a literal that can take one";
    }

    const auto value = static_cast<std::uint32_t>(code_[position]);
    switch (type) {
      // An empty struct that is declared last lies at the very end.
      case FixupType::GlobalData:
        return value > global_size ? "leads outside the globals" : nullptr;
      case FixupType::Function:
        return is_instruction(value) ? nullptr : "does not lead to an instruction";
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
      if (kind == ExportKind::Function && is_instruction(offset)) {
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

  // The end of the code has a label too, so that each of the others has one after it.
  void number_labels() {
    targets_.insert(targets_.end(), entries_.begin(), entries_.end());
    std::ranges::sort(targets_);
    targets_.erase(std::unique(targets_.begin(), targets_.end()), targets_.end());
    labels_.reserve(targets_.size() + 1);
    for (const std::uint32_t position : targets_) {
      const auto number = static_cast<std::uint32_t>(labels_.size());
      labels_.push_back({position, marks_[position] - kInstruction});
      marks_[position] = kInstruction + number;
    }
    labels_.push_back({static_cast<std::uint32_t>(code_.size()), listed_count_});
  }

  // The second pass follows the flow of control through each function.

  FunctionBounds& function() { return map_.functions[current_]; }

  void trace_function() {
    reach(function().entry, StackState());
    while (!pending_.empty()) {
      const std::uint32_t label = pending_.back();
      pending_.pop_back();
      trace(labels_[label], labels_[label + 1]);
    }
  }

  void reach(std::uint32_t position, const StackState& state) {
    if (position == function().end) return;
    const std::uint32_t label = marks_[position] - kInstruction;
    std::optional<StackState>& known = labels_[label].state;
    if (!known) {
      known = state;
      pending_.push_back(label);
    } else if (*known != state) {
      reject_code(position, "the paths that meet here disagree about the stack");
    }
  }

  void trace(const Label& label, const Label& next) {
    StackState state = *label.state;
    for (const std::uint32_t position :
         std::span(listed_.get() + label.first_listed, listed_.get() + next.first_listed)) {
      if (!apply({code_, position}, label, state)) return;
    }
    reach(next.position, state);
  }

  void follow_jump(Instruction jump, const StackState& state) {
    const std::uint32_t target = jump.jump_target();
    if (target < function().entry || target > function().end) {
      reject_code(jump.position(), "the jump leaves its function");
    }
    if (target != function().end && !is_instruction(target)) {
      reject_code(jump.position(), "the jump lands inside an instruction");
    }
    if (jump.opcode() == Opcode::Jmp && target <= jump.position()) function().may_loop = true;
    reach(target, state);
  }

  void check_call(Instruction call, const Label& label, StackState& state) {
    const bool is_near = call.opcode() == Opcode::Call;
    const std::uint32_t load = call.position() - info(Opcode::LitToReg).length();
    const FixupType wanted = is_near ? FixupType::Function : FixupType::Import;
    if (call.position() == label.position || !is_instruction(load, Opcode::LitToReg) ||
        Instruction(code_, load).reg() != call.reg() ||
        marks_[call.position() - 1] != static_cast<std::uint32_t>(wanted)) {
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
    map_.calls.push_back(
        {call.position(), current_, arguments, state.next_has_object, !is_near, call.callee()});
    state.next_has_object = false;
  }

  // Says whether the next instruction is reached.
  [[gnu::always_inline]] bool apply(Instruction instruction, const Label& label,
                                    StackState& state) {
    const std::uint32_t position = instruction.position();
    switch (instruction.opcode()) {
      case Opcode::Jmp: follow_jump(instruction, state); return false;
      case Opcode::Jz:
      case Opcode::Jnz: follow_jump(instruction, state); break;
      case Opcode::Call:
      case Opcode::CallExt: check_call(instruction, label, state); break;
      case Opcode::Add:
      case Opcode::Sub:
        if (instruction.reg() == Register::SP) {
          grow(position, state, instruction.sp_change());
        } else if (subtracts_from_sp(instruction)) {
          note_parameter(code_[position + 2], state);
        }
        break;
      case Opcode::PushReg: grow(position, state, kWordSize); break;
      case Opcode::PopReg:
        check_written(instruction);
        grow(position, state, -std::int64_t{kWordSize});
        break;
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
      case Opcode::WriteLit:
        if (const std::uint32_t size = instruction.literal(); size != 1 && size != 2 && size != 4) {
          reject_code(position, fmt::format("WRITELIT cannot write {} bytes", size));
        }
        break;
      case Opcode::Ret:
        if (state.depth != 0) {
          reject_code(position, fmt::format("RET leaves {} bytes on the stack", state.depth));
        }
        return false;
      default: check_written(instruction);
    }
    return true;
  }

  void check_written(Instruction instruction) const {
    const std::uint32_t written =
        kEncodings[static_cast<std::size_t>(instruction.opcode())].written;
    if (written != 0 && instruction.reg(written - 1) == Register::SP) {
      reject_code(instruction.position(), "SP is set to a value that is not constant");
    }
  }

  [[gnu::always_inline]] void grow(std::uint32_t position, StackState& state, std::int64_t bytes) {
    const std::int64_t depth = state.depth + bytes;
    if (depth < 0) reject_code(position, "more is popped than was pushed");
    if (depth > kLargestSize) reject_code(position, "the frame is larger than 1 GB");
    state.depth = static_cast<std::uint32_t>(depth);
    function().frame_size = std::max(function().frame_size, state.depth);
  }

  // For LOADSPOFFS n, the oldest compilers write REGTOREG SP, MAR and SUB MAR, n.
  bool subtracts_from_sp(Instruction change) const {
    const std::uint32_t before = change.position() - info(Opcode::RegToReg).length();
    if (change.opcode() != Opcode::Sub || !is_instruction(before, Opcode::RegToReg)) return false;
    const Instruction copy(code_, before);
    return copy.reg(0) == Register::SP && copy.reg(1) == change.reg();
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
  std::vector<std::uint32_t> marks_;         // For each word of code.
  std::unique_ptr<std::uint32_t[]> listed_;  // Positions, in order.
  std::uint32_t listed_count_ = 0;
  std::vector<std::uint32_t> entries_;  // Of functions, each as often as it is named.
  std::vector<std::uint32_t> targets_;  // Of jumps, likewise.
  std::vector<Label> labels_;

  std::uint32_t current_ = 0;           // The function being traced.
  std::vector<std::uint32_t> pending_;  // Labels that were reached, and not traced yet.
};

}  // namespace

const Fixup* FixupTable::find(std::uint32_t position) const {
  const auto found = std::ranges::lower_bound(all, position, {}, &Fixup::position);
  return found != all.end() && found->position == position ? &*found : nullptr;
}

std::uint32_t CodeMap::function_at(std::uint32_t entry) const {
  const auto found = std::ranges::lower_bound(functions, entry, {}, &FunctionBounds::entry);
  return static_cast<std::uint32_t>(found - functions.begin());
}

Result<CodeMap> verify(const Script& script) {
  return as_result([&] { return Verifier(script).run(); });
}

}  // namespace ccs
