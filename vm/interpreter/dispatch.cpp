// With GCC and Clang, each handler ends by jumping straight to the next, so that the processor
// predicts each such jump by itself. Elsewhere, a plain loop calls the handlers.
#include "vm/interpreter/dispatch.h"

#include <array>
#include <utility>

#include "vm/interpreter/handlers.h"
#include "vm/ir/faults.h"

namespace ccs::interpreter {
namespace {

CCS_INLINE Registers registers_for(Processor& processor, CodePointer code) {
  return {code, processor.env.memory, processor.top, processor.frame, &processor.env, &processor};
}

}  // namespace

void fail(Processor& processor, Part part, Word a, Word b, Word n) {
  ir::raise_fault(processor.env, part == Part::CallRecursive ? ir::Op::Call : op_of(part), a, b, n);
}

#if defined(__GNUC__) && !defined(CCS_PLAIN_DISPATCH)

namespace {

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
    r.ip = execute<(n) % Count>(r);                                     \
    if (Step<(n) % Count, 0>::kPart == Part::Stop) return nullptr;      \
    goto* read_unaligned<Handler>(r.ip);                                \
  }
// clang-format on

// The addresses of labels are only known inside their function. Without a processor, it gives them.
// It is so large that GCC would stop inlining even the smallest functions into it.
template <std::size_t Count>
[[gnu::flatten]] const Handler* dispatch(Processor* processor, CodePointer code) {
  static constexpr std::size_t kCapacity = InstructionSet::kCapacity;
  static const Handler kHandlers[kCapacity] = {CCS_ALL(CCS_ADDRESS)};
  if (processor == nullptr) return kHandlers;

  Registers r = registers_for(*processor, code);
  goto* read_unaligned<Handler>(r.ip);
  CCS_ALL(CCS_HANDLER)
  return nullptr;
}

}  // namespace

void run(Processor& processor, CodePointer code) {
  dispatch<kInstructionSet.size()>(&processor, code);
}

Handler handler_of(std::size_t instruction) {
  return dispatch<kInstructionSet.size()>(nullptr, nullptr)[instruction];
}

#else

namespace {

using HandlerFunction = CodePointer (*)(Registers&);

template <std::size_t... Numbers>
constexpr auto list_handlers(std::index_sequence<Numbers...>) {
  return std::array<HandlerFunction, sizeof...(Numbers)>{&execute<Numbers>...};
}

constexpr auto kHandlers = list_handlers(std::make_index_sequence<kInstructionSet.size()>());

}  // namespace

void run(Processor& processor, CodePointer code) {
  for (Registers r = registers_for(processor, code); r.ip != nullptr;) {
    r.ip = (*static_cast<const HandlerFunction*>(read_unaligned<Handler>(r.ip)))(r);
  }
}

Handler handler_of(std::size_t instruction) { return &kHandlers[instruction]; }

#endif

}  // namespace ccs::interpreter
