// What the operations of ops.def are like, and what those that only compute give. Constant folding
// and the interpreter both work from this one definition.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "support/ids.h"
#include "vm/base/word.h"

namespace ccs::ir {

enum class Op : std::uint8_t {
#define CCS_OP(name, operands, immediates, kind) name,
#include "vm/ir/ops.def"
#undef CCS_OP
};

enum class OpKind : std::uint8_t {
  Pure,
  Checks,  // It can raise a fault, depending on its operands alone.
  Reads,
  ChecksAndReads,
  Writes,  // It can raise a fault too.
  Calls,
  Holds,
  Ends,
};

struct OpInfo {
  std::string_view name;
  std::uint8_t operands;
  std::uint8_t immediates;
  OpKind kind;
};

inline constexpr std::uint8_t kMany = 255;

inline constexpr std::array kOps = {
#define CCS_OP(name, operands, immediates, kind) OpInfo{#name, operands, immediates, OpKind::kind},
#include "vm/ir/ops.def"
#undef CCS_OP
};

// The immediates of NonNull.
inline constexpr Word kCheckAddress = 1;
inline constexpr Word kCheckNothing = 1U << 31;

// Adding 0.5 itself would carry the float just below it up to 1.
inline constexpr float kNearlyHalf = 0.49999997F;

using Immediates = std::array<Word, 3>;

constexpr const OpInfo& info(Op op) { return kOps[number_of(op)]; }
constexpr OpKind kind_of(Op op) { return info(op).kind; }

constexpr bool only_computes(Op op) {
  return kind_of(op) == OpKind::Pure || kind_of(op) == OpKind::Checks;
}
constexpr bool can_fault(Op op) {
  return kind_of(op) == OpKind::Checks || kind_of(op) == OpKind::ChecksAndReads;
}
constexpr bool changes_memory(Op op) {
  return kind_of(op) == OpKind::Writes || kind_of(op) == OpKind::Calls;
}
// Whether it has to run even if its value is not used.
constexpr bool is_needed(Op op) {
  return kind_of(op) != OpKind::Pure && kind_of(op) != OpKind::Reads;
}

constexpr bool is_load(Op op) { return op >= Op::Load8 && op <= Op::Load32; }
constexpr bool is_store(Op op) { return op >= Op::Store8 && op <= Op::FMulBy; }
constexpr bool is_int_comparison(Op op) { return op >= Op::Eq && op <= Op::Ge; }
constexpr bool is_float_ordering(Op op) { return op >= Op::FLt && op <= Op::FGe; }

// The operation that gives the same result with the operands exchanged.
constexpr std::optional<Op> mirror_of(Op op) {
  switch (op) {
    case Op::Add:
    case Op::Mul:
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::Eq:
    case Op::Ne:
    case Op::FAdd:
    case Op::FMul:
    case Op::FEq:
    case Op::FNe: return op;
    case Op::Lt: return Op::Gt;
    case Op::Le: return Op::Ge;
    case Op::Gt: return Op::Lt;
    case Op::Ge: return Op::Le;
    case Op::FLt: return Op::FGt;
    case Op::FLe: return Op::FGe;
    case Op::FGt: return Op::FLt;
    case Op::FGe: return Op::FLe;
    default: return std::nullopt;
  }
}

// For an int comparison. Float orderings have no opposite, because of NaN.
constexpr Op opposite_of(Op op) {
  switch (op) {
    case Op::Eq: return Op::Ne;
    case Op::Ne: return Op::Eq;
    case Op::Lt: return Op::Ge;
    case Op::Le: return Op::Gt;
    case Op::Gt: return Op::Le;
    default: return Op::Lt;
  }
}

// This turns -0.0 into 0.0. Our compiler does it to floats before it compares their bits.
[[gnu::always_inline]] inline Word plus_zero(Word a) { return float_result(as_float(a) + 0, a, 0); }

// These two are for operations that only compute, from one or two operands, but for Element.

inline bool fails(Op op, Word a, Word b, Word n) {
  switch (op) {
    case Op::Div:
    case Op::Mod: return b == 0;
    case Op::FDiv: return as_float(b) == 0;
    case Op::Sqrt: return as_float(a) < 0;
    case Op::NonNull: return as_int(a) < as_int(n);  // Or only may, if `a` is negative.
    case Op::NonNullString: return a == 0;
    case Op::Index: return a >= n;
    default: return false;
  }
}

[[gnu::always_inline]] inline Word compute(Op op, Word a, Word b, Word n, Word m, Word k) {
  const auto quotient = [&] {
    return static_cast<Word>(std::int64_t{as_int(a)} * std::int64_t{n} >> m) + (a >> 31);
  };
  switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::Div: return divide(a, b);
    case Op::Mod: return modulo(a, b);
    case Op::DivBy: return quotient();
    case Op::ModBy: return a - quotient() * k;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Shl: return shift_left(a, b);
    case Op::Shr: return shift_right(a, b);
    case Op::ToShort: return to_word(static_cast<std::int16_t>(a));
    case Op::Both: return to_word(a != 0) & to_word(b != 0);
    case Op::Eq: return to_word(a == b);
    case Op::Ne: return to_word(a != b);
    case Op::Lt: return to_word(as_int(a) < as_int(b));
    case Op::Le: return to_word(as_int(a) <= as_int(b));
    case Op::Gt: return to_word(as_int(a) > as_int(b));
    case Op::Ge: return to_word(as_int(a) >= as_int(b));
    case Op::FAdd: return float_result(as_float(a) + as_float(b), a, b);
    case Op::FSub: return float_result(as_float(a) - as_float(b), a, b);
    case Op::FMul: return float_result(as_float(a) * as_float(b), a, b);
    case Op::FDiv: return float_result(as_float(a) / as_float(b), a, b);
    case Op::FLt: return float_truth(as_float(a) < as_float(b));
    case Op::FLe: return float_truth(as_float(a) <= as_float(b));
    case Op::FGt: return float_truth(as_float(a) > as_float(b));
    case Op::FGe: return float_truth(as_float(a) >= as_float(b));
    case Op::FEq: return to_word(plus_zero(a) == plus_zero(b));
    case Op::FNe: return to_word(plus_zero(a) != plus_zero(b));
    case Op::Sqrt: return to_word(std::sqrt(as_float(a)));
    case Op::ToFloat: return to_word(static_cast<float>(as_int(a)));
    case Op::Round:
      return to_word(truncate_to_int(as_float(a) + std::copysign(kNearlyHalf, as_float(a))));
    case Op::Ceil: return 0 - to_word(floor_to_int(-as_float(a)));
    case Op::Floor: return to_word(floor_to_int(as_float(a)));
    case Op::Index: return a * m;
    default: return a;
  }
}

}  // namespace ccs::ir
