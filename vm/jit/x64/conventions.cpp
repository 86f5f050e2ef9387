#include "vm/jit/x64/conventions.h"

namespace ccs::jit {
namespace x64 {

Assembly::Assembly(Listing listing) {
  code_.init(asmjit::Environment::host());
  code_.setErrorHandler(&errors_);
  if (listing == Listing::On) {
    logger_.addFlags(asmjit::FormatFlags::kMachineCode | asmjit::FormatFlags::kHexOffsets);
    logger_.setIndentation(asmjit::FormatIndentationGroup::kCode, 4);
    code_.setLogger(&logger_);
  }
  code_.attach(&assembler_);
  assembler_.addEncodingOptions(asmjit::EncodingOptions::kOptimizeForSize |
                                asmjit::EncodingOptions::kOptimizedAlign);
}

std::vector<std::uint8_t> Assembly::bytes() const {
  if (errors_.last != asmjit::kErrorOk) {
    throw ir::Untranslatable{asmjit::DebugUtils::errorAsString(errors_.last)};
  }
  const asmjit::CodeBuffer& buffer = code_.textSection()->buffer();
  return {buffer.begin(), buffer.end()};
}

}  // namespace x64

namespace backend {

const char* find_lack() {
  const asmjit::CpuFeatures::X86& features = asmjit::CpuInfo::host().features().x86();
  return features.hasAVX() && features.hasBMI2() ? nullptr : "the processor lacks AVX or BMI2";
}

const RegisterFile& registers() {
  using namespace x64;
  constexpr RegisterMask kAll = 0xFFFF;
  constexpr RegisterMask kReserved = 1U << kScratch.id() | 1U << x86::rsp.id() | 1U << kFrame.id() |
                                     1U << kEnvironment.id() | 1U << kArena.id();
  static constexpr RegisterFile kRegisters{kAll & ~kReserved,
                                           (kAll & ~(1U << kFloatScratch.id())) << kBankSize,
                                           kArgumentRegisters, kBankSize + kFloatScratch.id()};
  return kRegisters;
}

}  // namespace backend
}  // namespace ccs::jit
