#include "vm/jit/exchange.h"

namespace ccs::jit {
namespace {

// What a helper has to look out for, besides errors.
enum class Care { None, Yields, Samples };

// Any helper can take long, and code without loops can still call thousands.
template <Care Level, typename Action>
[[gnu::always_inline]] inline Outcome catching(Exchange& exchange, Action action) noexcept {
  Environment& env = *exchange.env;
  try {
    env.check_interrupts();
    if constexpr (Level == Care::Samples)
      env.runs_native_code.store(false, std::memory_order_relaxed);
    const Word result = action();
    if constexpr (Level == Care::Samples) {
      if (env.is_sample_due()) env.take_sample();
      env.runs_native_code.store(true, std::memory_order_relaxed);
    }
    const bool has_yielded = Level != Care::None && env.yield != Yield::None;
    return {result, has_yielded ? Exit::Yielded : Exit::Returned};
  } catch (...) {
    exchange.failure = std::current_exception();
    return {0, Exit::HelperFailed};
  }
}

// A Slice is a String, or else points into one that has a byte for each character.
bool is_same_text(const Environment& env, Address a, Address b, Word slice_length) {
  if (slice_length == 0) return env.strings.equal(a, b);
  const std::string_view other = env.strings.bytes_at(b);
  if (env.strings.is_string(a)) {
    const Text text = env.strings.text_at(a);
    return (text.is_one_byte_each() ? text.bytes.substr(0, slice_length) : text.bytes) == other;
  }
  const auto* start = reinterpret_cast<const char*>(env.memory.at(a));
  std::size_t size = 0;
  while (size < slice_length && size <= other.size() && start[size] != '\0') ++size;
  return std::string_view(start, size) == other;
}

template <Care Level, ir::Op Kind>
Outcome help(Exchange& exchange, Word a, Word b, [[maybe_unused]] Word c) noexcept {
  return catching<Level>(exchange, [&]() -> Word {
    Environment& env = *exchange.env;
    if constexpr (Kind == ir::Op::Cast) return env.heap.cast(a, TypeId{b});
    if constexpr (Kind == ir::Op::SameText) return to_word(is_same_text(env, a, b, c));
    if constexpr (Kind == ir::Op::CharAt) return env.strings.char_at(a, b);
    if constexpr (Kind == ir::Op::Clear) env.memory.clear(a, b);
    if constexpr (Kind == ir::Op::StoreHandle) env.heap.store_handle(b, a);
    return 0;
  });
}

template <Care Level>
Helper helper_with(ir::Op op) {
  switch (op) {
    case ir::Op::Cast: return help<Level, ir::Op::Cast>;
    case ir::Op::SameText: return help<Level, ir::Op::SameText>;
    case ir::Op::CharAt: return help<Level, ir::Op::CharAt>;
    case ir::Op::Clear: return help<Level, ir::Op::Clear>;
    default: return help<Level, ir::Op::StoreHandle>;
  }
}

template <Care Level>
Outcome call_native(Exchange& exchange, const Native& native, const Word* words, Word count,
                    Word objects) noexcept {
  return catching<Level>(exchange, [&] {
    return native.code(native.context, objects != 0 ? words[0] : 0,
                       {words + objects, count - objects});
  });
}

}  // namespace

NativeCaller caller_of(std::uint32_t native, const Environment& env) {
  if (env.is_sampled) return call_native<Care::Samples>;
  return env.may_yield_in(native) ? call_native<Care::Yields> : call_native<Care::None>;
}

Helper helper_for(ir::Op op, const Environment& env) {
  return env.is_sampled ? helper_with<Care::Samples>(op) : helper_with<Care::None>(op);
}

}  // namespace ccs::jit
