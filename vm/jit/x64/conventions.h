// How native code uses the registers of x86-64. A call keeps only the three fixed ones. Helpers are
// called as System V has it.
#pragma once

#include <asmjit/x86.h>

#include <array>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "vm/jit/backend.h"

namespace ccs::jit::x64 {

namespace x86 = asmjit::x86;

inline constexpr x86::Gpq kArena = x86::r15;
inline constexpr x86::Gpq kEnvironment = x86::r14;
inline constexpr x86::Gpq kFrame = x86::r13;  // The script's, as a pointer into the arena.

// These belong to the instruction that is running. A result is returned in rax.
inline constexpr x86::Gpq kScratch = x86::rax;
inline constexpr x86::Xmm kFloatScratch = x86::xmm15;

inline constexpr std::array<unsigned, 8> kArgumentRegisters = {
    x86::Gp::kIdDi, x86::Gp::kIdSi, x86::Gp::kIdDx,  x86::Gp::kIdCx,
    x86::Gp::kIdR8, x86::Gp::kIdR9, x86::Gp::kIdR10, x86::Gp::kIdR11};

inline std::uint64_t address_of(const void* place) {
  return reinterpret_cast<std::uintptr_t>(place);
}

// Where thunks and calls of helpers have the Exchange. It holds no argument, and helpers keep it.
inline constexpr x86::Gpq kExchange = x86::rbx;

template <typename T>
x86::Mem in_exchange(const Exchange& exchange, const T& member) {
  const auto offset = static_cast<std::int32_t>(address_of(&member) - address_of(&exchange));
  return x86::ptr(kExchange, offset, std::is_pointer_v<T> ? sizeof(void*) : sizeof(Word));
}

// An assembler, and the buffer that it writes to.
class Assembly {
 public:
  explicit Assembly(Listing listing);

  x86::Assembler& assembler() { return assembler_; }
  std::size_t offset_of(asmjit::Label label) const { return code_.labelOffset(label); }

  // Throws ir::Untranslatable if an instruction has failed.
  std::vector<std::uint8_t> bytes() const;
  std::string listing() const { return {logger_.data(), logger_.dataSize()}; }

 private:
  struct Errors final : asmjit::ErrorHandler {
    void handleError(asmjit::Error error, const char*, asmjit::BaseEmitter*) override {
      last = error;
    }
    asmjit::Error last = asmjit::kErrorOk;
  };

  Errors errors_;
  asmjit::StringLogger logger_;
  asmjit::CodeHolder code_;
  x86::Assembler assembler_;
};

}  // namespace ccs::jit::x64
