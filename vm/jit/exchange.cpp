#include "vm/jit/exchange.h"

namespace ccs::jit {
namespace {

// Any helper can take long, and code without loops can still call thousands.
template <typename Action>
[[gnu::always_inline]] inline Outcome catching(Exchange& exchange, Action action) noexcept {
  try {
    exchange.env->check_interrupts();
    return {action(), Exit::Returned};
  } catch (...) {
    exchange.failure = std::current_exception();
    return {0, Exit::HelperFailed};
  }
}

template <ir::Op Kind>
Outcome help(Exchange& exchange, Word a, Word b) noexcept {
  return catching(exchange, [&]() -> Word {
    Environment& env = *exchange.env;
    if constexpr (Kind == ir::Op::Cast) return env.heap.cast(a, TypeId{b});
    if constexpr (Kind == ir::Op::SameText) return to_word(env.strings.equal(a, b));
    if constexpr (Kind == ir::Op::CharAt) return env.strings.char_at(a, b);
    if constexpr (Kind == ir::Op::Clear) env.memory.clear(a, b);
    if constexpr (Kind == ir::Op::StoreHandle) env.heap.store_handle(b, a);
    return 0;
  });
}

}  // namespace

Outcome call_native(Exchange& exchange, const Native& native, const Word* words, Word count,
                    Word objects) noexcept {
  return catching(exchange, [&] {
    return native.code(native.context, objects != 0 ? words[0] : 0,
                       {words + objects, count - objects});
  });
}

Helper helper_for(ir::Op op) {
  switch (op) {
    case ir::Op::Cast: return help<ir::Op::Cast>;
    case ir::Op::SameText: return help<ir::Op::SameText>;
    case ir::Op::CharAt: return help<ir::Op::CharAt>;
    case ir::Op::Clear: return help<ir::Op::Clear>;
    default: return help<ir::Op::StoreHandle>;
  }
}

}  // namespace ccs::jit
