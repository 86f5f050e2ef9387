// With GCC and Clang, each handler ends by jumping straight to the next, so that the processor
// predicts each such jump by itself. Elsewhere, a plain loop calls the handlers.
//
// The loop takes long to compile, so each of its two forms has a source file of its own.
#pragma once

#include <array>
#include <utility>

#include "vm/interpreter/handlers.h"

namespace ccs::interpreter {

CCS_INLINE Registers registers_for(Processor& processor, CodePointer code) {
  return {code, processor.env.memory, processor.top, processor.frame, &processor.env, &processor};
}

// Runs an instruction. Gives the place to which a sample that is now due belongs, or else null. One
// that changes the frames leaves the sample to the next.
template <std::size_t Number, bool IsSampled>
CCS_INLINE CodePointer advance(Registers& r) {
  constexpr std::size_t kLast = kInstructionSet[Number].size - 1U;
  constexpr bool kKeepsFrames = std::ranges::none_of(kInstructionSet[Number].parts, [](Part part) {
    return part == Part::Call || part == Part::CallRecursive || part == Part::Return ||
           part == Part::Warm || part == Part::Stop;
  });
  const CodePointer start = r.ip;
  r.ip = execute<Number>(r);
  if constexpr (IsSampled && kKeepsFrames) {
    if (r.env->is_sample_due()) [[unlikely]]
      return kInstructionSet[Number][kLast] == Part::CallNative ? start + kLast : start;
  }
  return nullptr;
}

CCS_INLINE void take_sample(Registers& r, CodePointer place) {
  if (r.ip == r.processor->stop) return;
  r.write_back(place);
  r.env->take_sample();
  r.write_back(nullptr);
}

#if defined(__GNUC__) && !defined(CCS_PLAIN_DISPATCH)

// Labels cannot come from a template, so these number them, in octal.
// clang-format off
#define CCS_8(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define CCS_64(X, n) CCS_8(X, n##0) CCS_8(X, n##1) CCS_8(X, n##2) CCS_8(X, n##3) \
                     CCS_8(X, n##4) CCS_8(X, n##5) CCS_8(X, n##6) CCS_8(X, n##7)
#define CCS_ALL(X) CCS_64(X, 000) CCS_64(X, 001) CCS_64(X, 002) CCS_64(X, 003) \
                   CCS_64(X, 004) CCS_64(X, 005) CCS_64(X, 006) CCS_64(X, 007) \
                   CCS_64(X, 010) CCS_64(X, 011)

#define CCS_ADDRESS(n) &&instruction_##n,
#define CCS_HANDLER(n)                                                  \
  instruction_##n:                                                      \
  if constexpr ((n) < Count) {                                          \
    sampled = advance<(n) % Count, IsSampled>(r);                       \
    if (Step<(n) % Count, 0>::kPart == Part::Stop) return nullptr;      \
    if (IsSampled && sampled != nullptr) goto sample;                   \
    goto* read_unaligned<Handler>(r.ip);                                \
  }
// clang-format on

namespace {

// The addresses of labels are only known inside their function. Without a processor, it gives them.
// It is so large that GCC would stop inlining even the smallest functions into it.
template <bool IsSampled, std::size_t Count = kInstructionSet.size()>
[[gnu::flatten]] const Handler* dispatch(Processor* processor, CodePointer code) {
  static constexpr std::size_t kCapacity = InstructionSet::kCapacity;
  static const Handler kHandlers[kCapacity] = {CCS_ALL(CCS_ADDRESS)};
  if (processor == nullptr) return kHandlers;

  Registers r = registers_for(*processor, code);
  CodePointer sampled = nullptr;
  goto* read_unaligned<Handler>(r.ip);
  CCS_ALL(CCS_HANDLER)
  return nullptr;
sample:
  take_sample(r, sampled);
  goto* read_unaligned<Handler>(r.ip);
}

}  // namespace

template <bool IsSampled>
DispatchLoop make_loop() {
  return {[](Processor& processor, CodePointer code) { dispatch<IsSampled>(&processor, code); },
          [](std::size_t number) { return dispatch<IsSampled>(nullptr, nullptr)[number]; }};
}

#else

using HandlerFunction = CodePointer (*)(Registers&);

template <bool IsSampled, std::size_t... Numbers>
constexpr auto list_handlers(std::index_sequence<Numbers...>) {
  return std::array<HandlerFunction, sizeof...(Numbers)>{&advance<Numbers, IsSampled>...};
}

// Its speed matters less, so one set of handlers serves both forms.
template <bool IsSampled>
DispatchLoop make_loop() {
  if constexpr (IsSampled) {
    return plain_loop();
  } else {
    static constexpr auto kHandlers =
        list_handlers<!IsSampled>(std::make_index_sequence<kInstructionSet.size()>());
    return {[](Processor& processor, CodePointer code) {
              for (Registers r = registers_for(processor, code); r.ip != nullptr;) {
                const auto* handler =
                    static_cast<const HandlerFunction*>(read_unaligned<Handler>(r.ip));
                if (const CodePointer sampled = (*handler)(r)) take_sample(r, sampled);
              }
            },
            [](std::size_t number) -> Handler { return &kHandlers[number]; }};
  }
}

#endif

}  // namespace ccs::interpreter
