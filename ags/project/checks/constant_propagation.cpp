// One pass through the code, which relies on how our compiler lays it out: only the jump that
// closes a loop goes backwards, and only AX has a value where jumps meet. A variable that a loop
// assigns is never a constant, and a function that has one takes a second pass.
#include "ags/project/checks/constant_propagation.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "ccscript/opcodes.h"
#include "support/symbol_name.h"

namespace ccs::project {
namespace {

constexpr std::int32_t kWord = 4;

std::int32_t wrapped(std::int64_t value) { return static_cast<std::int32_t>(value); }

// Only what conditions and the numbers of rooms and views are made of.
std::optional<std::int32_t> fold(Opcode opcode, std::int64_t a, std::int64_t b) {
  switch (opcode) {
    case Opcode::Add:
    case Opcode::AddReg: return wrapped(a + b);
    case Opcode::Sub:
    case Opcode::SubReg: return wrapped(a - b);
    case Opcode::Mul:
    case Opcode::MulReg: return wrapped(a * b);
    case Opcode::BitAnd: return wrapped(a & b);
    case Opcode::BitOr: return wrapped(a | b);
    case Opcode::IsEqual: return a == b;
    case Opcode::NotEqual: return a != b;
    case Opcode::Greater: return a > b;
    case Opcode::LessThan: return a < b;
    case Opcode::Gte: return a >= b;
    case Opcode::Lte: return a <= b;
    case Opcode::And: return a != 0 && b != 0;
    case Opcode::Or: return a != 0 || b != 0;
    case Opcode::NotReg: return a == 0;
    default: return std::nullopt;
  }
}

// Zero has the same bits as an int and as a float.
bool gives_zero(Opcode opcode, const Known& a, const Known& b) {
  if (opcode == Opcode::DivReg || opcode == Opcode::FDivReg) return a.is_number(0);
  return (opcode == Opcode::MulReg || opcode == Opcode::FMulReg) &&
         (a.is_number(0) || b.is_number(0));
}

// A local's slot, and where it is declared, as later ones take the same slot.
using Variable = std::pair<std::int32_t, std::uint32_t>;

class Propagation {
  using Kind = Known::Kind;

 public:
  Propagation(const GameCode& game, const Function& function, const Arguments& arguments,
              std::set<Variable>& varying)
      : game_(game),
        function_(function),
        module_(*function.module),
        code_(module_.script->code),
        varying_(varying),
        are_stored_(arguments.are_stored),
        callers_flags_(arguments.flags),
        flags_(arguments.flags) {
    reg(Register::OP) = arguments.object;
    for (std::int32_t position = -kWord; const Known& value : arguments.values) {
      slots_[position -= kWord] = {value, function.begin};
    }
  }

  std::vector<FoundCall> run() && {
    for (at_ = function_.begin; at_ < function_.end && is_opcode(code_[at_]); at_ = next_) {
      const auto opcode = static_cast<Opcode>(code_[at_]);
      next_ = at_ + info(opcode).length();
      if (next_ > function_.end) break;
      const std::int32_t a = next_ > at_ + 1 ? code_[at_ + 1] : 0;
      const std::int32_t b = next_ > at_ + 2 ? code_[at_ + 2] : 0;
      if (!labels_.empty() && labels_.begin()->first <= at_) arrive();
      if (!is_reached_) continue;
      if (is_live_) execute(opcode, a, b);
      follow_layout(opcode, a, b);
    }
    return std::move(calls_);
  }

 private:
  struct Slot {
    Known value;
    std::uint32_t declared_at;
  };
  // Where jumps lead. Without an `ax`, the arguments rule them all out.
  struct Label {
    std::int32_t depth;
    std::optional<Known> ax{};
    std::uint32_t last_jump = 0;
  };

  static Known unknown(bool is_callers) { return {.is_callers = is_callers}; }
  static bool is(std::int32_t operand, Register named) { return Register{operand} == named; }

  Known& reg(std::int32_t number) {
    return registers_.at(static_cast<std::size_t>(number) % registers_.size());
  }
  Known& reg(Register named) { return reg(static_cast<std::int32_t>(named)); }
  bool in_doubt() const { return at_ < doubt_until_; }

  Known merge(const Known& a, const Known& b) const {
    if (a.kind == b.kind && a.kind != Kind::Nothing && a.bits == b.bits && a.name == b.name) {
      return a == b ? a : Known{a.kind, a.bits, a.name, a.is_callers || b.is_callers};
    }
    const auto is_open = [](const Known& v) { return v.kind == Kind::Nothing && v.is_callers; };
    return unknown(is_open(a) || is_open(b) || at_ <= doubt_until_);
  }

  void arrive() {
    const Label label = labels_.extract(labels_.begin()).mapped();
    if (!is_reached_) depth_ = label.depth;
    is_reached_ = true;
    if (!label.ax) return;
    open_jumps_.erase(label.last_jump);
    reg(Register::AX) = is_live_ ? merge(reg(Register::AX), *label.ax) : *label.ax;
    is_live_ = true;
  }

  // What does not depend on the arguments: the depth of the stack, and what loops assign.
  void follow_layout(Opcode opcode, std::int32_t a, std::int32_t b) {
    const auto grow = [&](std::int64_t bytes) { depth_ = wrapped(depth_ + bytes); };
    const std::optional<std::int32_t> addressed = std::exchange(addressed_, std::nullopt);
    switch (opcode) {
      case Opcode::PushReg: pushed_at_[depth_] = at_; return grow(kWord);
      case Opcode::PopReg: return grow(-kWord);
      case Opcode::Add:
        if (!is(a, Register::SP)) return;
        pushed_at_.erase(pushed_at_.lower_bound(depth_), pushed_at_.end());
        return grow(b);
      case Opcode::Sub: return grow(is(a, Register::SP) ? -std::int64_t{b} : 0);
      case Opcode::LoadSpOffs: addressed_ = wrapped(std::int64_t{depth_} - a); return;
      case Opcode::MemWrite:
      case Opcode::MemWritePtr:
        if (addressed) assignments_.emplace_back(at_, variable_in(*addressed));
        return;
      case Opcode::Jz:
      case Opcode::Jnz:
      case Opcode::Jmp: return jump(opcode, next_ + static_cast<std::uint32_t>(a));
      case Opcode::Ret:
        if (is_live_ && in_doubt()) doubt_until_ = function_.end;
        may_have_returned_ = may_have_returned_ || is_live_;
        is_reached_ = is_live_ = false;
        return;
      default: return;
    }
  }

  Variable variable_in(std::int32_t slot) const {
    const auto pushed = pushed_at_.find(slot);
    return {slot, pushed != pushed_at_.end() ? pushed->second : function_.begin};
  }

  void close_loop(std::uint32_t start) {
    for (; !assignments_.empty() && assignments_.back().first >= start; assignments_.pop_back()) {
      varying_.insert(assignments_.back().second);
    }
  }

  void jump(Opcode opcode, std::uint32_t target) {
    const Known ax = reg(Register::AX);
    const bool is_decided = opcode == Opcode::Jmp || ax.kind == Kind::Number;
    const bool is_taken = opcode == Opcode::Jmp || (ax.bits == 0) == (opcode == Opcode::Jz);
    if (target <= at_) {
      close_loop(target);
    } else {
      Label& label = labels_.try_emplace(target, Label{depth_}).first->second;
      if (is_live_ && (!is_decided || is_taken)) {
        const Known value = !is_decided && opcode == Opcode::Jz ? Known{Kind::Number} : ax;
        label.ax = label.ax ? merge(*label.ax, value) : value;
        open_jumps_.erase(std::exchange(label.last_jump, at_));
        open_jumps_.insert(at_);
        if (in_doubt() || (!is_decided && ax.is_callers))
          doubt_until_ = std::max(doubt_until_, target);
      }
    }
    if (is_decided && is_taken) is_live_ = false;
    if (opcode == Opcode::Jmp) is_reached_ = false;
  }

  void execute(Opcode opcode, std::int32_t a, std::int32_t b) {
    switch (opcode) {
      case Opcode::LineNum: line_ = static_cast<std::uint32_t>(a); return;
      case Opcode::LitToReg: reg(a) = literal(b); return;
      case Opcode::RegToReg: reg(b) = reg(a); return;
      case Opcode::LoadSpOffs:
        reg(Register::MAR) = {Kind::Frame, wrapped(std::int64_t{depth_} - a)};
        return;
      case Opcode::PushReg: slots_[depth_] = {reg(a), at_}; return;
      case Opcode::PopReg: {
        const auto slot = slots_.find(wrapped(std::int64_t{depth_} - kWord));
        reg(a) = slot != slots_.end() ? slot->second.value : Known{};
        return;
      }
      case Opcode::MemRead:
      case Opcode::MemReadB:
      case Opcode::MemReadW:
      case Opcode::MemReadPtr: reg(a) = read(opcode); return;
      case Opcode::MemWrite:
      case Opcode::MemWriteB:
      case Opcode::MemWriteW:
      case Opcode::MemWritePtr: return write(reg(a));
      case Opcode::PushReal: return far_stack_.push_back(reg(a));
      case Opcode::NumFuncArgs: far_count_ = static_cast<std::size_t>(a); return;
      case Opcode::CallObj: object_ = reg(Register::OP) = reg(a); return;
      case Opcode::Call:
      case Opcode::CallExt: return call(reg(a));
      case Opcode::CheckBounds:
      case Opcode::MemInitPtr:
      case Opcode::CreateString:
      case Opcode::CheckNullReg:
      case Opcode::DynamicBounds: return;
      default:
        if (info(opcode).operands.starts_with('r')) compute(opcode, a, b);
    }
  }

  Known literal(std::int32_t word) const {
    switch (module_.fixups[at_ + 2]) {
      case FixupType::None: return {Kind::Number, word};
      case FixupType::String: return {Kind::Text};
      case FixupType::GlobalData: return {Kind::Global, word};
      case FixupType::Function: return {Kind::Function, word};
      case FixupType::Import:
        return {Kind::Import, word,
                SymbolName(module_.script->imports[static_cast<std::size_t>(word)]).bare};
      default: return {};
    }
  }

  void compute(Opcode opcode, std::int32_t a, std::int32_t b) {
    if (is(a, Register::SP)) {
      // An array, a struct or a pointer takes the place of earlier variables.
      if (opcode == Opcode::Add) slots_.erase(slots_.lower_bound(depth_), slots_.end());
      return;
    }
    const Known left = reg(a);
    const Known right = info(opcode).operands == "rr" ? reg(b) : Known{Kind::Number, b};
    // The first element of an array is where the array is.
    const bool adds = opcode == Opcode::Add || opcode == Opcode::AddReg;
    if (adds && left.name == "character" && right.is_number(0)) return;
    std::optional<std::int32_t> value;
    if (left.kind == Kind::Number && right.kind == Kind::Number)
      value = fold(opcode, left.bits, right.bits);
    if (gives_zero(opcode, left, right)) value = 0;
    if ((left.kind == Kind::Text && right.is_number(0)) ||
        (right.kind == Kind::Text && left.is_number(0))) {
      if (opcode == Opcode::IsEqual || opcode == Opcode::StringsEqual) value = 0;
      if (opcode == Opcode::NotEqual || opcode == Opcode::StringsNotEq) value = 1;
    }
    // A BlockingStyle has come from some caller, wherever it was kept. A small number may be
    // anything.
    const auto is_callers = [&](const Known& v) {
      return v.is_callers ||
             (v.bits > UINT8_MAX && (v.is_number(game_.block()) || v.is_number(game_.no_block())));
    };
    reg(a) = {value ? Kind::Number : Kind::Nothing,
              value.value_or(0),
              {},
              is_callers(left) || is_callers(right)};
  }

  // Another script's variable may have any of the bits.
  std::uint64_t flag_of(const Known& address) const {
    constexpr std::uint32_t kBits = 61;  // A prime, as offsets are multiples of 4.
    if (address.kind == Kind::Global)
      return std::uint64_t{1} << (static_cast<std::uint32_t>(address.bits) % kBits);
    return address.kind == Kind::Import && game_.exporter_of(address.name) != nullptr ? UINT64_MAX
                                                                                      : 0;
  }

  Known read(Opcode opcode) {
    const Known& address = reg(Register::MAR);
    if (address.kind == Kind::Import && opcode == Opcode::MemReadPtr) return address;
    const auto slot = address.kind == Kind::Frame ? slots_.find(address.bits) : slots_.end();
    if (slot == slots_.end())
      return unknown(are_stored_ || address.is_callers || (callers_flags_ & flag_of(address)) != 0);
    const Known& value = slot->second.value;
    return varying_.contains(variable_in(address.bits)) ? unknown(value.is_callers) : value;
  }

  void write(Known value) {
    const Known& address = reg(Register::MAR);
    const auto slot = address.kind == Kind::Frame ? slots_.find(address.bits) : slots_.end();
    if (slot == slots_.end()) {
      are_stored_ = are_stored_ || value.is_callers || in_doubt();
      if (value.kind == Kind::Number) flags_ |= flag_of(address);
      return;
    }
    if (in_doubt()) value = unknown(true);
    const bool may_be_skipped =
        !open_jumps_.empty() && *open_jumps_.rbegin() > slot->second.declared_at;
    slot->second.value = may_be_skipped ? merge(slot->second.value, value) : value;
  }

  void call(Known target) {
    FoundCall found{target.name,
                    nullptr,
                    {std::exchange(object_, {}), {}, are_stored_, flags_},
                    at_,
                    line_,
                    in_doubt(),
                    open_jumps_.empty() && !may_have_returned_};
    std::vector<Known>& values = found.arguments.values;
    if (target.kind == Kind::Function) {
      found.callee = module_.function_at(static_cast<std::uint32_t>(target.bits));
      if (found.callee != nullptr) found.name = found.callee->name;
      for (std::uint32_t i = 1; found.callee != nullptr && i <= found.callee->parameters; ++i) {
        const auto slot = slots_.find(wrapped(depth_ - std::int64_t{kWord} * i));
        values.push_back(slot != slots_.end() ? slot->second.value : Known{});
      }
    } else {
      const auto index = static_cast<std::size_t>(target.bits);
      if (target.kind == Kind::Import && index < module_.definitions.size()) {
        found.callee = module_.definitions[index].function;
      }
      for (; values.size() < far_count_ && !far_stack_.empty(); far_stack_.pop_back()) {
        values.push_back(far_stack_.back());
      }
    }
    const bool is_callers =
        found.arguments.object.is_callers || std::ranges::any_of(values, &Known::is_callers);
    // A script function may store what it is given, and return it later.
    if (found.callee != nullptr && is_callers) are_stored_ = true;
    reg(Register::AX) = unknown(is_callers || (found.callee != nullptr && are_stored_));
    if ((found.name == "FloatToInt" || found.name == "IntToFloat") && !values.empty() &&
        values[0].is_number(0)) {
      reg(Register::AX) = {Kind::Number, 0, {}, is_callers};
    }
    calls_.push_back(std::move(found));
  }

  const GameCode& game_;
  const Function& function_;
  const Module& module_;
  const std::vector<std::int32_t>& code_;
  std::uint32_t at_ = 0;
  std::uint32_t next_ = 0;
  std::uint32_t line_ = 0;

  bool is_reached_ = true;  // By some jump, whatever its condition.
  std::int32_t depth_ = 0;
  std::map<std::uint32_t, Label> labels_;            // Those that lie ahead.
  std::optional<std::int32_t> addressed_;            // By the instruction before this one.
  std::map<std::int32_t, std::uint32_t> pushed_at_;  // For each slot.
  std::vector<std::pair<std::uint32_t, Variable>> assignments_;  // With their positions.
  std::set<Variable>& varying_;

  bool is_live_ = true;  // Reached with these arguments.
  bool may_have_returned_ = false;
  std::uint32_t doubt_until_ = 0;
  std::set<std::uint32_t> open_jumps_;  // Those that may have skipped this instruction.
  std::array<Known, kRegisterCount> registers_{};
  std::map<std::int32_t, Slot> slots_;  // By their offsets from the start of the locals.
  std::vector<Known> far_stack_;
  std::size_t far_count_ = 0;
  Known object_;
  bool are_stored_;
  std::uint64_t callers_flags_;
  std::uint64_t flags_;
  std::vector<FoundCall> calls_;
};

}  // namespace

std::vector<FoundCall> find_calls(const GameCode& code, const Function& function,
                                  const Arguments& arguments) {
  std::set<Variable> varying;
  std::vector<FoundCall> first = Propagation(code, function, arguments, varying).run();
  if (varying.empty()) return first;
  std::vector<FoundCall> calls = Propagation(code, function, arguments, varying).run();
  // The first pass has followed the first round of each loop, whose calls are as sure as any.
  for (FoundCall& call : calls) {
    const auto same = std::ranges::lower_bound(first, call.position, {}, &FoundCall::position);
    if (same == first.end() || same->position != call.position) continue;
    call.is_doubtful = call.is_doubtful && same->is_doubtful;
    call.is_certain = call.is_certain || same->is_certain;
  }
  return calls;
}

}  // namespace ccs::project
